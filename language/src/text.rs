//! Turns the bytes of a file into text. Suite files and downloads both go through here.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// A top-level domain whose usual encoding is Windows-1252. Without this hint, the detector misreads about twice
/// as many short Western texts.
const WESTERN_DOMAIN: &[u8] = b"uk";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    #[error("is not valid {encoding}: save it as UTF-8")]
    Malformed { encoding: &'static str },
    /// The byte at `offset` is the first that is not UTF-8.
    #[error("this line is not UTF-8, though other text in the file is: save it all as UTF-8")]
    Mixed { offset: usize },
}

/// The text without its byte order mark. Bytes that its encoding does not allow become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    /// The name of the encoding, unless it is Unicode or Windows-1252. The guess may be wrong: the detector takes
    /// some Western runs of symbols, such as `‘£5’`, for Cyrillic or Japanese.
    pub doubtful_encoding: Option<&'static str>,
}

/// As [`decode_text`], but refuses a file of which a part is sure to be garbled.
pub fn decode_text_strictly(bytes: &[u8]) -> Result<Decoded<'_>, DecodeError> {
    let (text, encoding, is_malformed) = encoding_of(bytes).decode(bytes);
    let is_unicode = [UTF_8, UTF_16LE, UTF_16BE].contains(&encoding);
    if !is_unicode
        && bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii())
        && let Err(error) = str::from_utf8(bytes)
    {
        return Err(DecodeError::Mixed { offset: error.valid_up_to() });
    }
    if is_malformed {
        return Err(DecodeError::Malformed { encoding: encoding.name() });
    }
    Ok(Decoded { text, doubtful_encoding: (!is_unicode && encoding != WINDOWS_1252).then(|| encoding.name()) })
}

/// `text` in the encoding of the file `original`, with its byte order mark if it has one. None if that encoding lacks
/// one of the characters.
pub fn encode_like(original: &[u8], text: &str) -> Option<Vec<u8>> {
    let mut bytes = original[..Encoding::for_bom(original).map_or(0, |(_, length)| length)].to_vec();
    match encoding_of(original) {
        // encoding_rs reads UTF-16 and does not write it.
        encoding if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        encoding if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        encoding => match encoding.encode(text) {
            (encoded, _, false) => bytes.extend_from_slice(&encoded),
            (_, _, true) => return None,
        },
    }
    Some(bytes)
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        // chardetng never answers UTF-16, and suites may be UTF-16 with no mark. This is YAML's rule for them.
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        // The detector would say the same, but only after scoring every byte in some 25 other encodings.
        (None, _) if str::from_utf8(bytes).is_ok() => UTF_8,
        (None, _) => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_western_files_are_read_as_windows_1252() {
        let words =
            ["Zoë", "Größe", "naïve", "Ação", "¿Qué?", "Più", "Blåbær", "Päivää", "Aðgerð", "£5", "5 €", "it’s"];
        for text in words.map(|word| format!("- steps:\n  - Click \"{word}\"\n")) {
            assert_eq!(decode_text(&WINDOWS_1252.encode(&text).0), text);
        }
    }

    #[test]
    fn another_script_is_detected_and_named() {
        let text = "Click \"Сохранить изменения\"";
        let bytes = encoding_rs::WINDOWS_1251.encode(text).0;
        let decoded = Decoded { text: text.into(), doubtful_encoding: Some("windows-1251") };
        assert_eq!(decode_text_strictly(&bytes), Ok(decoded));
    }

    #[test]
    fn a_byte_order_mark_decides_even_against_the_bytes() {
        let bytes = b"\xef\xbb\xbfCaf\xe9";
        assert_eq!(decode_text(bytes), "Caf\u{fffd}");
        assert_eq!(decode_text_strictly(bytes), Err(DecodeError::Malformed { encoding: "UTF-8" }));
    }
}
