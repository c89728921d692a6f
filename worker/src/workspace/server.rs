//! Serving workspaces: each link gets a folder, commands in it, and a context of this machine's browser.

use std::time::Duration;

use futures::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_tungstenite::tungstenite::handshake::server::{self as handshake, ErrorResponse};
use tokio_tungstenite::tungstenite::http::StatusCode;
use troupe_browser::{Browsers, Loan, socket};
use troupe_protocol::BlobId;

use super::Workspace;
use super::folder::Folder;
use super::wire::{Answer, Bytes, Digests, METHOD, PATH, Request};
use crate::tools::{Terminal, Tool};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
const HEALTH_CHECK: &[u8] = b"GET /healthz ";

/// Whoever has the token can use the browser and the terminal as they please.
#[derive(Clone)]
pub struct WorkspaceServer {
    /// Only a digest is compared, so that the time taken tells nothing of the token.
    bearer: BlobId,
    browsers: Browsers,
    terminal: Terminal,
}

#[derive(Deserialize)]
struct Call {
    id: u64,
    #[serde(rename = "sessionId", default)]
    session: String,
    method: String,
    params: Value,
}

impl WorkspaceServer {
    pub fn new(token: &str, browsers: Browsers, terminal: Terminal) -> Self {
        Self { bearer: BlobId::of(format!("Bearer {}", token.trim()).as_bytes()), browsers, terminal }
    }

    /// It never returns. Dropping it ends every link.
    pub async fn serve(&self, listener: TcpListener) {
        let mut links = JoinSet::new();
        loop {
            match listener.accept().await {
                Ok((stream, _)) => drop(links.spawn(self.clone().attend(stream))),
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
            while links.try_join_next().is_some() {}
        }
    }

    async fn attend(self, mut stream: TcpStream) {
        let admit = async {
            stream.set_nodelay(true).ok()?;
            let mut head = [0; 2048];
            let length = stream.peek(&mut head).await.ok()?;
            if head[..length].starts_with(HEALTH_CHECK) {
                // Closing with the request unread would reset the connection.
                let _request = stream.read(&mut head).await.ok()?;
                let _ = stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\nok").await;
                return None;
            }
            tokio_tungstenite::accept_hdr_async_with_config(stream, Guard(&self.bearer), Some(socket::limits()))
                .await
                .ok()
        };
        let Ok(Some(socket)) = tokio::time::timeout(HANDSHAKE_TIMEOUT, admit).await else { return };
        let (outgoing, queue) = mpsc::unbounded_channel();
        let (workspace, loan) = (Workspace::on_demand(), Loan::new(self.browsers.clone(), outgoing.clone()));
        // Dropping these kills the commands that still run.
        let mut calls = JoinSet::new();
        let receive = |message: &str| {
            let Ok(Call { id, session, method, params }) = serde_json::from_str(message) else { return };
            let answer: BoxFuture<'static, _> = match method.as_str() {
                METHOD => Box::pin(answer(workspace.clone(), self.terminal.clone(), self.browsers.clone(), params)),
                _ => loan.call(&session, &method, params),
            };
            let outgoing = outgoing.clone();
            calls.spawn(async move {
                let answer = match answer.await {
                    Ok(result) => json!({"id": id, "result": result}),
                    Err(message) => json!({"id": id, "error": {"message": message}}),
                };
                let _ = outgoing.send(answer.to_string());
            });
            while calls.try_join_next().is_some() {}
        };
        socket::exchange(socket, queue, receive).await;
    }
}

struct Guard<'a>(&'a BlobId);

impl handshake::Callback for Guard<'_> {
    fn on_request(
        self,
        request: &handshake::Request,
        response: handshake::Response,
    ) -> Result<handshake::Response, ErrorResponse> {
        let given = request.headers().get("authorization").map(|bearer| BlobId::of(bearer.as_bytes()));
        let mut refusal = ErrorResponse::new(None);
        *refusal.status_mut() = match given {
            _ if given.as_ref() != Some(self.0) => StatusCode::UNAUTHORIZED,
            _ if request.uri().path() != PATH => StatusCode::NOT_FOUND,
            _ => return Ok(response),
        };
        Err(refusal)
    }
}

async fn answer(workspace: Workspace, terminal: Terminal, browsers: Browsers, request: Value) -> Result<Value, String> {
    fn sent<T: Serialize>(answer: Answer<T>) -> Value {
        json!(answer)
    }
    let digests =
        |folder: &Folder| Ok(folder.read_all()?.into_iter().map(|(path, bytes)| (path, BlobId::of(&bytes))).collect());
    Ok(match serde_json::from_value(request).map_err(|error| error.to_string())? {
        Request::Place => sent(Ok(workspace.place().to_string_lossy())),
        Request::Read { path } => sent(workspace.read(&path).await.map(Bytes)),
        Request::Write { path, bytes } => sent(workspace.write(&path, &bytes.0).await),
        Request::Remove { path } => sent(workspace.remove(&path).await),
        Request::List => sent(workspace.list().await),
        Request::Digests => sent::<Digests>(workspace.off_thread(digests).await),
        Request::Exchange { exchange } => sent(Ok(exchange.send(browsers.allowed_hosts()).await)),
        Request::Run { command, timeout_ms } => {
            let terminal = terminal.timeout(Duration::from_millis(timeout_ms));
            sent(Ok(terminal.run(&json!({"command": command}), &workspace).await))
        }
    })
}
