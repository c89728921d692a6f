//! A snapshot's style sheets, pictures and fonts. Each is fetched from the browser, scrubbed and packed only once.

use std::collections::{BTreeMap, HashMap};

use futures::future::join_all;
use troupe_browser::{LARGEST_RESOURCE, Load, SheetCopy, TraceReader};
use troupe_protocol::{BlobId, TracedAsset, pack_asset};

use super::addresses::{Addresses, is_inline, resolve};
use super::css;
use super::media::{SVG, holds_secret, inline_content, media_type};
use super::parts::Parts;
use crate::Secrets;

/// Of one snapshot's pictures and fonts, before they are packed.
pub(super) const MOST_ASSET_BYTES: usize = 10 << 20;
/// For one sheet. It also ends a circle of imports.
const MOST_IMPORTS: usize = 50;
const FETCHED_AT_ONCE: usize = 8;

#[derive(Clone)]
pub(super) struct Sheet {
    pub(super) blob: BlobId,
    pub(super) addresses: Addresses,
    /// No file of it was missing.
    pub(super) is_whole: bool,
}

#[derive(Clone)]
enum Outcome {
    /// With its size before it was packed.
    Kept(TracedAsset, usize),
    /// It is no picture or font, or holds a secret.
    Refused,
}

#[derive(Default)]
pub(super) struct Assets {
    /// By the key of their copy.
    sheets: HashMap<String, Sheet>,
    /// By the key of their address, each with the load that it is from.
    by_address: HashMap<String, (Option<Load>, Outcome)>,
    /// By the hash of their content.
    by_content: HashMap<BlobId, Outcome>,
}

/// What storing an asset takes.
pub(super) struct Sources<'a> {
    pub(super) reader: &'a TraceReader<'a>,
    pub(super) secrets: &'a Secrets,
    /// Whether pictures that are made of pixels may be kept.
    pub(super) keeps_pixels: bool,
}

impl Sources<'_> {
    async fn text_at(&self, url: &str) -> Option<String> {
        let content = match is_inline(url) {
            true => inline_content(url)?,
            false => self.reader.content(&self.reader.latest_load(url)?).await?,
        };
        Some(String::from_utf8_lossy(&self.secrets.scrub_file(&content)).into_owned())
    }
}

/// Putting one sheet and its imports together.
struct Flattening<'a> {
    sources: &'a Sources<'a>,
    addresses: Addresses,
    imports_left: usize,
    is_whole: bool,
}

impl Flattening<'_> {
    async fn flatten(&mut self, text: &str, base: &str) -> String {
        let (mut flat, mut at) = (String::new(), 0);
        for import in css::imports(text) {
            flat += &self.with_keys(&text[at..import.place.start], base);
            at = import.place.end;
            let url = resolve(&import.address, base).filter(|_| self.imports_left > 0).unwrap_or_default();
            self.imports_left = self.imports_left.saturating_sub(1);
            match self.sources.text_at(&url).await {
                Some(inner) => flat += &import.around(Box::pin(self.flatten(&inner, &url)).await),
                None => self.is_whole = false,
            }
        }
        flat + &self.with_keys(&text[at..], base)
    }

    fn with_keys(&mut self, text: &str, base: &str) -> String {
        css::with_addresses(text, |address| self.addresses.replace(address, base, self.sources.secrets))
    }
}

impl Assets {
    pub(super) async fn sheet(&mut self, copy: &SheetCopy, sources: &Sources<'_>, parts: &mut Parts) -> Sheet {
        if let Some(sheet) = self.sheets.get(&copy.key) {
            return sheet.clone();
        }
        let source = if copy.needs_source { sources.text_at(&copy.base).await } else { None };
        let is_whole = !copy.needs_source || source.is_some() || !copy.text.is_empty();
        let mut flattening =
            Flattening { sources, addresses: Addresses::default(), imports_left: MOST_IMPORTS, is_whole };
        let flat = flattening.flatten(source.as_deref().unwrap_or(&copy.text), &copy.base).await;
        let text = sources.secrets.scrub(&css::under_media(flat, &copy.media));
        let Flattening { addresses, is_whole, .. } = flattening;
        let sheet = Sheet { blob: parts.add_asset(pack_asset(text.as_bytes())), addresses, is_whole };
        // What is missing may still be on its way.
        if is_whole {
            self.sheets.insert(copy.key.clone(), sheet.clone());
        }
        sheet
    }

    /// Those that the browser has loaded, by key, and how many of those are left out.
    pub(super) async fn files(
        &mut self,
        addresses: &Addresses,
        sources: &Sources<'_>,
        parts: &mut Parts,
    ) -> (BTreeMap<String, TracedAsset>, usize) {
        let all = addresses.0.iter().map(|(key, url)| (key, url, sources.reader.latest_load(url)));
        let loaded: Vec<_> = all.filter(|(_, url, load)| load.is_some() || is_inline(url)).collect();
        let (mut kept, mut left_out, mut bytes) = (BTreeMap::new(), 0, 0);
        for some in loaded.chunks(FETCHED_AT_ONCE) {
            let mut fetches = Vec::new();
            for (key, url, load) in some {
                let is_known = self.by_address.get(*key).is_some_and(|(own, _)| own == load);
                fetches.push(fetch(sources.reader, url, load.as_ref(), is_known || bytes > MOST_ASSET_BYTES));
            }
            for ((key, _, load), content) in some.iter().zip(join_all(fetches).await) {
                // The browser does not give a font that it took from its cache, so an earlier load stands in.
                if let Some(content) = content {
                    let outcome = self.judge(&content, sources, parts);
                    self.by_address.insert((*key).clone(), (load.clone(), outcome));
                }
                match self.by_address.get(*key) {
                    Some((_, Outcome::Kept(asset, size))) => {
                        bytes += size;
                        kept.insert((*key).clone(), asset.clone());
                    }
                    _ => left_out += 1,
                }
            }
        }
        (kept, left_out)
    }

    fn judge(&mut self, content: &[u8], sources: &Sources<'_>, parts: &mut Parts) -> Outcome {
        let judge = || {
            let is_allowed = |kind: &&str| sources.keeps_pixels || *kind == SVG || kind.starts_with("font/");
            match media_type(content).filter(is_allowed) {
                Some(kind) if content.len() <= LARGEST_RESOURCE && !holds_secret(content, sources.secrets) => {
                    let asset = TracedAsset::new(parts.add_asset(pack_asset(content)), kind.to_owned());
                    Outcome::Kept(asset, content.len())
                }
                _ => Outcome::Refused,
            }
        };
        self.by_content.entry(BlobId::of(content)).or_insert_with(judge).clone()
    }
}

async fn fetch(reader: &TraceReader<'_>, url: &str, load: Option<&Load>, is_needless: bool) -> Option<Vec<u8>> {
    match load {
        _ if is_needless => None,
        Some(load) => reader.content(load).await,
        None => inline_content(url),
    }
}
