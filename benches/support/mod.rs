//! What the benchmarks share.

#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod arguments;
pub mod command;
pub mod install;
pub mod orders;
pub mod outside;
