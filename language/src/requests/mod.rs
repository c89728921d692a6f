//! Requests that steps send: their URLs and JSON as parts, filling those in, and judging a response.

mod fill;
mod judge;
mod parts;
mod problems;
#[cfg(test)]
mod tests;

pub use fill::{FilledRequest, fill_path, fill_request, percent_decoded};
pub use judge::{Response, judge_response, read_response};
pub use parts::{json_parts, url_parts};
pub(crate) use parts::{json_prefix, print_json, print_url};
pub use problems::{MAX_REQUEST_BYTES, request_problems};
