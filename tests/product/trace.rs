//! What a trace keeps of a page, when it does, and what it never keeps.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use troupe_protocol::{
    BlobId, ConsoleLevel, NodeState, PageSnapshot, Record, StepTrace, ThreadId, TracedNode, traced_steps, unpack_asset,
};

use crate::support::{Project, Running, assert_mentions, serve_raw};

const PAGE: &str = include_str!("trace.html");
const CANARY: &str = "qzjx7kvw9pfy";

/// A thread as it is exported.
pub struct Exported {
    log: Vec<Record>,
    blobs: BTreeMap<BlobId, Vec<u8>>,
}

impl Exported {
    pub fn of(project: &Project, thread: &ThreadId) -> Self {
        let export = project.troupe(&["export", thread.as_str()]).exits(0).json();
        let events: Vec<String> = export["events"].as_array().unwrap().iter().map(Value::to_string).collect();
        let blob = |(id, text): (&String, &Value)| {
            (id.parse().unwrap(), BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap())
        };
        let blobs = export["blobs"].as_object().unwrap().iter().map(blob).collect();
        Self { log: Record::decode_log(&events).unwrap(), blobs }
    }

    pub fn steps(&self) -> Vec<StepTrace> {
        traced_steps(&self.log).values().map(|id| StepTrace::unpack(&self.blobs[id]).unwrap()).collect()
    }

    #[track_caller]
    fn snapshot(&self, id: &Option<BlobId>) -> PageSnapshot {
        let id = id.as_ref().unwrap_or_else(|| panic!("no snapshot in {:#?}", self.steps()));
        PageSnapshot::unpack(&self.blobs[id]).unwrap()
    }

    fn text<'a>(&self, ids: impl Iterator<Item = &'a BlobId>) -> String {
        ids.map(|id| String::from_utf8_lossy(&unpack_asset(&self.blobs[id]).unwrap()).into_owned()).collect()
    }

    /// Every blob of its trace, unpacked.
    pub fn whole_trace(&self) -> String {
        self.text(self.log.iter().filter_map(|record| record.details.trace.as_ref()).flat_map(|link| link.blobs()))
    }
}

fn attribute<'a>(node: &'a TracedNode, name: &str) -> &'a str {
    node.attributes.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
}

#[track_caller]
fn by_id<'a>(snapshot: &'a PageSnapshot, id: &str) -> &'a TracedNode {
    let mut nodes = snapshot.documents.iter().flat_map(|document| &document.nodes);
    nodes.find(|node| attribute(node, "id") == id).unwrap_or_else(|| panic!("no #{id} in {snapshot:#?}"))
}

/// Returns its URL, and the paths that it has been asked for. As `localhost` it is another site. Nothing may be cached.
fn serve() -> (String, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let seen = asked.clone();
    let address = serve_raw(move |head| {
        let Some(path) = head.split(' ').nth(1) else { return String::new() };
        let host = head.lines().find_map(|line| line.strip_prefix("Host: ")).unwrap_or_default();
        seen.lock().unwrap().push(path.to_owned());
        let svg = |inside: &str| format!(r#"<svg xmlns="http://www.w3.org/2000/svg">{inside}</svg>"#);
        let (status, kind, body) = match path.split('?').next().unwrap_or_default() {
            "/" => (200, "text/html", PAGE.replace("OTHER", &host.replace("127.0.0.1", "localhost"))),
            "/frame" => (200, "text/html", "<button id=framed>In the frame</button>".to_owned()),
            "/huge" => (200, "text/html", format!("<div hidden>{}</div>", "<i></i>".repeat(51_000))),
            "/other.css" => (200, "text/css", "@import 'imported.css' screen; .cross { color: red }".to_owned()),
            "/imported.css" => (200, "text/css", "h1 { background: url(tile.svg) }".to_owned()),
            "/tile.svg" | "/logo.svg" => {
                (200, "image/svg+xml", svg(&format!("<title>picture {}</title>", &path[1..5])))
            }
            "/leak.svg" => {
                (200, "image/svg+xml", svg(&format!("<text>{}<a>{}</a></text>", &CANARY[..6], &CANARY[6..])))
            }
            "/save" => (500, "text/plain", String::new()),
            _ => (200, "text/plain", String::new()),
        };
        let headers = format!("Content-Type: {kind}\r\nCache-Control: no-store\r\nContent-Length: {}", body.len());
        format!("HTTP/1.1 {status} X\r\n{headers}\r\nConnection: close\r\n\r\n{body}")
    });
    (format!("http://{address}"), asked)
}

fn run(project: &Project, url: &str, tests: Value, flags: &[&str]) -> Vec<Vec<ThreadId>> {
    project.write("suite.json", json!({"base_url": url, "tests": tests}));
    let mut command = project.command(&[&["run", "suite.json", "--json", "-"], flags].concat());
    let results = Running::start(command.env("TROUPE_SECRET_CANARY", CANARY)).finish().results();
    results.tests.iter().map(|test| test.attempts.iter().map(|attempt| attempt.thread_id.clone()).collect()).collect()
}

const FAILING: &str = r#"Verify the "Save" button is disabled within 0.2 seconds"#;

#[test]
fn every_step_keeps_its_page_with_no_secret_and_no_further_request() {
    let (project, (url, asked)) = (Project::new(), serve());
    let steps = [
        "Mock GET /price with status 402",
        "Go to /",
        r#"Verify "In the frame" is visible"#,
        r#"Fill "Word" with "${secret.CANARY}""#,
        r#"Fill "Pin" with "plain-pin""#,
        r#"Check "Gift""#,
        r#"Click "Save""#,
        r#"Verify "Done" is visible"#,
        "Send POST /seed?key=${secret.CANARY}",
        FAILING,
    ];
    let threads = run(&project, &url, json!([{"steps": steps}]), &["--trace", "on", "--blobs", "blobs"]);
    project.write("troupe.toml", "blobs = \"blobs\"");
    let thread = Exported::of(&project, &threads[0][0]);
    let traced = thread.steps();
    let [.., fill, _, _, click, _, send, failed] = &traced[..] else { panic!("{traced:#?}") };

    let everything = thread.whole_trace().to_lowercase();
    let encoded = BASE64_STANDARD.encode(CANARY).to_lowercase();
    for banned in [&CANARY[..4], &CANARY[4..8], &CANARY[8..], &encoded, "plain-pin", "dropped"] {
        let around = everything.find(banned).map(|at| &everything[at.saturating_sub(200)..at + banned.len()]);
        assert_eq!(around, None, "{banned}");
    }
    for path in ["/", "/other.css", "/imported.css", "/tile.svg", "/logo.svg", "/frame"] {
        assert_eq!(asked.lock().unwrap().iter().filter(|own| *own == path).count(), 1, "{path}");
    }

    for (step, id) in [(fill, "word"), (click, "save")] {
        let (before, place) = (thread.snapshot(&step.before), step.target.unwrap());
        assert_eq!(attribute(&before.documents[place.document].nodes[place.node], "id"), id);
    }
    assert!(send.before.is_some() && send.before == send.after);
    let page = thread.snapshot(&failed.after);
    let kept = [".cross", "@media screen", ".inserted", ".adopted", "picture tile", "picture logo"];
    assert_mentions(&thread.text(page.blobs()), &kept);
    assert_mentions(&everything, &["in a closed root", "${secret.canary}"]);
    assert!(page.assets.contains_key(attribute(by_id(&page, "logo"), "src").split_once(':').unwrap().1));
    assert_eq!(by_id(&page, "word").value.as_deref(), Some("${secret.CANARY}"));
    assert_eq!(by_id(&page, "list").scroll, (0, 30));
    for (id, state) in [("gift", NodeState::Checked), ("tip", NodeState::PopoverOpen), ("drawn", NodeState::Masked)] {
        assert!(by_id(&page, id).states.contains(&state), "{id}");
    }
    assert_eq!(by_id(&page, "frame").frame, Some(1));
    assert_eq!(by_id(&page, "framed").words.as_deref(), Some(r#""In the frame""#));
    assert_eq!(page.documents[0].nodes[failed.target_after.unwrap().node].words.as_deref(), Some(r#""Save""#));

    let request = |path: &str| {
        let own = traced.iter().flat_map(|step| &step.requests).find(|own| own.url.contains(path)).unwrap();
        (own.status, own.write, own.mocked, own.sent_by_step)
    };
    assert_eq!(request("/save"), (Some(500), true, false, false));
    assert_eq!(request("/price"), (Some(402), false, true, false));
    assert_eq!(request("/seed"), (Some(200), true, false, true));
    let levels: Vec<_> = click.console.iter().map(|line| (line.level, line.text.as_str())).collect();
    assert_eq!(levels[..2], [(ConsoleLevel::Warning, "saving ${secret.CANARY}"), (ConsoleLevel::Log, "Object {n: 1}")]);

    // An import has all of it, also what the batch kept for its threads, and outlives the batch.
    project.write("thread.json", project.troupe(&["export", threads[0][0].as_str()]).exits(0).stdout);
    let elsewhere = Project::new();
    elsewhere.troupe(&["import", &project.path("thread.json").display().to_string()]).exits(0);
    assert_eq!(Exported::of(&elsewhere, &threads[0][0]).blobs, thread.blobs);
    project.troupe(&["gc", "--retention", "1ms"]).exits(0);
    let left = project.path("blobs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(left.collect::<Vec<_>>(), ["probe"]);
}

#[test]
fn by_default_a_failure_and_a_retry_are_traced_and_with_off_nothing_is() {
    let (project, (url, _)) = (Project::new(), serve());
    let failing = json!({"steps": ["Go to /", r#"Click "Save""#, r#"Verify "Done" is visible"#, FAILING]});
    let threads = run(&project, &url, json!([failing, {"steps": ["Go to /frame"]}]), &["--retries", "1"]);
    let [first, retry, passed] = [&threads[0][0], &threads[0][1], &threads[1][0]].map(|id| Exported::of(&project, id));
    let pages = |thread: &Exported| -> Vec<_> {
        thread.steps().iter().map(|step| (step.before.is_some(), step.after.is_some())).collect()
    };
    assert_eq!(pages(&first).iter().filter(|pages| **pages != (false, false)).collect::<Vec<_>>(), [&(false, true)]);
    assert!(first.steps()[1].requests.iter().any(|request| request.write && request.status == Some(500)));
    assert_eq!(pages(&retry), [(false, true), (true, true), (true, true), (true, true)]);
    assert_eq!(passed.whole_trace(), "");

    project.write("troupe.toml", "trace = \"off\"");
    let threads = run(&project, &url, json!([failing]), &[]);
    assert_eq!(Exported::of(&project, &threads[0][0]).whole_trace(), "");
    project.troupe(&["run", "suite.json", "--trace", "often"]).exits(2).mentions(&["often", "retry"]);
}

#[test]
fn a_page_past_the_limit_passes_and_its_trace_says_what_is_left_out() {
    let (project, (url, _)) = (Project::new(), serve());
    let threads = run(&project, &url, json!([{"steps": ["Go to /huge"]}]), &["--trace", "on"]);
    let thread = Exported::of(&project, &threads[0][0]);
    assert_eq!(project.events(&threads[0][0]).last().unwrap()["verdict"], "passed");
    let step = &thread.steps()[0];
    // A busy machine reaches the limit of time first.
    let left_out = if step.after.is_some() { thread.snapshot(&step.after).left_out } else { step.left_out.clone() };
    assert!(left_out[0].contains("too large") || left_out[0].contains("not read within"), "{left_out:?}");
}
