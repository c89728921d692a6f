//! The same journeys through one Gitea under Troupe and under Playwright Test.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::apps::{BOTH_ISOLATIONS, time_playwright, time_troupe, troupe_run};
use crate::playwright::{Setting, compare};
use crate::rounds::Rounds;
use crate::support::command::Service;

const SUITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/gitea.yaml");
const JOURNEYS: usize = 6;
const TIMES: usize = 4;
/// The journeys write to the first, and only read the second.
const REPOSITORIES: [&str; 2] = ["kettle", "teapot"];

struct Gitea {
    url: String,
    password: String,
    token: String,
    _server: Service,
}

impl Gitea {
    fn start() -> Self {
        let mut command = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/gitea/run"));
        if std::env::var_os("PROGRAMS").is_none() {
            command.env("PROGRAMS", concat!(env!("CARGO_TARGET_TMPDIR"), "/gitea-programs"));
        }
        let mut server = Service(command.arg("serve").stdout(Stdio::piped()).spawn().expect("the script starts"));
        let mut exports = String::new();
        BufReader::new(server.0.stdout.take().expect("its output")).read_line(&mut exports).expect("a line");
        let exported = |name: &str| {
            let value = exports.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
            value.expect("Gitea starts").to_owned()
        };
        Self {
            url: exported("TROUPE_BASE_URL"),
            password: exported("TROUPE_SECRET_PASSWORD"),
            token: exported("TROUPE_SECRET_TOKEN"),
            _server: server,
        }
    }

    /// Calls the API as Ada.
    fn call(&self, method: &str, path: &str, body: Option<Value>) -> Value {
        let mut curl = Command::new("curl");
        curl.args(["--silent", "--show-error", "--fail", "--noproxy", "*", "--request", method]);
        curl.args(["--header", &format!("Authorization: token {}", self.token)]);
        if let Some(body) = body {
            curl.args(["--header", "Content-Type: application/json", "--data", &body.to_string()]);
        }
        let output = curl.arg(format!("{}/api/v1{path}", self.url)).output().expect("curl starts");
        assert!(output.status.success(), "{method} {path}: {}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap_or_default()
    }

    /// Gives `run` fresh repositories. Panics unless it leaves what each journey writes, once for each time.
    fn seeded(&self, run: impl FnOnce() -> f64) -> f64 {
        for name in REPOSITORIES {
            let repository = json!({"name": name, "auto_init": true, "description": format!("Firmware of the {name}")});
            self.call("POST", "/user/repos", Some(repository));
            for title in ["Spout leaks", "Lid rattles"] {
                self.call("POST", &format!("/repos/ada/{name}/issues"), Some(json!({"title": title})));
            }
        }
        let seconds = run();
        for (list, seeded) in [("issues", 2), ("issues/1/comments", 0), ("milestones", 0), ("labels", 0)] {
            let found = self.call("GET", &format!("/repos/ada/kettle/{list}"), None);
            assert_eq!(found.as_array().map(Vec::len), Some(seeded + TIMES), "{list}");
        }
        for name in REPOSITORIES {
            self.call("DELETE", &format!("/repos/ada/{name}"), None);
        }
        seconds
    }
}

pub fn journeys(rounds: Rounds) {
    let (gitea, times) = (Gitea::start(), TIMES.to_string());
    let ours = || {
        let mut command = troupe_run(SUITE, &gitea.url);
        command.args(["--repeat-each", &times]).env("TROUPE_SECRET_PASSWORD", &gitea.password);
        gitea.seeded(|| time_troupe(&mut command, JOURNEYS * TIMES))
    };
    let peer = |setting: Setting| {
        let mut command = setting.command("gitea.spec.js", &gitea.url);
        command.env("TIMES", &times).env("PASSWORD", &gitea.password);
        gitea.seeded(|| time_playwright(&mut command, JOURNEYS * TIMES + 1))
    };
    compare(rounds, BOTH_ISOLATIONS, &ours, &peer);
}
