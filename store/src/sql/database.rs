//! Either database behind one type: its migrations, its transactions and its changes.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;

use super::postgres::Postgres;
use super::sqlite::Sqlite;
use super::transaction::{Access, Result, Sql};
use crate::StoreError;

/// A database's version is the number of these that it has had.
const MIGRATIONS: [&str; 2] = [include_str!("migrations/1-tables.sql"), include_str!("migrations/2-lanes.sql")];

/// About as long as a portion of work takes SQLite.
const PAUSE_BETWEEN_PORTIONS: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub(super) enum Database {
    Sqlite(Sqlite),
    Postgres(Arc<Postgres>),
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

    /// For between the portions of a long piece of work. SQLite's writers do not queue: another process tries now and
    /// then, and must find the file free. PostgreSQL's take turns by themselves.
    pub(super) async fn give_way(&self) {
        if let Self::Sqlite(_) = self {
            tokio::time::sleep(PAUSE_BETWEEN_PORTIONS).await;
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
