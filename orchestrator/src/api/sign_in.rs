//! Signing a browser in and out, since it cannot send a bearer token with a link or an image.

use actix_web::cookie::{Cookie, SameSite};
use actix_web::http::{Method, header};
use actix_web::web::{self, Data, Payload};
use actix_web::{HttpRequest, HttpResponse};
use url::form_urlencoded;

use super::call::read_body;
use super::operation::Operation;
use super::token::Token;

const PATH: &str = "/sign-in";
const SIGN_OUT_PATH: &str = "/sign-out";
/// What the form's page loads. They are the same in every binary, and tell nothing of this server.
const FILES: [&str; 3] = ["/ui/assets/dashboard.css", "/ui/assets/icon.svg", "/ui/assets/sign-in.js"];
pub(super) const COOKIE: &str = "troupe";
const MAX_FORM_BYTES: usize = 16 << 10;

/// For a server that has a token.
pub(super) fn operations() -> [Operation; 3] {
    [
        Operation::routed(Method::POST, PATH, |_| web::to(sign_in)),
        Operation::routed(Method::GET, PATH, |_| web::to(async || form("/", false))),
        Operation::routed(Method::POST, SIGN_OUT_PATH, |_| web::to(sign_out)),
    ]
}

/// Whether a browser that is not signed in may ask for it.
pub(super) fn is_open(path: &str) -> bool {
    [PATH, SIGN_OUT_PATH].contains(&path) || FILES.contains(&path)
}

/// After signing in, the browser goes to `next`.
pub(super) fn form(next: &str, was_wrong: bool) -> HttpResponse {
    // Encoded as a form's value, it has nothing left that HTML would act on.
    let action = format!("{PATH}?next={}", form_urlencoded::byte_serialize(next.as_bytes()).collect::<String>());
    let message = if was_wrong { "That is not the token." } else { "Enter this server's TROUPE_TOKEN." };
    let page = include_str!("sign_in.html").replace("{tone}", if was_wrong { "wrong" } else { "" });
    HttpResponse::Unauthorized()
        .insert_header((header::WWW_AUTHENTICATE, "Bearer"))
        .content_type("text/html; charset=utf-8")
        .body(page.replace("{message}", message).replace("{action}", &action))
}

async fn sign_in(token: Data<Token>, request: HttpRequest, payload: Payload) -> HttpResponse {
    let body = match read_body(payload, MAX_FORM_BYTES).await {
        Ok(body) => body,
        Err(refusal) => return refusal.response(),
    };
    let next = field(request.query_string().as_bytes(), "next").filter(|next| stays_here(next));
    let next = next.as_deref().unwrap_or("/");
    if !field(&body, "token").is_some_and(|given| token.is(given.as_bytes())) {
        return form(next, true);
    }
    HttpResponse::SeeOther().insert_header((header::LOCATION, next)).cookie(cookie(&request, token.cookie())).finish()
}

async fn sign_out(request: HttpRequest) -> HttpResponse {
    let mut cookie = cookie(&request, String::new());
    cookie.make_removal();
    HttpResponse::SeeOther().insert_header((header::LOCATION, PATH)).cookie(cookie).finish()
}

/// `Lax`, so that it goes with a link that is followed from another site. No GET changes anything, and the guard refuses
/// every other request that is not from this server's own pages.
fn cookie(request: &HttpRequest, value: String) -> Cookie<'static> {
    let over_tls = request.headers().get(header::ORIGIN).is_some_and(|origin| origin.as_bytes().starts_with(b"https:"));
    Cookie::build(COOKIE, value).path("/").http_only(true).same_site(SameSite::Lax).secure(over_tls).finish()
}

fn field(encoded: &[u8], name: &str) -> Option<String> {
    form_urlencoded::parse(encoded).find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
}

/// A browser reads `//host` and `/\host` as another server, and drops tabs and newlines first.
fn stays_here(target: &str) -> bool {
    let is_plain = target.bytes().all(|byte| byte.is_ascii_graphic());
    is_plain && target.strip_prefix('/').is_some_and(|rest| !rest.starts_with(['/', '\\']))
}
