//! Pictures are compared with baselines, which `troupe approve` makes.

use std::fs;

use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::Verdict;

use crate::service::Served;
use crate::support::{Project, assert_mentions, failure};

/// All but `CHANGE` is meant to look the same each time, or is ignored.
const PAGE: &str = r#"<!doctype html><style>
@keyframes turn { to { rotate: 360deg } } @keyframes grow { from { width: 0 } }
i { display: block; width: 40px; height: 40px; background: teal; animation: turn 1.3s linear infinite }
hr { width: 300px; animation: grow 60s } nav { background: #eee } CHANGE
</style><nav>Shop</nav><i></i><hr><dl><dt>Order date</dt><dd id=date></dd></dl><p class=ad id=ad></p>
<form aria-label=Payment><input aria-label=Card autofocus><button>Pay</button></form>
<iframe srcdoc="<h2>Offer</h2>"></iframe><p id=key>KEY</p><footer style="margin-top: 900px">The end</footer>
<script>date.textContent = Math.random(); ad.textContent = Math.random()</script>"#;
const IGNORING: &str = r#"ignoring "Order date" and css ".ad""#;

fn page(change: &str, key: &str) -> String {
    PAGE.replace("CHANGE", change).replace("KEY", key)
}

fn test(id: &str, path: &str, checks: &[&str]) -> Value {
    let checks = checks.iter().map(|check| format!("Verify {}", check.replace("IGNORING", IGNORING)));
    json!({"id": id, "steps": Vec::from_iter([format!("Go to {path}")].into_iter().chain(checks))})
}

fn suite(site: &Site, tests: &[Value]) -> Value {
    json!({"base_url": site.url(), "browser": {"viewport": "500x400"}, "regions": {"top bar": "css \"nav\""}, "tests": tests})
}

fn baselines(project: &Project) -> Vec<String> {
    let files = fs::read_dir(project.path("suite.json.looks")).into_iter().flatten();
    let mut names: Vec<String> = files.map(|file| file.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_page_passes_once_it_is_approved_and_fails_when_it_changes() {
    let (site, project) = (Site::start(), Project::new());
    site.page("/same", &page("", troupe_fixture::PASSWORD));
    let all = [
        r#"the page looks like "whole" IGNORING"#,
        r#"the "Payment" form looks like "form""#,
        r#"the top bar looks like "bar""#,
        r#"the "Offer" heading looks like "framed""#,
    ];
    let first = project.run(&suite(&site, &[test("same", "/same", &all)]), &[]).exits(1);
    assert_eq!((first.results().tests[0].attempts[0].pictures.len(), baselines(&project).len()), (4, 0));
    first.mentions(&["there is no baseline suite.json.looks/whole.", "-500x400.new.png", "troupe approve"]);
    project.troupe(&["approve", "nothing"]).exits(2).mentions(&["no picture that waits fits"]);
    project.troupe(&["approve", "bar"]).exits(0).mentions(&["new suite.json.looks/bar."]);
    assert_eq!(baselines(&project).len(), 1);
    project.troupe(&["approve"]).exits(0);
    assert_eq!(baselines(&project).len(), 4);

    // A secret is blanked out, so the baseline has nothing where it stood.
    site.page("/keyless", &page("", "&nbsp;"));
    site.page("/footer", &page("footer { color: red }", "&nbsp;"));
    site.page("/shade", &page("nav { background: #ddd }", ""));
    site.page("/taller", &page("button { height: 50px }", ""));
    let tests = [
        test("same", "/same", &all),
        test("keyless", "/keyless", &all[..1]),
        test("tolerated", "/footer", &[r#"the page looks like "whole" IGNORING with a tolerance of 0.5%"#]),
        test("footer", "/footer", &[r#"the page looks like "whole" IGNORING within 1 second"#]),
        test("shade", "/shade", &[r#"the top bar looks like "bar" within 1 second"#]),
        test("taller", "/taller", &[r#"the "Payment" form looks like "form" within 1 second"#]),
        test("gone", "/same", &[r#"the "Refund" form looks like "form" within 1 second"#]),
        test("hidden", "/same", &[r#"the screen looks like "empty" ignoring css "body""#]),
    ];
    let results = project.run(&suite(&site, &tests), &["--html", "report"]).exits(1).results();
    let (passing, failing) = results.tests.split_at(3);
    passing.iter().for_each(|test| assert_eq!(test.verdict, Some(Verdict::Passed), "{test:#?}"));
    let causes = ["%) differ", "%) differ", "and its baseline is", "no \"Refund\" form", "one colour"];
    failing.iter().zip(causes).for_each(|(test, cause)| assert_mentions(&failure(test).message, &[cause]));

    let attempt = &failing[0].attempts[0];
    let (picture, html) =
        (&attempt.pictures[0], project.read(&format!("report/troupe-report/{}.html", attempt.thread_id)));
    for ((word, blob), saved) in picture.blobs().zip([&picture.old, &picture.new, &picture.difference]) {
        assert_mentions(&html, &[&format!(r#"src="{blob}.png" loading="lazy" alt="The {word} picture""#)]);
        let in_report = fs::read(project.path(&format!("report/troupe-report/{blob}.png"))).unwrap();
        assert_eq!(in_report, fs::read(project.path(saved.as_ref().unwrap())).unwrap());
    }
    let baseline = format!("suite.json.looks/{}", picture.file);
    project.troupe(&["approve", &baseline]).exits(0).mentions(&[&format!("changed {baseline}")]);
    assert_eq!(troupe_protocol::BlobId::of(&fs::read(project.path(&baseline)).unwrap()), picture.new_blob);

    let bar = format!("suite.json.looks/{}", failing[1].attempts[0].pictures[0].file);
    project.write(&bar, "someone else's");
    project.troupe(&["approve", "bar"]).exits(2).mentions(&["has changed since"]);
    assert_eq!(project.read(&bar), "someone else's");
}

#[test]
fn a_text_that_is_ignored_hides_its_own_line_and_no_more() {
    let (site, project) = (Site::start(), Project::new());
    let bodies = [
        "<main><b>Order date:</b> DATE<table><tr><td>PRICE</table></main>",
        "<div>Order date: DATE<br>Total: PRICE</div>",
        "<div>Order date: DATE<a href=/><div style='display: contents'><p>Total: PRICE</div></a></div>",
        "<div><b>Order date</b><br>DATE<br>Total: PRICE</div>",
        "<div style='display: flex'>Order date: <b>DATE</b></div>Total: PRICE",
        "<pre>Order date: DATE\nTotal: PRICE</pre>",
    ];
    let tests = |date: &str, price: &str| -> Vec<Value> {
        let test_of = |(place, body): (usize, &&str)| {
            let path = format!("/{place}-{date}-{price}");
            site.page(&path, &format!("<h1>Order</h1>{}", body.replace("DATE", date).replace("PRICE", price)));
            test(&path, &path, &[&format!(r#"the page looks like "{place}" ignoring "Order date" within 3 seconds"#)])
        };
        bodies.iter().enumerate().map(test_of).collect()
    };
    project.run(&suite(&site, &tests("May", "10")), &[]).exits(1);
    project.troupe(&["approve"]).exits(0);
    let results = project.run(&suite(&site, &[tests("June", "10"), tests("May", "99")].concat()), &[]).results();
    let (other_date, other_price) = results.tests.split_at(bodies.len());
    other_date.iter().for_each(|test| assert_eq!(test.verdict, Some(Verdict::Passed), "{test:#?}"));
    other_price.iter().for_each(|test| assert_mentions(&failure(test).message, &["%) differ"]));
}

#[test]
fn baselines_go_to_a_server_and_new_pictures_come_back() {
    let (site, service, pipeline) = (Site::start(), Project::new(), Project::new());
    let server = Served::start(&service, "1");
    site.page("/a", "<h1>Hello</h1>");
    pipeline.write("tests/a.json", suite(&site, &[test("a", "/a", &[r#"the page looks like "a""#])]));
    let batch = pipeline.troupe(&["submit", "tests", "--server", &server.url]).exits(0).stdout;
    let results = pipeline.troupe(&["wait", batch.trim(), "--server", &server.url, "--json", "-"]).exits(1).results();
    let attempt = &results.tests[0].attempts[0];
    let link = format!(r#"src="/v1/threads/{}/blobs/{}""#, attempt.thread_id, attempt.pictures[0].new_blob);
    assert_mentions(&server.get(&format!("/ui/threads/{}", attempt.thread_id)).body, &[&link, "The new picture"]);
    pipeline.troupe(&["approve", "tests"]).exits(0).mentions(&["new tests/a.json.looks/a."]);
    pipeline.troupe(&["submit", "tests", "--server", &server.url, "--wait"]).exits(0);
}

#[test]
fn a_bad_name_tolerance_or_baseline_is_refused_before_anything_runs() {
    let project = Project::new();
    project.write("a.yaml.looks/kept.chromium-linux-1x1.png", "version https://git-lfs.github.com/spec/v1");
    let steps = [r#""../up""#, r#""${place}""#, r#""${unique}""#, r#""a" with a tolerance of 50%"#, r#""kept""#];
    let steps = steps.map(|rest| format!("      - Verify the page looks like {rest}\n")).concat();
    project.write("a.yaml", format!("vars: {{place: /etc/a}}\ntests:\n  - steps:\n{steps}"));
    project.troupe(&["run", "a.yaml"]).exits(2).mentions(&[
        r#"a.yaml:4: "../up" cannot name a picture"#,
        r#"a.yaml:5: "/etc/a" cannot name a picture"#,
        "a.yaml:6: the name of the picture",
        "a.yaml:7: a tolerance may be 10% at most",
        "a.yaml:8: the baseline a.yaml.looks/kept.chromium-linux-1x1.png is not a PNG",
    ]);
}
