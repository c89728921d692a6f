//! Making a session's pages the kind of browser that a test asks for.

use troupe_protocol::{BrowserSettings, Credentials, Device, Viewport};
use url::{Origin, Url};

use super::page_script::{ACTIVITY_SCRIPT, PAGE_SCRIPT};
use crate::BrowserError;
use crate::cdp::setup::TargetSettings;
use crate::cdp::{Challenge, PausedRequest};

pub(super) struct Emulation {
    settings: BrowserSettings,
    /// The only one that is given headers and the password.
    site: Option<Origin>,
    proxy: Option<Url>,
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
        Ok(Self { proxy: proxy.transpose()?, settings, site })
    }

    pub(super) fn proxy(&self) -> Option<&Url> {
        self.proxy.as_ref()
    }

    /// `user_agent` is the browser's own.
    pub(super) fn target_settings(&self, user_agent: &str) -> TargetSettings {
        let BrowserSettings { device, viewport, locale, timezone, .. } = &self.settings;
        let version = user_agent.split_once("Chrome/").and_then(|(_, rest)| rest.split(' ').next()).unwrap_or_default();
        let android = |mobile| {
            let engine = "AppleWebKit/537.36 (KHTML, like Gecko)";
            format!("Mozilla/5.0 (Linux; Android 10; K) {engine} Chrome/{version} {mobile}Safari/537.36")
        };
        let user_agent = match device {
            Some(Device::Phone) => android("Mobile "),
            Some(Device::Tablet) => android(""),
            None => user_agent.to_owned(),
        };
        let screen = match device {
            Some(Device::Phone) => Viewport { width: 390, height: 844 },
            Some(Device::Tablet) => Viewport { width: 820, height: 1180 },
            // The window's size will not do: full Chromium takes its toolbars out of that.
            None => Viewport { width: 1280, height: 720 },
        };
        TargetSettings {
            script: &PAGE_SCRIPT,
            activity_script: ACTIVITY_SCRIPT,
            answers_challenges: self.settings.basic_auth.is_some() || self.proxy_credentials().is_some(),
            user_agent: (device.is_some() || locale.is_some()).then_some(user_agent),
            locale: locale.clone(),
            timezone: timezone.clone(),
            accepts_invalid_certificates: self.settings.accept_invalid_certificates,
            is_mobile: device.is_some(),
            viewport: viewport.unwrap_or(screen),
            is_for_person: false.into(),
        }
    }

    /// All of a request's headers, where it is to have more than it has.
    pub(super) fn headers_for<'a>(&'a self, request: &'a PausedRequest) -> Option<Vec<(&'a str, &'a str)>> {
        let extra = &self.settings.headers;
        if extra.is_empty() || !self.is_site(&request.url) {
            return None;
        }
        let own = request.headers.iter().map(|(name, value)| (name, value));
        let kept = own.filter(|(name, _)| !extra.keys().any(|replaced| replaced.eq_ignore_ascii_case(name)));
        Some(kept.chain(extra).map(|(name, value)| (name.as_str(), value.as_str())).collect())
    }

    pub(super) fn credentials_for(&self, challenge: &Challenge) -> Option<Credentials> {
        if challenge.is_from_proxy {
            return self.proxy_credentials();
        }
        self.settings.basic_auth.clone().filter(|_| self.is_site(&challenge.url))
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
