//! The addresses of pictures and fonts, each replaced by a key under which its content can be stored.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use troupe_protocol::{ASSET_SCHEME, BlobId};
use url::Url;

use super::media::{SVG, holds_secret, inline_content, media_type};
use crate::Secrets;

/// It names no asset. A key made from an address with a secret in it could be cracked.
const NO_KEY: &str = "0000000000000000";
/// A sheet may have hundreds of icons, which every snapshot would otherwise list. In bytes.
const LONGEST_KEPT_INLINE: usize = 4_000;

/// Whole addresses by key.
#[derive(Clone, Debug, Default)]
pub(super) struct Addresses(pub(super) BTreeMap<String, String>);

impl Addresses {
    /// What stands in a trace for `written`. A place in the same document stays as it is.
    pub(super) fn replace(&mut self, written: &str, base: &str, secrets: &Secrets) -> String {
        let written = written.trim();
        if written.is_empty() || written.starts_with('#') {
            return written.to_owned();
        }
        let Some(url) = resolve(written, base).filter(|url| !secrets.shows(url)) else {
            return format!("{ASSET_SCHEME}{NO_KEY}");
        };
        if is_inline(&url)
            && url.len() <= LONGEST_KEPT_INLINE
            && let Some(icon) = inline_content(&url)
            && media_type(&icon) == Some(SVG)
            && !holds_secret(&icon, secrets)
        {
            return format!("data:{SVG};base64,{}", BASE64_STANDARD.encode(icon));
        }
        let (address, fragment) = url.split_at(url.find('#').filter(|_| !is_inline(&url)).unwrap_or(url.len()));
        let key = BlobId::of(address.as_bytes()).as_str()[..NO_KEY.len()].to_owned();
        let is_plain = fragment.chars().all(|own| own.is_alphanumeric() || "#-_.".contains(own));
        let replaced = format!("{ASSET_SCHEME}{key}{}", if is_plain { fragment } else { "" });
        self.0.insert(key, address.to_owned());
        replaced
    }
}

pub(super) fn is_inline(url: &str) -> bool {
    url.trim_start().get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
}

pub(super) fn resolve(written: &str, base: &str) -> Option<String> {
    if is_inline(written) {
        return Some(written.to_owned());
    }
    Url::options().base_url(Url::parse(base).ok().as_ref()).parse(written).ok().map(String::from)
}
