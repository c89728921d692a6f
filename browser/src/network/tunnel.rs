//! A relay inside this process, through which all of one session's traffic runs.
//!
//! It is what makes the write gate fail closed. Chromium lets paused requests go when DevTools detaches, as it does
//! when this process is killed; but by then the tunnel is gone too, and they have no route to the site.

use std::io::{Error, ErrorKind, Result};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use parking_lot::Mutex;
use rustix::io::Errno;
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

use crate::{BrowserError, HostPattern};

pub(crate) struct Tunnel {
    /// What the browser is to use as its proxy.
    pub(crate) url: String,
    pub(crate) last_failure: LastFailure,
    entrance: Arc<Entrance>,
    /// One task for all connections, so that one abort stops them all.
    task: Mutex<JoinHandle<()>>,
}

/// A context's proxy is fixed, so this lasts through all the tests that have the context.
struct Entrance {
    listener: TcpListener,
    browser: Option<IpAddr>,
    policy: EgressPolicy,
}

/// Where a session's traffic may go.
#[derive(Serialize, Deserialize)]
pub(crate) struct EgressPolicy {
    /// The scheme, host and port of the suite's proxy. The tunnel then only passes bytes on to it; otherwise it is a
    /// SOCKS5 proxy itself.
    proxy: Option<(String, String, u16)>,
    /// A host must be in each of these lists.
    limits: Vec<Vec<HostPattern>>,
}

/// The addresses of the tunnel and, where it may be another machine's, of the browser.
#[derive(Clone, Copy)]
pub(crate) struct TunnelAddresses {
    pub(crate) ours: IpAddr,
    pub(crate) browser: Option<IpAddr>,
}

impl EgressPolicy {
    pub(crate) fn through(proxy: Option<&url::Url>) -> Self {
        let parts = |proxy: &url::Url| {
            let host = proxy.host_str().unwrap_or_default().trim_matches(['[', ']']);
            (proxy.scheme().to_owned(), host.to_owned(), proxy.port_or_known_default().unwrap_or(1080))
        };
        Self { proxy: proxy.map(parts), limits: Vec::new() }
    }

    pub(crate) fn nowhere() -> Self {
        Self { proxy: None, limits: vec![Vec::new()] }
    }

    /// An empty list is no limit.
    pub(crate) fn limited_to(mut self, hosts: &[HostPattern]) -> std::result::Result<Self, BrowserError> {
        if !hosts.is_empty() && self.proxy.is_some() {
            let cause = "this worker is limited to a list of hosts, which a suite's proxy would get around";
            return Err(BrowserError::Failed(cause.to_owned()));
        }
        self.limits.extend((!hosts.is_empty()).then(|| hosts.to_vec()));
        Ok(self)
    }
}

/// Chromium reports every failure to connect as the proxy's, so the real cause is kept here.
#[derive(Clone, Default)]
pub(crate) struct LastFailure(Arc<Mutex<Failures>>);

#[derive(Default)]
struct Failures {
    last: Option<String>,
    shortage: Option<String>,
}

impl LastFailure {
    pub(crate) fn has_happened(&self) -> bool {
        self.0.lock().last.is_some()
    }

    pub(crate) fn explain(&self, network_error: &str) -> String {
        let is_ours = |cause: &String| network_error.contains("SOCKS") || cause.contains("the proxy");
        let cause = self.0.lock().last.clone().filter(is_ours);
        cause.unwrap_or_else(|| network_error.to_owned())
    }

    /// What this machine ran out of, if a connection ever failed for that.
    pub(crate) fn shortage(&self) -> Option<String> {
        self.0.lock().shortage.clone()
    }

    fn record(&self, cause: String) {
        self.0.lock().last = Some(cause);
    }

    fn record_if_shortage(&self, error: &Error) {
        let is_shortage = |error: &Error| {
            matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE | Errno::NOBUFS | Errno::NOMEM))
        };
        // A resolver that cannot open a socket says only that the lookup failed.
        let probe = error.raw_os_error().is_none().then(|| std::os::unix::net::UnixDatagram::unbound().err()).flatten();
        if let Some(error) = Some(probe.as_ref().unwrap_or(error)).filter(|error| is_shortage(error)) {
            let remedy = "raise its limit on open files (`ulimit -n`), or run fewer workers";
            self.0.lock().shortage = Some(format!("the worker could not open a connection: {error}; {remedy}"));
        }
    }
}

impl Tunnel {
    pub(crate) async fn open(policy: EgressPolicy, addresses: TunnelAddresses) -> Result<Self> {
        let listener = TcpListener::bind((addresses.ours, 0)).await?;
        let url =
            format!("{}://{}", policy.proxy.as_ref().map_or("socks5", |(scheme, ..)| scheme), listener.local_addr()?);
        let entrance = Arc::new(Entrance { listener, browser: addresses.browser, policy });
        let last_failure = LastFailure::default();
        let task = Mutex::new(tokio::spawn(relay_all(entrance.clone(), last_failure.clone())));
        Ok(Self { url, last_failure, entrance, task })
    }

    pub(crate) fn cut(&self) {
        self.task.lock().abort();
    }

    /// Breaks off its connections, and each new one too: left waiting, it would go through at [`Tunnel::reopen`].
    pub(crate) fn shut(&self) {
        let entrance = self.entrance.clone();
        self.replace_task(async move {
            loop {
                drop(accept(&entrance.listener, entrance.browser, &LastFailure::default()).await);
            }
        });
    }

    pub(crate) fn reopen(&mut self) {
        self.last_failure = LastFailure::default();
        self.replace_task(relay_all(self.entrance.clone(), self.last_failure.clone()));
    }

    fn replace_task(&self, work: impl Future<Output = ()> + Send + 'static) {
        let mut task = self.task.lock();
        task.abort();
        *task = tokio::spawn(work);
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        self.cut();
    }
}

async fn relay_all(entrance: Arc<Entrance>, failures: LastFailure) {
    let mut connections = FuturesUnordered::new();
    loop {
        tokio::select! {
            client = accept(&entrance.listener, entrance.browser, &failures) => {
                connections.push(relay(client, &entrance.policy, &failures));
            }
            Some(_) = connections.next() => {}
        }
    }
}

/// The next connection from `browser`, or from anywhere if none is named.
async fn accept(listener: &TcpListener, browser: Option<IpAddr>, failures: &LastFailure) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((client, from)) if browser.is_none_or(|browser| browser == from.ip()) => return client,
            Ok(_) => {}
            // Such as a lack of file descriptors, which passes.
            Err(error) => {
                failures.record_if_shortage(&error);
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            }
        }
    }
}

async fn relay(mut client: TcpStream, policy: &EgressPolicy, failures: &LastFailure) -> Result<()> {
    client.set_nodelay(true)?;
    if let Some((_, host, port)) = &policy.proxy {
        let proxy = TcpStream::connect((host.as_str(), *port)).await.inspect_err(|error| {
            failures.record_if_shortage(error);
            failures.record(format!("cannot connect to the proxy {host}:{port}: {error}"));
        });
        return pass_bytes(client, proxy?).await;
    }
    let (host, port) = destination(&mut client).await?;
    let reply = |code| [5, code, 0, 1, 0, 0, 0, 0, 0, 0];
    if !policy.limits.iter().all(|allowed| allowed.iter().any(|pattern| pattern.covers(&host, port))) {
        failures.record(format!("{host}:{port} is not among this worker's allowed hosts"));
        return client.write_all(&reply(2)).await;
    }
    // Browsers keep these names on loopback, and not every resolver does.
    let name = if host.ends_with(".localhost") { "localhost" } else { &host };
    let site = match TcpStream::connect((name, port)).await {
        Ok(site) => site,
        Err(error) => {
            failures.record_if_shortage(&error);
            failures.record(format!("cannot connect to {host}:{port}: {error}"));
            return client.write_all(&reply(1)).await;
        }
    };
    client.write_all(&reply(0)).await?;
    pass_bytes(client, site).await
}

async fn pass_bytes(mut client: TcpStream, mut site: TcpStream) -> Result<()> {
    site.set_nodelay(true)?;
    tokio::io::copy_bidirectional_with_sizes(&mut client, &mut site, 1 << 14, 1 << 16).await.map(drop)
}

/// The greeting and the CONNECT request of RFC 1928.
async fn destination(client: &mut TcpStream) -> Result<(String, u16)> {
    async fn counted(client: &mut TcpStream) -> Result<Vec<u8>> {
        let mut bytes = vec![0; client.read_u8().await?.into()];
        client.read_exact(&mut bytes).await.map(|_| bytes)
    }
    let not_socks = || Error::from(ErrorKind::InvalidData);
    if client.read_u8().await? != 5 {
        return Err(not_socks());
    }
    counted(client).await?;
    client.write_all(&[5, 0]).await?;
    let host = match client.read_u32().await?.to_be_bytes() {
        [5, 1, 0, 1] => Ipv4Addr::from(client.read_u32().await?).to_string(),
        [5, 1, 0, 3] => String::from_utf8_lossy(&counted(client).await?).into_owned(),
        [5, 1, 0, 4] => Ipv6Addr::from(client.read_u128().await?).to_string(),
        _ => return Err(not_socks()),
    };
    Ok((host, client.read_u16().await?))
}
