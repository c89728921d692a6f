//! One running Chromium: our own, one that we attached to, or one that another machine lends.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::TempDir;
use tokio::task::JoinHandle;

use crate::cdp::browser::{self, Version};
use crate::cdp::{Connection, Router, Subscriber, fetch, lending, setup};
use crate::network::TunnelAddresses;
use crate::process::{Process, private_folder};
use crate::socket::{self, Socket};
use crate::{BrowserError, HostPattern, LaunchOptions, find_executable};

const START_TIMEOUT: Duration = Duration::from_secs(20);
/// A sound browser can be killed as it starts, as when memory is short. One that ends twice is taken to be broken.
const MOST_STARTS: usize = 2;

pub(crate) struct Chromium {
    pub(crate) connection: Connection,
    /// Its name and version.
    pub(crate) product: String,
    /// None for one that is lent.
    pub(crate) local: Option<LocalSetup>,
    router: Arc<Router>,
    ownership: Mutex<Option<Ownership>>,
}

/// What this process needs to open contexts in a browser that it drives itself.
pub(crate) struct LocalSetup {
    pub(crate) user_agent: String,
    /// It is removed when the browser ends.
    pub(crate) folder: PathBuf,
    /// The browser can read no file outside `folder`.
    pub(crate) is_confined: bool,
    pub(crate) allowed_hosts: Vec<HostPattern>,
    pub(crate) addresses: TunnelAddresses,
}

/// Dropping it ends our use of the browser.
enum Ownership {
    Process { _process: Process },
    Socket { task: JoinHandle<()>, _folder: Option<TempDir> },
}

impl Drop for Ownership {
    fn drop(&mut self) {
        if let Self::Socket { task, .. } = self {
            task.abort();
        }
    }
}

/// Has new tabs wait until their requests are gated, and asks what the browser is.
async fn handshake(connection: &Connection) -> Result<Version, BrowserError> {
    let attach = connection.call(setup::attach_to_new_targets());
    let version = connection.call(browser::version());
    let version = tokio::time::timeout(START_TIMEOUT, async { attach.await.and(version.await) }).await;
    version.map_err(|_| BrowserError::Failed(format!("no answer within {START_TIMEOUT:?}")))?
}

impl Chromium {
    pub(crate) async fn launch(options: &LaunchOptions) -> Result<Self, BrowserError> {
        let path = find_executable(options.executable.as_deref(), options.headed)?;
        let failed = |cause: String| BrowserError::Launch { path: path.clone(), cause };
        let mut starts = 0;
        let (process, router, connection, Version { product, user_agent }) = loop {
            starts += 1;
            let (process, commands, answers) =
                Process::spawn(&path, options).map_err(|error| failed(error.to_string()))?;
            let router = Arc::new(Router::default());
            let connection = Connection::over_pipes(commands, answers, router.clone());
            match handshake(&connection).await {
                Ok(version) => break (process, router, connection, version),
                Err(BrowserError::Crashed) if starts < MOST_STARTS => {
                    tracing::debug!("the browser ended as it started")
                }
                Err(BrowserError::Crashed) => return Err(process.why_it_exited(path)),
                Err(other) => return Err(failed(other.to_string())),
            }
        };
        process.discard_output().map_err(|error| failed(error.to_string()))?;
        // Not in a browser that we attach to, where it would pause the requests of all its other users too.
        connection.send(fetch::pause_outliving_requests());
        let (folder, allowed_hosts) = (process.folder().to_owned(), options.allowed_hosts.clone());
        let addresses = TunnelAddresses { ours: Ipv4Addr::LOCALHOST.into(), browser: None };
        let local =
            Some(LocalSetup { user_agent, folder, is_confined: process.is_confined(), allowed_hosts, addresses });
        Ok(Self {
            connection,
            product,
            local,
            router,
            ownership: Mutex::new(Some(Ownership::Process { _process: process })),
        })
    }

    /// To the DevTools WebSocket at `url`.
    pub(crate) async fn attach(url: &str, options: &LaunchOptions) -> Result<Self, String> {
        let socket = socket::connect(url, None).await?;
        let stream = socket.get_ref().get_ref();
        let addresses = stream
            .local_addr()
            .and_then(|ours| Ok(TunnelAddresses { ours: ours.ip(), browser: Some(stream.peer_addr()?.ip()) }));
        let folder = private_folder("troupe-downloads-", &std::env::temp_dir());
        let (addresses, folder) =
            addresses.and_then(|addresses| Ok((addresses, folder?))).map_err(|error| error.to_string())?;
        let (router, path) = (Arc::new(Router::default()), folder.path().to_owned());
        let (connection, task) = Connection::over_socket(socket, browser::ping, router.clone());
        let ownership = Mutex::new(Some(Ownership::Socket { task, _folder: Some(folder) }));
        let Version { product, user_agent } = handshake(&connection).await.map_err(|error| error.to_string())?;
        let local = Some(LocalSetup {
            user_agent,
            folder: path,
            is_confined: false,
            allowed_hosts: options.allowed_hosts.clone(),
            addresses,
        });
        Ok(Self { connection, product, local, router, ownership })
    }

    pub(crate) fn borrowed(socket: Socket) -> Self {
        let router = Arc::new(Router::default());
        let (connection, task) = Connection::over_socket(socket, lending::ping, router.clone());
        let ownership = Mutex::new(Some(Ownership::Socket { task, _folder: None }));
        Self { connection, product: String::new(), local: None, router, ownership }
    }

    pub(crate) fn subscribe(&self, context: &str, subscriber: Arc<dyn Subscriber>) {
        self.router.subscribe(context, subscriber);
    }

    pub(crate) fn unsubscribe(&self, context: &str) -> Option<Arc<dyn Subscriber>> {
        self.router.unsubscribe(context)
    }

    pub(crate) fn retire(&self, context: &str) {
        self.router.retire(context);
    }

    /// Also while sessions still refer to it, which then see a crash. One that we attached to is only left.
    pub(crate) fn kill(&self) {
        match self.local {
            Some(_) => drop(self.ownership.lock().take()),
            None => self.connection.send(lending::kill_browser()),
        }
    }
}
