//! `troupe demo`.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use troupe::demo::{PASSWORD, SUITE};
use troupe::report::Exit;

use super::Outcome;
use super::signals::Signals;
use super::store_url::StoreUrl;
use crate::cli::{Fault, RunFlags, Selection};

/// Returns its URL.
fn start_shop(address: SocketAddr) -> Result<String, Fault> {
    let start = || {
        let listener = TcpListener::bind(address)?;
        let url = format!("http://{}", listener.local_addr()?);
        actix::spawn(troupe::demo::serve(listener)?);
        Ok(url)
    };
    start().map_err(|error: std::io::Error| Fault::broken(format!("cannot serve the shop on {address}: {error}")))
}

pub async fn serve(address: SocketAddr) -> Outcome {
    eprintln!("The shop is at {}. Any email signs in, with the password {PASSWORD}", start_shop(address)?);
    Signals::catch()?.next().await;
    Ok(Exit::Interrupted)
}

pub async fn run(url: &StoreUrl, mut flags: RunFlags) -> Outcome {
    let folder = tempfile::tempdir().map_err(Fault::broken)?;
    let suite = folder.path().join("shop.yaml");
    std::fs::write(&suite, SUITE).map_err(Fault::broken)?;
    let shop = start_shop((Ipv4Addr::LOCALHOST, 0).into())?;
    eprintln!("Running the example suite against the built-in shop at {shop}");
    (flags.steps.base_url, flags.agent.model, flags.agent.tools) = (Some(shop), None, None);
    flags.reports.webhook = None;
    let secrets = [("PASSWORD".to_owned(), PASSWORD.to_owned())].into_iter().collect();
    let exit = super::run::run(url, &Selection { paths: vec![suite], ..Selection::default() }, &flags, secrets).await?;
    eprintln!("Next: `troupe init` writes a suite for you to change.");
    Ok(exit)
}
