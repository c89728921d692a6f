//! Writes that a failover must not lose, which return only when a replica has them.

use parking_lot::Mutex;
use redis::{FromRedisValue, RedisError, RedisResult, ScriptInvocation, Value, cmd};

use super::server::{Connection, FULL, Server, is_full, is_passing};
use crate::StoreError;

const WAIT_MS: u64 = 1_000;
const MOST_IDLE: usize = 4;

/// Why a write is not known to be safe.
pub(super) enum Unsafe {
    /// The master has it, and a failover may lose it.
    Unconfirmed,
    Full,
    Other(StoreError),
}

impl From<RedisError> for Unsafe {
    fn from(error: RedisError) -> Self {
        if is_full(&error) { Self::Full } else { Self::Other(error.into()) }
    }
}

impl From<Unsafe> for StoreError {
    fn from(why: Unsafe) -> Self {
        match why {
            Unsafe::Unconfirmed => Self::Unavailable("no replica has confirmed the write".to_owned()),
            Unsafe::Full => Self::Unavailable(FULL.to_owned()),
            Unsafe::Other(error) => error,
        }
    }
}

/// Each call has a connection to itself: WAIT blocks it, and speaks only of what was written through it.
pub(super) struct Durable {
    server: Server,
    /// Written before each wait, since a call that is made again may find nothing left to write.
    marker: String,
    idle: Mutex<Vec<Connection>>,
}

impl Durable {
    pub(super) fn new(server: Server, marker: String) -> Self {
        Self { server, marker, idle: Mutex::default() }
    }

    pub(super) async fn run<T: FromRedisValue>(&self, script: &ScriptInvocation<'_>) -> Result<T, Unsafe> {
        let idle = self.idle.lock().pop();
        let mut answer = match idle {
            Some(connection) => Some(self.run_on(connection, script).await),
            None => None,
        };
        // That the server closed an idle connection is no outage.
        answer.take_if(|answer| answer.as_ref().is_err_and(|error| error.is_connection_dropped()));
        let answer = match answer {
            Some(answer) => answer,
            None => self.run_on(self.server.connect().await?, script).await,
        };
        answer?.ok_or(Unsafe::Unconfirmed)
    }

    async fn run_on<T: FromRedisValue>(
        &self,
        mut connection: Connection,
        script: &ScriptInvocation<'_>,
    ) -> RedisResult<Option<T>> {
        let answer = script.invoke_async(&mut connection.redis).await?;
        let is_safe = match replicas(&mut connection).await? {
            0 => !self.server.has_replaced(&connection).await?,
            _ => {
                let mut wait = redis::pipe();
                wait.incr(&self.marker, 1).ignore().cmd("WAIT").arg(1).arg(WAIT_MS);
                let is_replicated = wait.query_async::<(u32,)>(&mut connection.redis).await?.0 > 0;
                // A second replica may still follow a master that has been replaced.
                is_replicated && !self.server.has_replaced(&connection).await.unwrap_or(false)
            }
        };
        let mut idle = self.idle.lock();
        if is_safe && idle.len() < MOST_IDLE {
            idle.push(connection);
        }
        Ok(is_safe.then_some(answer))
    }
}

/// None for a user who may not ask, of which `doctor` warns.
async fn replicas(connection: &mut Connection) -> RedisResult<usize> {
    match cmd("ROLE").query_async::<Vec<Value>>(&mut connection.redis).await {
        Ok(role) => match role.as_slice() {
            [_master, _offset, Value::Array(replicas)] => Ok(replicas.len()),
            _ => Err((redis::ServerErrorKind::ReadOnly.into(), "the master has become a replica").into()),
        },
        Err(error) if is_passing(&error) => Err(error),
        Err(_) => Ok(0),
    }
}
