//! The secrets that a process knows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};
use std::ffi::OsString;
use std::fmt;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use secrecy::{ExposeSecret, SecretString};

use super::locate::Locator;
use super::pattern::Pattern;
use super::spelling::{Spelling, spellings};

const ENV_PREFIX: &str = "TROUPE_SECRET_";
/// Half an hour's worth, which is longer than a step waits for its field or a site accepts a code.
const CODES_KEPT: usize = 60;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the secret {name} is not set: set {ENV_PREFIX}{name}")]
pub struct MissingSecret {
    pub name: String,
}

/// Secret values by name. Cheap to clone.
#[derive(Clone, Default)]
pub struct Secrets {
    values: Arc<BTreeMap<String, SecretString>>,
    /// Longest first, so that a short secret cannot break up a long one and leave most of it showing.
    pub(super) patterns: Arc<[Pattern]>,
    /// Made when the first file is searched.
    locator: Arc<OnceLock<Locator>>,
    /// The latest one-time codes that were made from each. The clock cannot tell them later, when they are typed.
    codes: Arc<Mutex<BTreeMap<String, VecDeque<String>>>>,
}

pub(crate) fn is_secret_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

impl Secrets {
    /// Reads every `TROUPE_SECRET_*` variable. One that is empty or not Unicode counts as unset.
    pub fn from_env() -> Self {
        Self::from_variables(std::env::vars_os())
    }

    pub(super) fn from_variables(variables: impl Iterator<Item = (OsString, OsString)>) -> Self {
        variables
            .filter_map(|(name, value)| {
                Some((name.to_str()?.strip_prefix(ENV_PREFIX)?.to_owned(), value.into_string().ok()?))
            })
            .collect()
    }

    pub fn contains(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.values.keys().map(String::as_str)
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(crate) fn expose(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(ExposeSecret::expose_secret)
    }

    pub(crate) fn note_code(&self, name: &str, code: &str) {
        let mut codes = self.codes.lock().unwrap_or_else(PoisonError::into_inner);
        let latest = codes.entry(name.to_owned()).or_default();
        if latest.front().is_none_or(|newest| newest != code) {
            latest.push_front(code.to_owned());
            latest.truncate(CODES_KEPT);
        }
    }

    /// Whether `text` has this secret's exact value in it, or a one-time code that was made from it.
    pub fn is_in(&self, name: &str, text: &str) -> bool {
        let codes = self.codes.lock().unwrap_or_else(PoisonError::into_inner);
        let codes = codes.get(name).into_iter().flatten().map(String::as_str);
        self.expose(name).into_iter().chain(codes).any(|value| text.contains(value))
    }

    /// Whether `text` may be what a field has kept of a value, as one with a `maxlength` does.
    pub fn has_piece(&self, text: &str) -> bool {
        text.chars().count() >= 4 && self.entries().any(|(_, value)| value.contains(text))
    }

    pub(super) fn locator(&self) -> &Locator {
        self.locator.get_or_init(|| {
            let named = self
                .patterns
                .iter()
                .flat_map(|pattern| self.spellings(pattern).map(move |spelling| (pattern.name.as_str(), spelling)));
            Locator::new(named)
        })
    }

    pub(super) fn spellings<'a>(&'a self, pattern: &'a Pattern) -> impl Iterator<Item = Spelling> + 'a {
        self.expose(&pattern.name).into_iter().flat_map(move |value| spellings(pattern, value))
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().map(|(name, value)| (name.as_str(), value.expose_secret()))
    }
}

/// Leaves out empty values, and names that no placeholder can spell.
impl FromIterator<(String, String)> for Secrets {
    fn from_iter<I: IntoIterator<Item = (String, String)>>(pairs: I) -> Self {
        let values: BTreeMap<String, SecretString> = pairs
            .into_iter()
            .filter(|(name, value)| is_secret_name(name) && !value.is_empty())
            .map(|(name, value)| (name, value.into()))
            .collect();
        let mut patterns: Vec<Pattern> =
            values.iter().flat_map(|(name, value)| Pattern::all_for(name, value.expose_secret())).collect();
        patterns.sort_by_key(|pattern| (Reverse(pattern.folded().len()), pattern.line));
        Self { values: Arc::new(values), patterns: patterns.into(), locator: Arc::default(), codes: Arc::default() }
    }
}

impl fmt::Debug for Secrets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Secrets").field(&self.values.keys()).finish()
    }
}
