//! A page as it was at one moment.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::packing::{pack, unpack};
use crate::{BlobId, FormatError, is_default};

/// In style sheets and attributes, the address of a picture or a font is replaced by this and 16 hexadecimal digits,
/// as in `url("troupe-asset:0123456789abcdef")` and `src="troupe-asset:0123456789abcdef"`, perhaps with a `#fragment`
/// after them. The digits are a key of [`PageSnapshot::assets`], unless the browser had not loaded it or it was left
/// out. A small SVG in a `data:` address stays one, in Base64.
pub const ASSET_SCHEME: &str = "troupe-asset:";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PageSnapshot {
    /// The tab's own comes first. The others are those of frames, each after the one that holds it.
    pub documents: Vec<TracedDocument>,
    /// Pictures and fonts, by the digits after [`ASSET_SCHEME`].
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub assets: BTreeMap<String, TracedAsset>,
    /// What is missing and why, in sentences for a person.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

impl PageSnapshot {
    pub fn pack(&self) -> Vec<u8> {
        pack(self)
    }

    pub fn unpack(blob: &[u8]) -> Result<Self, FormatError> {
        unpack(blob)
    }

    /// Its style sheets, pictures and fonts, some perhaps more than once. Each is read with [`crate::unpack_asset`].
    pub fn blobs(&self) -> impl Iterator<Item = &BlobId> {
        let sheets = self.documents.iter().flat_map(|document| &document.nodes).flat_map(|node| &node.sheets);
        sheets.chain(self.assets.values().map(|asset| &asset.blob))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TracedAsset {
    pub blob: BlobId,
    /// Such as `image/png`, by its first bytes.
    pub media_type: String,
}

impl TracedAsset {
    pub fn new(blob: BlobId, media_type: String) -> Self {
        Self { blob, media_type }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TracedDocument {
    pub url: String,
    pub title: String,
    /// Of its viewport, in CSS pixels.
    pub width: u32,
    pub height: u32,
    /// How far it is scrolled, from the left and from the top.
    #[serde(skip_serializing_if = "is_default")]
    pub scroll: (i32, i32),
    /// It is drawn as a document without `<!doctype html>` is.
    #[serde(skip_serializing_if = "is_default")]
    pub quirks: bool,
    /// `prefers-color-scheme: dark` held.
    #[serde(skip_serializing_if = "is_default")]
    pub dark: bool,
    /// The tree in document order, from its root element. It is flat so that no depth overflows a reader's stack.
    pub nodes: Vec<TracedNode>,
}

/// An element, a shadow root or a text.
///
/// - Scripts, comments, `<meta>`, `<base>`, `<noscript>`, `<template>`, hidden fields, event handlers, `srcdoc` and
///   `srcset` are left out, and so is each `<link>` that is no style sheet.
/// - A `<style>`, or a `<link>` to a style sheet, is a `style` element with `sheets` and no children.
/// - An `<img>` has the picture that it showed as its `src`. So has a `<canvas>`, if it could be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct TracedNode {
    /// The root element has 0. A node's parent is the nearest node before it that has one less.
    #[serde(rename = "d")]
    pub depth: u32,
    /// An element's local name. It is empty for a text, and [`TracedNode::SHADOW_ROOT`] for a shadow root, which is the
    /// first child of its host.
    #[serde(rename = "t", skip_serializing_if = "String::is_empty")]
    pub tag: String,
    /// `svg` or `math`. Empty for HTML.
    #[serde(rename = "n", skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    #[serde(rename = "a", skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<(String, String)>,
    /// Of a text.
    #[serde(rename = "x", skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// What an `<input>` or a `<textarea>` held. A password that is not empty is eight bullets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// These count, and not the `checked` and `selected` attributes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub states: Vec<NodeState>,
    /// How far its content is scrolled, from the left and from the top.
    #[serde(skip_serializing_if = "is_default")]
    pub scroll: (i32, i32),
    /// Blobs of CSS, in the order in which they apply, with each `@import` resolved. On the root element or a shadow
    /// root they are its adopted sheets, which apply after all others of that tree.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sheets: Vec<BlobId>,
    /// The position in [`PageSnapshot::documents`] of what this frame showed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<usize>,
    /// The words that pick this control in a step, such as `the "Save" button`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<String>,
}

impl TracedNode {
    pub const SHADOW_ROOT: &str = "#shadow-root";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NodeState {
    Checked,
    Indeterminate,
    /// Of an `<option>`.
    Selected,
    /// A `<dialog>` that is open as a modal.
    Modal,
    PopoverOpen,
    Focused,
    /// A picture or a canvas that was left out because it could show a secret.
    Masked,
    /// One of a later release.
    #[serde(other)]
    Unknown,
}
