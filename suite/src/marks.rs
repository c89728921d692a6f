//! The keys `skip` and `quarantine`, which stand for tags.

use troupe_protocol::TestMark;

use super::fields::{Fields, Reader};

/// Not read from Markdown's front matter, where other tools have keys of these names.
pub(super) const MARK_KEYS: &[&str] = &["skip", "quarantine"];

/// What a test says replaces what its suite says, so `false` takes a mark off.
pub(super) fn apply_marks(reader: &mut Reader<'_>, fields: &Fields<'_>, tags: &mut Vec<String>) {
    for mark in TestMark::ALL {
        let Some(entry) = fields.entry(mark.name()) else { continue };
        let said = |text: &str| (!text.is_empty()).then(|| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let Some(said) = reader.parsed(entry, "a reason, or false", said) else { continue };
        tags.retain(|tag| TestMark::of_tag(tag).is_none_or(|(other, _)| other != mark));
        match said.to_ascii_lowercase().as_str() {
            "false" | "no" | "off" => {}
            "true" | "yes" | "on" => tags.push(mark.tag("")),
            _ => tags.push(mark.tag(&said)),
        }
    }
}
