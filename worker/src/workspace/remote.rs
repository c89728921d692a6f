//! Workspaces on another machine, which `troupe workspace` serves.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use serde_json::json;
use troupe_browser::{BrowserError, Link};
use troupe_language::requests::Response;
use troupe_protocol::BlobId;
use url::Url;

use super::wire::{Answer, METHOD, PATH, Place, Request};
use super::{Workspace, WorkspaceError};
use crate::http::{Exchange, ExchangeError};

/// How long a server that has answered is taken to be there.
const TRUSTED_FOR: Duration = Duration::from_secs(10);
/// How long a thread that has lost its link waits for the server to come back.
const PATIENCE: Duration = Duration::from_secs(15);

/// A server of workspaces. Clones share what is known of it.
#[derive(Clone)]
pub struct RemoteWorkspace(Arc<Server>);

struct Server {
    socket: Url,
    /// Fit to print.
    name: String,
    token: SecretString,
    /// When its browser was last seen to work, and what it is.
    proven: Mutex<Option<(Instant, String)>>,
}

/// One conversation's folder and browser context, which last as long as the link.
pub(crate) struct Remote {
    server: RemoteWorkspace,
    present: Mutex<(Link, Place)>,
    /// For a file's digest there, that of what a checkpoint stores of it.
    pub(super) encoded: Mutex<HashMap<BlobId, BlobId>>,
}

fn failure(cause: impl ToString) -> WorkspaceError {
    WorkspaceError::io("the remote workspace", std::io::Error::other(cause.to_string()))
}

impl RemoteWorkspace {
    /// `url` is such as `http://host:7800`. Nothing is sent yet.
    pub fn new(url: &str, token: &str) -> Result<Self, WorkspaceError> {
        let bad = || failure("its URL is not http://HOST:PORT or https://HOST:PORT");
        let mut socket = Url::parse(url).ok().filter(|url| url.password().is_none()).ok_or_else(bad)?;
        let name = format!("the workspace at {}", socket.origin().ascii_serialization());
        let scheme = match socket.scheme() {
            "http" | "ws" => "ws",
            "https" | "wss" => "wss",
            _ => return Err(bad()),
        };
        socket.set_scheme(scheme).map_err(|()| bad())?;
        socket.set_path(&format!("{}{PATH}", socket.path().trim_end_matches('/')));
        Ok(Self(Arc::new(Server { socket, name, token: token.trim().into(), proven: Mutex::default() })))
    }

    /// A new, empty workspace there, with a browser context for its conversation. Both are removed when the last clone
    /// is dropped, or this process vanishes.
    pub async fn open(&self) -> Result<Workspace, WorkspaceError> {
        let present = self.connect().await.map_err(failure)?.into();
        Ok(Workspace::remote(Remote { server: self.clone(), present, encoded: Mutex::default() }))
    }

    /// Sees that the server answers and that its browser starts, and returns that browser's name and version.
    pub async fn check(&self) -> Result<String, BrowserError> {
        if let Some((_, product)) = self.0.proven.lock().as_ref().filter(|(at, _)| at.elapsed() < TRUSTED_FOR) {
            return Ok(product.clone());
        }
        let product = self.connect().await?.0.start_browser().await.map_err(|error| self.unusable(error))?;
        *self.0.proven.lock() = Some((Instant::now(), product.clone()));
        Ok(product)
    }

    async fn connect(&self) -> Result<(Link, Place), BrowserError> {
        let link = Link::connect(self.0.socket.as_str(), self.0.token.expose_secret()).await;
        let link = link.map_err(|cause| self.unusable(BrowserError::Failed(cause)))?;
        let place = link.call(METHOD, json!(Request::Place)).await.map_err(|error| self.unusable(error))?;
        Ok((link, place["Ok"].as_str().unwrap_or_default().into()))
    }

    fn unusable(&self, error: BrowserError) -> BrowserError {
        self.0.proven.lock().take();
        let cause = match error {
            BrowserError::Crashed => "the link to it was lost".to_owned(),
            BrowserError::Refused { message, .. } => message,
            other => other.to_string(),
        };
        BrowserError::Unreachable { what: self.0.name.clone(), cause }
    }
}

impl fmt::Display for RemoteWorkspace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.name)
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.server)
    }
}

impl Remote {
    pub(crate) fn link(&self) -> Link {
        self.present.lock().0.clone()
    }

    pub(super) fn place(&self) -> Place {
        self.present.lock().1.clone()
    }

    pub(super) async fn ask<T: DeserializeOwned>(&self, request: Request) -> Answer<T> {
        let answer = self.link().call(METHOD, json!(request)).await;
        let answer = answer.map_err(|error| failure(self.server.unusable(error)))?;
        serde_json::from_value(answer).unwrap_or_else(|error| Err(failure(error)))
    }

    pub(crate) async fn run(
        &self,
        command: &str,
        timeout: Duration,
    ) -> Answer<Result<String, crate::tools::ToolError>> {
        self.ask(Request::Run { command: command.to_owned(), timeout_ms: timeout.as_millis() as u64 }).await
    }

    /// A step's request leaves from there, as its pages' do.
    pub(crate) async fn exchange(&self, exchange: Exchange) -> Result<Response, ExchangeError> {
        let answer = self.ask(Request::Exchange { exchange }).await;
        answer.unwrap_or_else(|error| Err(ExchangeError::Unusable(error.to_string())))
    }

    /// Makes its next check a real one.
    pub(crate) fn doubt_server(&self) {
        self.server.0.proven.lock().take();
    }

    /// Takes a new, empty folder in place of the one that was lost with the link.
    pub(crate) async fn reconnect(&self) -> Result<(), BrowserError> {
        let began = Instant::now();
        loop {
            match self.server.connect().await {
                Ok(new) => {
                    *self.present.lock() = new;
                    return Ok(());
                }
                Err(error) if began.elapsed() > PATIENCE => return Err(error),
                Err(_) => tokio::time::sleep(Duration::from_millis(250)).await,
            }
        }
    }
}
