//! What kind of picture or font some bytes are, and whether a secret is in them.

use std::sync::LazyLock;

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use regex::Regex;
use troupe_language::requests::percent_decoded;

use crate::Secrets;

pub(super) const SVG: &str = "image/svg+xml";
const BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, NO_PAD);
/// Each type, with bytes that it has and their offset.
const SIGNATURES: &[(&str, usize, &[u8])] = &[
    ("image/png", 0, b"\x89PNG"),
    ("image/jpeg", 0, b"\xff\xd8\xff"),
    ("image/gif", 0, b"GIF8"),
    ("image/webp", 8, b"WEBP"),
    ("image/avif", 4, b"ftypavi"),
    ("image/x-icon", 0, b"\0\0\x01\0"),
    ("image/bmp", 0, b"BM"),
    ("font/woff2", 0, b"wOF2"),
    ("font/woff", 0, b"wOFF"),
    ("font/otf", 0, b"OTTO"),
    ("font/ttf", 0, b"\0\x01\0\0"),
];

static TAG: LazyLock<Regex> = LazyLock::new(|| Regex::new("<[^>]*>").expect("a valid pattern"));
static EMBEDDED: LazyLock<Regex> = LazyLock::new(|| Regex::new(";base64,([^\"')]*)").expect("a valid pattern"));

/// By its content, so that no page or answer of an API is stored for having been named in an `<img>`.
pub(super) fn media_type(content: &[u8]) -> Option<&'static str> {
    let fits = |(_, at, bytes): &&(&str, usize, &[u8])| content.get(*at..).is_some_and(|rest| rest.starts_with(bytes));
    let start = String::from_utf8_lossy(&content[..content.len().min(2_000)]);
    let is_svg = start.contains("<svg") && !start.contains("<html");
    SIGNATURES.iter().find(fits).map(|(kind, ..)| *kind).or(is_svg.then_some(SVG))
}

/// As text, that is. What a picture's pixels spell cannot be told.
pub(super) fn holds_secret(content: &[u8], secrets: &Secrets) -> bool {
    if secrets.is_empty() {
        return false;
    } else if media_type(content) != Some(SVG) {
        return secrets.scrub_file(content) != content;
    }
    let text = String::from_utf8_lossy(content);
    let pieces: Vec<&str> = TAG.split(&text).map(str::trim).collect();
    let mut embedded = EMBEDDED.captures_iter(&text).filter_map(|found| decode_base64(&found[1]));
    [&*text, &pieces.concat(), &pieces.join(" ")].into_iter().any(|text| secrets.shows(text))
        || embedded.any(|inner| holds_secret(&inner, secrets))
}

/// The content of a `data:` address.
pub(super) fn inline_content(url: &str) -> Option<Vec<u8>> {
    let (head, data) = url.split_once(',')?;
    let data = percent_decoded(data);
    if head.to_ascii_lowercase().ends_with(";base64") { decode_base64(&data) } else { Some(data.into_bytes()) }
}

fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<u8> = text.bytes().filter(|byte| !byte.is_ascii_whitespace() && *byte != b'=').collect();
    BASE64.decode(digits).ok()
}
