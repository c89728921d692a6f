//! Acting on the page as a person would. `perform` is the way in.

mod arrival;
mod attention;
mod choices;
pub(crate) mod dialogs;
mod fields;
mod keys;
pub(crate) mod navigate;
mod paste;
mod perform;
mod pointer;
mod script;
mod scroll;
mod uploads;

pub(crate) use perform::perform;
