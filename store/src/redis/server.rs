//! Connecting to Redis, directly or by way of its Sentinels, and telling its outages from its refusals.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, ErrorKind, RedisError, RedisResult, ServerErrorKind, cmd};

use crate::StoreError;
use crate::address::{Address, choose_cryptography};

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// The client's default of 500 ms is less than a large batch or a busy machine takes.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);
const SENTINEL_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub(super) enum Server {
    Direct(Arc<Client>),
    Watched(Arc<Watched>),
}

pub(super) struct Watched {
    sentinels: Vec<Client>,
    name: String,
    /// The master's URL, before and after its host and port.
    around: [String; 2],
}

pub(super) struct Connection {
    pub(super) redis: MultiplexedConnection,
    /// As the Sentinels gave it.
    master: Option<String>,
}

async fn connect(client: &Client, connect: Duration, response: Duration) -> RedisResult<MultiplexedConnection> {
    let config =
        AsyncConnectionConfig::new().set_connection_timeout(Some(connect)).set_response_timeout(Some(response));
    client.get_multiplexed_async_connection_with_config(&config).await
}

impl Server {
    pub(super) fn at(mut address: Address) -> Result<Self, StoreError> {
        if address.scheme.starts_with("rediss") {
            choose_cryptography();
        }
        let Some(scheme) = address.scheme.strip_suffix("+sentinel").map(str::to_owned) else {
            address.warn_of_options(&["protocol"]);
            return Client::open(address.to_url())
                .map(|client| Self::Direct(client.into()))
                .map_err(|_| address.refusal());
        };
        let [user, password] = ["sentinel_user", "sentinel_password"].map(|name| {
            let value = address.take_option(name).unwrap_or_default();
            percent_encoding::utf8_percent_encode(&value, percent_encoding::NON_ALPHANUMERIC).to_string()
        });
        address.warn_of_options(&[]);
        let login = if password.is_empty() { String::new() } else { format!("{user}:{password}@") };
        let sentinel = |host: &str| {
            let has_port = host.rsplit_once(':').is_some_and(|(_, port)| !port.ends_with(']'));
            Client::open(format!("{scheme}://{login}{host}{}", if has_port { "" } else { ":26379" }))
        };
        let sentinels =
            address.hosts.split(',').map(sentinel).collect::<RedisResult<_>>().map_err(|_| address.refusal())?;
        let (name, database) = address.path.split_once('/').unwrap_or((&address.path, ""));
        let around = [format!("{scheme}://{}", address.login), format!("/{database}")];
        if name.is_empty() || Client::open(around.join("localhost")).is_err() {
            return Err(address.refusal());
        }
        Ok(Self::Watched(Arc::new(Watched { sentinels, name: name.to_owned(), around })))
    }

    pub(super) async fn connect(&self) -> RedisResult<Connection> {
        let (client, master) = match self {
            Self::Direct(client) => (Client::clone(client), None),
            Self::Watched(watched) => {
                let master = watched.master().await?;
                (Client::open(watched.around.join(&master))?, Some(master))
            }
        };
        Ok(Connection { redis: connect(&client, CONNECT_TIMEOUT, RESPONSE_TIMEOUT).await?, master })
    }

    /// Whether the Sentinels have made another the master, which a master that is cut off does not know.
    pub(super) async fn has_replaced(&self, connection: &Connection) -> RedisResult<bool> {
        let Self::Watched(watched) = self else { return Ok(false) };
        Ok(Some(watched.master().await?) != connection.master)
    }
}

impl Watched {
    /// The host and port that the first Sentinel to answer gives.
    async fn master(&self) -> RedisResult<String> {
        let ask = |sentinel: Client| async move {
            let mut sentinel = connect(&sentinel, SENTINEL_TIMEOUT, SENTINEL_TIMEOUT).await?;
            let known: Option<(String, u16)> =
                cmd("SENTINEL").arg("GET-MASTER-ADDR-BY-NAME").arg(&self.name).query_async(&mut sentinel).await?;
            let unknown = || {
                RedisError::from((
                    ErrorKind::InvalidClientConfig,
                    "the Sentinels know no master named",
                    self.name.clone(),
                ))
            };
            let (host, port) = known.ok_or_else(unknown)?;
            Ok(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
        };
        let mut answers: FuturesUnordered<_> = self.sentinels.iter().cloned().map(ask).collect();
        let mut failure: Option<RedisError> = None;
        while let Some(answer) = answers.next().await {
            match answer {
                Ok(master) => return Ok(master),
                // One that is down may know better than one that refuses.
                Err(error) => failure = failure.filter(is_passing).or(Some(error)),
            }
        }
        Err(failure.unwrap_or_else(|| (ErrorKind::InvalidClientConfig, "there is no Sentinel").into()))
    }
}

/// Before version 7, Redis gives an error inside a script no code of its own.
fn says(error: &RedisError, code: &str) -> bool {
    let is_of_script = error.kind() == ErrorKind::Server(ServerErrorKind::ResponseError);
    error.code() == Some(code)
        || is_of_script && error.detail().is_some_and(|detail| detail.contains(&format!(" -{code} ")))
}

pub(super) fn is_passing(error: &RedisError) -> bool {
    let codes = ["LOADING", "BUSY", "READONLY", "MASTERDOWN", "TRYAGAIN", "NOREPLICAS", "UNBLOCKED", "MISCONF"];
    codes.iter().any(|code| says(error, code))
        || error.is_io_error()
        || error.is_timeout()
        || error.is_connection_dropped()
}

pub(super) fn is_full(error: &RedisError) -> bool {
    says(error, "OOM")
}

/// A full Redis refuses a new batch. To every other call it is an outage, which is waited out.
pub(super) const FULL: &str = "Redis is full: remove old batches with `troupe gc`, or raise its maxmemory";

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        match error {
            _ if is_full(&error) => Self::Unavailable(FULL.to_owned()),
            _ if is_passing(&error) => Self::Unavailable(error.to_string()),
            _ => Self::Failed(error.to_string()),
        }
    }
}
