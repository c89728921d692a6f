//! Splitting a URL or JSON into what is fixed and what is a value, and writing the parts out again.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::IgnoredAny;
use serde_json::Value;
use troupe_protocol::ApiPart;

use crate::template::syntax::{push_literal, push_placeholder};
use crate::template::{Piece, pieces};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn percent_encoded(value: &str) -> String {
    utf8_percent_encode(value, RESERVED).to_string()
}

fn push_plain(parts: &mut Vec<ApiPart>, text: &str) {
    match parts.last_mut() {
        Some(ApiPart::Plain(last)) => last.push_str(text),
        _ => parts.push(ApiPart::Plain(text.to_owned())),
    }
}

/// A placeholder in the user, the password, the path or the query is a value. Any other, as in `${api}/cart`, is a part
/// of the address.
pub fn url_parts(url: &str) -> Vec<ApiPart> {
    let (mut parts, mut is_past_host) = (Vec::new(), false);
    let start = url.find("://").map_or(url.len(), |at| at + "://".len());
    let authority = url[start..].split(['/', '?', '#']).next().unwrap_or_default();
    let (credentials, mut at) = (start..start + authority.rfind('@').unwrap_or(0), 0);
    for (piece, spelling) in pieces(url) {
        match piece {
            Piece::Placeholder(_) if is_past_host || credentials.contains(&at) => {
                parts.push(ApiPart::Value(spelling.to_owned()))
            }
            _ => push_plain(&mut parts, spelling),
        }
        is_past_host |= matches!(piece, Piece::Literal(text) if text.replacen("://", "", 1).contains(['/', '?', '#']));
        at += spelling.len();
    }
    parts
}

pub(crate) fn print_url(parts: &[ApiPart]) -> String {
    // A phrase may have put its argument in the place of a placeholder.
    let encoded = |(piece, spelling): (Piece, &str)| match piece {
        Piece::Literal(text) => percent_encoded(text),
        _ => spelling.to_owned(),
    };
    let printed = |part: &ApiPart| match part {
        ApiPart::Value(template) => pieces(template).map(encoded).collect(),
        other => other.text().to_owned(),
    };
    parts.iter().map(printed).collect()
}

/// Of JSON in which a placeholder may stand for a value. The error says what is wrong with it.
pub fn json_parts(text: &str) -> Result<Vec<ApiPart>, String> {
    let (parts, length) = json_prefix(text)?;
    match text[length..].trim() {
        "" => Ok(parts),
        _ => Err("the body is not valid JSON: more follows its end".to_owned()),
    }
}

/// As [`json_parts`], of the value that `text` begins with, and the length of that.
pub(crate) fn json_prefix(text: &str) -> Result<(Vec<ApiPart>, usize), String> {
    let invalid = |error: serde_json::Error| {
        let cause = error.to_string();
        format!("the body is not valid JSON: {}", cause.split(" at line ").next().unwrap_or_default())
    };
    // `skeleton` has a stand-in for each string and placeholder, so that serde_json can judge the rest.
    let (mut parts, mut skeleton, mut rest, mut depth) = (Vec::new(), String::new(), text.trim_start(), 0);
    while let Some(first) = rest.chars().next() {
        let length = if first == '"' {
            let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
            strings.next().transpose().map_err(invalid)?;
            parts.push(ApiPart::Text(decoded_template(&rest[1..strings.byte_offset() - 1]).map_err(invalid)?));
            skeleton += "\"\"";
            strings.byte_offset()
        } else if first == '$'
            && let Some((Piece::Placeholder(_), spelling)) = pieces(rest).next()
        {
            parts.push(ApiPart::Value(spelling.to_owned()));
            skeleton += " null ";
            spelling.len()
        } else {
            let is_word = |c: char| c.is_alphanumeric() || "+-.".contains(c);
            let token = &rest[..rest.find(|c| !is_word(c)).unwrap_or(rest.len()).max(first.len_utf8())];
            depth += i32::from("{[".contains(first)) - i32::from("}]".contains(first));
            push_plain(&mut parts, &format!("{token}{}", if ":,".contains(first) { " " } else { "" }));
            skeleton.extend([token, " "]);
            token.len()
        };
        rest = &rest[length..];
        if depth <= 0 {
            break;
        }
        rest = rest.trim_start();
    }
    serde_json::from_str::<IgnoredAny>(&skeleton).map_err(invalid)?;
    Ok((parts, text.len() - rest.len()))
}

/// Of what stands between a JSON string's quotes. It is decoded piece by piece, so that an escape such as `\u0024` in a
/// site's text cannot make a placeholder.
fn decoded_template(raw: &str) -> serde_json::Result<String> {
    let mut template = String::new();
    for (piece, spelling) in pieces(raw) {
        match piece {
            Piece::Literal(text) => {
                push_literal(&mut template, &serde_json::from_str::<String>(&format!("\"{text}\""))?)
            }
            Piece::Placeholder(inside) => push_placeholder(&mut template, inside),
            Piece::Unclosed => template.push_str(spelling),
        }
    }
    Ok(template)
}

pub(super) fn is_placeholder(text: &str) -> bool {
    matches!(pieces(text).next(), Some((Piece::Placeholder(_), spelling)) if spelling == text)
}

pub(super) fn json_string(text: &str) -> String {
    Value::from(text).to_string()
}

/// One value, whatever the text: itself if it is JSON, and otherwise a string.
pub(super) fn json_value(text: &str) -> String {
    if serde_json::from_str::<IgnoredAny>(text).is_ok() { text.to_owned() } else { json_string(text) }
}

pub(crate) fn print_json(parts: &[ApiPart]) -> String {
    let printed = |part: &ApiPart| match part {
        ApiPart::Text(text) => json_string(text),
        ApiPart::Value(text) if !is_placeholder(text) => json_value(text),
        other => other.text().to_owned(),
    };
    parts.iter().map(printed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_escape_in_json_makes_no_placeholder() {
        let parts = json_parts(r#""\u0024{secret.A} $\u007bsecret.B} ${own}""#).unwrap();
        assert_eq!(parts, [ApiPart::Text("$${secret.A} $${secret.B} ${own}".to_owned())]);
    }

    #[test]
    fn a_password_in_a_url_is_a_value_and_its_host_is_not() {
        let parts = url_parts("http://ada:${secret.A}@${host}/");
        assert_eq!(parts[1..], [ApiPart::Value("${secret.A}".to_owned()), ApiPart::Plain("@${host}/".to_owned())]);
    }
}
