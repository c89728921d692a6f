//! Saved cookies and storage stay in the store, which is the owner's alone and can be encrypted.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};
use troupe_fixture::Site;
use troupe_protocol::ThreadId;

use super::stage::first_thread;
use crate::support::{Finished, Project, Running};

const TOKENS: [&str; 3] = ["cookie-7f3a91", "local-52be07", "session-c4d816"];

fn suite(site: &Site) -> Value {
    let [cookie, local, session] = TOKENS;
    let keep = format!("document.cookie = 't={cookie}'; localStorage.t = '{local}'; sessionStorage.t = '{session}'");
    site.page("/keep", &format!("<p>Kept</p><script>{keep}</script>"));
    let all = "document.cookie && localStorage.t && sessionStorage.t";
    site.page("/use", &format!("<script>document.write({all} ? 'Known' : 'Stranger')</script>"));
    json!({"base_url": site.url(), "tests": [{"steps": ["Go to /keep", r#"Verify "Kept" is visible"#]}]})
}

fn tokens_in(text: &str) -> usize {
    TOKENS.iter().filter(|token| text.contains(**token)).count()
}

fn raw_store(project: &Project) -> String {
    let files = fs::read_dir(project.path(".troupe")).unwrap().flatten().filter_map(|file| fs::read(file.path()).ok());
    String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned()
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn they_leave_through_no_command_but_an_export_that_asks_for_them() {
    let (site, project) = (Site::start(), Project::new());
    let run = project.run(&suite(&site), &["--junit", "junit.xml"]).exits(0);
    let thread = first_thread(&run.results().batch_id);
    let print = |command, flags: &[&str]| project.troupe(&[&[command, thread.as_str()], flags].concat()).exits(0);
    assert_eq!(tokens_in(&raw_store(&project)), 3, "they were saved");
    let printed = [run, print("events", &[]), print("show", &[]), print("show", &["--json"]), print("export", &[])];
    printed.iter().for_each(|command| assert_eq!(tokens_in(&command.output()), 0, "{command}"));
    assert_eq!(tokens_in(&project.read("junit.xml")), 0);

    // Blobs are in Base64, where a search for the tokens would miss them.
    assert_eq!(print("export", &[]).json()["blobs"], json!({}));
    print("export", &["thread.json", "--with-credentials"]);
    assert_ne!(serde_json::from_str::<Value>(&project.read("thread.json")).unwrap()["blobs"], json!({}));
    assert_eq!(
        [".troupe", ".troupe/troupe.db", "thread.json"].map(|name| mode(&project.path(name))),
        [0o700, 0o600, 0o600]
    );
}

#[test]
fn under_a_key_they_are_encrypted_and_no_other_key_resumes_the_thread() {
    let (site, project) = (Site::start(), Project::new());
    let with_key = |key: &str, arguments: &[&str]| -> Finished {
        Running::start(project.command(arguments).env("TROUPE_KEY", key)).finish()
    };
    project.write("suite.json", suite(&site));
    let thread: ThreadId =
        first_thread(&with_key("right", &["run", "suite.json", "--json", "-"]).exits(0).results().batch_id);
    assert_eq!(tokens_in(&raw_store(&project)), 0);

    let resume = ["resume", thread.as_str(), "--message", "Go to /use", "--message", r#"Verify "Known" is visible"#];
    let before = project.events(&thread);
    with_key("wrong", &resume).exits(2).mentions(&["another TROUPE_KEY"]);
    with_key("", &resume).exits(2).mentions(&["TROUPE_KEY is not set"]);
    assert_eq!(project.events(&thread), before);
    with_key("right", &resume).exits(0);
}
