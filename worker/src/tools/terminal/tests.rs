//! The terminal against a real shell and real bubblewrap.

use std::fs::File;

use super::*;

async fn run(terminal: &Terminal, workspace: &Workspace, command: &str) -> Result<String, ToolError> {
    terminal.run(&json!({"command": command}), workspace).await
}

fn both() -> [Terminal; 2] {
    [Terminal::sandboxed(), Terminal::unsandboxed()]
}

/// Leaves a process in the background, which holds a lock on the file `lock` for as long as it lives.
const LINGER: &str = "exec 9>lock; flock 9; sleep 600 & touch started";

async fn until(what: &str, holds: impl Fn() -> bool) {
    let waiting = async {
        while !holds() {
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), waiting).await.expect(what);
}

async fn until_nothing_lingers(workspace: &Workspace) {
    let lock = File::open(workspace.root().join("lock")).unwrap();
    until("the background process ends", || lock.try_lock().is_ok()).await;
}

#[tokio::test]
async fn a_command_runs_in_the_workspace_and_gives_its_status_and_both_streams() {
    for terminal in both() {
        let workspace = Workspace::temporary().unwrap();
        workspace.write("in", b"one\n").await.unwrap();
        let answer = run(&terminal, &workspace, "cat - in; echo two >&2; cp in out; exit 3").await;
        assert_eq!(answer.as_deref(), Ok("Exit status 3.\none\ntwo\n"));
        assert_eq!(workspace.read("out").await.unwrap(), b"one\n");
    }
}

#[tokio::test]
async fn none_of_the_workers_variables_is_passed_on() {
    for terminal in both() {
        let answer = run(&terminal, &Workspace::temporary().unwrap(), "env").await.unwrap();
        let mut names: Vec<_> = answer.lines().filter_map(|line| Some(line.split_once('=')?.0)).collect();
        names.retain(|name| !["PWD", "OLDPWD", "SHLVL", "_"].contains(name));
        names.sort_unstable();
        assert_eq!(names, ["GOCACHE", "HOME", "LANG", "PATH", "TERM"]);
    }
}

#[tokio::test]
async fn gos_cache_can_be_written_and_stays_out_of_the_workspace() {
    for terminal in both() {
        let workspace = Workspace::temporary().unwrap();
        let answer = run(&terminal, &workspace, r#"mkdir "$GOCACHE" && touch "$GOCACHE/entry""#).await;
        assert_eq!(answer.as_deref(), Ok("Exit status 0.\n"));
        assert!(workspace.list().await.unwrap().is_empty());
    }
}

#[tokio::test]
async fn the_sandbox_has_no_other_files_no_network_and_no_privileges() {
    let (workspace, outside) = (Workspace::temporary().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let script = format!(
        "for path in '{}' '{}'; do test -e \"$path\" && echo \"sees $path\"; done; \
         test -w /usr && echo writable; touch /tmp/own; \
         grep : /proc/net/dev | grep -c -v -E ' (lo|[a-z6_]*(tunl|tnl|gre|gretap|sit|vti|erspan)0):'; \
         grep CapEff /proc/self/status",
        outside.path().display(),
        std::env::current_dir().unwrap().join("Cargo.toml").display(),
    );
    let answer = run(&Terminal::sandboxed(), &workspace, &script).await;
    assert_eq!(answer.as_deref(), Ok("Exit status 0.\n0\nCapEff:\t0000000000000000\n"));
}

#[tokio::test]
async fn what_a_finished_command_left_running_is_killed() {
    for terminal in both() {
        let workspace = Workspace::temporary().unwrap();
        assert_eq!(run(&terminal, &workspace, LINGER).await.as_deref(), Ok("Exit status 0.\n"));
        until_nothing_lingers(&workspace).await;
    }
}

#[tokio::test]
async fn dropping_the_call_kills_everything_that_it_started() {
    for terminal in both() {
        let (workspace, script) = (Workspace::temporary().unwrap(), format!("{LINGER}; wait"));
        tokio::select! {
            answer = run(&terminal, &workspace, &script) => panic!("ended early: {answer:?}"),
            () = until("the command starts", || workspace.root().join("started").exists()) => {}
        }
        until_nothing_lingers(&workspace).await;
    }
}

#[tokio::test]
async fn a_command_that_times_out_is_killed_and_the_model_is_told() {
    for terminal in both() {
        let (terminal, workspace) = (terminal.timeout(Duration::from_millis(300)), Workspace::temporary().unwrap());
        workspace.write("lock", b"").await.unwrap();
        let answer = run(&terminal, &workspace, &format!("{LINGER}; wait")).await;
        assert_eq!(answer, Err(ToolError::ToModel("Timed out after 300ms and was killed.\n".to_owned())));
        until_nothing_lingers(&workspace).await;
    }
}

#[test]
fn a_command_outlives_the_thread_that_began_it() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let (terminal, workspace) = (Terminal::sandboxed(), Workspace::temporary().unwrap());
    let mut call = Box::pin(run(&terminal, &workspace, "touch started; until test -e go; do sleep 0.01; done"));
    let begin = async {
        tokio::select! {
            answer = &mut call => panic!("ended early: {answer:?}"),
            () = until("the command starts", || workspace.root().join("started").exists()) => {}
        }
    };
    std::thread::scope(|scope| scope.spawn(|| runtime.block_on(begin)).join().unwrap());
    File::create(workspace.root().join("go")).unwrap();
    assert_eq!(runtime.block_on(call).as_deref(), Ok("Exit status 0.\n"));
}

#[tokio::test]
async fn long_output_is_cut_at_the_end_of_a_line() {
    let workspace = Workspace::temporary().unwrap();
    let answer = run(&Terminal::sandboxed(), &workspace, "yes abcdef | head -c 5000000; exit 7").await.unwrap();
    assert!(answer.starts_with("Exit status 7.\nabcdef\n") && answer.len() < MAX_OUTPUT_BYTES + 100);
    assert!(answer.ends_with("\nabcdef\n[The output past 1 MiB was dropped.]"));
}

#[tokio::test]
async fn without_a_working_sandbox_nothing_runs() {
    let workspace = Workspace::temporary().unwrap();
    for program in [workspace.root().join("missing"), PathBuf::from("false")] {
        let answer = run(&Terminal::under(program), &workspace, "touch ran").await;
        assert!(matches!(&answer, Err(ToolError::Fatal(why)) if why.contains("--no-sandbox")), "{answer:?}");
        assert!(workspace.list().await.unwrap().is_empty());
    }
}

#[tokio::test]
async fn a_command_that_cannot_be_given_to_a_shell_goes_back_to_the_model() {
    for command in [" ".to_owned(), "echo \0".to_owned(), "#".repeat(4 << 20)] {
        let answer = run(&Terminal::unsandboxed(), &Workspace::temporary().unwrap(), &command).await;
        assert!(matches!(answer, Err(ToolError::ToModel(_))), "{answer:?}");
    }
}
