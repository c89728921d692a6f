//! Who may use a server.

use serde_json::json;

use super::http::{SERVE, Served};
use crate::support::{Project, assert_mentions};

const TOKEN: &str = "open-sesame";
const OTHER_PAGE: (&str, &str) = ("Origin", "http://shop.test");

fn guarded(project: &Project) -> Served {
    Served::from(project.command(&SERVE).arg("0").env("TROUPE_TOKEN", TOKEN))
}

#[test]
fn another_address_than_loopback_is_refused_without_a_token() {
    let exposed = troupe::api::Server::check(([0, 0, 0, 0], 0).into(), troupe::api::Token::new(" ").as_ref());
    assert_mentions(&exposed.unwrap_err().to_string(), &["TROUPE_TOKEN"]);
    // With a store that cannot be opened, so that nothing would listen there even if the check were gone.
    let arguments = ["serve", "--listen", "0.0.0.0:0", "--workers", "0", "--store", "none"];
    Project::new().troupe(&arguments).exits(2).mentions(&["TROUPE_TOKEN"]);
}

#[test]
fn without_a_token_no_web_page_can_drive_it() {
    let project = Project::new();
    let server = Served::start(&project, "0");
    for header in [OTHER_PAGE, ("Origin", "null"), ("Origin", "http://127.0.0.1"), ("Host", "shop.test")] {
        server.send("POST /v1/threads", &[header], "").problem(403);
        server.send("GET /v1/batches", &[header], "").problem(403);
    }
    server.send("GET /v1/batches", &[("Host", "localhost:7700")], "").json(200);
    let own = server.send("POST /v1/threads", &[("Origin", &server.url)], "");
    assert_eq!((own.status, own.header("x-content-type-options")), (201, "nosniff"));
    assert_mentions(own.header("content-security-policy"), &["default-src 'self'", "frame-ancestors 'none'"]);
}

#[test]
fn with_a_token_all_but_the_health_checks_need_it() {
    let project = Project::new();
    let server = guarded(&project);
    for path in ["/v1/batches", "/v1/workers", "/metrics", "/openapi.json", "/v1/openapi.json"] {
        let with = |value: &str| server.send(&format!("GET {path}"), &[("Authorization", value)], "");
        server.get(path).problem(401);
        with("Bearer open").problem(401);
        assert_eq!(with(&format!("Bearer {TOKEN}")).status, 200);
    }
    assert_eq!(["/healthz", "/readyz", "/"].map(|path| server.get(path).status), [200, 200, 401]);
}

#[test]
fn a_browser_signs_in_for_a_cookie_that_serves_only_the_servers_own_pages() {
    let project = Project::new();
    let server = guarded(&project);
    let form = server.send("GET /v1/batches?limit=1", &[("Accept", "text/html")], "");
    assert_eq!(form.status, 401);
    let action = form.body.split("action=\"").nth(1).unwrap().split('"').next().unwrap();
    let (own_page, filled) = (("Origin", server.url.as_str()), format!("token={TOKEN}"));
    let wrong = server.post(action, "token=guess");
    assert_eq!((wrong.status, wrong.header("set-cookie")), (401, ""));
    server.send(&format!("POST {action}"), &[OTHER_PAGE], &filled).problem(403);
    assert_eq!(server.post("/sign-in?next=//shop.test", &filled).header("location"), "/");

    let signed_in = server.send(&format!("POST {action}"), &[own_page], &filled);
    assert_eq!((signed_in.status, signed_in.header("location")), (303, "/v1/batches?limit=1"));
    assert_mentions(signed_in.header("set-cookie"), &["HttpOnly", "SameSite=Lax"]);
    let cookie = ("Cookie", signed_in.header("set-cookie").split(';').next().unwrap());
    assert!(!cookie.1.contains(TOKEN));
    server.send("GET /v1/batches", &[cookie], "").json(200);
    server.send("GET /v1/batches", &[("Cookie", "troupe=guess")], "").problem(401);
    server.send("POST /v1/threads", &[cookie, own_page], "").json(201);
    server.send("POST /v1/threads", &[cookie, OTHER_PAGE], "").problem(403);
    server.send("POST /v1/threads", &[cookie], "").problem(403);

    server.send("POST /sign-out", &[cookie, OTHER_PAGE], "").problem(403);
    assert_mentions(server.send("POST /sign-out", &[cookie, own_page], "").header("set-cookie"), &["Max-Age=0"]);
}

#[test]
fn the_form_signs_a_real_browser_in() {
    let project = Project::new();
    let server = guarded(&project);
    let steps = [
        "Go to /v1/workers",
        r#"Fill "Token" with "guess""#,
        r#"Click "Sign in""#,
        r#"Verify "That is not the token" is visible"#,
        &format!(r#"Fill "Token" with "{TOKEN}""#),
        r#"Click "Sign in""#,
        r#"Verify "workers" is visible"#,
    ];
    Project::new().run(&json!({"base_url": server.url, "tests": [{"steps": steps}]}), &[]).exits(0);
}
