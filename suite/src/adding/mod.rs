//! Adding a test to a YAML or feature file. No edit is trusted: it is made only if the edited file is read as expected.

mod apply;
mod opening;
mod proof;
mod yaml_test;

pub use apply::{AddError, AddedTest, NewTest, add_test, background_steps, try_adding_test};
