//! The keys of a YAML or JSON suite, and what each means.

use std::collections::HashSet;

use troupe_protocol::{PhraseLayer, StepSpec, TestId};

use super::browser::read_browser;
use super::examples::expand_examples;
use super::fields::{Fields, Reader, has_slip_for};
use super::groups::{Arguments, Groups, expand_groups, read_groups};
use super::marks::{MARK_KEYS, apply_marks};
use super::model::{Suite, Test};
use super::phrases::{PHRASE_KEYS, read_definitions};
use super::problem::Fault;
use super::reading::Reading;
use super::steps::{StepItem, read_step_under, read_steps};
use super::tree::{Entry, Node, Value};
use super::users::Users;

/// For editors. The reader checks more, and also takes a number or a flag that is written as text.
pub const JSON_SCHEMA: &str = include_str!("suite.schema.json");

/// What a suite can set for all its tests. A test adds to its tags, locks and files, and overrides the rest.
const SHARED_KEYS: &[&str] = &["tags", "timeout", "retries", "locks", "restart", "browser", "files"];
/// What only a suite can set.
const SITE_KEYS: &[&str] = &["base_url", "vars", "safe_requests"];
const SUITE_KEYS: &[&str] = &["name", "description", "setup", "teardown", "groups", "tests", "$schema"];
const TEST_KEYS: &[&str] = &["id", "name", "description", "steps", "scenario", "examples", "teardown", "user"];

/// `users` signs several in, and `user` chooses whom a test, or each of a suite's, begins as.
const USER_KEYS: &[&str] = &["users", "user"];

/// Reads all that can be read from `root`. A test's id and name stay empty where none is written.
pub(super) fn read(root: &Node, reading: &mut Reading) -> Result<(), Fault> {
    let (mut reader, suite) = Reader::of(reading);
    match &root.value {
        Value::List(tests) => read_tests(
            &mut reader,
            tests,
            root.line,
            &suite.blank_test(1),
            &Groups::default(),
            &Users::default(),
            suite,
        ),
        Value::Map(entries) => read_suite(&mut reader, entries, root.line, suite).map(|own| reading.phrases = own),
        _ => Err(Fault::at(
            root.line,
            format!("a suite is a map with \"tests\" or a list of tests, not {}", root.kind()),
        )),
    }
}

/// Reads the settings among `entries` and passes over other keys. Returns a test that has what they set.
pub(super) fn read_settings(entries: &[Entry], reading: &mut Reading) -> Test {
    let (mut reader, suite) = Reader::of(reading);
    let known = [SITE_KEYS, SHARED_KEYS].concat();
    let entries: Vec<Entry> = entries.iter().filter(|entry| known.contains(&&*entry.key)).cloned().collect();
    let fields = reader.fields(&entries, "the front matter", &known);
    read_suite_settings(&mut reader, &fields, suite)
}

/// Returns the suite's own phrases, pages and regions.
fn read_suite(reader: &mut Reader<'_>, entries: &[Entry], line: u32, suite: &mut Suite) -> Result<PhraseLayer, Fault> {
    let known = [SUITE_KEYS, SITE_KEYS, SHARED_KEYS, PHRASE_KEYS, USER_KEYS, MARK_KEYS].concat();
    let fields = reader.fields(entries, "a suite", &known);
    if let Some(name) = fields.given("name").and_then(|entry| reader.text(entry)) {
        suite.name = name;
    }
    let defaults = read_suite_settings(reader, &fields, suite);
    let groups = fields.given("groups").and_then(|entry| read_groups(reader, entry)).unwrap_or_default();
    let mut arguments = Arguments::default();
    suite.setup = read_expanded_steps(reader, fields.given("setup"), &groups, &mut arguments)?;
    let users = Users::read(reader, [fields.given("users"), fields.given("user")], suite, |reader, entry| {
        read_expanded_steps(reader, Some(entry), &groups, &mut arguments)
    })?;
    suite.teardown = read_expanded_steps(reader, fields.given("teardown"), &groups, &mut arguments)?;
    suite.given = defaults.given.clone();
    suite.given.vars = arguments.vars;
    match fields.entry("tests") {
        Some(Entry { node: Node { value: Value::List(tests), .. }, line, .. }) => {
            read_tests(reader, tests, *line, &defaults, &groups, &users, suite)?;
        }
        Some(entry) => reader.mismatch(entry, "a list of tests").unwrap_or_default(),
        None if has_slip_for(entries, &["tests"], &known) => {}
        None => reader.fault(line, "the suite has no \"tests\""),
    }
    Ok(read_definitions(reader, &fields, &suite.file, &mut suite.warnings))
}

fn read_suite_settings(reader: &mut Reader<'_>, fields: &Fields<'_>, suite: &mut Suite) -> Test {
    if let Some(entry) = fields.given("base_url") {
        (suite.base_url, suite.base_url_line) = (reader.text(entry), entry.line);
    }
    suite.vars = fields.given("vars").and_then(|entry| reader.vars(entry)).unwrap_or_default();
    suite.safe_requests = fields.given("safe_requests").map(|entry| reader.texts(entry, &[])).unwrap_or_default();
    apply_shared_keys(reader, fields, suite.blank_test(1))
}

/// `test` with the shared keys among `fields` applied.
fn apply_shared_keys(reader: &mut Reader<'_>, fields: &Fields<'_>, mut test: Test) -> Test {
    let Test { spec, given, .. } = &mut test;
    for (key, names, separators) in [("tags", &mut spec.tags, &[',', ' '][..]), ("locks", &mut spec.locks, &[','])] {
        names.extend(fields.given(key).map(|entry| reader.texts(entry, separators)).unwrap_or_default());
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
    }
    apply_marks(reader, fields, &mut spec.tags);
    spec.timeout_ms = fields.given("timeout").and_then(|entry| reader.milliseconds(entry)).or(spec.timeout_ms);
    spec.retries = fields.given("retries").and_then(|entry| reader.count(entry)).or(spec.retries);
    spec.restart = fields.given("restart").and_then(|entry| reader.flag(entry)).unwrap_or(spec.restart);
    if let Some(entry) = fields.given("browser") {
        read_browser(reader, entry, &mut given.browser);
        given.browser_line = Some(entry.line);
    }
    given.files.extend(fields.given("files").map(|entry| reader.texts_by_line(entry, &[])).unwrap_or_default());
    test
}

fn read_tests(
    reader: &mut Reader<'_>,
    nodes: &[Node],
    line: u32,
    defaults: &Test,
    groups: &Groups,
    users: &Users,
    suite: &mut Suite,
) -> Result<(), Fault> {
    let (shared, known) = (suite.shared_bytes(), [TEST_KEYS, SHARED_KEYS, MARK_KEYS].concat());
    reader.budget.spend((defaults.bytes() + shared).saturating_mul(nodes.len()), line)?;
    if nodes.is_empty() {
        reader.fault(line, "the list of tests is empty");
    }
    for node in nodes {
        let Value::Map(entries) = &node.value else {
            reader.fault(node.line, format!("a test is a map with \"steps\" or \"scenario\", not {}", node.kind()));
            continue;
        };
        let fields = reader.fields(entries, "a test", &known);
        if ["steps", "scenario"].iter().all(|key| fields.entry(key).is_none())
            && !has_slip_for(entries, &["steps", "scenario"], &known)
        {
            reader.fault(node.line, "this test needs \"steps\" or \"scenario\"");
        }
        let mut test = read_test(reader, &fields, node.line, defaults, groups)?;
        let switch = users.chosen(reader, fields.entry("user")).filter(|_| !test.steps.is_empty());
        test.spec.steps.splice(..0, switch);
        match fields.entry("examples") {
            Some(entry) => suite.tests.extend(expand_examples(reader, entry, &test, shared)?),
            None => suite.tests.push(test),
        }
    }
    Ok(())
}

fn read_test(
    reader: &mut Reader<'_>,
    fields: &Fields<'_>,
    line: u32,
    defaults: &Test,
    groups: &Groups,
) -> Result<Test, Fault> {
    let (listed, scenario) = (fields.entry("steps"), fields.entry("scenario"));
    match (listed, scenario) {
        (Some(_), Some(entry)) => reader.fault(entry.line, "a test has \"steps\" or \"scenario\", not both"),
        (Some(Entry { node: Node { value: Value::List(steps), .. }, line, .. }), _) if steps.is_empty() => {
            reader.fault(*line, "\"steps\" is empty: a test needs at least one step");
        }
        _ => {}
    }
    let mut arguments = Arguments::default();
    let mut steps = read_expanded_steps(reader, listed, groups, &mut arguments)?;
    steps.extend(scenario.and_then(|entry| read_step_under(reader, entry)));
    let teardown = read_expanded_steps(reader, fields.given("teardown"), groups, &mut arguments)?;
    steps.extend(teardown.into_iter().map(|step| StepSpec { teardown: true, ..step }));
    let mut test = apply_shared_keys(reader, fields, defaults.clone());
    test.spec.id = TestId::new(fields.given("id").and_then(|entry| reader.text(entry)).unwrap_or_default());
    test.spec.name = fields.given("name").and_then(|entry| reader.text(entry)).unwrap_or_default();
    (test.spec.line, test.spec.steps, test.given.vars) = (line, steps, arguments.vars);
    Ok(test)
}

fn read_expanded_steps(
    reader: &mut Reader<'_>,
    entry: Option<&Entry>,
    groups: &Groups,
    arguments: &mut Arguments,
) -> Result<Vec<StepSpec>, Fault> {
    let items: Vec<StepItem> = entry.map(|entry| read_steps(reader, entry)).unwrap_or_default();
    expand_groups(reader, &items, groups, arguments)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::super::{browser, steps};
    use super::*;

    #[test]
    fn the_json_schema_has_the_keys_that_the_reader_knows() {
        let schema: serde_json::Value = serde_json::from_str(JSON_SCHEMA).unwrap();
        for (name, keys) in [
            ("suite", [SUITE_KEYS, SITE_KEYS, SHARED_KEYS, PHRASE_KEYS, USER_KEYS, MARK_KEYS].concat()),
            ("test", [TEST_KEYS, SHARED_KEYS, MARK_KEYS].concat()),
            ("step", steps::STEP_KEYS.to_vec()),
            ("request", crate::request::KEYS.to_vec()),
            ("browser", browser::KEYS.to_vec()),
        ] {
            let listed = schema["definitions"][name]["properties"].as_object().unwrap().keys().map(String::as_str);
            assert_eq!(listed.collect::<BTreeSet<_>>(), keys.into_iter().collect(), "{name}");
        }
    }
}
