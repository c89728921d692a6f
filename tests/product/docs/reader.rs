//! Somebody who follows the manual, with the demo shop open and a shell in a folder of their own.

use std::path::Path;
use std::process::Command;

use serde_json::json;
use troupe::demo::PASSWORD;
use troupe_fixture::{Answer, Asked, ScriptedModel};

use crate::agent::script::{click, finish, verdict};
use crate::service::Served;
use crate::support::{Finished, Project, Running, wait_until};

/// Commands that go on until they are stopped, and what each says when it is ready.
const SERVICES: [(&str, &str); 3] =
    [("troupe serve", "listening on"), ("troupe worker", "runs up to"), ("troupe workspace", "listening on")];

pub struct Reader {
    services: Vec<Running>,
    pub shop: Served,
    pub model: ScriptedModel,
    pub project: Project,
    /// The `export` lines so far.
    exports: String,
    /// What the manual prints, and what stands for it here.
    stand_ins: Vec<(String, String)>,
}

impl Reader {
    pub fn new() -> Self {
        let project = Project::new();
        let shop = Served::from(&mut project.command(&["demo", "--serve", "127.0.0.1:0"]));
        let stand_ins = vec![("http://127.0.0.1:3000".to_owned(), shop.url.clone())];
        let exports = format!("export TROUPE_SECRET_PASSWORD={PASSWORD} TROUPE_SECRET_GATE=open NO_PROXY=127.0.0.1\n");
        Self { services: Vec::new(), shop, model: ScriptedModel::start(shopper), project, exports, stand_ins }
    }

    pub fn replace(&mut self, printed: &str, here: impl ToString) {
        self.stand_ins.push((printed.to_owned(), here.to_string()));
    }

    pub fn export(&mut self, name: &str, value: &str) {
        self.exports += &format!("export {name}='{value}'\n");
    }

    pub fn write(&self, name: &str, sample: &str) {
        self.project.write(name, self.adapted(sample));
    }

    /// Types each command of `sample`, all of which must succeed. Returns those that end.
    #[track_caller]
    pub fn types(&mut self, sample: &str) -> Vec<Finished> {
        let mut finished = Vec::new();
        for command in commands(&self.adapted(sample)) {
            if command.starts_with("export ") {
                self.exports += &command;
            } else if let Some((_, ready)) = SERVICES.iter().find(|(start, _)| command.starts_with(start)) {
                let mut service = self.start(&format!("exec {}", command.trim_end().trim_end_matches('&')));
                wait_until("it is ready", || {
                    let printed = service.so_far();
                    assert!(printed.code.is_none(), "{command}{printed}");
                    printed.stderr.contains(ready)
                });
                self.services.push(service);
            } else {
                finished.push(self.start(&command).finish().exits(0));
            }
        }
        finished
    }

    fn adapted(&self, sample: &str) -> String {
        self.stand_ins.iter().fold(sample.to_owned(), |text, (printed, here)| text.replace(printed, here))
    }

    fn start(&self, command: &str) -> Running {
        let (troupe, mut shell) = (self.project.command(&[]), Command::new("sh"));
        for (name, value) in troupe.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        let programs = Path::new(troupe.get_program()).parent().unwrap().display();
        let script = format!("PATH='{programs}':$PATH\n{}{command}", self.exports);
        Running::start(shell.args(["-ec", &script]).current_dir(self.project.folder()))
    }
}

/// A command goes on over the lines that do not start with a letter.
fn commands(sample: &str) -> Vec<String> {
    let mut commands: Vec<String> = Vec::new();
    for line in sample.split_inclusive('\n') {
        match commands.last_mut() {
            Some(command) if !line.starts_with(char::is_alphabetic) => *command += line,
            _ => commands.push(line.to_owned()),
        }
    }
    commands
}

/// Takes the manual's open-ended steps. Its checks are evaluated on the real page.
fn shopper(asked: &Asked) -> Answer {
    let (step, shows) = (asked.step(), |text: &str| asked.page().contains(text));
    match () {
        () if asked.is_for_the_judge() => verdict(true),
        () if step.contains("cheapest kettle") && shows("Cart (1)") => finish("text", "Cart (1)"),
        () if step.contains("cheapest kettle") => click(asked, "Travel kettle", "Add to cart"),
        () if step.contains("Only kettles") => finish("text", "3 products"),
        () if step.contains("page to sign in") => finish("text", "Password"),
        () if step.contains("the picture") && shows("Got logo.png") => finish("text", "Got logo.png"),
        () if step.contains("the picture") => {
            Answer::call("upload", json!({"ref": asked.reference("", "Picture"), "path": "data/logo.png"}))
        }
        () => Answer::call("fail", json!({"reason": format!("the manual has a new step: {step}")})),
    }
}
