//! Messages over a WebSocket that is given up when the other end falls silent.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

/// The end that connected asks for a sign of life each second. A whole message must pass in this time, too.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(15);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const LARGEST_MESSAGE: usize = 64 << 20;

pub(crate) type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub fn limits() -> WebSocketConfig {
    WebSocketConfig::default().max_message_size(Some(LARGEST_MESSAGE)).max_frame_size(Some(LARGEST_MESSAGE))
}

/// The error says why, and has nothing of the URL or the token.
pub(crate) async fn connect(url: &str, token: Option<&str>) -> Result<Socket, String> {
    let mut request = url.into_client_request().map_err(|_| "it is no WebSocket URL")?;
    if let Some(token) = token {
        let bearer = format!("Bearer {token}").parse().map_err(|_| "the token cannot be sent in a header")?;
        request.headers_mut().insert("authorization", bearer);
    }
    let connecting = tokio_tungstenite::connect_async_with_config(request, Some(limits()), true);
    match tokio::time::timeout(CONNECT_TIMEOUT, Box::pin(connecting)).await {
        Ok(Ok((socket, _))) => Ok(socket),
        Ok(Err(Error::Http(refusal))) if refusal.status() == 401 => Err("it does not accept the token".to_owned()),
        Ok(Err(Error::Url(_))) => Err("it is no WebSocket URL".to_owned()),
        Ok(Err(error)) => Err(error.to_string()),
        Err(_) => Err(format!("no answer within {CONNECT_TIMEOUT:?}")),
    }
}

/// Sends what comes from `outgoing` and gives `receive` what arrives, until either ends or the silence is too long.
pub async fn exchange<S: AsyncRead + AsyncWrite + Unpin>(
    socket: WebSocketStream<S>,
    mut outgoing: mpsc::UnboundedReceiver<String>,
    mut receive: impl FnMut(&str),
) {
    let (mut sink, mut source) = socket.split();
    let write = async {
        let mut batch = Vec::new();
        while outgoing.recv_many(&mut batch, 64).await > 0 {
            for message in batch.drain(..) {
                sink.feed(Message::text(message)).await?;
            }
            sink.flush().await?;
        }
        Ok::<(), Error>(())
    };
    let read = async {
        while let Ok(Some(Ok(message))) = tokio::time::timeout(LONGEST_SILENCE, source.next()).await {
            if let Message::Text(text) = message {
                receive(&text);
            }
        }
    };
    tokio::select! { _ = write => {}, () = read => {} }
}
