//! What is wrong with a request, or with a step that reads a response, that can be told before anything runs.

use serde_json_path::JsonPath;
use troupe_protocol::{BrowserAction, FormField, Subject, is_about_request, subjects_read};

use super::parts::print_url;
use crate::resolve_address;

/// Of a request's body.
pub const MAX_REQUEST_BYTES: usize = 1 << 20;
const MAX_PATH_BYTES: usize = 1_000;
/// The parser recurses and backtracks at each.
const MAX_BRACKETS_IN_A_PATH: usize = 8;
/// They say where a request goes and where it ends.
const FIXED_HEADERS: [&str; 5] = ["host", "content-length", "transfer-encoding", "connection", "upgrade"];

/// What has a placeholder is judged only when it is used. `lacks_base_url` says that a path cannot be resolved.
pub fn request_problems(action: &BrowserAction, lacks_base_url: bool) -> Vec<String> {
    let mut problems = Vec::new();
    if let BrowserAction::Request(request) = action.bare() {
        if ["CONNECT", "TRACE"].contains(&request.method.as_str()) {
            problems.push(format!("a step cannot send {}", request.method));
        }
        let url = print_url(&request.url);
        if !url.split('/').take(3).any(|part| part.contains("${")) || url.starts_with('/') {
            let resolved = resolve_address(&url, (!lacks_base_url).then_some("http://localhost"));
            let resolved = resolved.map_err(|error| error.to_string());
            let is_web = |whole: String| whole.starts_with("http") || whole.starts_with("HTTP");
            problems.extend(match resolved.map(is_web) {
                Ok(is_web) => (!is_web).then(|| format!("{url} is not an http or https URL")),
                Err(cause) => Some(cause),
            });
        }
        let fixed = request.headers.iter().filter(|header| !header.name.contains("${"));
        problems.extend(fixed.filter_map(|FormField { name, value }| header_problem(name, value)));
        problems.extend(size_problem(request.clone().texts_mut().iter().map(|text| text.len()).sum()));
    } else if is_about_request(action) {
        for subject in subjects_read(action) {
            problems.extend(match subject {
                Subject::Response { part } => {
                    part.path().filter(|path| !path.contains("${")).and_then(|path| json_path(path).err())
                }
                Subject::Status => None,
                _ => Some("a response cannot be compared with the page in one step: remember one of them first".into()),
            });
        }
    }
    problems
}

pub(super) fn header_problem(name: &str, value: &str) -> Option<String> {
    let is_token = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
    if name.is_empty() || !name.chars().all(is_token) {
        Some(format!("\"{name}\" is not the name of a header"))
    } else if FIXED_HEADERS.contains(&name.to_ascii_lowercase().as_str()) {
        Some(format!("the header {name} is set by Troupe, and a step cannot set it"))
    } else {
        let is_bad = |c: char| c.is_ascii_control() && c != '\t';
        value.contains(is_bad).then(|| format!("the header {name} has a line break or another control character"))
    }
}

pub(super) fn size_problem(bytes: usize) -> Option<String> {
    (bytes > MAX_REQUEST_BYTES).then(|| format!("the request is over the limit of {} MiB", MAX_REQUEST_BYTES >> 20))
}

pub(super) fn json_path(path: &str) -> Result<JsonPath, String> {
    if path.len() > MAX_PATH_BYTES || path.matches(['(', '?']).count() > MAX_BRACKETS_IN_A_PATH {
        return Err(format!(
            "a JSON path may have {MAX_PATH_BYTES} bytes, and {MAX_BRACKETS_IN_A_PATH} filters and parentheses"
        ));
    }
    JsonPath::parse(path).map_err(|error| {
        format!("\"{path}\" is not a JSON path such as \"$.items[0].name\": see character {}", error.position() + 1)
    })
}
