//! Direct steps: the sentences that become a browser action with no model.

mod checks;
mod claims;
mod conditions;
pub(crate) mod cursor;
mod descriptions;
#[cfg(test)]
mod email_script_tests;
mod files;
mod form;
mod found;
mod grammar;
mod keys;
#[cfg(test)]
mod manual_tests;
mod memory;
mod misreadings;
mod names;
mod nearest;
mod print;
mod print_claim;
#[cfg(test)]
mod print_claim_tests;
mod print_email_script;
mod print_look;
mod print_request;
#[cfg(test)]
mod print_tests;
mod reading;
mod sentence;
#[cfg(test)]
mod simulation_tests;
mod target;
#[cfg(test)]
mod tests;
mod uploads;
mod vars;
mod waiting;
mod window;
mod words;

pub(crate) use found::FoundElement;
pub use grammar::json_problem;
pub use grammar::parse_region;
pub use memory::name_remembered;
pub use names::Names;
pub use nearest::nearest_form;
pub use print::{print_check, print_step, print_target};
pub use reading::{LANGUAGE, is_plainly_an_action, parse_current, read, read_as_version_1, read_with};
pub use reading::{objection_to_condition, only_if_visible};
pub use sentence::{address_in, parse_step, pattern_problem, step_as_direct};
pub use uploads::uploads_in;
pub use vars::{vars_after, vars_for_message};
pub use waiting::with_waiting;
