//! The check that a page, or a part of it, looks like a picture that was approved earlier: its baseline.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{BlobId, Qualifiers, Scope, Target};

const LONGEST_NAME_BYTES: usize = 100;
const MOST_IGNORED: usize = 20;
const MILLION: u64 = 1_000_000;
/// A page of text is mostly background, so with more than 10% a check could hardly fail.
const WIDEST_TOLERANCE_PER_MILLION: u32 = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Look {
    /// Of its baseline.
    pub name: String,
    pub of: Pictured,
    /// They are hidden while the picture is taken.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ignored: Vec<PagePart>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Pictured {
    /// From its top to its end.
    Page,
    /// What is in view.
    Screen,
    Part(PagePart),
}

/// An element within its scopes or, with no target, the region that the first scope names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct PagePart {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<Target>,
    /// From the inside out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scopes: Vec<Scope>,
}

/// How many pixels may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tolerance {
    Pixels(u32),
    PerMillion(u32),
}

/// A picture that has no baseline, or differs from it. Its blobs are PNGs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ChangedPicture {
    /// The name of its baseline's file, as in `checkout.chromium-linux-1280x720.png`.
    pub file: String,
    pub new_blob: BlobId,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_blob: Option<BlobId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference_blob: Option<BlobId>,
    /// Where the command that wrote the report saved each of the three.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<String>,
}

impl Look {
    /// Where a test's baselines lie among the files that travel with it.
    pub const AMONG_FILES: &str = "troupe-baselines/";
    pub const PNG_SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";

    pub fn new(name: String, of: Pictured, ignored: Vec<PagePart>, tolerance: Option<Tolerance>) -> Self {
        Self { name, of, ignored, tolerance }
    }

    /// Why it cannot be run. A name with a placeholder is judged once that is filled in.
    pub fn problem(&self) -> Option<String> {
        if matches!(self.tolerance, Some(Tolerance::PerMillion(share)) if share > WIDEST_TOLERANCE_PER_MILLION) {
            return Some("a tolerance may be 10% at most: with more, the check could hardly fail".to_owned());
        } else if self.ignored.len() > MOST_IGNORED {
            return Some(format!("a picture may ignore {MOST_IGNORED} parts at most"));
        }
        Self::name_problem(&self.name).filter(|_| !self.name.contains("${"))
    }

    /// A name becomes part of a file's, so it has nothing that could lead out of its folder.
    pub fn name_problem(name: &str) -> Option<String> {
        let is_plain = name.starts_with(char::is_alphanumeric)
            && name.len() <= LONGEST_NAME_BYTES
            && name.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c));
        (!is_plain).then(|| {
            format!(
                "\"{name}\" cannot name a picture: begin with a letter or digit, go on with those, spaces, \"-\", \
                 \"_\" and \".\", and keep to {LONGEST_NAME_BYTES} bytes"
            )
        })
    }

    /// The folder that holds the baselines of the suite in this file.
    pub fn folder_of(suite: &str) -> String {
        format!("{suite}.looks")
    }

    /// The name of its baseline's file. `variant` is the browser, system and viewport.
    pub fn file(&self, variant: &str) -> String {
        format!("{}.{variant}.png", self.name)
    }

    /// The name of the picture whose baseline is `file`. None for anything that [`Look::file`] could not have made.
    pub fn name_in(file: &str) -> Option<&str> {
        let (name, variant) = file.strip_suffix(".png")?.rsplit_once('.')?;
        let is_variant =
            variant.contains('-') && variant.chars().all(|c| c.is_ascii_alphanumeric() || "-@".contains(c));
        (is_variant && Self::name_problem(name).is_none()).then_some(name)
    }

    /// How many of a picture's `pixels` may differ.
    pub fn allowance(&self, pixels: u64) -> u64 {
        let share = |per_million: u32| pixels * u64::from(per_million) / MILLION;
        let asked = match self.tolerance {
            None => 0,
            Some(Tolerance::Pixels(count)) => count.into(),
            Some(Tolerance::PerMillion(per_million)) => share(per_million),
        };
        asked.min(share(WIDEST_TOLERANCE_PER_MILLION))
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        let own = if let Pictured::Part(part) = &mut self.of { Some(part) } else { None };
        let targets = own.into_iter().chain(&mut self.ignored).flat_map(|PagePart { target, scopes }| {
            target.iter_mut().chain(scopes.iter_mut().map(|scope| &mut scope.target))
        });
        targets.flat_map(Target::texts_mut).chain([&mut self.name]).collect()
    }
}

impl PagePart {
    pub fn new(target: Option<Target>, scopes: Vec<Scope>) -> Self {
        Self { target, scopes }
    }
}

impl ChangedPicture {
    pub fn new(file: String, new_blob: BlobId, old_blob: Option<BlobId>, difference_blob: Option<BlobId>) -> Self {
        Self { file, new_blob, old_blob, difference_blob, new: None, old: None, difference: None }
    }

    /// The old, the new and the difference, as far as there are any, each with that word.
    pub fn blobs(&self) -> impl Iterator<Item = (&'static str, &BlobId)> {
        let all = [
            ("old", self.old_blob.as_ref()),
            ("new", Some(&self.new_blob)),
            ("difference", self.difference_blob.as_ref()),
        ];
        all.into_iter().filter_map(|(word, blob)| Some((word, blob?)))
    }
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.of {
            Pictured::Page => write!(f, "the page")?,
            Pictured::Screen => write!(f, "the screen")?,
            Pictured::Part(part) => write!(f, "{part}")?,
        }
        write!(f, " looks like \"{}\"", self.name)?;
        for (place, part) in self.ignored.iter().enumerate() {
            write!(f, " {} {part}", if place == 0 { "ignoring" } else { "and" })?;
        }
        self.tolerance.iter().try_for_each(|tolerance| write!(f, " with a tolerance of {tolerance}"))
    }
}

impl fmt::Display for PagePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (target, outer) = match (&self.target, &self.scopes[..]) {
            (Some(target), scopes) => (target, scopes),
            (None, [first, outer @ ..]) => (&first.target, outer),
            (None, []) => return Ok(()),
        };
        write!(f, "{target}{}", Qualifiers::new(outer.to_vec(), None))
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pixels(1) => write!(f, "1 pixel"),
            Self::Pixels(count) => write!(f, "{count} pixels"),
            Self::PerMillion(share) => write!(f, "{}%", f64::from(*share) / 10_000.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_lead_out_of_its_folder() {
        for name in ["../up", "a/b", "a\\b", "/etc", ".", "..", ".hidden", "", "a\0", "a\nb", "C:a", &"a".repeat(101)] {
            assert!(Look::name_problem(name).is_some(), "{name:?}");
            assert_eq!(Look::name_in(&format!("{name}.chromium-linux-1x1.png")), None, "{name:?}");
        }
        assert_eq!(Look::name_in("a.x-y/z.png"), None);
        assert_eq!(Look::name_in("Größe 1.5.chromium-linux-390x844@2x.png"), Some("Größe 1.5"));
    }

    #[test]
    fn no_tolerance_allows_more_than_a_tenth_of_the_picture() {
        let allowed = |tolerance| Look::new("a".into(), Pictured::Page, Vec::new(), tolerance).allowance(2000);
        let tolerances = [Tolerance::Pixels(7), Tolerance::PerMillion(5000), Tolerance::Pixels(5000)];
        assert_eq!((allowed(None), tolerances.map(Some).map(allowed)), (0, [7, 10, 200]));
    }
}
