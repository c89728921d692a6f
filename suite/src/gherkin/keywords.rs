//! Gherkin's keywords in each of its languages.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::suggest::advice;

type Languages = BTreeMap<String, BTreeMap<Keyword, Vec<String>>>;

static LANGUAGES: LazyLock<Languages> =
    LazyLock::new(|| serde_json::from_str(include_str!("keywords.json")).expect("the built-in keywords are valid"));

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Keyword {
    Feature,
    Rule,
    Background,
    Scenario,
    ScenarioOutline,
    Examples,
    Given,
    When,
    Then,
    And,
    But,
}

/// The keywords of one language, the longest first, since one may begin another.
pub(super) struct Dialect(Vec<(&'static str, Keyword)>);

pub(super) struct Match<'a> {
    pub keyword: Keyword,
    pub rest: &'a str,
    /// In the letter case that Cucumber insists on.
    pub is_exact: bool,
}

impl Keyword {
    pub fn is_step(self) -> bool {
        self >= Self::Given
    }
}

impl Dialect {
    pub fn of(language: &str) -> Result<Self, String> {
        let Some((_, keywords)) = LANGUAGES.iter().find(|(code, _)| code.eq_ignore_ascii_case(language)) else {
            return Err(advice(language, LANGUAGES.keys(), "use a code such as fr or zh-CN"));
        };
        let mut words: Vec<_> =
            keywords.iter().flat_map(|(keyword, words)| words.iter().map(|word| (word.as_str(), *keyword))).collect();
        // The sort is stable, so `*`, which every kind of step has, is found as a Given.
        words.sort_by_key(|(word, _)| Reverse(word.len()));
        Ok(Self(words))
    }

    /// The keyword that `line` begins with.
    pub fn find<'a>(&self, line: &'a str) -> Option<Match<'a>> {
        self.0.iter().find_map(|&(word, keyword)| {
            let bare = word.trim_end();
            let (head, rest) = line.split_at_checked(bare.len())?;
            if !same_letters(head, bare) {
                return None;
            }
            let rest = match keyword.is_step() {
                true if word.ends_with(' ') && !rest.is_empty() => rest.strip_prefix(char::is_whitespace)?,
                true => rest,
                false => rest.trim_start().strip_prefix([':', '：'])?,
            };
            Some(Match { keyword, rest: rest.trim(), is_exact: head == bare })
        })
    }

    /// The usual spelling, for messages.
    pub fn name(&self, keyword: Keyword) -> &str {
        let words = self.0.iter().filter(|(_, of)| *of == keyword).map(|(word, _)| *word);
        words.max_by_key(|word| ["Feature", "Scenario", "When "].contains(word)).unwrap_or_default()
    }

    /// The shortest word for a step's keyword other than `*`, with any space that must follow it.
    pub fn step_word(&self, keyword: Keyword) -> &'static str {
        let mut words = self.0.iter().rev().filter(|(word, of)| *of == keyword && !word.starts_with('*'));
        words.next().map_or("* ", |(word, _)| *word)
    }

    /// The shortest word for `And`, with any space that must follow it. `*` will not do, as it is read as a Given.
    pub fn and(&self) -> &'static str {
        self.step_word(Keyword::And)
    }

    /// The step keyword that the first word of `line` would be, but for a colon or the order of its letters.
    pub fn slip_in(&self, line: &str) -> Option<&str> {
        let sorted = |word: &str| {
            let mut letters: Vec<char> = word.chars().flat_map(char::to_lowercase).collect();
            letters.sort_unstable();
            letters
        };
        let first = line.split(|c: char| !c.is_alphabetic()).next()?;
        let steps =
            self.0.iter().filter(|(_, keyword)| matches!(keyword, Keyword::Given | Keyword::When | Keyword::Then));
        steps.map(|(word, _)| word.trim_end()).find(|word| word.len() == first.len() && sorted(word) == sorted(first))
    }
}

fn same_letters(a: &str, b: &str) -> bool {
    if b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
    }
}
