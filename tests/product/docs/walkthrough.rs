//! Follows a page from top to bottom: writes its files, types its commands, and compares what they print.
//!
//! | Block | Is |
//! |---|---|
//! | `console` | Commands after `$ `, each with its output. Output before the first is that of a command that still runs. |
//! | `diff`, with `# NAME` first | A change to that file. |
//! | Any other with `# NAME` first | That file. |
//!
//! In output, `…` is any text and durations may differ. Three things are not as printed: the shop has a free port, the
//! browser has no window, and the step time-out is one that a busy machine does not reach.

use std::path::Path;
use std::process::Command;

use regex::Regex;
use rustix::process::{Signal, kill_process};
use troupe_fixture::free_port;

use super::samples::blocks;
use crate::support::{Project, Running, TIME_TO_FAIL, wait_until};

const PROMPT: &str = "try> ";

pub struct Walkthrough {
    /// Commands that have not ended, each with how much of its output has been compared.
    running: Vec<(Running, usize)>,
    pub project: Project,
    exports: String,
    /// The exit code of a command that failed. The page must show it next.
    failure: Option<i32>,
}

impl Walkthrough {
    pub fn follow(page: &str) -> Self {
        let mut reader = Self { running: Vec::new(), project: Project::new(), exports: String::new(), failure: None };
        let (address, file) = (format!("127.0.0.1:{}", free_port()), Regex::new(r"\A# (\S+)\n").unwrap());
        for (language, text) in blocks(page) {
            let text = text.replace("127.0.0.1:3000", &address);
            match (language.as_str(), file.captures(&text)) {
                ("console", _) => reader.console(&text),
                ("diff", Some(name)) => reader.edit(&name[1], &text[name[0].len()..]),
                (_, Some(name)) => reader.save(&name[1], &text),
                ("sh" | "yaml", None) => {} // Other tests have these.
                _ => panic!("{page} has a block that nothing runs:\n{text}"),
            }
        }
        assert_eq!(reader.failure, None, "the last command failed");
        reader
    }

    /// Leaves only the files, as a CI job finds them.
    pub fn close_terminals(&mut self) {
        self.running.clear();
        self.exports.clear();
    }

    /// Both of its streams go to standard output.
    pub fn shell(&self, command: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_troupe")).parent().unwrap().display();
        let script = format!("exec 2>&1\nPATH='{programs}':$PATH\n{}{command}", self.exports);
        let mut shell = self.project.in_shell(&script, &[]);
        shell.env_remove("TROUPE_SECRET_PASSWORD").env("NO_PROXY", "127.0.0.1");
        shell.env("TROUPE_STEP_TIMEOUT", TIME_TO_FAIL).env("TROUPE_HEADLESS", "true");
        shell
    }

    /// In one move, so that `--watch` never reads half a file.
    fn save(&self, name: &str, text: &str) {
        let (draft, path) = (self.project.temporary().join("draft"), self.project.path(name));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&draft, text).unwrap();
        std::fs::rename(draft, path).unwrap();
    }

    fn edit(&self, name: &str, diff: &str) {
        let without = |mark: char| -> String {
            diff.split_inclusive('\n').filter(|line| !line.starts_with(mark)).map(|line| &line[1..]).collect()
        };
        let (text, old) = (self.project.read(name), without('+'));
        assert_eq!(text.matches(&old).count(), 1, "{name} should have this once:\n{old}\nIt is:\n{text}");
        self.save(name, &text.replace(&old, &without('-')));
    }

    fn console(&mut self, block: &str) {
        let block = format!("\n{}", block.trim_end());
        let mut parts = block.split("\n$ ");
        if let Some(shown) = parts.next().and_then(|before| before.strip_prefix('\n')) {
            self.await_output(shown);
        }
        for part in parts {
            let (command, shown) = part.split_once('\n').unwrap_or((part, ""));
            self.type_command(command, shown);
        }
    }

    fn type_command(&mut self, command: &str, shown: &str) {
        if command == "echo $?" {
            assert_eq!(self.failure.take().unwrap_or(0).to_string(), shown);
            return;
        }
        assert_eq!(self.failure, None, "the command before `{command}` failed");
        if command.starts_with("export ") {
            self.exports += &format!("{command}\n");
        } else if command.contains(" --serve") || command.contains(" --watch") {
            let process = Running::start(&mut self.shell(&format!("exec {}", command.trim_end_matches('&'))));
            self.running.push((process, 0));
            self.await_output(shown);
        } else if shown.contains(PROMPT) {
            assert_shows(shown, &self.converse(command, shown));
        } else {
            let finished = Running::start(&mut self.shell(command)).finish();
            assert_shows(shown, &finished.stdout);
            self.failure = Some(finished.code.unwrap()).filter(|code| *code != 0);
        }
    }

    /// Waits for the last line that is shown, from the latest command that still runs. A final `^C` ends that command.
    fn await_output(&mut self, shown: &str) {
        let (shown, is_interrupted) = shown.strip_suffix("\n^C").map_or((shown, false), |rest| (rest, true));
        let (mut process, seen) = self.running.pop().expect("no command is running");
        let (ending, mut printed) = (format!("…\n{}", shown.lines().last().unwrap()), String::new());
        wait_until(&ending, || {
            let so_far = process.so_far();
            assert!(so_far.code.is_none(), "{so_far}");
            printed = so_far.stdout[seen..].to_owned();
            printed.ends_with('\n') && shows(&ending, &printed)
        });
        assert_shows(shown, &printed);
        if is_interrupted {
            kill_process(process.pid(), Signal::INT).unwrap();
            process.finish().exits(130);
        } else {
            self.running.push((process, seen + printed.len()));
        }
    }

    /// Types what follows each prompt into a real terminal, and returns what the screen then has.
    fn converse(&self, command: &str, shown: &str) -> String {
        let mut shell = self.shell(&format!("{command} || echo exit code $?"));
        shell.env("TERM", "dumb").env("NO_COLOR", "1");
        let (mut terminal, mut screen) =
            (rexpect::session::spawn_command(shell, Some(300_000)).unwrap(), String::new());
        for typed in shown.lines().filter_map(|line| line.strip_prefix(PROMPT)) {
            screen += &format!("{}{PROMPT}{typed}\n", terminal.exp_string(PROMPT).unwrap());
            terminal.send_line(typed).unwrap();
        }
        screen += &terminal.exp_eof().unwrap();
        screen.replace('\r', "")
    }
}

fn shows(shown: &str, printed: &str) -> bool {
    let duration = Regex::new(r"\b(\d+m )?\d+(\.\d+)? ?m?s\b").unwrap();
    let [shown, printed] = [shown, printed].map(|text| duration.replace_all(text.trim_end(), "TIME").into_owned());
    let line = |line: &str| match line {
        "…" => "(.*\n)*".to_owned(),
        _ => regex::escape(line).replace('…', ".*") + "\n",
    };
    let pattern: String = shown.split('\n').map(line).collect();
    Regex::new(&format!(r"\A{pattern}\z")).unwrap().is_match(&format!("{printed}\n"))
}

#[track_caller]
fn assert_shows(shown: &str, printed: &str) {
    assert!(shows(shown, printed), "the page shows:\n{shown}\n\nbut this was printed:\n{printed}");
}

#[test]
fn output_may_differ_only_in_durations_and_where_the_page_leaves_it_out() {
    let shown = "…\nok  … (5 ms)\n1 passed in 0.8s";
    assert!(shows(shown, "a\nb\nok  Reload (120 ms)\n1 passed in 1m 3s\n"));
    assert!(!shows(shown, "ok  Reload (120 ms)\n11 passed in 3s\n"));
    assert!(!shows(shown, "ok  Reload\nwarning (120 ms)\n1 passed in 3s\n"));
    assert!(!shows(shown, "ok  Reload (120 ms)\n1 passed in 3s\nerror\n"));
}
