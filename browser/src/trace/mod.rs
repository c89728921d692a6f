//! What a trace takes from the browser: its documents, what it has loaded for them, its requests and its console.
//! All of it is whole, and may hold secrets.

mod document;
mod reader;
mod resources;
mod sought;

pub use document::{DocumentCopy, PageReading, SheetCopy};
pub(crate) use reader::TraceMemory;
pub use reader::TraceReader;
pub use resources::{LARGEST_RESOURCE, Load};
