//! Every blob of a trace is compressed with gzip. Equal content gives equal bytes, and so one blob.

use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{FormatError, decode, encode};

/// More than is ever packed, so only a blob from elsewhere can pass it.
const LARGEST_UNPACKED: u64 = 64 << 20;

pub fn pack_asset(content: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(4));
    encoder.write_all(content).and_then(|()| encoder.finish()).expect("writing to memory does not fail")
}

/// The content of a style sheet, which is UTF-8, or of a picture or a font.
pub fn unpack_asset(blob: &[u8]) -> Result<Vec<u8>, FormatError> {
    let mut content = Vec::new();
    match GzDecoder::new(blob).take(LARGEST_UNPACKED + 1).read_to_end(&mut content) {
        Ok(length) if length as u64 <= LARGEST_UNPACKED => Ok(content),
        Ok(_) => Err(FormatError::Damaged(format!("it unpacks to over {} MB", LARGEST_UNPACKED >> 20))),
        Err(error) => Err(FormatError::Damaged(error.to_string())),
    }
}

pub(super) fn pack<T: Serialize>(value: &T) -> Vec<u8> {
    pack_asset(encode(value).as_bytes())
}

pub(super) fn unpack<T: DeserializeOwned>(blob: &[u8]) -> Result<T, FormatError> {
    decode(&String::from_utf8_lossy(&unpack_asset(blob)?))
}
