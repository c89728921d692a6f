//! The language of tests: direct steps, phrases, placeholders, and the secrets that stay out of every text. No I/O.

mod address;
pub mod phrases;
pub mod requests;
pub mod secrets;
#[cfg(test)]
mod seeded;
pub mod steps;
pub mod template;
mod text;

pub use address::{AddressError, check_base_url, resolve_address};
pub use secrets::{MissingSecret, Secrets};
pub use steps::{nearest_form, parse_step};
pub use template::TemplateError;
pub use text::{DecodeError, Decoded, decode_text, decode_text_strictly, encode_like};
