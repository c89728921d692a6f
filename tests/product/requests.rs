//! Steps that send requests, against a small API on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use troupe_fixture::{PASSWORD, Site};
use troupe_protocol::{TestResult, Verdict};

use crate::support::{Project, assert_mentions, failure};

const NO_BROWSER: [&str; 2] = ["--browser", "./absent"];

/// Answers with what it was sent, as JSON. The query can ask for a `status`, a `cookie` or a redirect `to` somewhere.
#[derive(Clone)]
pub struct Api {
    address: String,
    received: Arc<Mutex<Vec<Value>>>,
}

impl Api {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self { address: listener.local_addr().unwrap().to_string(), received: Arc::default() };
        let server = api.clone();
        std::thread::spawn(move || {
            for (stream, server) in listener.incoming().flatten().zip(std::iter::repeat(server)) {
                std::thread::spawn(move || server.answer(stream));
            }
        });
        api
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn received(&self, path: &str) -> Vec<Value> {
        self.received.lock().unwrap().iter().filter(|request| request["path"] == path).cloned().collect()
    }

    fn answer(&self, mut stream: TcpStream) -> Option<()> {
        let mut reader = BufReader::new(&stream);
        let head: Vec<String> =
            (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let [method, target, _] = head.first()?.split(' ').collect::<Vec<_>>()[..] else { return None };
        let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: Value = headers.map(|(name, value)| (name.to_lowercase(), value)).collect();
        let mut body = vec![0; headers["content-length"].as_str().map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).ok()?;
        let url = url::Url::parse(&self.url()).ok()?.join(target).ok()?;
        let query: Value = url.query_pairs().map(|(name, value)| (name.into_owned(), value.into_owned())).collect();
        let request = json!({
            "method": method, "target": target, "path": url.path(), "query": query, "headers": headers,
            "text": String::from_utf8_lossy(&body), "json": serde_json::from_slice::<Value>(&body).ok(),
            "nth": self.received(url.path()).len() + 1,
        });
        self.received.lock().unwrap().push(request.clone());
        let extra = [("cookie", "Set-Cookie"), ("to", "Location")].into_iter();
        let extra: String =
            extra.filter_map(|(key, name)| Some(format!("{name}: {}\r\n", query[key].as_str()?))).collect();
        let (kind, body) = match url.path() {
            "/hang" => return reader.read(&mut [0]).ok().map(drop),
            "/large" => ("text/plain", "a".repeat(9 << 20)),
            "/page" => ("text/html", format!("<p>Has {}</p><input aria-label=Note>{PAGE_SCRIPT}", headers["cookie"])),
            _ => ("application/json", request.to_string()),
        };
        let (status, length) = (query["status"].as_str().unwrap_or("200"), body.len());
        let fixed = format!("Content-Type: {kind}\r\nContent-Length: {length}\r\nConnection: close");
        stream.write_all(format!("HTTP/1.1 {status} Said\r\n{extra}{fixed}\r\n\r\n{body}").as_bytes()).ok()
    }
}

const PAGE_SCRIPT: &str = "<button onclick=\"document.cookie = 'own=3'\">Bake</button>";

/// Each case is a test's steps, and the words of its failure. One with none passes.
#[track_caller]
fn run(project: &Project, mut suite: Value, cases: &[(&[&str], &[&str])], flags: &[&str]) -> Vec<TestResult> {
    suite["tests"] = cases.iter().map(|(steps, _)| json!({"steps": steps})).collect();
    let tests = project.run(&suite, flags).results().tests;
    assert_eq!(tests.len(), cases.len());
    for (test, (_, words)) in tests.iter().zip(cases) {
        assert_eq!(test.verdict, Some(if words.is_empty() { Verdict::Passed } else { Verdict::Failed }), "{test:#?}");
        words.iter().for_each(|word| assert_mentions(&failure(test).message, &[word]));
    }
    tests
}

#[test]
fn a_suite_of_requests_sends_what_it_says_with_no_browser() {
    let (api, project) = (Api::start(), Project::new());
    let suite = r#"
vars: {odd: 'a/b", "admin": "1'}
browser: {headers: {X-Suite: s, X-Both: suite}, basic_auth: {username: u, password: p}}
phrases:
  I order {count} of {name}:
    request:
      method: put
      url: /order/${name}
      json:
        count: ${count}
        name: "${name}"
setup:
  - Send POST /login?cookie=sid%3D1
  - Remember the response at "$.method" as verb
teardown:
  - Send DELETE /all?status=404
  - Verify the response status is less than 500
tests:
  - steps:
      - Send POST /cart?status=201 with {"count": 2}
      - Verify the response status is 201
      - Verify the response at "$.json.count" is "2"
      - Verify the response header "Content-Type" contains "json"
      - Remember the response at "$.json.count" as n
      - 'Send PATCH /again with {"n": ${n}, "odd": "${odd}", "verb": "${verb}"} and the header "X-Both" set to "step"'
      - I order 3 of "x/y"
      - request: {url: /form, form: {a: b c, odd: "${odd}"}}
      - Wait 10 ms
      - Send GET /job
      - Verify the response at "$.nth" is 3 within 30 seconds
"#;
    let feature = "Feature: F\n Scenario: S\n  When I send a POST request to \"/doc\" with:\n   \"\"\"\n   {\"a\": [1,\n    2]}\n   \
                   \"\"\"\n  Then the response status should be 200\n  And the response at \"$.json.a\" should have 2 items\n";
    project.write("api.yaml", suite);
    project.write("api.feature", feature);
    project.troupe(&[&["run", "api.yaml", "api.feature", "--base-url", &api.url()], &NO_BROWSER[..]].concat()).exits(0);

    let [again] = &api.received("/again")[..] else { panic!() };
    assert_eq!(again["json"], json!({"n": 2, "odd": "a/b\", \"admin\": \"1", "verb": "POST"}));
    let headers = ["cookie", "x-suite", "x-both", "authorization", "content-type"].map(|name| &again["headers"][name]);
    assert_eq!(headers, ["sid=1", "s", "step", "Basic dTpw", "application/json"]);
    assert_eq!(api.received("/order/x%2Fy")[0]["json"], json!({"count": 3, "name": "x/y"}));
    assert_eq!(api.received("/form")[0]["text"], "a=b+c&odd=a%2Fb%22%2C+%22admin%22%3A+%221");
    assert_eq!(api.received("/all")[0]["headers"]["cookie"], "sid=1");
}

#[test]
fn a_broken_api_fails_the_test_and_no_secret_is_kept() {
    let (api, project) = (Api::start(), Project::new());
    let tell = r#"Send POST /a?p=${secret.PASSWORD} with {"p": "${secret.PASSWORD}"}"#;
    let cases: &[(&[&str], &[&str])] = &[
        (&["Send POST /a?status=500", r#"Verify the response at "$.nth" exists"#], &["status 500", "no step checks"]),
        (&["Send POST /a?status=404", "Verify the response status is 200"], &["it is 404"]),
        (&["Send GET /a", r#"Verify the response at "$.method" is "PUT""#], &["it is \"GET\""]),
        (&["Send GET /a", r#"Remember the response at "$.id" as id"#], &["nothing at $.id"]),
        (&["Send GET /page", r#"Verify the response at "$.id" does not exist"#], &["not JSON"]),
        (&["Send GET /a", r#"Verify the response header "ETag" is not "1""#], &["no header ETag"]),
        (&["Send POST /once", r#"Verify the response at "$.nth" is 2 within 30 seconds"#], &["it is 1"]),
        (&["Send POST /hang within 300 ms"], &["no answer"]),
        (&["Send GET /large"], &["8 MiB"]),
        (&["Send GET /loop?status=302&to=%23"], &["more than 10"]),
        (
            &[tell, r#"Remember the response at "$.json.p" as p"#, r#"Verify the response at "$.text" is "${p}""#],
            &["${secret.PASSWORD}"],
        ),
    ];
    let tests = run(&project, json!({"base_url": api.url()}), cases, &NO_BROWSER);
    assert_eq!([api.received("/once").len(), api.received("/hang").len()], [1, 1]);
    let events = project.events(&tests[cases.len() - 1].attempts[0].thread_id);
    assert!(!json!([events, tests]).to_string().contains(PASSWORD));
    assert_eq!(events.iter().filter(|event| event["kind"] == "write").count(), 1);
}

#[test]
fn requests_keep_to_the_allowed_hosts_and_secrets_to_theirs() {
    let (own, second, forbidden, project) = (Api::start(), Api::start(), Api::start(), Project::new());
    let secret = r#"with the header "X-Key" set to "${secret.PASSWORD}""#;
    let cases: &[(&[&str], &[&str])] = &[
        (&[&format!("Send POST {}/x", forbidden.url())], &["allowed hosts"]),
        (&[&format!("Send GET /a?status=302&to={}/x", forbidden.url())], &["allowed hosts"]),
        (&[&format!("Send GET {}/x {secret}", second.url())], &["PASSWORD may not be sent"]),
        (&[&format!("Send GET {}/x?p=${{secret.PASSWORD}}", second.url())], &["PASSWORD may not be sent"]),
        (
            &[&format!("Send PUT /a?status=307&to={}/x with the form p=${{secret.PASSWORD}}", second.url())],
            &["PASSWORD may not be sent"],
        ),
        (&[&format!("Send POST /a?status=303&to={}/bare {secret}", second.url())], &[]),
    ];
    let (allowed, limit) = (format!("{},{}", own.address, second.address), format!("PASSWORD={}", own.address));
    let flags = [&["--allowed-hosts", &allowed, "--secret-hosts", &limit], &NO_BROWSER[..]].concat();
    run(&project, json!({"base_url": own.url(), "browser": {"headers": {"X-Suite": "s"}}}), cases, &flags);
    assert_eq!([forbidden.received("/x").len(), second.received("/x").len()], [0, 0]);
    let bare = &second.received("/bare")[0];
    assert!(
        bare["method"] == "GET" && ["x-key", "x-suite"].iter().all(|name| bare["headers"][name].is_null()),
        "{bare}"
    );

    let proxy = format!("http://u:p@{}", second.address);
    let suite = json!({"base_url": forbidden.url(), "browser": {"proxy": proxy}});
    run(&project, suite, &[(&["Send GET /far"], &[])], &NO_BROWSER);
    let far = &second.received("/far")[0];
    assert_eq!(far["target"], format!("{}/far", forbidden.url()));
    assert_eq!(far["headers"]["proxy-authorization"], "Basic dTpw");
}

#[test]
fn cookies_are_shared_with_the_page_both_ways() {
    let (api, site, project) = (Api::start(), Site::start(), Project::new());
    let both_ways = [
        "Send POST /a?cookie=before%3D1%3BHttpOnly%3BSameSite%3DLax%3BMax-Age%3D600",
        "Go to /page",
        r#"Verify the HTML contains "before=1""#,
        r#"Click "Bake""#,
        "Send GET /a?status=404&cookie=during%3D2",
        "Verify the response status is 404",
        r#"Verify the response at "$.headers.cookie" contains "own=3""#,
        "Send GET /a?status=202&cookie=before%3D%3BMax-Age%3D0",
        "Reload",
        "Verify the response status is 200",
        r#"Verify the HTML contains "during=2""#,
        r#"Verify the HTML does not contain "before""#,
    ];
    run(&project, json!({"base_url": api.url()}), &[(&both_ways, &[])], &[]);

    // The page that the setup left is still opened as for the first time, with what the request did.
    let sign_in = "Send POST /login with the form email=ada@example.test, password=${secret.PASSWORD}";
    let suite = json!({"base_url": site.url(), "setup": [sign_in, "Go to /products"]});
    let steps = ["Send POST /cart/add with the form id=1", r#"Click "Cart""#, r#"Verify "Toaster" is visible"#];
    run(&project, suite, &[(&steps, &[])], &[]);
}

#[test]
fn a_bad_request_is_refused_at_its_line_before_anything_runs() {
    let (api, project) = (Api::start(), Project::new());
    let steps =
        "- steps:\n  - Send POST /a\n  - 'Send POST /a with {count: 2}'\n  - Verify the response at \"a\" is 1\n";
    project.write("bad.yaml", steps);
    let refused = project.troupe(&["run", "bad.yaml", "--base-url", &api.url()]).exits(2);
    refused.mentions(&["bad.yaml:3", "not valid JSON", "bad.yaml:4", "not a JSON path"]);
    assert_eq!(api.received("/a").len(), 0);
}
