//! Placeholders in an author's text: `${name}`, `${secret.NAME}`, `${totp.NAME}`, `$${` for a literal `${`, and `${$}`
//! for a dollar sign right before another placeholder.

mod abstraction;
mod error;
mod expand;
mod named;
pub(crate) mod script;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
mod totp;

pub use abstraction::abstract_vars;
pub use error::TemplateError;
pub use expand::{fill_all, fill_pattern, fill_vars, placeholders};
pub use named::secrets_named;
pub use script::fill_script;
pub use syntax::{Piece, escape, pieces};
