//! From the browser's reading of a page to a stored snapshot.

use std::collections::BTreeSet;
use std::sync::Arc;

use troupe_browser::{DocumentCopy, PageReading, TraceReader};
use troupe_protocol::{BlobId, NodeState, PageSnapshot, TracedDocument, TracedNode};

use super::addresses::{Addresses, is_inline};
use super::assets::{Assets, Sources};
use super::css;
use super::parts::Parts;
use super::scrub::{Namer, scrub_markup, scrub_texts};
use crate::Secrets;

#[derive(Default)]
pub(crate) struct Snapshots {
    assets: Assets,
    latest: Option<Latest>,
}

struct Latest {
    documents: Vec<(String, Arc<DocumentCopy>)>,
    /// How many files the browser had loaded.
    loads: u64,
    blob: BlobId,
}

impl Latest {
    fn is_of(&self, reading: &PageReading, loads: u64) -> bool {
        let mut pairs = self.documents.iter().zip(&reading.documents);
        (self.loads, self.documents.len()) == (loads, reading.documents.len())
            && pairs.all(|((_, then), (_, now))| Arc::ptr_eq(then, now))
    }
}

impl Snapshots {
    /// Without `keeps_pixels`, it has no canvas and no picture but SVG.
    pub(crate) async fn add(
        &mut self,
        (reader, reading): (&TraceReader<'_>, &PageReading),
        secrets: &Secrets,
        keeps_pixels: bool,
        parts: &mut Parts,
    ) -> BlobId {
        let (sources, loads) = (Sources { reader, secrets, keeps_pixels }, reader.loads());
        if let Some(latest) = self.latest.as_ref().filter(|latest| latest.is_of(reading, loads)) {
            return latest.blob.clone();
        }
        let (mut snapshot, mut addresses, mut sheets_lacking) = (PageSnapshot::default(), Addresses::default(), 0);
        for (place, (_, copy)) in reading.documents.iter().enumerate() {
            let mut document = cleaned(copy, place > 0, &mut addresses, secrets);
            for (at, key) in &copy.sheets {
                let Some((node, own)) = document.nodes.get_mut(*at).zip(reading.sheets.get(key)) else {
                    sheets_lacking += 1;
                    continue;
                };
                let sheet = self.assets.sheet(own, &sources, parts).await;
                sheets_lacking += usize::from(!sheet.is_whole);
                addresses.0.extend(sheet.addresses.0);
                node.sheets.push(sheet.blob);
            }
            for (at, frame) in &copy.frames {
                if let Some(node) = document.nodes.get_mut(*at) {
                    node.frame = reading.documents.iter().position(|(own, _)| own == frame);
                }
            }
            if copy.is_cut {
                let kept = document.nodes.len();
                snapshot.left_out.push(format!("A document is too large, and only its first {kept} nodes are kept."));
            }
            snapshot.documents.push(document);
        }
        let (assets, files_lacking) = self.assets.files(&addresses, &sources, parts).await;
        snapshot.assets = assets;
        let lacking = [
            (reading.frames_left_out, "Frames past the limit"),
            (sheets_lacking, "Style sheets that are too large, or that the browser did not have in full"),
            (
                files_lacking,
                "Pictures and fonts that are too large, may show a secret, or that the browser no longer had",
            ),
        ];
        let lacking = lacking.into_iter().filter(|(count, _)| *count > 0);
        snapshot.left_out.extend(lacking.map(|(count, what)| format!("{what}: {count}.")));
        let blob = parts.add_snapshot(snapshot.pack());
        self.latest = Some(Latest { documents: reading.documents.clone(), loads, blob: blob.clone() });
        blob
    }
}

/// Without secrets, with the words for its controls, and with keys in place of its addresses.
fn cleaned(copy: &DocumentCopy, is_frame: bool, addresses: &mut Addresses, secrets: &Secrets) -> TracedDocument {
    let mut document = copy.document.clone();
    let findings = scrub_texts(&mut document.nodes, &copy.drawn, copy.is_cut, secrets);
    let namer = Namer::new(copy, &findings, secrets);
    for (at, naming) in &copy.names {
        if let Some(node) = document.nodes.get_mut(*at) {
            node.words = namer.words(naming);
        }
    }
    let beside_secret = beside(&document.nodes, &findings.nodes);
    for (node, is_beside_secret) in document.nodes.iter_mut().zip(beside_secret) {
        if matches!(node.tag.as_str(), "img" | "canvas") {
            // A screenshot blanks the block or the frame that shows a secret. What the page drew may repeat one.
            let is_drawn = node.attributes.iter().any(|(name, value)| name == "src" && is_made_by_page(value));
            let is_near = is_beside_secret || (!findings.nodes.is_empty() && (is_frame || is_drawn));
            if is_near || node.attributes.iter().any(|(_, value)| !is_inline(value) && secrets.shows(value)) {
                node.attributes.retain(|(name, _)| name != "src");
                node.states.push(NodeState::Masked);
            }
        }
        replace_addresses(node, |written| {
            let is_near = is_beside_secret || (!findings.nodes.is_empty() && (is_frame || is_made_by_page(written)));
            match is_near && !written.starts_with('#') {
                true => String::new(),
                false => addresses.replace(written, &copy.base, secrets),
            }
        });
    }
    scrub_markup(&mut document, secrets);
    if is_inline(&document.url) {
        document.url = "data:".to_owned();
    }
    document
}

fn is_made_by_page(url: &str) -> bool {
    is_inline(url) || url.starts_with("blob:")
}

/// For each node, whether it is inside an element that has one of the `texts` as a child.
fn beside(nodes: &[TracedNode], texts: &BTreeSet<usize>) -> Vec<bool> {
    let (mut ancestors, mut parents) = (Vec::new(), Vec::new());
    for (at, node) in nodes.iter().enumerate() {
        ancestors.truncate(node.depth as usize);
        parents.push(ancestors.last().copied());
        ancestors.push(at);
    }
    let mut inside = vec![false; nodes.len()];
    let holders = texts.iter().filter(|at| nodes[**at].tag.is_empty()).filter_map(|at| parents[*at]);
    holders.for_each(|holder: usize| inside[holder] = true);
    for (at, parent) in parents.into_iter().enumerate() {
        inside[at] |= parent.is_some_and(|parent| inside[parent]);
    }
    inside
}

/// Any other `data:` address is dropped, since a secret would not be recognised in its Base64.
fn replace_addresses(node: &mut TracedNode, mut replace: impl FnMut(&str) -> String) {
    for (name, value) in &mut node.attributes {
        match (node.tag.as_str(), name.as_str()) {
            ("img" | "canvas" | "input", "src")
            | ("video", "poster")
            | (_, "background")
            | ("image" | "use" | "feImage", "href" | "xlink:href") => *value = replace(value),
            (_, "style") if value.contains('(') => *value = css::with_addresses(value, &mut replace),
            _ if is_inline(value) || value.contains(";base64,") => value.clear(),
            _ => {}
        }
    }
}
