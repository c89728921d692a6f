//! Finding what a step names, in every frame and shadow root of the active tab.

pub(crate) mod aim;
mod loose;
mod memory;
pub(crate) mod naming;
pub(crate) mod scopes;
pub(crate) mod search;
pub(crate) mod settling;
pub(crate) mod shadows;
pub(crate) mod views;

pub use loose::LooseMatch;
pub(crate) use loose::LooseMatches;
pub(crate) use memory::SearchMemory;
pub use naming::Naming;
pub use search::Want;
