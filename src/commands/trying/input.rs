//! Lines from a terminal, with history and completion, or from a pipe. They are read on a thread of their own.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::mpsc;

use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::history::DefaultHistory;
use rustyline::validate::Validator;
use rustyline::{CompletionType, Config, Context, Editor, Helper};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use troupe::authoring::without_secrets;
use troupe::{NamedControl, Secrets};

use super::completion::complete;
use super::piped::Piped;

const PROMPT: &str = "try> ";
const HISTORY: &str = ".troupe/try-history";

pub(super) enum Heard {
    /// Several, if they were pasted.
    Lines(String),
    /// Tab was pressed where a target goes.
    WantsControls(mpsc::Sender<Vec<NamedControl>>),
    Unreadable(String),
    End,
}

pub(super) struct Input {
    pub is_terminal: bool,
    /// One message for each line that is wanted, so that no prompt shows while a step runs.
    turns: mpsc::Sender<()>,
    heard: UnboundedReceiver<Heard>,
}

struct Completion {
    phrases: Vec<String>,
    session: UnboundedSender<Heard>,
}

impl Input {
    pub fn start(phrases: Vec<String>, secrets: Secrets) -> Self {
        let ((turns, wanted), (session, heard)) = (mpsc::channel(), unbounded_channel());
        let is_terminal = std::io::stdin().is_terminal();
        std::thread::spawn(move || match is_terminal {
            true => read_terminal(&wanted, Completion { phrases, session }, &secrets),
            false => read_pipe(&wanted, &session),
        });
        Self { is_terminal, turns, heard }
    }

    pub fn ask_for_line(&self) {
        // If the thread has ended, `hear` says so.
        let _ = self.turns.send(());
    }

    pub async fn hear(&mut self) -> Heard {
        self.heard.recv().await.unwrap_or(Heard::End)
    }
}

fn read_pipe(wanted: &mpsc::Receiver<()>, session: &UnboundedSender<Heard>) {
    let mut piped = Piped::new(std::io::stdin());
    for () in wanted {
        let _ = session.send(match piped.next_lines() {
            Ok(lines) if lines.is_empty() => Heard::End,
            Ok(lines) => Heard::Lines(lines),
            Err(cause) => Heard::Unreadable(cause),
        });
    }
}

fn read_terminal(wanted: &mpsc::Receiver<()>, completion: Completion, secrets: &Secrets) {
    let (session, config) =
        (completion.session.clone(), Config::builder().completion_type(CompletionType::List).build());
    let mut editor: Editor<Completion, DefaultHistory> = match Editor::with_config(config) {
        Ok(editor) => editor,
        Err(error) => return drop(session.send(Heard::Unreadable(format!("the terminal cannot be read: {error}")))),
    };
    editor.set_helper(Some(completion));
    // There may be none yet.
    let _ = editor.load_history(HISTORY);
    for () in wanted {
        let heard = match editor.readline(PROMPT) {
            Ok(typed) => {
                remember(&mut editor, &typed, secrets);
                Heard::Lines(typed)
            }
            Err(ReadlineError::Interrupted) => Heard::Lines(String::new()),
            Err(_) => Heard::End,
        };
        let _ = session.send(heard);
    }
}

/// A history that cannot be written is no reason to stop.
fn remember(editor: &mut Editor<Completion, DefaultHistory>, typed: &str, secrets: &Secrets) {
    for line in for_history(typed, secrets) {
        let _ = editor.add_history_entry(line);
    }
    if std::fs::create_dir_all(".troupe").is_ok() && !Path::new(".troupe/.gitignore").exists() {
        let _ = std::fs::write(".troupe/.gitignore", "*\n");
    }
    let _ = editor.append_history(HISTORY);
}

/// Its lines, less those that may still show a secret, or a password that is no secret that Troupe knows of.
fn for_history(typed: &str, secrets: &Secrets) -> Vec<String> {
    let may_have_password = |line: &str| line.to_lowercase().contains("password\" with") && !line.contains("${");
    let typed = without_secrets(typed, secrets);
    typed.lines().filter(|line| !may_have_password(line) && !secrets.shows(line)).map(str::to_owned).collect()
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        let page = || {
            let (reply, controls) = mpsc::channel();
            let _ = self.session.send(Heard::WantsControls(reply));
            controls.recv().unwrap_or_default()
        };
        Ok(complete(&line[..cursor], &self.phrases, page))
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Highlighter for Completion {}

impl Validator for Completion {}

impl Helper for Completion {}

#[cfg(test)]
mod tests {
    #[test]
    fn no_line_that_shows_a_secret_is_remembered() {
        let secrets: troupe::Secrets = [("PIN".to_owned(), "4821".to_owned())].into_iter().collect();
        let kept = super::for_history("Go to /?pin=4821\nGo to /pin4821\nReload", &secrets);
        assert_eq!(kept, ["Go to /?pin=${secret.PIN}", "Reload"]);
    }
}
