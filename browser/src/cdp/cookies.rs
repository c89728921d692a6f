//! Which page a cookie is for, and the cookies that a step sets or deletes.

use serde_json::json;
use url::Url;

use super::browser::Cookie;

impl Cookie {
    /// For every path of the host of `page`, until the context closes.
    pub(crate) fn for_host_of(page: &Url, name: &str, value: &str) -> Self {
        let url = page.origin().ascii_serialization();
        Self(json!({"name": name, "value": value, "url": url, "path": "/", "secure": page.scheme() == "https"}))
    }

    fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_default()
    }

    pub(crate) fn name(&self) -> &str {
        self.text("name")
    }

    pub(crate) fn value(&self) -> &str {
        self.text("value")
    }

    /// A domain with a dot in front takes in the hosts under it.
    pub(crate) fn is_for_host_of(&self, page: &Url) -> bool {
        let (host, domain) = (page.host_str().unwrap_or_default(), self.text("domain"));
        host == domain.trim_start_matches('.') || (domain.starts_with('.') && host.ends_with(domain))
    }

    /// Of two with one name, the higher is the one that `page` gets first.
    pub(crate) fn closeness_to(&self, page: &Url) -> (bool, usize) {
        let path = self.text("path");
        let rest = page.path().strip_prefix(path.trim_end_matches('/'));
        (rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/')), path.len())
    }

    pub(crate) fn with_value(mut self, value: &str) -> Self {
        self.0["value"] = json!(value);
        self
    }

    /// Setting this one deletes the cookie.
    pub(crate) fn expired(mut self) -> Self {
        (self.0["expires"], self.0["session"]) = (json!(1), json!(false));
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_is_for_its_own_host_and_only_a_domain_cookie_for_those_under_it() {
        let page = Url::parse("https://www.shop.test/cart").unwrap();
        let is_for = |domain| Cookie::new("a", "1", domain).is_for_host_of(&page);
        let domains = ["www.shop.test", ".www.shop.test", ".shop.test", "shop.test", ".hop.test"];
        assert_eq!(domains.map(is_for), [true, true, true, false, false]);
    }
}
