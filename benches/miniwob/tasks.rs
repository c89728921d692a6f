//! For each kind of task: what its instruction looks like, and the direct steps that say the same.

use regex::Regex;

pub struct Task {
    pub name: &'static str,
    instruction: Regex,
    /// Parted by `; `, with `$1` for a group. A first word in lower case makes steps by a rule of [`Task::steps`].
    steps: String,
}

impl Task {
    /// Empty for an instruction of another form.
    pub fn steps(&self, instruction: &str) -> Vec<String> {
        let Some(groups) = self.instruction.captures(instruction) else { return Vec::new() };
        let filled = |step: &str| {
            let mut filled = String::new();
            groups.expand(step, &mut filled);
            filled
        };
        let group = |nth| groups.get(nth).map_or("", |group| group.as_str());
        let expand = |step: &str| match step.split_once(' ') {
            Some(("each", step)) => {
                let items = group(1).split(',').map(str::trim).filter(|item| *item != "nothing");
                items.map(|item| step.replace("$1", item)).collect()
            }
            Some(("cased", step)) if group(2) == "upper" => vec![step.replace("$1", &group(1).to_uppercase())],
            Some(("cased", step)) => vec![step.replace("$1", &group(1).to_lowercase())],
            Some(("path", _)) => {
                let items: Vec<&str> = group(1).split('>').collect();
                let verb = |place: usize| if place + 1 == items.len() { "Click" } else { "Hover" };
                items.iter().enumerate().map(|(place, item)| format!("{} \"{item}\"", verb(place))).collect()
            }
            Some(("spin", _)) => {
                let number: i32 = group(1).parse().unwrap_or_default();
                vec![
                    format!("Press {} in the field", if number < 0 { "Down" } else { "Up" });
                    number.unsigned_abs() as usize
                ]
            }
            _ => vec![filled(step)],
        };
        self.steps.split("; ").flat_map(expand).collect()
    }
}

const SELECT: &str = "Select (.+) and click Submit";
const CHECK_EACH: &str = r#"each Check "$1"; SUBMIT"#;
const ENTER: &str = r#"Enter "(.+)" into the text field"#;
const LOGIN: &str = r#"username "(.+)" and the password "(.+)" into"#;
const MOVIES: &str = "Search for (.+) movies directed by (.+) from year (.+)\\.";

const TASKS: &[(&str, &str, &str)] = &[
    ("ascending-numbers", "ascending", r#"Click "1"; Click "2"; Click "3"; Click "4"; Click "5""#),
    ("button-delay", r"wait (\d+) seconds", r#"Click the "ONE" button; Wait $1 seconds; Click the "TWO" button"#),
    ("choose-list", "Select (.+) from the list", r#"Select "$1" from the dropdown; SUBMIT"#),
    ("click-button", r#"on the "(.+)" button"#, r#"Click the "$1" button"#),
    ("click-button-sequence", "ONE, then", r#"Click the "ONE" button; Click the "TWO" button"#),
    ("click-checkboxes", SELECT, CHECK_EACH),
    ("click-checkboxes-large", SELECT, CHECK_EACH),
    ("click-checkboxes-transfer", SELECT, CHECK_EACH),
    ("click-collapsible", "Expand the section", r#"Click the "Section" tab; SUBMIT"#),
    ("click-dialog", "Close the dialog", r#"Click the "Close" button"#),
    ("click-dialog-2", r#"labeled "(.+)""#, r#"Click the "$1" button"#),
    ("click-link", r#"the link "(.+)""#, r#"Click the "$1" link"#),
    ("click-menu", "Select (.+)", "path it"),
    ("click-option", SELECT, r#"Select the "$1" radio button; SUBMIT"#),
    ("click-scroll-list", "Select (.+) from the scroll list", r#"each Select "$1" from the dropdown; SUBMIT"#),
    ("click-tab", r"Click on (Tab #\d)", r#"Click "$1""#),
    ("click-test", "Click the button", "Click the button"),
    ("click-test-2", r"Click button (\w+)", r#"Click the "$1" button"#),
    ("click-test-transfer", r"Click button (\w+)", r#"Click the "$1" button"#),
    ("click-widget", r#"on a "(.+)" widget"#, r#"Click the first css "[data-type=$1]""#),
    (
        "copy-paste",
        "Copy the text",
        r#"Remember the value of the first field as text; Fill the second field with "$${text}"; SUBMIT"#,
    ),
    (
        "copy-paste-2",
        r"from the (\w+) text area",
        r#"Remember the value of the $1 field as text; Fill the last field with "$${text}"; SUBMIT"#,
    ),
    ("drag-box", "Drag the smaller box", r#"Drag "s" to "L"; SUBMIT"#),
    ("enter-date", "Enter (.+) as the date", r#"Fill the field with "$1"; SUBMIT"#),
    (
        "enter-password",
        r#"password "(.+)" into"#,
        r#"Fill "Password" with "$1"; Fill "Verify password" with "$1"; SUBMIT"#,
    ),
    ("enter-text", ENTER, r#"Fill the field with "$1"; SUBMIT"#),
    ("enter-text-2", r#"Type "(.+)" in all (\w+) case"#, r#"cased Fill the field with "$1"; SUBMIT"#),
    ("enter-text-dynamic", ENTER, r#"Fill the field with "$1"; SUBMIT"#),
    ("enter-time", "Enter (.+) as the time", r#"Fill the field with "$1"; SUBMIT"#),
    ("focus-text", "Focus into the textbox", "Click the textbox"),
    ("focus-text-2", r"into the (\w+) input", "Click the $1 textbox"),
    (
        "form-sequence-2",
        r#"the (\w+) radio button and enter the number "(.+)" into the (\w+)"#,
        r#"Check the $1 radio button; Fill the $3 textbox with "$2"; SUBMIT"#,
    ),
    (
        "form-sequence-3",
        r#"Choose (.+) from the dropdown.* "(.+)""#,
        r#"Select "$1" from css ".selectric"; Click the "$2" button"#,
    ),
    ("login-user", LOGIN, r#"Fill "Username" with "$1"; Fill "Password" with "$2"; Click "Login""#),
    ("login-user-popup", LOGIN, r#"Fill "Username" with "$1"; Fill "Password" with "$2"; Click "OK""#),
    (
        "multi-layouts",
        MOVIES,
        r#"Fill "Genre" with "$1"; Fill "Director" with "$2"; Fill "Year" with "$3"; Click "Submit""#,
    ),
    (
        "multi-orderings",
        MOVIES,
        r#"Fill "Genre" with "$1"; Fill "Director" with "$2"; Fill "Year" with "$3"; Click "Submit""#,
    ),
    ("navigate-tree", r#"named "(.+)""#, r#"Click the last "$1""#),
    (
        "read-table",
        "value of (.+) into",
        r#"Remember the text of the last css "td" in the row "$1" as value; Fill the field with "$${value}"; SUBMIT"#,
    ),
    ("unicode-test", r#"on the "(.+)" button"#, r#"Click the "$1" button"#),
    (
        "use-autocomplete",
        r#"starts with "([^"]+)"(?: and ends with "(.+)")?"#,
        r#"Type "$1" into "Tags" key by key; Remember the text matching "(?s)^Tags.*?^($1[^\n]*$2)$$" as item; Click the last "$${item}"; SUBMIT"#,
    ),
    ("use-slider", "Select (.+) with the slider", r#"Set the slider to $1; SUBMIT"#),
    ("use-spinner", "Select (.+) with the spinner", "spin it; SUBMIT"),
];

pub fn all() -> Vec<Task> {
    let task = |(name, instruction, steps): &(&'static str, &str, &str)| Task {
        name,
        instruction: Regex::new(instruction).expect("a pattern"),
        steps: steps.replace("SUBMIT", r#"Click "Submit""#),
    };
    TASKS.iter().map(task).collect()
}
