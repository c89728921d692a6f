//! The store on Redis. `lua/prelude.lua` lists its keys.

mod changes;
mod durable;
mod health;
mod line;
mod scripts;
mod server;
mod store;

pub(crate) use store::RedisStore;
