//! What a line asks for: a command, or a step as it is typed or pasted from a suite.

use std::path::{Path, PathBuf};

use super::arguments::take_arguments;
use crate::commands::suites::DEFAULT_FOLDER;

/// Each with what `help` says of it.
pub(super) const COMMANDS: [(&str, &str); 8] = [
    ("look", "list what can be acted on, each with a step that would"),
    ("text", "show what the page says"),
    ("steps", "list the test so far: the steps that worked"),
    ("undo", "take the last step out, and put the page back"),
    ("restart", "forget the steps, and begin again"),
    ("save", "add the test to a .yaml or .feature file: save [FILE] [as NAME]"),
    ("help", "show this"),
    ("quit", "end, as Ctrl-D does"),
];

/// Lines of a suite that are no steps.
const HEADINGS: [&str; 16] = [
    "Feature:",
    "Rule:",
    "Background:",
    "Scenario:",
    "Scenario Outline:",
    "Scenario Template:",
    "Example:",
    "Examples:",
    "Scenarios:",
    "base_url:",
    "name:",
    "tags:",
    "setup:",
    "tests:",
    "steps:",
    "- name:",
];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Request {
    Step { text: String, is_expected: bool },
    Look,
    Text,
    Steps,
    Undo,
    Restart,
    Save { file: Option<PathBuf>, name: Option<String> },
    Help,
    Quit,
}

/// Reads lines in their order, since Gherkin's `And` is of the kind of the step before it.
#[derive(Default)]
pub(super) struct Requests {
    follows_then: bool,
}

impl Requests {
    /// A step gets its table or doc string. A heading's, such as the rows of examples, is passed over with it.
    pub fn read_all(&mut self, text: &str) -> Vec<Request> {
        let text = text.replace("\r\n", "\n");
        let (mut lines, mut requests) = (text.split(['\n', '\r']).peekable(), Vec::new());
        while let Some(line) = lines.next() {
            let (mut request, arguments) = (self.read(line), take_arguments(&mut lines));
            if let Some(Request::Step { text, .. }) = &mut request {
                text.push_str(&arguments);
            }
            requests.extend(request);
        }
        requests
    }

    /// None for a blank line, a comment or a heading.
    fn read(&mut self, line: &str) -> Option<Request> {
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() || line.starts_with(['#', '@']) || HEADINGS.iter().any(|heading| line.starts_with(heading)) {
            return None;
        }
        command(line).or_else(|| Some(self.step(line)))
    }

    fn step(&mut self, line: &str) -> Request {
        let (first, rest) =
            line.split_once(char::is_whitespace).map_or(("", line), |(first, rest)| (first, rest.trim()));
        let is_number = first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u32>().is_ok());
        self.follows_then = first == "Then" || (self.follows_then && matches!(first, "And" | "But"));
        let text = match first {
            "-" => as_yaml_item(rest),
            "*" | "Given" | "When" | "Then" | "And" | "But" => rest.to_owned(),
            _ if is_number => rest.to_owned(),
            _ => line.to_owned(),
        };
        Request::Step { text, is_expected: self.follows_then }
    }
}

fn command(line: &str) -> Option<Request> {
    Some(match line.to_lowercase().as_str() {
        "look" => Request::Look,
        "text" => Request::Text,
        "steps" => Request::Steps,
        "undo" => Request::Undo,
        "restart" => Request::Restart,
        "save" => Request::Save { file: None, name: None },
        "help" | "?" => Request::Help,
        "quit" | "exit" => Request::Quit,
        // With a capital, as in `Save as draft`, it is a step.
        _ => return save_command(line.strip_prefix("save")?),
    })
}

fn save_command(rest: &str) -> Option<Request> {
    let unquoted = |text: &str| text.trim().trim_matches('"').to_owned();
    let (file, name) = rest.split_once(" as ").map_or((rest, None), |(file, name)| (file, Some(unquoted(name))));
    let file = Some(unquoted(file)).filter(|file| !file.is_empty());
    let file = match file {
        Some(file) => Some(file_meant(&file)?),
        None => None,
    };
    rest.starts_with(' ').then_some(Request::Save { file, name })
}

/// `checkout` is `tests/checkout.yaml`. None for several words with no extension, which are a step.
fn file_meant(typed: &str) -> Option<PathBuf> {
    if Path::new(typed).extension().is_some_and(|ending| !ending.is_empty()) {
        return Some(typed.into());
    }
    let folder = if typed.contains('/') { "" } else { DEFAULT_FOLDER };
    (!typed.contains(char::is_whitespace)).then(|| Path::new(folder).join(typed).with_extension("yaml"))
}

/// Without its comment, and without the quotes around all of it.
fn as_yaml_item(item: &str) -> String {
    let is_outside_quotes = |at: &usize| item[..*at].matches('"').count().is_multiple_of(2);
    let is_quoted = item.starts_with('\'') && item.ends_with('\'');
    let comment = item.match_indices(" # ").map(|(at, _)| at).find(is_outside_quotes).filter(|_| !is_quoted);
    let item = item[..comment.unwrap_or(item.len())].trim_end();
    match item.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(inside) => inside.replace("''", "'"),
        None => serde_json::from_str(item).unwrap_or_else(|_| item.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step(text: &str) -> Request {
        Request::Step { text: text.to_owned(), is_expected: false }
    }

    #[test]
    fn a_pasted_suite_gives_its_steps_with_their_tables_and_doc_strings() {
        let pasted = "base_url: http://a.test\nScenario Outline: A\n  Given I fill in:\r\n    | Name | a\\|b   |\n\
                      When I post:\n    ```json\n    # one\n      quit\n    ```\nExamples:\n  | n |\nlook";
        let expected = [step("I fill in:\n| Name | a\\|b |"), step("I post:\n```\n# one\n  quit\n```"), Request::Look];
        assert_eq!(Requests::default().read_all(pasted), expected);
    }

    #[test]
    fn save_and_one_word_names_a_file() {
        let save = |file: &str| Request::Save { file: Some(file.into()), name: None };
        let expected = [save("tests/checkout.yaml"), save("a/b.yaml"), step("save the draft"), step("Save draft")];
        assert_eq!(Requests::default().read_all("save checkout\nsave a/b\nsave the draft\nSave draft"), expected);
    }
}
