//! What the conversations of one process share.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use troupe_browser::{BrowserError, Browsers, HostPattern, TypingRule};
use troupe_protocol::{AttemptResult, Isolation, ThreadId, WorkerId};
use troupe_store::{Store, StoreError};

use crate::batch_blobs::BatchBlobs;
use crate::{Mailpit, RemoteWorkspace, Secrets, Vault, Workspace, WorkspaceError};

/// A store, a browser and the secrets. Clones share them.
#[derive(Clone)]
#[non_exhaustive]
pub struct Host {
    pub store: Arc<dyn Store>,
    pub browsers: Browsers,
    /// Between the tests of a batch, unless the batch asks for more. Any other conversation has a new context.
    pub isolation: Isolation,
    /// Where attempts have their files, commands and browser, if not on this machine.
    pub workspace: Option<RemoteWorkspace>,
    /// Where the site under test sends its email.
    pub mail: Option<Mailpit>,
    pub secrets: Secrets,
    /// For a secret's name, the only hosts at which it may be typed. One that is not here may be typed anywhere.
    pub secret_hosts: BTreeMap<String, Vec<HostPattern>>,
    pub vault: Vault,
    /// The name under which it holds threads.
    pub id: WorkerId,
    /// How long after its death its threads can be taken over.
    pub lease: Duration,
    /// Results of suites' setups that are costly to look up again.
    pub(crate) setups_without_log: Arc<Mutex<HashMap<ThreadId, AttemptResult>>>,
    pub(crate) batch_blobs: BatchBlobs,
}

impl Host {
    /// On the store at `url`, such as `sqlite:troupe.db` or `redis://localhost`.
    pub async fn open(url: &str) -> Result<Self, StoreError> {
        Ok(Self::new(troupe_store::open(url).await?))
    }

    /// With the secrets and the key of the environment, and a headless browser that starts on first use.
    pub fn new(store: Arc<dyn Store>) -> Self {
        let machine = rustix::system::uname();
        Self {
            store,
            browsers: Browsers::default(),
            isolation: Isolation::default(),
            workspace: None,
            mail: None,
            secrets: Secrets::from_env(),
            secret_hosts: BTreeMap::new(),
            vault: Vault::from_env(),
            id: WorkerId::generate(&machine.nodename().to_string_lossy(), std::process::id()),
            lease: Duration::from_secs(10),
            setups_without_log: Arc::default(),
            batch_blobs: BatchBlobs::default(),
        }
    }

    /// An empty one, which is removed when it is dropped.
    pub async fn new_workspace(&self) -> Result<Workspace, WorkspaceError> {
        match &self.workspace {
            Some(remote) => Box::pin(remote.open()).await,
            None => Ok(Workspace::on_demand()),
        }
    }

    /// Sees that tests can begin: that the remote workspace answers or, `with_browser`, that the browser here starts.
    pub async fn get_ready(&self, with_browser: bool) -> Result<(), BrowserError> {
        match &self.workspace {
            Some(remote) => remote.check().await.map(drop),
            None if with_browser => self.browsers.start().await.map(drop),
            None => Ok(()),
        }
    }

    /// Looks at the text itself, so it holds however the secret came to be in it.
    pub(crate) fn typing_rule(&self) -> TypingRule {
        let (secrets, limits) = (self.secrets.clone(), self.secret_hosts.clone());
        Arc::new(move |text, url| {
            let mut elsewhere = limits.iter().filter(|(_, hosts)| !hosts.iter().any(|host| host.covers_url(url)));
            let (name, _) = elsewhere.find(|(name, _)| secrets.is_in(name, text))?;
            Some(format!("the secret {name} may not be typed at the host of this page"))
        })
    }

    /// Often enough that a lease outlasts two missed renewals, and that a request to stop is heard soon.
    pub fn renewal_interval(&self) -> Duration {
        (self.lease / 4).clamp(Duration::from_millis(10), Duration::from_secs(1))
    }
}
