//! Lists of hosts, to which a browser or a secret can be limited.

use std::str::FromStr;

/// `shop.test`, `*.shop.test` for any name under it, or either with a port.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct HostPattern {
    name: String,
    port: Option<u16>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a host: write it as shop.test, *.shop.test or 127.0.0.1:3000")]
pub struct BadHostPattern(String);

fn bare(host: &str) -> String {
    host.trim_matches(['[', ']']).trim_end_matches('.').to_ascii_lowercase()
}

impl FromStr for HostPattern {
    type Err = BadHostPattern;

    fn from_str(text: &str) -> Result<Self, BadHostPattern> {
        let bad = || BadHostPattern(text.to_owned());
        let (name, port) = match text.trim().rsplit_once(':').filter(|(_, port)| !port.ends_with(']')) {
            Some((name, port)) => (name, Some(port.parse().map_err(|_| bad())?)),
            None => (text.trim(), None),
        };
        let (wildcard, host) = name.strip_prefix("*.").map_or(("", name), |host| ("*.", host));
        // As a URL has it, which for a name outside ASCII is Punycode.
        let host = url::Host::parse(host).map_err(|_| bad())?.to_string();
        if host.contains('*') {
            return Err(bad());
        }
        Ok(Self { name: format!("{wildcard}{}", bare(&host)), port })
    }
}

impl HostPattern {
    pub(crate) fn covers(&self, host: &str, port: u16) -> bool {
        let named =
            self.name.strip_prefix('*').map_or_else(|| bare(host) == self.name, |ending| bare(host).ends_with(ending));
        named && self.port.is_none_or(|own| own == port)
    }

    pub fn covers_url(&self, url: &str) -> bool {
        url::Url::parse(url).ok().is_some_and(|url| {
            url.host_str().zip(url.port_or_known_default()).is_some_and(|(host, port)| self.covers(host, port))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::HostPattern;

    #[test]
    fn a_pattern_covers_its_hosts_and_no_lookalike() {
        let covers = |pattern: &str, url| pattern.parse::<HostPattern>().unwrap().covers_url(url);
        assert!(covers("Shop.test", "https://shop.test./a") && covers("*.shop.test", "http://a.b.shop.test:81"));
        assert!(covers("[::1]:80", "http://[::1]/") && covers("[::1]", "http://[::1]:81/"));
        assert!(covers("*.bücher.test", "http://a.bücher.test") && covers("[0:0:0:0:0:0:0:1]", "http://[::1]/"));
        assert!(!covers("*.shop.test", "http://myshop.test") && !covers("shop.test", "http://shop.test@other.test"));
        assert!(!covers("shop.test:80", "https://shop.test") && !covers("shop.test", "data:text/html,shop.test"));
        assert!(["http://shop.test", "*", "a b", ""].iter().all(|text| text.parse::<HostPattern>().is_err()));
    }
}
