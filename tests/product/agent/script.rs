//! Scripts for the model, and the stage on which they play.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;
use troupe::{Host, ModelOptions, ProviderModel};
use troupe_fixture::{Answer, Asked, ScriptedModel, Site};

use crate::support::{Finished, Project, Running};

pub const DELETE_BOB: [&str; 2] = ["Go to /people", "Delete Bob"];
pub const LISTED: &str = "Confirm that people are listed";
const SIGN_IN: &str = "Sign in as ${user} with ${secret.PASSWORD}";
pub const ADD_TOASTER: &str = "Put the toaster in the cart";
pub const ORDER: &str = "Order the cart";
pub const SHOPPING: [&str; 4] = ["Go to /login", SIGN_IN, ADD_TOASTER, ORDER];

pub fn finish(kind: &str, text: &str) -> Answer {
    Answer::call("finish", json!({"checks": [{"kind": kind, "quote": text}]}))
}

/// Direct steps in one answer. Those after the last that is no `Verify` are the checks of its `finish`.
pub fn compiled(steps: &[&str]) -> Answer {
    let (taken, checks) =
        steps.split_at(steps.iter().rposition(|step| !step.starts_with("Verify")).map_or(0, |at| at + 1));
    let calls = taken.iter().map(|step| ("direct_step", json!({"step": step})));
    Answer::calls(calls.chain([("finish", json!({"checks": checks}))]).collect())
}

pub fn verdict(agrees: bool) -> Answer {
    Answer::call("verdict", json!({"agrees": agrees, "reason": "so it seems to me"}))
}

pub fn click(asked: &Asked, row: &str, control: &str) -> Answer {
    Answer::call("click", json!({"ref": asked.reference(row, control)}))
}

pub fn fill(asked: &Asked, field: &str, value: &str) -> Answer {
    Answer::call("fill", json!({"ref": asked.reference("", field), "value": value}))
}

/// Takes the steps above as a good model would, by what the page shows.
pub fn competent(asked: &Asked) -> Answer {
    let shows = |text: &str| asked.page().contains(text);
    match asked.step() {
        _ if asked.is_for_the_judge() => verdict(true),
        _ if shows("uses cookies") => click(asked, "", "\"Accept\""),
        _ if shows("Something went wrong") => Answer::call("fail", json!({"reason": "an error page"})),
        "Delete Bob" if shows("Bob") => click(asked, "Bob", "Delete"),
        "Delete Bob" => finish("no_text", "Bob"),
        ADD_TOASTER if shows("1 items") => finish("text", "1 items"),
        ADD_TOASTER => click(asked, "Toaster", "button"),
        ORDER if shows("Order placed") => finish("text", "Order placed"),
        ORDER if !shows("Delivery details") => click(asked, "", "Checkout"),
        ORDER if !shows("\"Ada\"") => fill(asked, "Name", "Ada"),
        ORDER if shows("unchecked") => {
            Answer::call("set_checked", json!({"ref": asked.reference("", "terms"), "checked": true}))
        }
        ORDER => click(asked, "", "Place order"),
        step if step.starts_with("Sign in as") => match step.split(' ').nth(3).unwrap() {
            user if shows("Welcome") => finish("text", &format!("Welcome, {user}")),
            user if !shows(user) => fill(asked, "Email", user),
            _ if shows("password, empty") => fill(asked, "Password", "${secret.PASSWORD}"),
            _ => click(asked, "", "Sign in"),
        },
        _ => finish("text", "People"),
    }
}

/// Makes `moves` in turn and then keeps to the last, while its judge agrees to anything.
pub fn in_turn(moves: Vec<Answer>) -> impl Fn(&Asked) -> Answer + Send + Sync {
    let made = AtomicUsize::new(0);
    move |asked| match asked.is_for_the_judge() {
        true => verdict(true),
        false => moves[made.fetch_add(1, Ordering::Relaxed).min(moves.len() - 1)].clone(),
    }
}

pub struct Stage {
    pub project: Project,
    pub site: Site,
    pub model: ScriptedModel,
}

impl Stage {
    pub fn new(script: impl Fn(&Asked) -> Answer + Send + Sync + 'static) -> Self {
        Self { project: Project::new(), site: Site::start(), model: ScriptedModel::start(script) }
    }

    /// One test for each list of steps.
    pub fn suite(&self, tests: &[&[&str]]) -> Value {
        let tests: Vec<Value> =
            (1..).zip(tests).map(|(id, steps)| json!({"id": format!("T{id}"), "steps": steps})).collect();
        json!({"base_url": self.site.url(), "vars": {"user": "ada@example.test"}, "tests": tests})
    }

    /// Runs one test with the model.
    #[track_caller]
    pub fn run(&self, steps: &[&str], flags: &[&str]) -> Finished {
        self.run_suite(&self.suite(&[steps]), flags)
    }

    #[track_caller]
    pub fn run_suite(&self, suite: &Value, flags: &[&str]) -> Finished {
        self.project.write("suite.json", suite);
        self.troupe(&[&["run", "suite.json", "--json", "-"], flags].concat())
    }

    /// A command with the model set, none of whose requests may be rejected.
    #[track_caller]
    pub fn troupe(&self, arguments: &[&str]) -> Finished {
        let finished = self.spawn(arguments).finish();
        assert_eq!(self.model.rejections(), [""; 0], "{finished}");
        finished
    }

    pub fn spawn(&self, arguments: &[&str]) -> Running {
        let mut command = self.project.command(arguments);
        command.env("TROUPE_MODEL", "openai-compatible/scripted").env("TROUPE_MODEL_URL", self.model.url());
        Running::start(command.env("TROUPE_MODEL_KEY", "test-key"))
    }

    /// The requests for a move, and not for a verdict.
    pub fn moves(&self) -> Vec<Asked> {
        self.model.requests().into_iter().filter(|asked| !asked.is_for_the_judge()).collect()
    }

    pub fn recordings(&self) -> Option<String> {
        std::fs::read_to_string(self.project.path("suite.recordings.json")).ok()
    }
}

/// A host on a store of its own, whose browser ends with it.
pub struct Library {
    pub host: Host,
    _folder: TempDir,
}

impl Library {
    pub async fn open() -> Self {
        let folder = TempDir::new().unwrap();
        let host = Host::open(&format!("sqlite:{}/troupe.db", folder.path().display())).await.unwrap();
        Self { host, _folder: folder }
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        self.host.browsers.kill();
    }
}

pub fn client(server: &ScriptedModel, name: &str, temperature: Option<f64>) -> ProviderModel {
    let mut options = ModelOptions::new(name);
    (options.url, options.key, options.temperature) = (Some(server.url()), Some("test-key".into()), temperature);
    ProviderModel::new(options).unwrap()
}

/// All that was said in a request, other than the system prompt.
pub fn history(asked: &Asked) -> String {
    asked.turns.iter().map(|(_, text)| format!("{text}\n")).collect()
}
