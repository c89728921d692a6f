//! The prompt, through a real terminal.

use rexpect::session::{PtySession, spawn_command};
use troupe_fixture::{PASSWORD, Site};

use super::{lines, tests_in, without_display};
use crate::support::{Project, wait_until};

const UP: &str = "\x1b[A";

fn start(project: &Project, site: &Site) -> PtySession {
    let arguments = ["try", "--base-url", &site.url(), "--step-timeout", "1h", "--save", "in.feature"];
    let mut command = without_display(project.command(&arguments));
    command.env("TERM", "xterm").env("NO_COLOR", "1");
    spawn_command(command, Some(300_000)).unwrap()
}

/// Types `keys` at the next prompt, and waits for `answer`.
#[track_caller]
fn types(terminal: &mut PtySession, keys: &str, answer: &str) {
    terminal.exp_string("try> ").unwrap();
    terminal.send(keys).unwrap();
    terminal.flush().unwrap();
    terminal.exp_string(answer).unwrap();
}

#[test]
fn the_prompt_completes_remembers_and_outlives_ctrl_c() {
    let (project, site) = (Project::new(), Site::start());
    project.write("phrases.yaml", "phrases:\n  I am on the way in: Go to /login\n");
    let mut terminal = start(&project, &site);
    if cfg!(target_os = "linux") {
        terminal.exp_string("There is no display").unwrap();
    }
    types(&mut terminal, "help\r", "Ctrl-C stops a step");
    types(&mut terminal, "I am on t\t\r", "ok      I am on the way in");
    types(&mut terminal, "Fil\tEm\t w\tada@example.test\"\r", r#"ok      Fill "Email" with "ada@example.test""#);
    types(
        &mut terminal,
        &format!("Fill \"Password\" with \"{PASSWORD}\"\r"),
        "ok      Fill \"Password\" with \"${secret.PASSWORD}\"",
    );
    types(&mut terminal, "Click \"Sing in\"\r", r#"nearest: button "Sign in""#);
    types(&mut terminal, "half a thought\x03", "\n");

    let hold = site.hold("/login");
    types(&mut terminal, "Click \"Sign in\"\r", "\n");
    wait_until("the site has the write", || site.count("POST /login") == 1);
    terminal.send_control('c').unwrap();
    terminal.exp_string("stopped Click").unwrap();
    terminal.exp_string("cannot be taken back").unwrap();
    drop(hold);
    types(&mut terminal, &format!("{UP}\r"), r#"ok      Click "Sign in""#);
    types(&mut terminal, "Verify \"Welcome\" is visible\r", "ok      Verify");
    types(&mut terminal, "\x04", "Saved \"in\"");
    terminal.exp_eof().unwrap();

    let worked = r#"I am on the way in
        Fill "Email" with "ada@example.test"
        Fill "Password" with "${secret.PASSWORD}"
        Click "Sign in"
        Verify "Welcome" is visible"#;
    assert_eq!(tests_in(&project.path("in.feature")), [("in".to_owned(), lines(worked))]);
    let history = project.read(".troupe/try-history");
    assert!(history.contains("${secret.PASSWORD}") && !history.contains(PASSWORD), "{history}");
    project.assert_no_browser_is_left();
}
