//! Which request last loaded each address, so that a trace can ask the browser for its content.

use std::collections::HashMap;

use crate::cdp::Channel;

const MOST_KEPT: usize = 5_000;

#[derive(Debug)]
pub(crate) struct Loaded {
    pub(crate) channel: Channel,
    pub(crate) request: String,
    /// The most that has come over the network for it. From the cache, nothing does.
    pub(crate) bytes: u64,
}

#[derive(Debug, Default)]
pub(crate) struct Loads {
    /// By request, its address and those that it was redirected to.
    under_way: HashMap<String, Vec<String>>,
    loaded: HashMap<String, Loaded>,
    count: u64,
}

fn without_fragment(url: &str) -> &str {
    url.split_once('#').map_or(url, |(address, _)| address)
}

impl Loads {
    pub(crate) fn of(&self, url: &str) -> Option<&Loaded> {
        self.loaded.get(without_fragment(url))
    }

    pub(crate) fn count(&self) -> u64 {
        self.count
    }

    pub(super) fn began(&mut self, id: &str, url: &str) {
        if self.under_way.len() >= MOST_KEPT {
            self.under_way.clear();
        }
        if !url.starts_with("data:") {
            self.under_way.entry(id.to_owned()).or_default().push(without_fragment(url).to_owned());
        }
    }

    pub(super) fn failed(&mut self, id: &str) {
        self.under_way.remove(id);
    }

    pub(super) fn finished(&mut self, channel: &Channel, id: &str, bytes: u64) {
        if self.loaded.len() >= MOST_KEPT {
            self.loaded.clear();
        }
        for url in self.under_way.remove(id).unwrap_or_default() {
            let bytes = self.loaded.get(&url).map_or(bytes, |earlier| earlier.bytes.max(bytes));
            self.loaded.insert(url, Loaded { channel: channel.clone(), request: id.to_owned(), bytes });
            self.count += 1;
        }
    }
}
