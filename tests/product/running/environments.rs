//! Named environments and their variables.

use serde_json::{Value, json};

use crate::service::Served;
use crate::support::{Project, Running};

const SETTINGS: &str = "\
base_url = 'http://local.test'
retries = 1
[vars]
plan = 'free'
shop = 'Local'
[env.staging]
base_url = 'http://staging.test'
max-steps = 9
vars = {shop = 'Staging'}
";

#[test]
fn an_environment_beats_the_top_of_the_file_and_gives_way_to_flags() {
    let project = Project::new();
    project.write("troupe.toml", SETTINGS);
    project.write("tests/a.yaml", "{vars: {shop: Own, user: ada}, tests: [steps: ['Go to /${shop}/${plan}']]}");
    let served = Served::start(&project, "0");
    let submitted = |flags: &[&str], variable: &str| -> Value {
        let mut command = project.command(&[&["submit"], flags].concat());
        let id = Running::start(command.env("TROUPE_ENV", variable)).finish().exits(0).stdout;
        let spec = served.get(&format!("/v1/batches/{}/spec", id.trim())).json(200);
        let (options, settings) = (&spec["options"], &spec["units"][0]["settings"]);
        json!([settings["base_url"], options["retries"], options["max_steps"], settings["vars"]])
    };
    let vars = |shop, plan| json!({"plan": plan, "shop": shop, "user": "ada"});
    let staging = json!(["http://staging.test", 1, 9, vars("Staging", "free")]);
    assert_eq!(submitted(&[], ""), json!(["http://local.test", 1, null, vars("Local", "free")]));
    assert_eq!(submitted(&[], "staging"), staging);
    assert_eq!(submitted(&["--env", "staging", "--server", &served.url], "other"), staging);
    assert_eq!(
        submitted(&["--env=staging", "--base-url=http://typed.test", "--var=plan=a=b"], ""),
        json!(["http://typed.test", 1, 9, vars("Staging", "a=b")])
    );
}

#[test]
fn a_file_in_utf_16_is_read() {
    let project = Project::new();
    let units = "\u{feff}# Café\r\nretrys = 1\r\n".encode_utf16();
    std::fs::write(project.path("troupe.toml"), units.flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    project.troupe(&["run"]).exits(2).mentions(&["troupe.toml:2"]);
}

#[test]
fn every_fault_of_the_file_is_told_with_its_line() {
    let project = Project::new();
    project
        .write("troupe.toml", format!("{SETTINGS}retrys = 2\n[env.qa.vars]\nv = 1.10\n[app]\ncomand = 'x'\nurl = 'x'"));
    project.troupe(&["list", "--env", "stage"]).exits(2).mentions(&[
        "troupe.toml:10: unknown key `retrys`; did you mean `retries`?",
        "troupe.toml:12: the variable `v` must be text",
        "troupe.toml:13: the app needs a `command`",
        "troupe.toml:14: unknown key `comand`; did you mean `command`?",
        "troupe.toml:15: the app needs a `url`",
        "no environment `stage`: it has qa, staging",
    ]);
    project.write("troupe.toml", format!("vars.long = '{}'", "x".repeat(9000)));
    project.troupe(&["list"]).exits(2).mentions(&["8192 bytes"]);
}
