//! How long a step at the prompt of `troupe try` takes to answer, beside a bare DevTools client that does the same on the
//! same page: `cargo bench --bench prompt -- [ROUNDS]`.

mod support;

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rexpect::session::spawn_command;
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use support::command::troupe;
use tokio_tungstenite::tungstenite::stream::MaybeTlsStream;
use tokio_tungstenite::tungstenite::{Message, WebSocket, connect};
use troupe_fixture::Site;

const LIMIT_MS: f64 = 100.0;
const POLL: Duration = Duration::from_micros(500);
const PAGE: &str = r#"<!doctype html><title>Notes</title><link rel=icon href="data:,"><h1>Notes</h1>
<label>Note <input></label> <button onclick="said.textContent = 'Counted'">Count</button>
<form method=post action=/sent><button>Send</button></form><p id=said></p>"#;

/// Each step, and what the bare client does for it.
type Step = (&'static str, fn(&mut Bare));
const STEPS: [Step; 5] = [
    ("Go to /notes", |bare| {
        bare.until_loaded(|bare| drop(bare.call("Page.navigate", json!({"url": bare.url.clone()}))))
    }),
    (r#"Fill "Note" with "milk""#, |bare| {
        bare.evaluate("document.querySelector('input').focus()");
        bare.call("Input.insertText", json!({"text": "milk"}));
    }),
    (r#"Click "Count""#, |bare| bare.click("button")),
    (r#"Verify "Counted" is visible"#, |bare| {
        assert_eq!(bare.evaluate("document.body.innerText.includes('Counted')"), true)
    }),
    (r#"Click "Send""#, |bare| bare.until_loaded(|bare| bare.click("form button"))),
];

struct Bare {
    socket: WebSocket<MaybeTlsStream<TcpStream>>,
    session: Option<Value>,
    url: String,
    calls: u64,
    has_loaded: bool,
}

impl Bare {
    fn open(devtools: &str, url: String) -> Self {
        let mut bare = Self { socket: connect(devtools).unwrap().0, session: None, url, calls: 0, has_loaded: false };
        let tab = bare.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = bare.call("Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true}));
        bare.session = Some(attached["sessionId"].clone());
        bare.call("Page.enable", json!({}));
        bare
    }

    fn receive(&mut self) -> Value {
        let message: Value = serde_json::from_str(self.socket.read().unwrap().to_text().unwrap()).unwrap();
        self.has_loaded |= message["method"] == "Page.loadEventFired";
        message
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({"id": self.calls, "method": method, "params": params});
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        self.socket.send(Message::text(call.to_string())).unwrap();
        loop {
            let message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{message}");
                return message["result"].clone();
            }
        }
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({"expression": expression, "returnByValue": true}))["result"]["value"]
            .clone()
    }

    fn click(&mut self, selector: &str) {
        let place = self.evaluate(&format!("document.querySelector('{selector}').getBoundingClientRect().toJSON()"));
        let [x, y] = ["x", "y"].map(|axis| place[axis].as_f64().unwrap() + 5.0);
        for kind in ["mousePressed", "mouseReleased"] {
            self.call(
                "Input.dispatchMouseEvent",
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}),
            );
        }
    }

    fn until_loaded(&mut self, leave: fn(&mut Self)) {
        self.has_loaded = false;
        leave(self);
        while !self.has_loaded {
            self.receive();
        }
    }
}

fn milliseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1000.0
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// It ends with its whole process group, since what was started may be a script around the browser.
struct Chromium(Child);

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}

/// With the address of its DevTools.
fn start_chromium(profile: &std::path::Path) -> (Chromium, String) {
    let mut command = Command::new(troupe_browser::find_executable(None, false).unwrap());
    command.process_group(0);
    command.args(["--headless", "--no-sandbox", "--remote-debugging-port=0", "--disable-background-networking"]);
    let mut child =
        command.arg(format!("--user-data-dir={}", profile.display())).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    let devtools = log.find_map(|line| Some(line[line.find("ws://")?..].to_owned())).unwrap();
    std::thread::spawn(move || log.for_each(drop));
    (Chromium(child), devtools)
}

fn main() {
    let Some([rounds]) = support::arguments::numbers([("ROUNDS", 30)]) else { return };
    let (site, folder) = (Site::start(), tempfile::tempdir().unwrap());
    site.page("/notes", PAGE);
    site.page("/sent", r#"<link rel=icon href="data:,"><p>Sent"#);
    let (_chromium, devtools) = start_chromium(&folder.path().join("profile"));
    let mut bare = Bare::open(&devtools, format!("{}/notes", site.url()));
    let mut command = troupe();
    command.args(["try", "--headless", "--base-url", &site.url()]).current_dir(folder.path());
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    let mut terminal = spawn_command(command, Some(60_000)).unwrap();

    let mut times = STEPS.map(|_| (Vec::new(), Vec::new()));
    // The first round opens the tabs.
    for _ in 0..=rounds {
        for ((step, by_hand), (ours, theirs)) in STEPS.iter().zip(&mut times) {
            terminal.exp_string("try> ").unwrap();
            ours.push(milliseconds(|| {
                terminal.send(&format!("{step}\r")).unwrap();
                terminal.flush().unwrap();
                // The waits of rexpect sleep for longer than a step takes.
                let (mut said, began) = (String::new(), Instant::now());
                while !said.ends_with(" ms)") {
                    assert!(began.elapsed().as_secs() < 60, "{said}");
                    terminal.try_read().map_or_else(|| std::thread::sleep(POLL), |character| said.push(character));
                }
                assert!(said.contains(&format!("ok      {step}")), "{said}");
            }));
            theirs.push(milliseconds(|| by_hand(&mut bare)));
        }
    }
    terminal.exp_string("try> ").unwrap();
    terminal.send_control('d').unwrap();
    terminal.exp_eof().unwrap();

    println!("{:<30}{:>12}{:>12}{:>12}   (median ms of {rounds})", "", "troupe try", "DevTools", "more");
    let mut worst = f64::MIN;
    for ((step, _), (ours, theirs)) in STEPS.iter().zip(&mut times) {
        let (ours, theirs) = (median(&mut ours[1..]), median(&mut theirs[1..]));
        println!("{step:<30}{ours:>12.1}{theirs:>12.1}{:>12.1}", ours - theirs);
        worst = worst.max(ours - theirs);
    }
    assert!(worst < LIMIT_MS, "a step takes {worst:.0} ms more than its page, and the limit is {LIMIT_MS}");
}
