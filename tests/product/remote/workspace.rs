//! Tests that run through `troupe workspace`, and what becomes of them when the link fails.

use std::time::Duration;

use serde_json::{Value, json};
use troupe::{Agent, Conversation, CreateOptions, Host, RemoteWorkspace, RestoreOptions, Status, Workspace};
use troupe_fixture::{PASSWORD, Site, TestStore, journey};
use troupe_protocol::Verdict;

use super::cable::Cable;
use crate::pages::clipboard::copying_test;
use crate::support::{ClosedPort, Project, Running, assert_mentions, failure, wait_until};
use crate::trace::Exported;

const TOKEN: &str = "token-of-the-test";

struct Remote {
    process: Running,
    /// The server's own.
    machine: Project,
    cable: Cable,
    project: Project,
    site: Site,
}

impl Remote {
    fn start() -> Self {
        let machine = Project::new();
        let mut command = machine.command(&["workspace", "--listen", "127.0.0.1:0"]);
        let mut process = Running::start(command.env("TROUPE_TOKEN", TOKEN).env_remove("TROUPE_SECRET_PASSWORD"));
        wait_until("the workspace listens", || process.so_far().stderr.ends_with('\n'));
        let said = process.so_far().mentions(&["listening on"]).stderr;
        let cable = Cable::to(said.trim().rsplit_once("//").unwrap().1.to_owned());
        Self { process, machine, cable, project: Project::new(), site: Site::start() }
    }

    /// The worker has no browser of its own.
    fn run(&self, tests: Value, flags: &[&str]) -> Running {
        self.project.write("suite.json", json!({"base_url": self.site.url(), "tests": tests}));
        let usual = ["run", "suite.json", "--json", "-", "--browser", "./absent", "--workspace", &self.cable.url];
        Running::start(self.project.command(&[&usual, flags].concat()).env("TROUPE_TOKEN", TOKEN))
    }

    /// Their command lines do not name the profile, so they are known by their browser's process group.
    fn renderers(&self) -> usize {
        let browsers = self.machine.browsers();
        let is_renderer = |entry: &std::fs::DirEntry| {
            let stat = std::fs::read_to_string(entry.path().join("stat")).unwrap_or_default();
            let group = stat.rsplit_once(") ").and_then(|(_, fields)| fields.split(' ').nth(2)?.parse().ok());
            let group = group.and_then(rustix::process::Pid::from_raw);
            group.is_some_and(|group| browsers.contains(&group))
                && std::fs::read_to_string(entry.path().join("cmdline")).is_ok_and(|line| line.contains("=renderer"))
        };
        std::fs::read_dir("/proc").unwrap().flatten().filter(is_renderer).count()
    }

    fn folders(&self) -> usize {
        self.machine.temporary_files().iter().filter(|name| name.starts_with("troupe-files-")).count()
    }
}

#[test]
fn a_steps_request_leaves_from_the_workspace_and_shares_its_cookies() {
    let remote = Remote::start();
    let steps = [
        "Send POST /login with the form email=ada@example.test, password=${secret.PASSWORD}",
        "Go to /products",
        r#"Verify "Welcome" is visible"#,
    ];
    remote.run(json!([{"steps": steps}]), &[]).finish().exits(0);
    assert_eq!(remote.site.count("POST /login"), 1);
}

#[test]
fn each_test_has_its_own_clipboard_in_the_workspaces_browser() {
    let remote = Remote::start();
    for _ in 0..2 {
        remote.run(json!([copying_test(&remote.site)]), &[]).finish().exits(0);
    }
}

#[test]
fn the_trace_of_a_page_in_the_workspace_has_its_styles_and_requests() {
    let remote = Remote::start();
    remote.site.page("/plain", "<style>h1 { color: teal }</style><h1>Far away</h1>");
    let results = remote.run(json!([{"steps": ["Go to /plain"]}]), &["--trace", "on"]).finish().exits(0).results();
    let thread = Exported::of(&remote.project, results.tests[0].thread_id.as_ref().unwrap());
    assert_mentions(&thread.whole_trace(), &["Far away", "teal"]);
    assert_eq!(thread.steps()[0].requests[0].status, Some(200));
}

#[test]
fn each_user_is_lent_a_context_of_their_own() {
    let remote = Remote::start();
    remote.site.page("/bill", r#"<a href="data:text/plain,Total" download="bill.txt">Bill</a>"#);
    let steps = json!([
        r#"Set the cookie "a" to "1" and go to /bill"#,
        r#"Switch to user "bob" and go to /bill"#,
        r#"Verify the cookie "a" does not exist"#,
        r#"Switch to user "default" and click "Bill""#,
        r#"Verify the cookie "a" is "1""#,
        r#"Verify the download contains "Total""#,
    ]);
    let test = remote.run(json!([{"steps": steps}]), &[]).finish().exits(0).results().tests.remove(0);
    assert_eq!((test.attempts.len(), test.attempts[0].resumes), (1, 0));
}

#[test]
fn journeys_frames_tabs_and_files_work_and_leave_nothing_there() {
    let (remote, closed) = (Remote::start(), ClosedPort::reserve());
    remote.project.write("note.txt", "Alpha");
    remote.site.page("/card", "<label>Card <input></label>");
    let desk = format!(
        r#"<iframe src="{}/card"></iframe> <a href="/people" target=_blank>Staff</a>
        <a href="data:text/plain,Total" download="bill.txt">Bill</a>
        <input type=file aria-label=Proof onchange="this.files[0].text().then((text) => this.after(text))">"#,
        remote.site.url().replace("127.0.0.1", "localhost")
    );
    remote.site.page("/desk", &desk);
    let at_desk = [
        "Go to /desk",
        r#"Fill "Card" with "4242""#,
        r#"Upload "note.txt" to "Proof""#,
        r#"Verify "Alpha" is visible"#,
        r#"Click "Bill""#,
        r#"Verify the download "bill.txt" contains "Total""#,
        r#"Click "Staff""#,
        r#"Verify "Bob" is visible"#,
    ];
    let tests = json!([
        {"steps": journey("Ada")}, {"steps": journey("Bob")}, {"steps": at_desk},
        {"steps": [format!("Go to http://{}", closed.address())]}, {"steps": ["Go to http://other.localhost"]},
    ]);
    let flags = ["--step-timeout", "30s", "--allowed-hosts", "127.0.0.1,localhost"];
    let results = remote.run(tests, &flags).finish().exits(1).results();
    assert_eq!((results.summary.passed, remote.site.orders().len()), (3, 2), "{results:#?}");
    assert_mentions(&failure(&results.tests[3]).message, &["cannot connect", "refused"]);
    assert_mentions(&failure(&results.tests[4]).message, &["allowed hosts"]);
    assert!(!format!("{:?}", remote.project.events(results.tests[0].thread_id.as_ref().unwrap())).contains(PASSWORD));
    wait_until("no folder is left", || remote.folders() == 0);
}

#[test]
fn a_cut_link_and_a_crashed_browser_are_each_a_resume_with_the_files_and_no_second_order() {
    let remote = Remote::start();
    remote.project.write("note.txt", "Alpha");
    remote.site.page("/proof", "<input type=file aria-label=Proof>");
    let mut steps = journey("Ada");
    steps.pop();
    let after = ["Go to /orders", r#"Verify "Order 1" is visible"#, "Go to /visits", "Wait 8 seconds", "Go to /proof"];
    steps.extend(after.into_iter().chain([r#"Upload "note.txt" to "Proof""#]).map(str::to_owned));
    let hold = remote.site.hold("/checkout");
    let mut running = remote.run(json!([{"steps": steps}]), &["--step-timeout", "30s"]);
    running.reaches("the order is placed", || !remote.site.orders().is_empty());
    remote.cable.cut();
    wait_until("the page is loaded anew", || remote.site.count("GET /checkout") >= 2);
    drop(hold);
    running.reaches("the last page but one is asked for", || remote.site.count("GET /visits") == 1);
    remote.machine.kill_browsers();
    let test = running.finish().exits(0).results().tests.remove(0);
    assert_eq!((test.attempts[0].resumes, remote.site.orders().len()), (2, test.attempts.len()), "{test:#?}");
}

#[test]
fn a_stalled_link_uses_up_none_of_a_steps_time() {
    let remote = Remote::start();
    remote.site.page("/late", "<script>setTimeout(() => document.body.append('Here'), 1500)</script><p>Soon");
    let steps = ["Go to /late", r#"Verify "Here" is visible"#];
    let mut running = remote.run(json!([{"steps": steps}]), &["--step-timeout", "8s"]);
    running.reaches("the page is asked for", || remote.site.count("GET /late") == 1);
    remote.cable.stall(true);
    std::thread::sleep(Duration::from_secs(11));
    remote.cable.stall(false);
    assert_eq!(running.finish().exits(0).results().tests[0].attempts[0].resumes, 0);
}

#[test]
fn a_workspace_that_stays_away_is_an_error_and_no_failure() {
    let remote = Remote::start();
    let steps = ["Go to /people", r#"Verify "Nobody" is visible"#];
    // The second leaves a worker idle, which must not give up before the first has its verdict.
    let mut running = remote.run(json!([{"steps": steps}, {"steps": ["Go to /todo"]}]), &["--workers", "2"]);
    wait_until("the second has passed", || running.so_far().stderr.contains("[1/2] passed"));
    running.reaches("the page is asked for", || remote.site.count("GET /people") == 1);
    drop(remote.process);
    let test = running.finish().exits(3).results().tests.remove(0);
    assert_eq!(test.verdict, Some(Verdict::Error));
    assert_mentions(&failure(&test).message, &["link was cut", &remote.cable.url["http://".len()..]]);
    remote.machine.assert_no_browser_is_left();
}

#[test]
fn the_folder_and_the_page_of_a_killed_worker_are_removed() {
    let remote = Remote::start();
    remote.project.write("note.txt", "Alpha");
    let renderers = || remote.renderers();
    let mut running = remote.run(json!([{"files": ["note.txt"], "steps": ["Go to /people", "Wait 60 seconds"]}]), &[]);
    running.reaches("the page is asked for", || remote.site.count("GET /people") == 1);
    assert!(remote.folders() == 1 && renderers() > 0);
    drop(running);
    wait_until("both are gone", || (remote.folders(), renderers()) == (0, 0));
}

#[test]
fn the_token_is_needed_at_both_ends() {
    let remote = Remote::start();
    remote.machine.troupe(&["workspace", "--listen", "127.0.0.1:0"]).exits(2).mentions(&["TROUPE_TOKEN"]);
    let start = ["start", "--message", "Reload", "--workspace", &remote.cable.url];
    remote.project.troupe(&start).exits(2).mentions(&["TROUPE_TOKEN"]);
    let wrong = Running::start(remote.project.command(&start).env("TROUPE_TOKEN", "hunter2")).finish().exits(3);
    assert!(!wrong.mentions(&["does not accept the token"]).output().contains("hunter2"));
    let doctor = ["doctor", "--tools", "terminal", "--workspace", &remote.cable.url];
    let findings = ["Chrom", "in the workspace at", "runs commands"];
    Running::start(remote.project.command(&doctor).env("TROUPE_TOKEN", TOKEN)).finish().exits(0).mentions(&findings);
}

#[test]
fn a_thread_moves_from_a_local_workspace_to_a_remote_one_and_back() {
    let (remote, store) = (Remote::start(), TestStore::sqlite());
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut host = Host::open(&store.url()).await.unwrap();
        host.secrets = [("PASSWORD".to_owned(), PASSWORD.to_owned())].into_iter().collect();
        let mut options = CreateOptions::default().base_url(remote.site.url());
        options.settings.step_timeout_ms = 30_000;
        let first = Conversation::create(&host, Agent::new(), Workspace::temporary().unwrap(), options).await.unwrap();
        let thread = first.thread_id().clone();
        first.close().await.unwrap();
        let server = RemoteWorkspace::new(&remote.cable.url, TOKEN).unwrap();
        for (leg, steps) in journey("Ada").chunks(4).enumerate() {
            let workspace = if leg == 1 { server.open().await } else { Workspace::temporary() }.unwrap();
            let restored = Conversation::restore(&host, &thread, Agent::new(), workspace, RestoreOptions::default());
            let mut conversation = restored.await.unwrap();
            conversation.workspace().write(&leg.to_string(), b"here").await.unwrap();
            for step in steps {
                conversation.send_message(step).await.unwrap();
            }
            assert_eq!(conversation.run().await.unwrap(), Status::Success, "{:#?}", conversation.first_failure());
            assert_eq!(conversation.workspace().list().await.unwrap(), ["0", "1", "2"][..=leg]);
            conversation.close().await.unwrap();
        }
    });
    assert_eq!((remote.site.orders(), remote.site.logins()), (vec!["Ada".to_owned()], 1));
}
