//! Making a session's pages the kind of browser that a test asks for.

use serde_json::{Value, json};
use troupe_protocol::{BrowserSettings, Credentials, Device, Viewport};
use url::{Origin, Url};

use super::Watcher;
use super::watcher::text;
use crate::BrowserError;

pub(super) struct Emulation {
    settings: BrowserSettings,
    /// The only one that is given headers and the password.
    site: Option<Origin>,
    pub(super) proxy: Option<Url>,
    user_agent: String,
}

impl Emulation {
    pub(super) fn new(settings: BrowserSettings, site: Option<&str>) -> Result<Self, BrowserError> {
        let is_proxy = |url: &Url| ["http", "socks5"].contains(&url.scheme()) && url.host().is_some();
        let bad_proxy = || BrowserError::Failed("a proxy is http://HOST:PORT or socks5://HOST:PORT".to_owned());
        let proxy = settings.proxy.as_ref().map(|proxy| Url::parse(proxy).ok().filter(is_proxy).ok_or_else(bad_proxy));
        let site = site.and_then(|site| Url::parse(site).ok()).map(|site| site.origin());
        if site.is_none() && (settings.basic_auth.is_some() || !settings.headers.is_empty()) {
            let cause = "basic_auth and headers go only to the site at the base URL, and there is none";
            return Err(BrowserError::Failed(cause.to_owned()));
        }
        Ok(Self { proxy: proxy.transpose()?, settings, site, user_agent: String::new() })
    }

    /// `user_agent` is the browser's own.
    pub(super) fn in_browser(self, user_agent: &str) -> Self {
        let version = user_agent.split_once("Chrome/").and_then(|(_, rest)| rest.split(' ').next()).unwrap_or_default();
        let android = |mobile| {
            let engine = "AppleWebKit/537.36 (KHTML, like Gecko)";
            format!("Mozilla/5.0 (Linux; Android 10; K) {engine} Chrome/{version} {mobile}Safari/537.36")
        };
        let user_agent = match self.settings.device {
            Some(Device::Phone) => android("Mobile "),
            Some(Device::Tablet) => android(""),
            None => user_agent.to_owned(),
        };
        Self { user_agent, ..self }
    }

    /// What to tell a new target of this kind before it runs.
    pub(super) fn commands(&self, kind: &str) -> Vec<(&'static str, Value)> {
        let BrowserSettings { device, viewport, locale, timezone, .. } = &self.settings;
        let mut commands = Vec::new();
        if device.is_some() || locale.is_some() {
            let mut agent = json!({"userAgent": self.user_agent});
            locale.iter().for_each(|locale| agent["acceptLanguage"] = json!(locale));
            commands.push(("Network.setUserAgentOverride", agent));
        }
        if self.settings.accept_invalid_certificates {
            commands.push(("Security.setIgnoreCertificateErrors", json!({"ignore": true})));
        }
        if matches!(kind, "page" | "iframe") {
            commands.extend(locale.iter().map(|locale| ("Emulation.setLocaleOverride", json!({"locale": locale}))));
            commands.extend(timezone.iter().map(|zone| ("Emulation.setTimezoneOverride", json!({"timezoneId": zone}))));
            let touch = json!({"enabled": true, "maxTouchPoints": 5});
            commands.extend(device.map(|_| ("Emulation.setTouchEmulationEnabled", touch)));
        }
        let screen = device.map(|device| match device {
            Device::Phone => Viewport { width: 390, height: 844 },
            Device::Tablet => Viewport { width: 820, height: 1180 },
        });
        if let Some(Viewport { width, height }) = viewport.or(screen).filter(|_| kind == "page") {
            let (mobile, scale) = (device.is_some(), if device.is_some() { 2 } else { 1 });
            let metrics = json!({
                "width": width, "height": height, "screenWidth": width, "screenHeight": height,
                "deviceScaleFactor": scale, "mobile": mobile,
            });
            commands.push(("Emulation.setDeviceMetricsOverride", metrics));
        }
        commands
    }

    pub(super) fn has_credentials(&self) -> bool {
        self.settings.basic_auth.is_some() || self.proxy_credentials().is_some()
    }

    /// All of a request's headers, where it is to have more than it has.
    pub(super) fn headers_for(&self, request: &Value) -> Option<Value> {
        let extra = &self.settings.headers;
        if extra.is_empty() || !self.is_site(text(&request["url"])) {
            return None;
        }
        let own = request["headers"].as_object().into_iter().flatten().map(|(name, value)| (name, text(value)));
        let kept = own.filter(|(name, _)| !extra.keys().any(|replaced| replaced.eq_ignore_ascii_case(name)));
        let all = kept.chain(extra.iter().map(|(name, value)| (name, value.as_str())));
        Some(all.map(|(name, value)| json!({"name": name, "value": value})).collect())
    }

    fn is_site(&self, url: &str) -> bool {
        Url::parse(url).is_ok_and(|url| Some(url.origin()) == self.site)
    }

    fn proxy_credentials(&self) -> Option<Credentials> {
        let proxy = self.proxy.as_ref().filter(|proxy| !proxy.username().is_empty())?;
        let decoded = |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
        Some(Credentials {
            username: decoded(proxy.username()),
            password: decoded(proxy.password().unwrap_or_default()),
        })
    }
}

impl Watcher {
    /// A request that is challenged again had the wrong password, and gets the site's refusal.
    pub(super) fn challenged(&self, target: &str, params: &Value) {
        let by_proxy = params["authChallenge"]["source"] == "Proxy";
        let credentials = match by_proxy {
            true => self.emulation.proxy_credentials(),
            false if self.emulation.is_site(text(&params["request"]["url"])) => {
                self.emulation.settings.basic_auth.clone()
            }
            false => None,
        };
        let is_first = self.seen().challenged.insert((text(&params["requestId"]).to_owned(), by_proxy));
        let answer = match credentials.filter(|_| is_first) {
            Some(Credentials { username, password }) => {
                json!({"response": "ProvideCredentials", "username": username, "password": password})
            }
            None => json!({"response": "CancelAuth"}),
        };
        let answer = json!({"requestId": params["requestId"], "authChallengeResponse": answer});
        self.devtools.tell(target, "Fetch.continueWithAuth", answer);
    }
}
