//! A context's cookies, for a request that is sent beside the browser: which it carries, and what its answer changes.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use url::{Host, Url};

use crate::cdp::browser::{self, Cookie};
use crate::live::Page;
use crate::{BrowserError, SavedState};

/// Chromium's limits.
const MAX_COOKIE_BYTES: usize = 4096;
const MAX_COOKIES: usize = 3300;
const MAX_AGE_SECONDS: i64 = 400 * 24 * 3600;

/// Credentials, and so it has no `Debug`.
#[derive(Default)]
pub struct CookieJar {
    cookies: Vec<Cookie>,
    /// Those that responses have set or removed.
    changes: Vec<Cookie>,
}

impl CookieJar {
    pub fn of_state(state: &SavedState) -> Self {
        Self { cookies: state.cookies.clone(), changes: Vec::new() }
    }

    pub(crate) async fn of_page(page: &Page) -> Result<Self, BrowserError> {
        Ok(Self { cookies: page.context().cookies().await?, changes: Vec::new() })
    }

    pub fn has_changed(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn put_into_state(self, state: &mut SavedState) {
        state.cookies = self.cookies;
    }

    /// Only the changes, since the page may have made its own meanwhile.
    pub(crate) async fn put_into_page(self, page: &Page) -> Result<(), BrowserError> {
        for cookie in self.changes {
            match page.context().connection().call(browser::set_cookies(page.context().id(), &[cookie])).await {
                // It would not have taken it from the site either.
                Ok(_) | Err(BrowserError::Refused { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        // Input before the next saved state is not applied again, so a page that is rebuilt from that may lack something.
        page.update(|live| {
            live.tabs_mut().set_changed(true);
            live.traffic_mut().set_written_in_place(true);
        });
        Ok(())
    }

    /// The `Cookie` header of a request to `url`.
    pub fn header_for(&self, url: &Url) -> Option<String> {
        let fits = |cookie: &&Value| {
            covers_host(text(cookie, "domain"), url)
                && covers_path(text(cookie, "path"), url.path())
                && (cookie["secure"] != true || is_trusted(url))
                && !has_expired(cookie)
        };
        let mut sent: Vec<&Value> = self.cookies.iter().map(|cookie| &cookie.0).filter(fits).collect();
        sent.sort_by_key(|cookie| std::cmp::Reverse(text(cookie, "path").len()));
        let pair = |cookie: &&Value| match text(cookie, "name") {
            "" => text(cookie, "value").to_owned(),
            name => format!("{name}={}", text(cookie, "value")),
        };
        (!sent.is_empty()).then(|| sent.iter().map(pair).collect::<Vec<_>>().join("; "))
    }

    /// Heeds a `Set-Cookie` header from `url`, unless a browser would not.
    pub fn receive(&mut self, url: &Url, header: &str) {
        let Some(new) = parse(url, header).filter(|_| self.cookies.len() < MAX_COOKIES) else { return };
        self.cookies.retain(|old| ["name", "domain", "path"].iter().any(|key| old.0[key] != new[key]));
        self.cookies.extend((!has_expired(&new)).then(|| Cookie(new.clone())));
        self.changes.push(Cookie(new));
    }
}

fn text<'a>(cookie: &'a Value, key: &str) -> &'a str {
    cookie[key].as_str().unwrap_or_default()
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

fn has_expired(cookie: &Value) -> bool {
    cookie["session"] != true && cookie["expires"].as_f64().is_some_and(|at| at <= now() as f64)
}

/// A domain with no leading dot is one host's.
fn covers_host(domain: &str, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    domain.strip_prefix('.').map_or(host == domain, |bare| host == bare || host.ends_with(domain))
}

fn covers_path(own: &str, path: &str) -> bool {
    path.strip_prefix(own).is_some_and(|rest| rest.is_empty() || own.ends_with('/') || rest.starts_with('/'))
}

/// Browsers give loopback the `Secure` cookies too.
fn is_trusted(url: &Url) -> bool {
    url.scheme() == "https"
        || url.host().is_some_and(|host| match host {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(address) => address.is_loopback(),
            Host::Ipv6(address) => address.is_loopback(),
        })
}

/// In the form that DevTools has. One cookie that Chromium refuses would keep it from restoring any.
fn parse(url: &Url, header: &str) -> Option<Value> {
    let (cookie, host) = (cookie::Cookie::parse(header).ok()?, url.host_str()?);
    let domain = match cookie.domain().map(|domain| domain.trim_start_matches('.').to_ascii_lowercase()) {
        Some(domain) if url.domain().is_some() && domain.contains('.') => format!(".{domain}"),
        Some(domain) if domain != host => return None,
        _ => host.to_owned(),
    };
    let folder = url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty());
    let path = cookie.path().filter(|path| path.starts_with('/')).or(folder).unwrap_or("/");
    // The parser takes the quotes off a value, and a browser keeps them.
    let (name, value) = (cookie.name(), header.split(';').next()?.split_once('=')?.1.trim());
    let (is_secure, same_site) = (cookie.secure() == Some(true), cookie.same_site());
    let has_prefix = |prefix: &str| name.to_ascii_lowercase().starts_with(prefix);
    let needs_secure = has_prefix("__secure-") || has_prefix("__host-") || same_site.is_some_and(|site| site.is_none());
    let is_taken = covers_host(&domain, url)
        && if is_secure { is_trusted(url) } else { !needs_secure }
        && !(has_prefix("__host-") && (path != "/" || domain != host))
        && name.len() + value.len() <= MAX_COOKIE_BYTES
        && !header.contains(char::is_control);
    let by_age = cookie.max_age().map(|age| now().saturating_add(age.whole_seconds()));
    let expires = by_age.or_else(|| cookie.expires_datetime().map(|at| at.unix_timestamp()));
    let mut fields = json!({
        "name": name, "value": value, "domain": domain, "path": path, "secure": is_secure,
        "httpOnly": cookie.http_only() == Some(true), "session": expires.is_none(),
        // To DevTools, a time before 1970 means a session.
        "expires": expires.map_or(-1, |at| if at <= now() { 1 } else { at.min(now() + MAX_AGE_SECONDS) }),
    });
    if let Some(same_site) = same_site {
        fields["sameSite"] = same_site.to_string().into();
    }
    is_taken.then_some(fields)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(from: &str, headers: &[&str], to: &str) -> String {
        let mut jar = CookieJar::default();
        headers.iter().for_each(|header| jar.receive(&from.parse().unwrap(), header));
        jar.header_for(&to.parse().unwrap()).unwrap_or_default()
    }

    #[test]
    fn a_cookie_goes_only_to_its_hosts_its_paths_and_its_scheme() {
        let set = ["own=1; Path=/", "wide=\"2\"; Domain=shop.test; Path=/", "near=3", "safe=4; Secure; Path=/"];
        let from = "https://www.shop.test/api/login";
        assert_eq!(sent(from, &set, "https://www.shop.test/api/x"), "near=3; own=1; wide=\"2\"; safe=4");
        assert_eq!(sent(from, &set, "http://www.shop.test/apix"), "own=1; wide=\"2\"");
        assert_eq!(sent(from, &set, "https://a.www.shop.test/"), "wide=\"2\"");
        assert_eq!(sent(from, &set, "https://myshop.test/"), "");
    }

    #[test]
    fn what_a_browser_refuses_or_removes_is_not_kept() {
        let site = "http://shop.test/";
        for header in ["a=1; Domain=other.test", "a=1; Domain=test", "a=1; Secure", "a=1; SameSite=None", "__Host-a=1"]
        {
            assert_eq!(sent(site, &[header], site) + &sent(site, &[header], "https://other.test/"), "", "{header}");
        }
        let removed = ["a=1", "b=1", "c=1", "a=; Max-Age=0", "b=; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "c=2"];
        assert_eq!(sent(site, &removed, site), "c=2");
    }
}
