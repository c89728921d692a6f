//! Reading `troupe.toml`: flags' values, variables, the app to start, and named environments of these.

use std::collections::BTreeMap;
use std::time::Duration;

use toml::de::DeTable;
use toml::{Table, Value};
use troupe::batch::check_var_name;
use troupe::suite::{Problem, nearest};
use url::Url;

use super::values::duration;

pub const SETTINGS_FILE: &str = "troupe.toml";

const APP_KEYS: [&str; 3] = ["command", "url", "timeout"];
const USUAL_APP_TIMEOUT: Duration = Duration::from_secs(60);

/// How `run` and `audit` start the app under test. It is no part of a batch.
#[derive(Clone)]
pub struct AppSettings {
    pub command: String,
    pub url: Url,
    pub timeout: Duration,
}

#[derive(Default)]
pub(super) struct Settings {
    /// By the flag's name. An empty one takes back what the top of the file says.
    pub flags: BTreeMap<String, String>,
    pub vars: BTreeMap<String, String>,
    pub app: Option<AppSettings>,
}

/// Gives the value as the flag of this name must have it, or why it would be refused.
pub(super) type CheckFlag<'a> = &'a dyn Fn(&str, String) -> Result<String, String>;

/// Every environment is checked, whichever is chosen.
pub(super) fn read(environment: Option<&str>, check: CheckFlag, problems: &mut Vec<Problem>) -> Settings {
    let path = std::path::Path::new(SETTINGS_FILE);
    let text = troupe_suite::source_text(path).unwrap_or_else(|| {
        let cause = "cannot be read as text: make it a readable file, in UTF-8";
        problems.extend(path.exists().then(|| Problem::new(SETTINGS_FILE, None, cause)));
        String::new()
    });
    let mut reader = Reader { text: &text, check, problems };
    let mut table: Table = match toml::from_str(&text) {
        Ok(table) => table,
        Err(error) => {
            reader.fault_at(error.span().map_or(0, |span| span.start), error.message());
            return Settings::default();
        }
    };
    let environments = table.remove("env");
    let mut settings = reader.settings(&[], &table);
    let mut names = Vec::new();
    for (name, value) in environments.iter().filter_map(|all| reader.table(&["env"], all)).flatten().collect::<Vec<_>>()
    {
        let path = ["env", name];
        let own = reader.table(&path, value).map(|table| reader.settings(&path, table)).unwrap_or_default();
        if environment == Some(name) {
            settings.overlay(own);
        }
        names.push(name.as_str());
    }
    if let Some(name) = environment.filter(|name| !names.contains(name)) {
        let advice = match names[..] {
            [] => format!("add [env.{name}]"),
            _ => format!("it has {}", names.join(", ")),
        };
        problems.push(Problem::new(SETTINGS_FILE, None, format!("there is no environment `{name}`: {advice}")));
    }
    settings.flags.retain(|_, value| !value.is_empty());
    settings
}

impl Settings {
    fn overlay(&mut self, own: Self) {
        // An environment at another address is not served by the app that the top of the file starts.
        let inherited = self.app.take().filter(|_| !own.flags.contains_key("base_url"));
        self.app = own.app.or(inherited);
        self.flags.extend(own.flags);
        self.vars.extend(own.vars);
    }
}

/// Notes each fault and goes on. A `path` is the keys that lead to a value.
struct Reader<'a> {
    text: &'a str,
    check: CheckFlag<'a>,
    problems: &'a mut Vec<Problem>,
}

impl Reader<'_> {
    fn settings(&mut self, path: &[&str], table: &Table) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in table {
            let path = [path, &[key.as_str()]].concat();
            match key.as_str() {
                "app" => settings.app = self.app(&path, value),
                "vars" => settings.vars = self.vars(&path, value),
                _ => {
                    let checked = (self.check)(key, as_flag_value(value));
                    settings.flags.extend(self.noted(&path, checked).map(|value| (key.replace('-', "_"), value)));
                }
            }
        }
        settings
    }

    fn vars(&mut self, path: &[&str], value: &Value) -> BTreeMap<String, String> {
        let entries = self.table(path, value).into_iter().flatten();
        let read = |(name, value): (&String, &Value)| {
            let text = match value {
                Value::String(_) | Value::Integer(_) | Value::Boolean(_) => Ok(as_flag_value(value)),
                // TOML would make 1.1 of 1.10.
                _ => Err(format!("the variable `{name}` must be text: put it in quotes")),
            };
            Some((name.clone(), self.noted(&[path, &[name.as_str()]].concat(), check_var_name(name).and(text))?))
        };
        entries.filter_map(read).collect()
    }

    fn app(&mut self, path: &[&str], value: &Value) -> Option<AppSettings> {
        let (table, of) = (self.table(path, value)?, |key| [path, &[key]].concat());
        for key in table.keys().filter(|key| !APP_KEYS.contains(&key.as_str())) {
            self.noted::<()>(&of(key), Err(unknown_key(key, &APP_KEYS)));
        }
        let text = |key| table.get(key).and_then(Value::as_str).filter(|text| !text.trim().is_empty());
        let command = text("command").ok_or("the app needs a `command`, such as \"npm start\"".to_owned());
        let url =
            text("url").and_then(|url| Url::parse(url).ok()).filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or("the app needs a `url` to wait for, such as \"http://127.0.0.1:3000\"".to_owned());
        let timeout = table.get("timeout").map_or(Ok(USUAL_APP_TIMEOUT), |time| duration(&as_flag_value(time)));
        let (command, url, timeout) =
            (self.noted(&of("command"), command), self.noted(&of("url"), url), self.noted(&of("timeout"), timeout));
        Some(AppSettings { command: command?.to_owned(), url: url?, timeout: timeout? })
    }

    fn table<'v>(&mut self, path: &[&str], value: &'v Value) -> Option<&'v Table> {
        let (name, more) = (path.join("."), if path == ["env"] { ".NAME" } else { "" });
        self.noted(path, value.as_table().ok_or_else(|| format!("`{name}` must be a table: write [{name}{more}]")))
    }

    fn noted<T>(&mut self, path: &[&str], value: Result<T, String>) -> Option<T> {
        value.map_err(|cause| self.fault_at(offset_of(self.text, path), &cause)).ok()
    }

    fn fault_at(&mut self, offset: usize, cause: &str) {
        let line = self.text.bytes().take(offset).filter(|byte| *byte == b'\n').count() as u32 + 1;
        self.problems.push(Problem::new(SETTINGS_FILE, Some(line), cause.to_owned()));
    }
}

/// Where the last key of `path` that is there was written.
fn offset_of(text: &str, path: &[&str]) -> usize {
    let Ok(root) = DeTable::parse(text) else { return 0 };
    let (mut table, mut offset) = (Some(root.get_ref()), 0);
    for name in path {
        let Some((key, value)) = table.and_then(|table| table.iter().find(|(key, _)| key.get_ref() == name)) else {
            break;
        };
        (table, offset) = (value.get_ref().as_table(), key.span().start);
    }
    offset
}

pub(super) fn unknown_key(key: &str, known: &[&str]) -> String {
    let suggestion = nearest(&key.replace('-', "_"), known).map(|nearest| format!("; did you mean `{nearest}`?"));
    format!("unknown key `{key}`{}", suggestion.unwrap_or_default())
}

fn as_flag_value(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_flag_value).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}
