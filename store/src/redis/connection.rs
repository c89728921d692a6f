//! Connections to Redis: two that all calls share, and one of its own that blocks to hear of changes.

use std::sync::Arc;
use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, Cmd, FromRedisValue, RedisError, ScriptInvocation};
use tokio::sync::{OnceCell, watch};

use crate::{StoreError, printable_url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// The client's default of 500 ms is less than a large batch or a busy machine takes.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
const BLOCK_MS: u64 = 5_000;

/// An entry of a stream: its id, and its one field with the value.
pub(super) type StreamEntry = (String, (String, Vec<u8>));

pub(super) struct Connections {
    pub(super) quick: Line,
    /// For batches and blobs, behind which a renewal could wait until its lease is lost.
    pub(super) bulk: Line,
    client: Client,
}

/// One connection, made anew after it fails. Calls that are made together go out in one write.
pub(super) struct Line {
    client: Client,
    present: parking_lot::Mutex<Arc<Attempt>>,
}

/// Callers share a failure to connect too, so that none waits for the others' time-outs.
type Attempt = OnceCell<Result<MultiplexedConnection, RedisError>>;

fn config() -> AsyncConnectionConfig {
    AsyncConnectionConfig::new()
        .set_connection_timeout(Some(CONNECT_TIMEOUT))
        .set_response_timeout(Some(RESPONSE_TIMEOUT))
}

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        let passing = matches!(error.code(), Some("LOADING" | "BUSY" | "READONLY" | "MASTERDOWN" | "TRYAGAIN"));
        if passing || error.is_io_error() || error.is_timeout() || error.is_connection_dropped() {
            Self::Unavailable(error.to_string())
        } else {
            Self::Failed(error.to_string())
        }
    }
}

impl Line {
    fn to(client: &Client) -> Self {
        Self { client: client.clone(), present: Default::default() }
    }

    pub(super) async fn query<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, StoreError> {
        self.call(|mut connection| async move { command.query_async(&mut connection).await }).await
    }

    pub(super) async fn run<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> Result<T, StoreError> {
        self.call(|mut connection| async move { script.invoke_async(&mut connection).await }).await
    }

    /// A connection that the server closed while it lay idle is no outage, so the call is made once more.
    async fn call<T, F>(&self, call: impl Fn(MultiplexedConnection) -> F) -> Result<T, StoreError>
    where
        F: Future<Output = Result<T, RedisError>>,
    {
        let was_connected = self.present.lock().initialized();
        match self.call_once(&call).await {
            Err(error) if was_connected && error.is_connection_dropped() => Ok(self.call_once(&call).await?),
            answer => Ok(answer?),
        }
    }

    async fn call_once<T, F>(&self, call: &impl Fn(MultiplexedConnection) -> F) -> Result<T, RedisError>
    where
        F: Future<Output = Result<T, RedisError>>,
    {
        let attempt = self.present.lock().clone();
        let connect = || Box::pin(async { self.client.get_multiplexed_async_connection_with_config(&config()).await });
        let (answer, connected) = match attempt.get_or_init(connect).await {
            Ok(connection) => (call(connection.clone()).await, true),
            Err(error) => (Err(error.clone()), false),
        };
        if answer.as_ref().is_err_and(|error| !connected || matches!(error.clone().into(), StoreError::Unavailable(_)))
        {
            let mut present = self.present.lock();
            if Arc::ptr_eq(&present, &attempt) {
                *present = Arc::default();
            }
        }
        answer
    }
}

impl Connections {
    pub(super) async fn open(url: &str) -> Result<Self, StoreError> {
        let client = Client::open(url).map_err(|_| StoreError::BadUrl(printable_url(url)))?;
        let connections = Self { quick: Line::to(&client), bulk: Line::to(&client), client };
        match tokio::time::timeout(CONNECT_TIMEOUT, connections.quick.query::<()>(&redis::cmd("PING"))).await {
            Ok(answer) => answer.map(|()| connections),
            Err(_) => Err(StoreError::Unavailable(format!("no answer within {CONNECT_TIMEOUT:?}"))),
        }
    }

    /// Follows `stream` until the last receiver is dropped. A dropped blocking read is not cancelled in Redis, so this
    /// only ever wakes up, and never takes anything.
    pub(super) fn follow(&self, stream: String) -> watch::Receiver<()> {
        let (sender, receiver) = watch::channel(());
        let client = self.client.clone();
        tokio::spawn(async move {
            let forever = async {
                loop {
                    if let Err(error) = relay(&client, &stream, &sender).await {
                        tracing::debug!("not hearing of changes: {error}");
                    }
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
            };
            tokio::select! { () = sender.closed() => {}, () = forever => {} }
        });
        receiver
    }
}

async fn relay(client: &Client, stream: &str, sender: &watch::Sender<()>) -> Result<(), RedisError> {
    let mut connection = client.get_multiplexed_async_connection_with_config(&config()).await?;
    let mut last = "0".to_owned();
    loop {
        let mut read = redis::cmd("XREAD");
        read.arg("BLOCK").arg(BLOCK_MS).arg("STREAMS").arg(stream).arg(&last);
        let streams: Option<Vec<(String, Vec<StreamEntry>)>> = read.query_async(&mut connection).await?;
        if let Some((id, _)) = streams.into_iter().flatten().flat_map(|(_, entries)| entries).last() {
            last = id;
            sender.send_replace(());
            // In a busy fleet, every process would otherwise hear of every test's end, one by one.
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }
}
