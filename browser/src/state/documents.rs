//! Documents that a session serves to itself, such as an email. No request for one leaves the browser.

use std::collections::BTreeMap;

/// The name can never be a real host's.
const ORIGIN: &str = "http://mail.invalid/";

/// HTML by URL.
#[derive(Debug, Default)]
pub(crate) struct Documents(BTreeMap<String, String>);

impl Documents {
    pub(crate) fn is_own(url: &str) -> bool {
        url.starts_with(ORIGIN)
    }

    /// Returns its URL.
    pub(crate) fn add(&mut self, name: &str, html: String) -> String {
        let name: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || *c == '-').collect();
        let url = format!("{ORIGIN}{name}");
        self.0.insert(url.clone(), html);
        url
    }

    pub(crate) fn at(&self, url: &str) -> Option<&str> {
        self.0.get(without_fragment(url)).map(String::as_str)
    }

    /// What a saved state needs to show the pages at these URLs again.
    pub(crate) fn saved<'a>(&self, urls: impl Iterator<Item = &'a String>) -> BTreeMap<String, String> {
        urls.filter_map(|url| Some((without_fragment(url).to_owned(), self.at(url)?.to_owned()))).collect()
    }

    pub(crate) fn restore(&mut self, saved: &BTreeMap<String, String>) {
        self.0.extend(saved.clone());
    }
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(before, _)| before)
}
