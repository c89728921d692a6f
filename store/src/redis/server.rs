//! Connecting to Redis, and telling its outages from its refusals.

use std::time::Duration;

use redis::aio::MultiplexedConnection;
use redis::{AsyncConnectionConfig, Client, RedisError, RedisResult};

use crate::{StoreError, printable_url};

pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// The client's default of 500 ms is less than a large batch or a busy machine takes.
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(super) struct Server(Client);

impl Server {
    pub(super) fn at(url: &str) -> Result<Self, StoreError> {
        Client::open(url).map(Self).map_err(|_| StoreError::BadUrl(printable_url(url)))
    }

    pub(super) async fn connect(&self) -> RedisResult<MultiplexedConnection> {
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(CONNECT_TIMEOUT))
            .set_response_timeout(Some(RESPONSE_TIMEOUT));
        self.0.get_multiplexed_async_connection_with_config(&config).await
    }
}

pub(super) fn is_passing(error: &RedisError) -> bool {
    let is_unready = matches!(error.code(), Some("LOADING" | "BUSY" | "READONLY" | "MASTERDOWN" | "TRYAGAIN"));
    is_unready || error.is_io_error() || error.is_timeout() || error.is_connection_dropped()
}

impl From<RedisError> for StoreError {
    fn from(error: RedisError) -> Self {
        if is_passing(&error) { Self::Unavailable(error.to_string()) } else { Self::Failed(error.to_string()) }
    }
}
