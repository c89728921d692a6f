//! The store on SQLite and on PostgreSQL. `migrations/` has its tables.
//!
//! The statements are written once, for SQLite. What PostgreSQL needs besides is in comments that start with `pg`.

mod batches;
mod database;
mod integrity;
mod leases;
mod log;
mod pauses;
mod postgres;
mod sqlite;
mod store;
mod transaction;
mod values;

pub use integrity::check_integrity;
pub(crate) use store::SqlStore;
