//! The agent, which maps a thread's log to its next action and keeps no state of its own.

pub(crate) mod calls;
mod condenser;
mod config;
pub(crate) mod decision;
mod describe;
mod direct;
pub(crate) mod evidence;
mod functions;
pub(crate) mod intent;
mod limits;
pub(crate) mod next;
mod offer;
mod open_step;
pub(crate) mod outline;
pub(crate) mod queries;
mod recording;
pub(crate) mod replay;
pub(crate) mod request;
mod skills;
mod transcript;
mod words;
mod written;

pub use condenser::Condenser;
pub use config::Agent;
pub use describe::describe;
pub use skills::{Skill, SkillError};
