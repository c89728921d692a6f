//! The agent, which maps a thread's log to its next action and keeps no state of its own.

pub(crate) mod calls;
mod condenser;
mod config;
mod describe;
pub(crate) mod evidence;
mod limits;
pub(crate) mod next;
pub(crate) mod offer;
pub(crate) mod open_step;
pub(crate) mod outline;
mod replay;
mod skills;
pub(crate) mod transcript;
mod words;

pub use condenser::Condenser;
pub use config::Agent;
pub(crate) use config::BROWSER;
pub use describe::describe;
pub use skills::{Skill, SkillError};
