//! The kind of browser that a suite asks for: screen, language, passwords, headers, proxy and certificates.

use std::process::Command;

use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::Verdict::{Failed, Passed};
use troupe_protocol::{TestResult, Verdict};

use crate::support::{Project, Running, TIME_TO_FAIL, assert_mentions, failure, serve_raw, wait_until};

/// `ada:open sesame`
const ADA: &str = "Basic YWRhOm9wZW4gc2VzYW1l";

fn test(browser: Value, address: &str, text: &str) -> Value {
    json!({"browser": browser, "steps": [format!("Go to {address}"), format!("Verify \"{text}\" is visible")]})
}

#[track_caller]
fn run(base_url: &str, tests: &[(Value, Verdict)]) -> Vec<TestResult> {
    let suite = json!({"base_url": base_url, "tests": tests.iter().map(|(test, _)| test).collect::<Vec<_>>()});
    let project = Project::new();
    project.write("suite.json", suite);
    let mut command =
        project.command(&["run", "suite.json", "--json", "-", "--step-timeout", TIME_TO_FAIL, "--workers", "3"]);
    let results = Running::start(command.env("TROUPE_SECRET_DOOR", "open sesame")).finish().results().tests;
    let verdicts: Vec<_> = results.iter().filter_map(|test| test.verdict).collect();
    assert_eq!(verdicts, tests.iter().map(|(_, verdict)| *verdict).collect::<Vec<_>>(), "{results:#?}");
    results
}

/// Shows each request's head as its page, or answers with `challenge` until the head holds Ada's password.
fn mirror(challenge: Option<&'static str>) -> String {
    let address = serve_raw(move |head| {
        let status = challenge.filter(|_| !head.contains(ADA)).unwrap_or("200 OK");
        format!("HTTP/1.1 {status}\r\nContent-Type: text/plain\r\nConnection: close\r\n\r\n{head}")
    });
    format!("http://{address}")
}

#[test]
fn screen_language_and_time_zone_are_each_tests_own() {
    let site = Site::start();
    site.page(
        "/about",
        "<meta name=viewport content='width=device-width'><button onclick=\"this.after([innerWidth, navigator.maxTouchPoints > 0,
        /Mobile/.test(navigator.userAgent), navigator.language, 1234.5.toLocaleString(), new Date(0).getUTCHours() - new Date(0).getHours()].join(' '))\">Tell</button>",
    );
    let tells = |browser, text: &str| json!({"browser": browser, "steps": ["Go to /about", "Click \"Tell\"", format!("Verify \"{text}\" is visible")]});
    let abroad = json!({"device": "phone", "locale": "de-DE", "timezone": "Asia/Tokyo"});
    run(
        &site.url(),
        &[
            (tells(abroad, "390 true true de-DE 1.234,5 -9"), Passed),
            (tells(json!({"viewport": "700x500", "locale": "en-US"}), "700 false false en-US 1,234.5"), Passed),
            (tells(json!({}), "390 true"), Failed),
        ],
    );
}

#[test]
fn a_password_and_headers_go_to_the_site_and_to_no_other() {
    let challenge = Some("401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"staff\"");
    let (site, elsewhere) = (mirror(challenge), mirror(challenge));
    let given =
        |password| json!({"basic_auth": {"username": "ada", "password": password}, "headers": {"X-Team": "QA"}});
    let right = || given("${secret.DOOR}");
    run(
        &site,
        &[
            (test(right(), "/", "Authorization: Basic"), Passed),
            (test(right(), "/", "X-Team: QA"), Passed),
            (test(given("wrong"), "/", ADA), Failed),
            (test(right(), &elsewhere, "Authorization"), Failed),
            (test(right(), &mirror(None), "X-Team"), Failed),
        ],
    );
}

#[test]
fn requests_go_through_the_suites_proxy() {
    let site = Site::start();
    let proxy = mirror(Some("407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm=\"out\""));
    let through = |user: &str| json!({"proxy": proxy.replace("//", &format!("//{user}"))});
    let asked = format!("GET {}/people", site.url());
    let steps = |user| {
        let mut test = test(through(user), "/people", &asked);
        test["steps"].as_array_mut().unwrap().push(json!("Verify \"Proxy-Authorization\" is visible"));
        test
    };
    run(&site.url(), &[(steps("ada:open%20sesame@"), Passed), (steps(""), Failed)]);
    assert_eq!(site.requests(), [""; 0]);

    let suite = json!({"base_url": site.url(), "tests": [steps("")]});
    Project::new().run(&suite, &["--allowed-hosts", "127.0.0.1"]).exits(3).mentions(&["limited to a list of hosts"]);
}

#[test]
fn a_self_signed_certificate_is_accepted_only_on_request() {
    let project = Project::new();
    let make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=shop -keyout key.pem -out cert.pem";
    assert!(
        Command::new("openssl").args(make.split(' ')).current_dir(project.folder()).output().unwrap().status.success()
    );
    let serve =
        "const server = https.createServer({key: fs.readFileSync('key.pem'), cert: fs.readFileSync('cert.pem')},
        (_, reply) => reply.end('Sealed')).listen(0, '127.0.0.1', () => console.log('%s', server.address().port))";
    let mut server = Running::start(Command::new("node").args(["-e", serve]).current_dir(project.folder()));
    wait_until("the server listens", || server.so_far().stdout.ends_with('\n'));
    let results = run(
        &format!("https://127.0.0.1:{}", server.so_far().stdout.trim()),
        &[
            (test(json!({"accept_invalid_certificates": true}), "/", "Sealed"), Passed),
            (test(json!({}), "/", "Sealed"), Failed),
        ],
    );
    assert_mentions(&failure(&results[1]).message, &["ERR_CERT"]);
}
