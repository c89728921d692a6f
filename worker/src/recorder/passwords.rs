//! The names under which a recording refers to what was typed into password fields. The values stay in memory.

use std::collections::BTreeMap;

use crate::Secrets;
use crate::template::fill_all;

const USUAL_NAME: &str = "PASSWORD";
/// To take a shorter password out of every word that has its letters would give it away.
const SHORTEST_SOUGHT: usize = 4;
const LONGEST_NAME: usize = 40;

/// What was typed, and the name of its field.
#[derive(Clone)]
pub(super) struct Password {
    pub label: String,
    pub value: String,
}

/// The secrets that the process was given, and each password that is not among them under a name of its own.
pub(super) struct Hidden {
    values: BTreeMap<String, String>,
    /// Those that are looked for inside other texts too.
    sought: Secrets,
}

impl Hidden {
    pub(super) fn new<'a>(known: &Secrets, typed: impl Iterator<Item = &'a Password>) -> Self {
        let value_of = |name: &str| fill_all(&format!("${{secret.{name}}}"), &BTreeMap::new(), known).ok();
        let mut values: BTreeMap<String, String> =
            known.names().filter_map(|name| Some((name.to_owned(), value_of(name)?))).collect();
        for Password { label, value } in typed {
            if !value.is_empty() && !values.values().any(|other| other == value) {
                let stem = name_for(label, value);
                let mut names = [stem.clone()].into_iter().chain((2..).map(|number: u32| format!("{stem}_{number}")));
                let name = names.find(|name| !values.contains_key(name)).unwrap_or_default();
                values.insert(name, value.clone());
            }
        }
        let is_sought =
            |(name, value): &(String, String)| known.contains(name) || value.chars().count() >= SHORTEST_SOUGHT;
        Self { sought: values.clone().into_iter().filter(is_sought).collect(), values }
    }

    pub(super) fn sought(&self) -> &Secrets {
        &self.sought
    }

    /// For a text that is exactly a value. Scrubbing would not tell two apart that differ only in letter case.
    pub(super) fn placeholder_of(&self, text: &str) -> Option<String> {
        self.values.iter().find(|(_, value)| *value == text).map(|(name, _)| format!("${{secret.{name}}}"))
    }
}

/// "New password:" is NEW_PASSWORD. A name is printed, so it must not spell the value.
fn name_for(label: &str, value: &str) -> String {
    let words: Vec<&str> = label.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("_").to_uppercase();
    let spells_value = label.to_lowercase().contains(&value.to_lowercase());
    if name.is_empty() || name.len() > LONGEST_NAME || spells_value { USUAL_NAME.to_owned() } else { name }
}
