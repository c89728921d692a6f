//! Who may use the server: with a token, whoever has it; without, programs on this machine but no web page.

use actix_web::body::BoxBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::{Method, StatusCode, header};
use actix_web::middleware::{DefaultHeaders, Next};
use actix_web::web::Data;
use actix_web::{HttpRequest, HttpResponse};
use url::{Host, Url};

use super::call::accepts;
use super::health::is_health_check;
use super::refusal::Refusal;
use super::sign_in;
use super::token::Token;

pub(super) fn safety_headers() -> DefaultHeaders {
    let policy = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
    DefaultHeaders::new()
        .add((header::CONTENT_SECURITY_POLICY, policy))
        .add((header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
        .add((header::CROSS_ORIGIN_RESOURCE_POLICY, "same-origin"))
        // Under `no-referrer` a browser would send its forms with the origin `null`.
        .add((header::REFERRER_POLICY, "same-origin"))
        .add((header::CACHE_CONTROL, "no-store"))
}

pub(super) async fn guard(request: ServiceRequest, next: Next<BoxBody>) -> actix_web::Result<ServiceResponse> {
    let refusal = match request.app_data::<Data<Token>>() {
        Some(token) => by_token(request.request(), token),
        None => by_place(request.request()),
    };
    match refusal {
        Some(response) => Ok(request.into_response(response)),
        None => next.call(request).await,
    }
}

fn by_token(request: &HttpRequest, token: &Token) -> Option<HttpResponse> {
    if is_health_check(request.path()) || bearer(request).is_some_and(|given| token.is(given)) {
        return None;
    } else if sign_in::is_open(request.path()) {
        return (is_same_origin(request) == Some(false)).then(foreign_page);
    }
    if request.cookie(sign_in::COOKIE).is_some_and(|cookie| token.has_cookie(cookie.value())) {
        // SameSite lets other ports of this host through, and the site under test may be on one.
        let allowed = is_same_origin(request).unwrap_or(request.method().is_safe());
        return (!allowed).then(foreign_page);
    }
    Some(if request.method() == Method::GET && accepts(request.headers(), "text/html") {
        sign_in::form(request.uri().path_and_query().map_or("/", |target| target.as_str()), false)
    } else {
        Refusal::new(StatusCode::UNAUTHORIZED, "send this server's TROUPE_TOKEN as `Authorization: Bearer`").response()
    })
}

/// A page whose own name has come to resolve to this machine is of the same origin, and gives itself away by `Host`.
fn by_place(request: &HttpRequest) -> Option<HttpResponse> {
    let named = text(request, header::HOST).and_then(|host| Url::parse(&format!("http://{host}")).ok());
    if !named.as_ref().is_some_and(is_loopback) {
        let detail = "without TROUPE_TOKEN, this server answers only when Host is localhost or a loopback address";
        return Some(Refusal::new(StatusCode::FORBIDDEN, detail).response());
    }
    (is_same_origin(request) == Some(false)).then(foreign_page)
}

pub(super) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

fn foreign_page() -> HttpResponse {
    Refusal::new(StatusCode::FORBIDDEN, "only this server's own pages may send this: Origin must match Host").response()
}

fn text(request: &HttpRequest, name: header::HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn bearer(request: &HttpRequest) -> Option<&[u8]> {
    let (scheme, token) = request.headers().get(header::AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then_some(token)
}

/// None where there is no `Origin`. Either scheme will do, since a proxy may end TLS.
fn is_same_origin(request: &HttpRequest) -> Option<bool> {
    let origin = text(request, header::ORIGIN)?;
    let authority = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    Some(authority.zip(text(request, header::HOST)).is_some_and(|(theirs, ours)| theirs.eq_ignore_ascii_case(ours)))
}
