//! The store on SQLite and on PostgreSQL. `migrations/` has its tables.
//!
//! The statements are written once, for SQLite. What PostgreSQL needs besides is in comments that start with `pg`.

mod batches;
mod database;
mod leases;
mod log;
mod postgres;
mod sqlite;
mod store;
mod values;

pub(crate) use store::SqlStore;
