//! Files, commands and browsers that are not the worker's own.

mod browser_url;
mod cable;
mod workspace;
