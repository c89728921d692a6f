//! What must hold at many times the usual size, and the defaults that suit the machine.

use serde_json::json;
use troupe::{Agent, Browsers, Conversation, Host, LaunchOptions, Status, Workspace};
use troupe_fixture::{Site, TestStore};

use crate::support::{Project, patient_options, wait_until};

#[tokio::test(flavor = "multi_thread")]
async fn a_browser_is_renewed_and_the_old_one_ends_with_its_last_test() {
    let (site, project, store) = (Site::start(), Project::new(), TestStore::sqlite());
    let browser = project.browser_with(&format!("$(echo $$ >> '{}')", project.path("launches").display()));
    let mut options = LaunchOptions::new(Some(browser.into()), false);
    options.renew_after = 2.try_into().ok();
    let mut host = Host::open(&store.url()).await.unwrap();
    host.browsers = Browsers::new(options);
    let alive = || -> Vec<bool> {
        project.read("launches").lines().map(|pid| std::path::Path::new("/proc").join(pid).exists()).collect()
    };
    let mut open = Vec::new();
    for expected in [&[true][..], &[true], &[true, true]] {
        let (workspace, options) = (Workspace::temporary().unwrap(), patient_options(site.url()));
        let mut conversation = Conversation::create(&host, Agent::new(), workspace, options).await.unwrap();
        conversation.send_message("Go to /login").await.unwrap();
        assert_eq!(conversation.run().await.unwrap(), Status::Success);
        assert_eq!(alive(), expected);
        open.push(conversation);
    }
    for mut conversation in open {
        conversation.send_message(r#"Verify "Login" is visible"#).await.unwrap();
        assert_eq!(conversation.run().await.unwrap(), Status::Success);
        assert_eq!(conversation.state().resumes, []);
        conversation.close().await.unwrap();
    }
    wait_until("the old browser has ended", || alive() == [false, true]);
}

#[test]
fn the_browser_runs_under_the_batch_policy_and_as_nicely_as_the_command() {
    let (site, project) = (Site::start(), Project::new());
    let browser = project.browser_with(&format!("$(cat /proc/self/stat > '{}')", project.path("stat").display()));
    project.run(&json!([{"steps": [format!("Go to {}/login", site.url())]}]), &["--browser", &browser]).exits(0);
    let field =
        |stat: &str, place: usize| stat.rsplit_once(") ").unwrap().1.split(' ').nth(place - 3).unwrap().to_owned();
    let (theirs, ours) = (project.read("stat"), std::fs::read_to_string("/proc/self/stat").unwrap());
    assert_eq!([field(&theirs, 41), field(&theirs, 19)], ["3".to_owned(), field(&ours, 19)]);
}
