//! The SQLite file: opening it, and running transactions off the async threads.

use std::fs::{DirBuilder, OpenOptions};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Params, Row, TransactionBehavior};
use troupe_protocol::Timestamp;

use crate::StoreError;

pub(super) type Result<T> = std::result::Result<T, StoreError>;

/// A database's version is the number of these that it has had.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1-tables.sql"), include_str!("migrations/2-lanes.sql")];
/// A writer that is frozen in a transaction blocks all others.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub(super) struct Database(Arc<Mutex<Connection>>);

/// A connection inside a transaction, with statements cached.
pub(super) struct Sql<'a>(&'a Connection);

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Failed(match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => format!("another process has kept the database locked for {PATIENCE:?}"),
            _ => error.to_string(),
        })
    }
}

pub(super) fn now_ms() -> i64 {
    Timestamp::now().as_millisecond()
}

pub(super) fn expiry(ttl: Duration) -> i64 {
    now_ms().saturating_add(ttl.as_millis() as i64)
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| StoreError::Failed(error.to_string()))?
}

impl Database {
    pub(super) async fn open(path: PathBuf) -> Result<Self> {
        let connection = blocking(move || connect(&path)).await?;
        let database = Self(Arc::new(Mutex::new(connection)));
        let missing = |sql: &Sql<'_>| {
            let version = sql.0.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))?;
            let newer = || StoreError::Failed(format!("the database has schema version {version}: upgrade Troupe"));
            MIGRATIONS.get(version as usize..).ok_or_else(newer)
        };
        if !database.read(missing).await?.is_empty() {
            // Another process may have been first.
            let migrate = move |sql: &Sql<'_>| {
                missing(sql)?.iter().try_for_each(|migration| sql.0.execute_batch(migration))?;
                Ok(sql.0.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?)
            };
            database.write(migrate).await?;
        }
        Ok(database)
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Sql<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.transact(TransactionBehavior::Deferred, work).await
    }

    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Sql<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.transact(TransactionBehavior::Immediate, work).await
    }

    async fn transact<T: Send + 'static>(
        &self,
        behavior: TransactionBehavior,
        work: impl FnOnce(&Sql<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let connection = self.0.clone();
        blocking(move || {
            let mut connection = connection.lock();
            let transaction = connection.transaction_with_behavior(behavior)?;
            let value = work(&Sql(&transaction))?;
            transaction.commit()?;
            Ok(value)
        })
        .await
    }
}

fn connect(path: &Path) -> Result<Connection> {
    // The file holds cookies. SQLite gives its side files the mode of this one.
    let create = || {
        path.parent()
            .into_iter()
            .try_for_each(|folder| DirBuilder::new().recursive(true).mode(0o700).create(folder))?;
        // Closing a file drops this process's locks on it, so one that exists is not touched.
        match OpenOptions::new().write(true).create_new(true).mode(0o600).open(path) {
            Err(error) if error.kind() != std::io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(()),
        }
    };
    create().map_err(|error| StoreError::Failed(format!("cannot create {}: {error}", path.display())))?;
    let connection = Connection::open(path)?;
    connection.busy_timeout(PATIENCE)?;
    connection.set_prepared_statement_cache_capacity(96);
    // Switching to WAL does not wait for a lock, and processes that start together race for it.
    let started = Instant::now();
    while let Err(error) = connection.pragma_update(None, "journal_mode", "WAL") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || started.elapsed() > PATIENCE {
            return Err(error.into());
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    Ok(connection)
}

impl Sql<'_> {
    /// Returns the number of rows changed.
    pub(super) fn run(&self, statement: &str, params: impl Params) -> Result<usize> {
        Ok(self.0.prepare_cached(statement)?.execute(params)?)
    }

    pub(super) fn one<T>(&self, statement: &str, params: impl Params) -> Result<Option<T>>
    where
        T: for<'row> TryFrom<&'row Row<'row>, Error = rusqlite::Error>,
    {
        Ok(self.0.prepare_cached(statement)?.query_row(params, |row| row.try_into()).optional()?)
    }

    pub(super) fn all<T>(&self, statement: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'row> TryFrom<&'row Row<'row>, Error = rusqlite::Error>,
    {
        Ok(self
            .0
            .prepare_cached(statement)?
            .query_map(params, |row| row.try_into())?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub(super) fn exists(&self, statement: &str, params: impl Params) -> Result<bool> {
        Ok(self.0.prepare_cached(statement)?.exists(params)?)
    }

    /// The first column of each row. Damaged text is left for its reader to refuse.
    pub(super) fn texts(&self, statement: &str, params: impl Params) -> Result<Vec<String>> {
        let mut statement = self.0.prepare_cached(statement)?;
        let text =
            |row: &Row<'_>| Ok(String::from_utf8_lossy(row.get_ref(0)?.as_bytes().unwrap_or_default()).into_owned());
        Ok(statement.query_map(params, text)?.collect::<rusqlite::Result<_>>()?)
    }
}
