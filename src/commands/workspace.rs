//! `troupe workspace`.

use std::net::SocketAddr;

use tokio::net::TcpListener;
use troupe::WorkspaceServer;

use super::Outcome;
use super::assemble::{browsers, terminal, token};
use super::signals::Signals;
use crate::cli::{BrowserFlags, Fault};
use crate::logging::announce;

pub async fn serve(address: SocketAddr, no_sandbox: bool, flags: &BrowserFlags) -> Outcome {
    // Also on loopback, which the pages under test can reach.
    let (token, browsers, mut signals) = (token("a workspace")?, browsers(flags), Signals::catch()?);
    let serve = async {
        let listener = TcpListener::bind(address).await.and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) =
            listener.map_err(|error| Fault::broken(format!("cannot listen on {address}: {error}")))?;
        browsers.start().await?;
        announce(&format!("listening on http://{address}"));
        WorkspaceServer::new(&token, browsers.clone(), terminal(no_sandbox)).serve(listener).await;
        Ok(troupe::report::Exit::Passed)
    };
    let outcome = tokio::select! {
        outcome = serve => outcome,
        stop = signals.next() => Ok(stop.exit_of_service()),
    };
    browsers.kill();
    outcome
}
