//! Transactions on either database, run off the async threads.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::postgres::Postgres;
use super::sqlite::Sqlite;
use super::values::{FromRow, Params, Row};
use crate::StoreError;

pub(super) type Result<T> = std::result::Result<T, StoreError>;

/// A database's version is the number of these that it has had.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1-tables.sql"), include_str!("migrations/2-lanes.sql")];

/// What a transaction does. SQLite has one writer at a time whatever it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    /// It writes only rows that it locks, and may run beside others.
    Rows,
    /// It decides by what others may be writing, and so waits for its turn.
    Exclusive,
}

#[derive(Clone)]
pub(super) enum Database {
    Sqlite(Sqlite),
    Postgres(Arc<Postgres>),
}

/// An open transaction.
pub(super) trait Transaction {
    /// Returns the number of rows changed.
    fn run(&self, statement: &str, params: Params<'_>) -> Result<usize>;

    fn query(&self, statement: &str, params: Params<'_>, each: &mut dyn FnMut(Row<'_>) -> Result<()>) -> Result<()>;

    /// On the database's clock.
    fn now_ms(&self) -> i64;

    /// Tells those who follow [`Database::changes`], once it is committed.
    fn announce_change(&self) -> Result<()>;

    fn version(&self) -> Result<usize>;

    /// Runs the statements of `migrations`, which bring the database to `version`.
    fn migrate(&self, migrations: &str, version: usize) -> Result<()>;
}

pub(super) type Sql<'a> = dyn Transaction + 'a;

impl Sql<'_> {
    pub(super) fn all<T: FromRow>(&self, statement: &str, params: Params<'_>) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        let mut each = |row: Row<'_>| {
            T::from_row(row).map(|row| rows.push(row)).map_err(|error| StoreError::Failed(error.to_string()))
        };
        self.query(statement, params, &mut each).map(|()| rows)
    }

    pub(super) fn one<T: FromRow>(&self, statement: &str, params: Params<'_>) -> Result<Option<T>> {
        Ok(self.all(statement, params)?.pop())
    }

    /// For a statement that gives at most a few rows.
    pub(super) fn exists(&self, statement: &str, params: Params<'_>) -> Result<bool> {
        Ok(self.one::<()>(statement, params)?.is_some())
    }

    pub(super) fn texts(&self, statement: &str, params: Params<'_>) -> Result<Vec<String>> {
        self.all(statement, params)
    }

    pub(super) fn expiry(&self, ttl: Duration) -> i64 {
        self.now_ms().saturating_add(ttl.as_millis() as i64)
    }
}

pub(super) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| StoreError::Failed(error.to_string()))?
}

impl Database {
    pub(super) async fn migrated(self) -> Result<Self> {
        let missing = |sql: &Sql<'_>| {
            let version = sql.version()?;
            let newer = || StoreError::Failed(format!("the database has schema version {version}: upgrade Troupe"));
            MIGRATIONS.get(version..).map(<[&str]>::concat).ok_or_else(newer)
        };
        if !self.read(missing).await?.is_empty() {
            // Asked again, since another process may have been first.
            self.write(move |sql| sql.migrate(&missing(sql)?, MIGRATIONS.len())).await?;
        }
        Ok(self)
    }

    pub(super) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Sql<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.transact(Access::Read, work).await
    }

    pub(super) async fn write<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Sql<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.transact(Access::Exclusive, work).await
    }

    pub(super) async fn transact<T: Send + 'static>(
        &self,
        access: Access,
        work: impl FnOnce(&Sql<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self {
            Self::Sqlite(sqlite) => sqlite.transact(access, work).await,
            Self::Postgres(postgres) => postgres.transact(access, work).await,
        }
    }

    /// `own` tells of this process's changes, and ends when the store is dropped.
    pub(super) fn changes(&self, own: watch::Receiver<()>) -> watch::Receiver<()> {
        let ((sender, receiver), database) = (watch::channel(()), self.clone());
        tokio::spawn(async move {
            let relay = async {
                match database {
                    Self::Sqlite(sqlite) => sqlite.relay_changes(own, &sender).await,
                    Self::Postgres(postgres) => postgres.relay_changes(&sender).await,
                }
            };
            tokio::select! { () = sender.closed() => {}, () = relay => {} }
        });
        receiver
    }
}
