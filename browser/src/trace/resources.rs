//! The content of the style sheets, pictures and fonts that a page has loaded. The site is never asked for one.

use crate::cdp::{Channel, network};
use crate::live::Page;

/// In bytes. The browser keeps no larger one for us.
pub const LARGEST_RESOURCE: usize = network::LARGEST_KEPT_BODY;

/// One time that an address was loaded. Another time, its content may differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Load {
    channel: Channel,
    request: String,
    is_too_large: bool,
}

impl Load {
    pub(super) fn latest_of(page: &Page, url: &str) -> Option<Self> {
        let state = page.state();
        let loaded = state.requests().loads().of(url)?;
        let is_too_large = loaded.bytes > LARGEST_RESOURCE as u64;
        Some(Self { channel: loaded.channel.clone(), request: loaded.request.clone(), is_too_large })
    }

    /// None if it is too large, or the browser no longer has it.
    pub(super) async fn content(&self, page: &Page) -> Option<Vec<u8>> {
        if self.is_too_large {
            return None;
        }
        let body = page.call(network::response_body(&self.channel, &self.request)).await.ok().flatten();
        body.filter(|body| body.len() <= LARGEST_RESOURCE)
    }
}
