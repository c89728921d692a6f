//! Mocks answer in the site's place, and checks see what a page has sent.

use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::Verdict;

use crate::support::{Project, TIME_TO_PASS, assert_mentions, failure};

/// Each button shows what came of its request. The site answers "real" to all.
pub const SHOP: &str = r#"<p id=out></p><p id=net></p><script>
    async function ask(url, options) {
        out.textContent = 'Asking';
        try {
            const answer = await fetch(url, options);
            out.textContent = `Got ${answer.status} ${await answer.text()}`;
        } catch { out.textContent = 'Unreachable' }
    }
    const post = (url) => ask(url, {method: 'POST', headers: {'content-type': 'application/json'},
        body: JSON.stringify({item: {id: 7, name: 'Kettle'}, count: 2})});
    ononline = onoffline = () => net.textContent = navigator.onLine ? 'Connected' : 'Cut off';
    ask('/api/price?currency=EUR');
    </script><button onclick="ask('/api/price')">Price</button><button onclick="post('/api/cart')">Add</button>
    <button onclick="post(`http://localhost:${location.port}/api/pay`)">Pay</button>
    <button onclick="new Worker('/worker.js').onmessage = ({data}) => out.textContent = `Worker ${data}`">Work</button>
    <a href="/shop" target=_blank>Another</a>"#;

pub fn serve_shop(site: &Site) {
    site.page("/shop", SHOP);
    ["/api/price", "/api/cart", "/api/pay"].iter().for_each(|path| site.page(path, "real"));
    site.page("/worker.js", "fetch('/api/cart', {method: 'POST'}).then((answer) => answer.text()).then(postMessage)");
}

fn suite(site: &Site, tests: &[&[&str]]) -> Value {
    let tests: Value = tests.iter().map(|steps| json!({"steps": steps})).collect();
    json!({"base_url": site.url(), "vars": {"name": "a\", \"b", "price": "9"}, "tests": tests})
}

#[test]
fn mocks_answer_pages_frames_popups_and_workers_and_the_site_gets_no_write() {
    let (project, site) = (Project::new(), Site::start());
    serve_shop(&site);
    site.page("/framed", &format!("<iframe src='{}/shop'></iframe>", site.url().replace("127.0.0.1", "localhost")));
    project.write("data/price.json", "From a file");
    let answers = [
        r#"Mock GET /api/price with {"price": ${price}, "name": "${name}"}"#,
        "Go to /shop",
        r#"Verify 'Got 200 {"price": 9, "name": "a\", \"b"}' is visible"#,
        "Mock GET /api/p* with status 500",
        r#"Click "Price""#,
        r#"Verify "Got 500" is visible"#,
        r#"Mock GET /api/price with the file "data/price.json" after 1 second"#,
        r#"Click "Price""#,
        r#"Verify "Got 200 From a file" is visible"#,
        "Mock POST /api/cart with a network failure",
        r#"Click "Add""#,
        r#"Verify "Unreachable" is visible"#,
        r#"Mock POST http://localhost:*/api/pay with status 402 and "Declined""#,
        r#"Click "Pay""#,
        r#"Verify "Got 402 Declined" is visible"#,
        r#"Verify a POST to /api/cart was sent once with {"item": {"id": 7}}"#,
        r#"Verify a POST to /api/pay was sent with "Kettle""#,
        "Verify a GET to /api/price was sent 3 times",
        "Verify no DELETE to /api/* was sent",
        "Stop all mocks",
        "Go offline",
        r#"Verify "Cut off" is visible"#,
        r#"Click "Add""#,
        r#"Verify "Unreachable" is visible"#,
        "Go online",
        r#"Verify "Connected" is visible"#,
        "Delay GET /api/price by 200 ms",
        r#"Click "Price""#,
        r#"Verify "Got 200 real" is visible"#,
        "Verify there are no failed requests",
        r#"Mock POST /api/cart with "Late" after 1 minute"#,
        r#"Click "Add""#,
        r#"Verify "Asking" is visible"#,
    ];
    let everywhere = [
        r#"Mock /api/* with "mocked""#,
        "Go to /framed",
        r#"Verify "Got 200 mocked" is visible"#,
        "Go to /shop",
        r#"Click "Work""#,
        r#"Verify "Worker mocked" is visible"#,
        r#"Click "Another""#,
        r#"Verify "Got 200 mocked" is visible"#,
        r#"Click "Add""#,
        "Mock GET /down with status 503",
        "Go to /down",
        "Verify no DELETE to /api/* was sent",
    ];
    let flags = ["--step-timeout", TIME_TO_PASS, "--junit", "junit.xml", "--html", "report"];
    let ran = project.run(&suite(&site, &[&answers, &everywhere]), &flags).exits(0);
    let requests = site.requests();
    assert!(requests.iter().all(|request| request.starts_with("GET ")), "{requests:?}");
    assert_eq!(site.count("GET /api/price"), 1);
    let mock = &ran.json()["tests"][0]["attempts"][0]["mocks"][1];
    assert_eq!((&mock["mock"], &mock["uses"]), (&json!("Mock GET /api/p* with status 500"), &json!(1)));
    for report in [ran.stderr, project.read("junit.xml"), project.read("report/index.html")] {
        assert_mentions(&report, &["Mock GET /api/p* with status 500 (1 request)"]);
    }
}

#[test]
fn a_wrong_request_and_an_unused_mock_fail() {
    let (project, site) = (Project::new(), Site::start());
    serve_shop(&site);
    let cases = [
        ("Verify a PUT to /api/cart was sent within 200 ms", "none was sent; the latest like it: POST"),
        (r#"Verify a POST to /api/cart was sent with {"count": 3} within 200 ms"#, r#""count":2"#),
        (r#"Verify a POST to /api/cart was sent with "Teapot" within 200 ms"#, "Kettle"),
        ("Verify a POST to /api/cart was sent twice within 200 ms", "1 was sent"),
        ("Verify a POST to /api/cart was not sent", "1 was sent"),
        (
            "Mock GET /a with \"b\" and go to /absent and verify a PUT to /api/cart was not sent within 3 seconds",
            "an error page, HTTP 404",
        ),
        ("Mock GET /api/prize with status 500", "a mock was never used (suite.json:"),
    ];
    let tests = cases.map(|(step, _)| ["Go to /shop", r#"Click "Add""#, step]);
    let tests = tests.each_ref().map(|steps| &steps[..]);
    let results = project.run(&suite(&site, &tests), &["--step-timeout", TIME_TO_PASS]).exits(1).results();
    for (test, (_, cause)) in results.tests.iter().zip(cases) {
        assert_eq!(test.verdict, Some(Verdict::Failed), "{test:#?}");
        assert_mentions(&failure(test).message, &[cause]);
    }
}

#[test]
fn bad_input_is_refused_with_its_line_before_anything_runs() {
    let project = Project::new();
    let steps = ["Mock GET /a with [1,]", r#"Mock GET /a with the file "none.json""#, "Set the clock to 2031-13-01"];
    project.write("suite.yaml", format!("- steps:\n  - {}\n", steps.join("\n  - ")));
    let ran = project.troupe(&["run", "suite.yaml"]).exits(2);
    ran.mentions(&["suite.yaml:2", "no valid JSON", "suite.yaml:3", "is missing", "suite.yaml:4", "is no time"]);
}
