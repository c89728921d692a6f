//! Whether the next test may have what this one put into the HTTP cache, which can only be emptied as a whole.

use std::collections::HashSet;

use crate::cdp::lasting::{Headers, Response};

/// The browser remembers these beside the cache, and forgets them with it.
const FORGOTTEN_WITH_CACHE: [&str; 3] = ["strict-transport-security", "alt-svc", "use-as-dictionary"];
/// An asset may vary with these, which are the same for every user.
const IMPERSONAL: [&str; 3] = ["accept", "accept-encoding", "origin"];

#[derive(Debug, Default)]
pub(crate) struct Cached {
    has_unshareable: bool,
    /// The cache may have a response that was never reported.
    unanswered: HashSet<String>,
    assets: HashSet<String>,
    /// Assets whose bodies have not all come.
    loading: HashSet<String>,
    cookie_setters: HashSet<String>,
}

impl Cached {
    /// It holds nothing but static assets that their site has declared the same for all users.
    pub(crate) fn is_shareable(&self) -> bool {
        !self.has_unshareable && self.unanswered.is_empty() && self.assets.is_disjoint(&self.cookie_setters)
    }

    pub(super) fn requested(&mut self, request: &str, method: &str, url: &str) {
        // The answer to a preflight is kept whatever its headers say.
        self.has_unshareable |= method == "OPTIONS";
        if url.starts_with("http") && !self.has_unshareable {
            self.unanswered.insert(request.to_owned());
        }
    }

    pub(super) fn answered(&mut self, response: &Response) {
        if self.has_unshareable || !response.url.starts_with("http") {
            return;
        }
        self.unanswered.remove(&response.request);
        self.saw_headers(&response.request, &response.headers);
        if is_public_asset(response) {
            self.assets.insert(response.request.clone());
            self.loading.insert(response.request.clone());
        } else {
            self.has_unshareable |= !response.headers.items("cache-control").any(|item| item == "no-store");
        }
    }

    pub(super) fn finished(&mut self, request: &str) {
        self.loading.remove(request);
    }

    /// A body of no stated length looks whole when its connection is closed, and would be cached so.
    pub(super) fn cut_connections(&mut self) {
        self.has_unshareable |= !self.loading.is_empty();
    }

    pub(super) fn saw_headers(&mut self, request: &str, headers: &Headers) {
        self.has_unshareable |= FORGOTTEN_WITH_CACHE.iter().any(|name| headers.has(name));
        if headers.has("set-cookie") && !self.has_unshareable {
            self.cookie_setters.insert(request.to_owned());
        }
    }
}

/// Stricter than HTTP, which lets a shared cache keep what is not marked `private`: few sites mark a user's picture so.
fn is_public_asset(Response { is_asset, status, headers, .. }: &Response) -> bool {
    let says = |words: &[&str]| headers.items("cache-control").any(|item| words.contains(&item));
    *is_asset
        && *status == 200
        && says(&["public", "s-maxage"])
        && !says(&["private"])
        && headers.items("vary").all(|name| IMPERSONAL.contains(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "http://shop.test/a";
    const PUBLIC: (&str, &str) = ("Cache-Control", "Public, max-age=60");

    fn after(is_asset: bool, status: u16, headers: &[(&str, &str)]) -> Cached {
        let (mut cached, headers) = (Cached::default(), Headers::new(headers.iter().copied()));
        cached.requested("1", "GET", URL);
        cached.answered(&Response { request: "1".into(), url: URL.into(), status, is_asset, headers });
        cached
    }

    #[test]
    fn only_public_assets_and_what_is_never_stored_leave_the_cache_shareable() {
        assert!(after(true, 200, &[PUBLIC, ("Vary", "Accept-Encoding")]).is_shareable());
        assert!(after(false, 200, &[("cache-control", "private\nno-store")]).is_shareable());
        for cached in [
            after(false, 200, &[PUBLIC]),
            after(true, 301, &[PUBLIC]),
            after(true, 200, &[("Cache-Control", "max-age=60")]),
            after(true, 200, &[("Cache-Control", "max-age=60, immutable")]),
            after(true, 200, &[("Cache-Control", "private, s-maxage=60")]),
            after(true, 200, &[PUBLIC, ("Vary", "Origin, Cookie")]),
            after(true, 200, &[PUBLIC, ("Set-Cookie", "a=1")]),
            after(true, 200, &[PUBLIC, ("Alt-Svc", "h2=\":8443\"")]),
        ] {
            assert!(!cached.is_shareable(), "{cached:?}");
        }
    }

    #[test]
    fn an_asset_that_was_cut_off_is_not_handed_on() {
        let (mut whole, mut half) = (after(true, 200, &[PUBLIC]), after(true, 200, &[PUBLIC]));
        whole.finished("1");
        whole.cut_connections();
        half.cut_connections();
        half.finished("1");
        assert_eq!((whole.is_shareable(), half.is_shareable()), (true, false));
    }

    #[test]
    fn a_request_with_no_reported_answer_may_have_left_anything() {
        let mut cached = after(true, 200, &[PUBLIC]);
        cached.requested("2", "GET", "data:,");
        assert!(cached.is_shareable());
        cached.requested("3", "GET", URL);
        assert!(!cached.is_shareable());
    }
}
