//! A secret's value reaches the page, and nothing else.

use std::fs;
use std::path::Path;

use serde_json::json;
use troupe_fixture::{PASSWORD, Site, TestStore, journey};
use troupe_protocol::Verdict;

use crate::support::{Project, Running, TIME_TO_FAIL, assert_mentions, failure};

/// Repeats what was typed, in every encoding, everywhere that a runner looks.
pub const ECHO: &str = r#"<!doctype html><form action="/echo"><input aria-label="Word" name="word"><button>Send</button></form>
<script>
  const word = new URLSearchParams(location.search).get("word");
  if (word) {
    const html = word.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const json = JSON.stringify(word);
    const forms = [word, encodeURIComponent(word), encodeURI(word), html, html.replaceAll('"', "&quot;"),
                   json, json.replace("é", "\\u00e9")];
    for (const form of forms) {
      document.body.append(Object.assign(document.createElement("button"), { textContent: `Echo ${form}` }));
      console.error(`logged ${form}`);
    }
    // Wherever a long message is cut, some copy lies across the cut.
    console.error(`${word} `.repeat(2000));
    document.title = document.forms[0].word.value = word;
    localStorage.word = word;
    document.cookie = `word=${encodeURIComponent(word)}`;
    fetch(`/status/500?word=${encodeURIComponent(word)}`, { method: "POST", body: word });
  }
</script>"#;

/// The password's first and last words survive every encoding, and one of them survives a cut.
#[track_caller]
pub fn assert_no_secret(place: &str, text: &str) {
    for word in [PASSWORD.split(' ').next().unwrap(), PASSWORD.rsplit(' ').next().unwrap()] {
        if let Some((before, after)) = text.split_once(word) {
            let start = before.char_indices().rev().nth(120).map_or(0, |(at, _)| at);
            let after: String = after.chars().take(60).collect();
            panic!("the secret is in {place}: {:?}", [&before[start..], word, &after].concat());
        }
    }
}

/// Returns the text of all the files.
fn search_files(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| search_files(&entry.unwrap().path())).collect();
    }
    let text = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    assert_no_secret(&path.display().to_string(), &text);
    text
}

fn an_echoed_secret_is_nowhere(store: &TestStore) {
    let (site, project) = (Site::start(), Project::with_store(store.url()));
    site.page("/echo", ECHO);
    let failing = [
        r#"Verify "Echo nothing" is visible"#,
        r#"Click "Echo""#,
        r#"Verify the title is "Calm""#,
        r#"Verify the URL contains "/calm""#,
        r#"Verify "Word" has value "calm""#,
        r#"Verify "${secret.PASSWORD}" is not visible"#,
    ];
    let echo =
        |last| json!({"steps": ["Go to /echo", r#"Fill "Word" with "${secret.PASSWORD}""#, r#"Click "Send""#, last]});
    let tests: Vec<_> = [json!({"steps": journey("Ada")})].into_iter().chain(failing.map(echo)).collect();
    let suite = json!({"base_url": site.url(), "tests": tests});
    let run = project.run(&suite, &["--step-timeout", TIME_TO_FAIL, "--junit", "junit.xml"]).exits(1);
    assert_no_secret("the output", &run.output());

    let results = run.results();
    assert_eq!(results.tests[0].verdict, Some(Verdict::Passed), "the true value reaches the site\n{run}");
    for (test, step) in results.tests[1..].iter().zip(failing) {
        assert_eq!(failure(test).step.as_deref(), Some(step));
        assert_mentions(&failure(test).console_errors.concat(), &["logged ${secret.PASSWORD}"]);
    }
    for test in &results.tests {
        for command in ["events", "show"] {
            let printed = project.troupe(&[command, test.thread_id.as_ref().unwrap().as_str()]).exits(0);
            assert_no_secret(command, &printed.mentions(&["${secret.PASSWORD}"]).output());
        }
    }
    for folder in [project.folder(), store.folder()] {
        assert!(search_files(folder).contains("${secret.PASSWORD}"), "the search reads what was written");
    }
}

#[test]
fn an_echoed_secret_is_in_no_output_and_not_in_sqlite() {
    an_echoed_secret_is_nowhere(&TestStore::sqlite());
}

#[test]
fn an_echoed_secret_is_in_no_output_and_not_in_redis() {
    an_echoed_secret_is_nowhere(&TestStore::redis());
}

#[test]
fn a_pattern_takes_all_of_a_secret_or_none_of_it() {
    let (site, project) = (Site::start(), Project::new());
    site.page(
        "/echo",
        r#"<input aria-label="Word" oninput="shown.textContent = `Order 12, key $${value}.`"><p id=shown>"#,
    );
    let steps = [
        "Go to /echo",
        r#"Fill "Word" with "${secret.PASSWORD}""#,
        r#"Remember the text matching "^(.{6})" in the value of "Word" as start"#,
        r#"Remember the text matching "\w+" in the value of "Word" as words"#,
        r#"Remember the text matching "key .\w+" as across"#,
        r#"Remember the text matching "Order (\d+)" as beside"#,
        r#"Verify "Word" has value "${start}""#,
    ];
    let run = project.run(&json!({"base_url": site.url(), "tests": [{"steps": steps}]}), &[]);
    assert_no_secret("the output", &run.output());
    let events = project.events(run.exits(0).results().tests[0].thread_id.as_ref().unwrap());
    assert_no_secret("the log", &json!(events).to_string());
    let remembered = events.iter().filter_map(|event| event["remembered"].as_object()).flatten();
    assert_eq!(
        remembered.map(|(name, value)| format!("{name}={}", value.as_str().unwrap())).collect::<Vec<_>>(),
        ["start=${secret.PASSWORD}", "words=${secret.PASSWORD}", "across=key ${$}${secret.PASSWORD}", "beside=12"]
    );
}

#[test]
fn what_a_field_has_kept_of_a_secret_is_not_shown_and_another_spelling_is_not_remembered() {
    let (site, project) = (Site::start(), Project::new());
    let piece = &PASSWORD[..PASSWORD.len() - 2];
    site.page("/short", &format!("<input aria-label=Word maxlength={}>", piece.len()));
    let cut = [
        "Go to /short",
        r#"Type "${secret.PASSWORD}" into "Word" key by key"#,
        r#"Verify "Word" has value "x" within 1 second"#,
    ];
    site.page("/long", "<input aria-label=Word id=word>");
    let respelled = [
        "Go to /long",
        r#"Fill "Word" with "${secret.PASSWORD}""#,
        r#"Remember the result of the script "word.value.toUpperCase()" as word"#,
    ];
    let tests = json!([{"steps": cut}, {"steps": respelled}]);
    let run = project.run(&json!({"base_url": site.url(), "tests": tests}), &[]);
    assert!(!run.output().contains(piece), "{run}");
    run.mentions(&["a part of ${secret.PASSWORD}", "PASSWORD in other letter case"]);
}

#[test]
fn a_one_time_code_goes_only_to_the_hosts_of_its_seed() {
    let (own, other, project) = (Site::start(), Site::start(), Project::new());
    let fill = r#"Fill "Password" with "${totp.SEED}""#;
    let tests = json!({"base_url": own.url(), "tests": [
        {"steps": ["Go to /login", fill]},
        {"steps": [format!("Go to {}/login", other.url()), fill]},
        {"steps": [format!("Go to {}/todo?code=${{totp.SEED}}", other.url())]},
    ]});
    project.write("suite.json", tests);
    let hosts = format!("SEED={}", own.url().trim_start_matches("http://"));
    let mut run = project.command(&[
        "run",
        "suite.json",
        "--json",
        "-",
        "--secret-hosts",
        &hosts,
        "--step-timeout",
        TIME_TO_FAIL,
    ]);
    let results = Running::start(run.env("TROUPE_SECRET_SEED", "GEZDGNBVGY3TQOJQ")).finish().exits(1).results();
    assert_eq!(results.tests[0].verdict, Some(Verdict::Passed));
    results.tests[1..].iter().for_each(|test| assert_mentions(&failure(test).message, &["SEED may not be typed"]));
    assert_eq!(other.count("GET /todo"), 0);
}
