//! Filling in a script, in which a value must never become code.

use std::collections::BTreeMap;

use troupe_protocol::FilledScript;

use super::error::{MAX_EXPANSION_BYTES, TemplateError};
use super::expand::fill_all;
use super::syntax::{Piece, pieces};
use crate::secrets::Secrets;

pub fn fill_script(
    code: &str,
    vars: &BTreeMap<String, String>,
    secrets: &Secrets,
) -> Result<FilledScript, TemplateError> {
    let (mut filled, mut size) = (FilledScript::default(), 0);
    for (piece, spelling) in pieces(code) {
        if let Piece::Literal(own) = piece {
            filled.code.push_str(own);
            continue;
        }
        let value = fill_all(spelling, vars, secrets)?;
        size += value.len();
        if size > MAX_EXPANSION_BYTES {
            return Err(TemplateError::TooLarge);
        }
        filled.code += &as_script_value(&value);
        filled.values.push(value);
    }
    Ok(filled)
}

/// Escapes that are exactly `value` inside any kind of string, and a syntax error outside one. A plain number is left as
/// it is, since it means the same in both places.
pub(crate) fn as_script_value(value: &str) -> String {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, fraction) = value.split_once('.').unwrap_or((value, "0"));
    // With a leading zero it would be read as octal.
    if is_digits(whole) && is_digits(fraction) && (whole == "0" || !whole.starts_with('0')) {
        return value.to_owned();
    }
    let escape = |unit: u16| if unit < 0x100 { format!("\\x{unit:02x}") } else { format!("\\u{unit:04x}") };
    value.encode_utf16().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_number_is_left_as_it_is() {
        let spelled = ["12.5", "0", "007", "-1", "a'", "😀"].map(as_script_value);
        assert_eq!(spelled, ["12.5", "0", r"\x30\x30\x37", r"\x2d\x31", r"\x61\x27", r"\ud83d\ude00"]);
    }

    #[test]
    fn the_authors_own_text_stays_code() {
        let vars = [("name".to_owned(), "'".to_owned())].into();
        let filled = fill_script("f('${name}', `$${own}`)", &vars, &Secrets::default()).unwrap();
        assert_eq!((filled.code.as_str(), filled.values), (r"f('\x27', `${own}`)", vec!["'".to_owned()]));
    }
}
