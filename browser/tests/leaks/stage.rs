//! The site and the browser, and a pair of tests: A leaves things in some places, and B looks for them.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;
use troupe_browser::{
    Browsers, Change, Clock, LaunchOptions, MockReply, MockRule, Safeguards, Session, SessionOptions, WriteGate,
    find_executable,
};
use troupe_protocol::{BrowserAction, BrowserSettings, PageScript, RequestPattern, Target};

const PATIENCE: Duration = Duration::from_secs(60);
/// These are left at a second origin too.
const OF_EACH_ORIGIN: [&str; 4] = ["cookie", "local storage", "session storage", "IndexedDB"];

pub struct Stage {
    browsers: Browsers,
    port: u16,
    runs: AtomicUsize,
    site: Child,
    folder: TempDir,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// B had the very tab of A.
    pub is_kept: bool,
    pub found: Vec<String>,
}

/// Counts writes, of which neither test sends one while it runs.
struct CountingGate(AtomicUsize);

#[async_trait::async_trait]
impl WriteGate for CountingGate {
    async fn approve(&self, _: &str, _: &str) -> bool {
        self.0.fetch_add(1, Ordering::Relaxed);
        true
    }
}

impl Stage {
    pub fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let certify = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=shop.test";
        let made = Command::new("openssl").args(certify.split(' ')).current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{made:?}");
        let mut node = Command::new("node");
        node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/leaks/site.js"), "key", "cert"]).current_dir(&folder);
        let mut site = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(site.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, digest) = line.split_once(' ').unwrap();
        // HSTS counts only from a site whose certificate is trusted.
        let (script, real) = (folder.path().join("browser"), find_executable(None, false).unwrap());
        let start = format!("exec '{}' --ignore-certificate-errors-spki-list={digest} \"$@\"", real.display());
        std::fs::write(&script, format!("#!/bin/sh\n{start}\n")).unwrap();
        std::fs::set_permissions(&script, std::fs::Permissions::from_mode(0o755)).unwrap();
        let browsers = Browsers::new(LaunchOptions::new(Some(script), false));
        Self { browsers, port: port.parse().unwrap(), runs: AtomicUsize::new(0), site, folder }
    }

    pub async fn pair(&self, places: &[&str], safeguards: &Safeguards) -> Outcome {
        let (run, port) = (self.runs.fetch_add(1, Ordering::Relaxed).to_string(), self.port);
        let has = |place: &str| places.contains(&place);
        let address = |who: &str| match format!("http://127.0.0.1:{port}/page?who={who}&run={run}") {
            _ if has("HSTS") => (if who == "A" { "https://shop.test/strict" } else { "http://shop.test/" }).to_owned(),
            page if has("client hints") && who == "A" => page.replace("/page", "/hints"),
            page if has("cookie of a redirect") || has("interception") => {
                format!("http://hop.localhost:{port}/hop?to={}", page.replace('&', "%26"))
            }
            page => page,
        };
        let proxy = has("HSTS").then(|| format!("http://127.0.0.1:{port}"));
        let settings = BrowserSettings { proxy, ..BrowserSettings::default() };
        let gate = Arc::new(CountingGate(AtomicUsize::new(0)));
        let elsewhere: Vec<&str> = OF_EACH_ORIGIN.into_iter().filter(|place| has(place)).collect();
        let second_origin = format!("http://localhost:{port}/page");

        let first = self.browsers.session_in_group(&run, self.options(&settings, &gate)).await.unwrap();
        if !elsewhere.is_empty() {
            go_to(&first, &second_origin).await;
            call(&first, "leave", &elsewhere).await;
        }
        go_to(&first, &address("A")).await;
        if has("delayed request") {
            change(&first, mock("/delayed", MockReply::Site, PATIENCE)).await;
        }
        call(&first, "leave", places).await;
        for place in places {
            leave_by_step(&first, place, port).await;
        }
        self.browsers.keep_tab_with(first, safeguards.clone());

        let second = self.browsers.session_in_group(&run, self.options(&settings, &gate)).await.unwrap();
        go_to(&second, &address("B")).await;
        // The last test's channel has answered in the site's place, and would let no script run.
        if second.take_happenings().url.is_some_and(|url| url.contains("/hop")) {
            return Outcome { is_kept: second.is_in_kept_tab(), found: vec!["interception".to_owned()] };
        }
        let mut found = call(&second, "find", places).await;
        if !elsewhere.is_empty() {
            go_to(&second, &second_origin).await;
            found.extend(call(&second, "find", &elsewhere).await.iter().map(|place| format!("{place} elsewhere")));
        }
        assert_eq!(gate.0.load(Ordering::Relaxed), 0, "a write came to a gate, with {places:?}");
        Outcome { is_kept: second.is_in_kept_tab(), found }
    }

    fn options(&self, settings: &BrowserSettings, gate: &Arc<CountingGate>) -> SessionOptions {
        SessionOptions {
            gate: gate.clone(),
            safe_requests: Vec::new(),
            clock: Clock::default(),
            alone: false,
            typing_rule: Arc::new(|_, _| None),
            settings: settings.clone(),
            base_url: None,
            folder: self.folder.path().to_owned(),
            largest_download: 1 << 20,
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.browsers.kill();
        let _ = self.site.kill();
        let _ = self.site.wait();
    }
}

async fn leave_by_step(session: &Session, place: &str, port: u16) {
    match place {
        "pointer" => {
            perform(session, BrowserAction::Click { target: Target { text: "Here".into(), ..Target::default() } }).await
        }
        "window size" => perform(session, BrowserAction::Resize { width: 500, height: 500 }).await,
        "permission" => change(session, Change::Permission { name: "geolocation".into(), granted: true }).await,
        "colour scheme" => change(session, Change::ColourScheme { dark: true }).await,
        "offline" => change(session, Change::Offline(true)).await,
        "clock" => change(session, Change::SetClock { time: "2001-06-01".into(), since: Duration::ZERO }).await,
        "mock" => {
            let reply = MockReply::Response { status: 200, content_type: "text/plain", body: b"mocked"[..].into() };
            change(session, mock("/mocked", reply, Duration::ZERO)).await
        }
        "download" => {
            go_to(session, &format!("http://127.0.0.1:{port}/file")).await;
            while session.take_downloads().await.is_empty() {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
        "delayed request" => {
            while !session.simulator().has_used_mock(1) {
                tokio::time::sleep(Duration::from_millis(10)).await;
            }
        }
        _ => {}
    }
}

fn mock(path: &str, reply: MockReply, delay: Duration) -> Change {
    Change::AddMock(MockRule { id: 1, request: RequestPattern::new(None, path.to_owned()), reply, delay })
}

async fn change(session: &Session, change: Change) {
    session.simulator().apply(&change, PATIENCE).await.unwrap().unwrap();
}

async fn perform(session: &Session, action: BrowserAction) {
    session.perform(&action, PATIENCE).await.unwrap().unwrap();
}

async fn go_to(session: &Session, url: &str) {
    perform(session, BrowserAction::GoTo { url: url.to_owned() }).await;
}

/// Calls a function of `places.js` in the page.
async fn call(session: &Session, function: &str, places: &[&str]) -> Vec<String> {
    let code = format!("{}\nreturn JSON.stringify(await {function}({}))", include_str!("places.js"), json!(places));
    let action = BrowserAction::RunScript(PageScript::new(code, Some("found".to_owned())));
    session.perform(&action, PATIENCE).await.unwrap().unwrap_or_else(|miss| panic!("{function} {places:?}: {miss:?}"));
    serde_json::from_str(&session.take_script_result().unwrap()).unwrap()
}
