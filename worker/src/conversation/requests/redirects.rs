//! Sending a request and following its redirects. Each hop is held to the worker's limits, and passes the write gate.

use base64::prelude::{BASE64_STANDARD, Engine};
use troupe_browser::{CookieJar, is_write};
use troupe_language::requests::{FilledRequest, Response, percent_decoded};
use troupe_protocol::{BrowserSettings, Timestamp, TracedRequest};
use url::Url;

use crate::Workspace;
use crate::conversation::halt::Halt;
use crate::conversation::holder::Holder;
use crate::http::{Exchange, ExchangeError};

const MAX_REDIRECTS: usize = 10;
const URL_LENGTH: usize = 300;
const USER_AGENT: &str = concat!("troupe/", env!("CARGO_PKG_VERSION"));

/// One request on its way.
pub(super) struct Journey<'a> {
    holder: &'a Holder,
    workspace: &'a Workspace,
    settings: BrowserSettings,
    base_url: Option<Url>,
    pub(super) has_written: bool,
    /// A line for each answer, fit for the log.
    pub(super) history: Vec<String>,
    /// Each hop, for the trace. They may hold secrets.
    pub(super) sent: Vec<TracedRequest>,
}

impl<'a> Journey<'a> {
    pub(super) fn new(holder: &'a Holder, workspace: &'a Workspace) -> Result<Self, Halt> {
        let (settings, base_url) = holder.browser_settings()?;
        let base_url = base_url.and_then(|base| Url::parse(&base).ok());
        Ok(Self { holder, workspace, settings, base_url, has_written: false, history: Vec::new(), sent: Vec::new() })
    }

    /// The inner error is the app's fault, and may quote a secret.
    pub(super) async fn follow(
        &mut self,
        mut request: FilledRequest,
        jar: &mut CookieJar,
    ) -> Result<Result<Response, String>, Halt> {
        for _ in 0..=MAX_REDIRECTS {
            let Some(url) = Url::parse(&request.url).ok().filter(|url| ["http", "https"].contains(&url.scheme()))
            else {
                return Ok(Err(format!("{} is not an http or https URL", request.url)));
            };
            let response = match self.send(&request, &url, jar).await? {
                Ok(response) => response,
                Err(ExchangeError::Failed(cause)) => return Ok(Err(cause)),
                Err(ExchangeError::Unusable(cause)) => return Err(Halt::error(cause)),
            };
            self.history.push(format!("sent {} {}: {}", request.method, self.logged(&url), response.status));
            response.headers_named("set-cookie").for_each(|header| jar.receive(&url, header));
            let location = response.headers_named("location").next().and_then(|location| url.join(location).ok());
            match location.filter(|_| [301, 302, 303, 307, 308].contains(&response.status)) {
                Some(next) => redirect(&mut request, response.status, &url, &next),
                None => return Ok(Ok(response)),
            }
        }
        Ok(Err(format!("it was redirected more than {MAX_REDIRECTS} times")))
    }

    async fn send(
        &mut self,
        request: &FilledRequest,
        url: &Url,
        jar: &CookieJar,
    ) -> Result<Result<Response, ExchangeError>, Halt> {
        let (host, journal) = (self.holder.host(), self.holder.journal());
        let exchange = Exchange {
            method: request.method.clone(),
            url: url.to_string(),
            headers: self.headers(request, url, jar),
            body: request.body.clone().map(|(_, body)| body),
            proxy: self.settings.proxy.clone(),
            accepts_invalid_certificates: self.settings.accept_invalid_certificates,
        };
        let allowed = host.browsers.allowed_hosts();
        if let Some(refusal) = exchange.refusal(allowed).or_else(|| self.secret_out_of_place(request, url, jar)) {
            return Ok(Err(refusal));
        }
        let content_type = exchange.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
        let (content_type, body) = (content_type.map_or("", |(_, value)| value), exchange.body.as_deref());
        let safe_requests = journal.state().settings.safe_requests.clone();
        let writes = is_write(safe_requests, &exchange.method, &exchange.url, content_type, body.unwrap_or_default());
        if writes {
            let user = journal.state().user().to_owned();
            if !journal.store_write_of(&user, &exchange.method, self.logged(url), false).await {
                journal.flush().await?;
                return Err(Halt::error("the write could not be logged, and so was not sent"));
            }
            self.has_written = true;
        }
        let encoded = self.encoded_secret(&exchange);
        let mut traced = TracedRequest::default();
        (traced.at, traced.method, traced.url) = (Timestamp::now(), exchange.method.clone(), exchange.url.clone());
        (traced.write, traced.sent_by_step) = (writes, true);
        // Before it is sent, since the step may give up on the answer.
        self.sent.push(traced);
        let mut answer = match self.workspace.as_remote() {
            Some(remote) => remote.exchange(exchange).await,
            None => exchange.send(allowed).await,
        };
        if let Some(traced) = self.sent.last_mut() {
            traced.duration_ms = u64::try_from(Timestamp::now().duration_since(traced.at).as_millis()).ok();
            match &answer {
                Ok(response) => traced.status = Some(response.status),
                Err(ExchangeError::Failed(cause) | ExchangeError::Unusable(cause)) => {
                    traced.failure = Some(cause.clone())
                }
            }
        }
        if let (Ok(response), Some(encoded)) = (&mut answer, encoded) {
            let texts = response.headers.iter_mut().map(|(_, value)| value).chain([&mut response.body]);
            texts.for_each(|text| *text = text.replace(&encoded, "(credentials)"));
        }
        Ok(answer)
    }

    /// The Base64 of basic authentication, if it holds a secret. It would not be recognised in a response that echoes it.
    fn encoded_secret(&self, exchange: &Exchange) -> Option<String> {
        let holds_secret = |encoded: &&str| {
            BASE64_STANDARD.decode(encoded).is_ok_and(|own| self.holder.secrets().shows(&String::from_utf8_lossy(&own)))
        };
        let mut basic = exchange.headers.iter().filter_map(|(_, value)| value.strip_prefix("Basic "));
        basic.find(holds_secret).map(str::to_owned)
    }

    /// The step's own win over the suite's, which go to the origin of the base URL alone.
    fn headers(&self, request: &FilledRequest, url: &Url, jar: &CookieJar) -> Vec<(String, String)> {
        let site = self.base_url.as_ref().is_some_and(|base| base.origin() == url.origin()).then_some(&self.settings);
        let usual = [
            ("Authorization", site.and_then(|site| site.basic_auth.as_ref()).map(FilledRequest::basic_auth)),
            ("Content-Type", request.body.as_ref().map(|(kind, _)| (*kind).to_owned())),
            ("Cookie", jar.header_for(url)),
            ("Accept-Language", self.settings.locale.clone()),
            ("User-Agent", Some(USER_AGENT.to_owned())),
        ];
        let usual = usual.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let mut headers = request.headers.clone();
        for (name, value) in site.into_iter().flat_map(|site| site.headers.clone()).chain(usual) {
            if !headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(&name)) {
                headers.push((name, value));
            }
        }
        headers
    }

    fn secret_out_of_place(&self, request: &FilledRequest, url: &Url, jar: &CookieJar) -> Option<ExchangeError> {
        let host = self.holder.host();
        let in_url = [url.to_string(), percent_decoded(url.as_str()), percent_decoded(&url.as_str().replace('+', " "))];
        let mut elsewhere =
            host.secret_hosts.iter().filter(|(_, hosts)| !hosts.iter().any(|host| host.covers_url(url.as_str())));
        let cookies = jar.header_for(url);
        let is_sent =
            |name| request.plain_texts.iter().chain(&in_url).chain(&cookies).any(|text| host.secrets.is_in(name, text));
        let (name, _) = elsewhere.find(|(name, _)| is_sent(name))?;
        let origin = url.origin().ascii_serialization();
        Some(ExchangeError::Failed(format!("the secret {name} may not be sent to {origin}")))
    }

    fn logged(&self, url: &Url) -> String {
        self.holder.secrets().clip(url.as_str(), URL_LENGTH)
    }
}

/// As a browser does, but another origin is given none of the step's headers.
fn redirect(request: &mut FilledRequest, status: u16, from: &Url, to: &Url) {
    if (status == 303 && request.method != "HEAD") || (status < 303 && request.method == "POST") {
        (request.method, request.body) = ("GET".to_owned(), None);
    }
    let (is_same_origin, has_body) = (from.origin() == to.origin(), request.body.is_some());
    request
        .headers
        .retain(|(name, _)| if name.eq_ignore_ascii_case("content-type") { has_body } else { is_same_origin });
    if !is_same_origin && !has_body {
        request.plain_texts.clear();
    }
    request.url = to.to_string();
}
