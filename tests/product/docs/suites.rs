//! Every suite in the manual passes.

use serde_json::Value;
use troupe_fixture::Site;

use super::reader::Reader;
use super::samples::{exactly, pages, samples};

const PROFILE: &str = "<input type=file aria-label='Your CV'>\
                       <input type=file aria-label=Picture onchange='this.after(`Got ${this.files[0].name}`)'>";

fn reader_with_a_model() -> Reader {
    let mut reader = Reader::new();
    reader.export("TROUPE_MODEL", "openai-compatible/scripted");
    reader.export("TROUPE_MODEL_URL", &reader.model.url());
    reader
}

#[track_caller]
fn assert_passes(reader: &mut Reader, ending: &str, suite: &str, site: &str) -> Value {
    reader.write(&format!("sample.{ending}"), suite);
    let ran =
        reader.types(&format!("troupe run sample.{ending} --base-url {site} --recordings off --json -")).remove(0);
    let results = ran.json();
    assert!(!ran.stderr.contains("warning") && results["summary"]["total"] != 0, "{suite}\n{ran}");
    assert_eq!(results["summary"]["passed"], results["summary"]["total"], "{suite}\n{ran}");
    results
}

#[test]
fn those_in_yaml_pass() {
    let (mut reader, site) = (reader_with_a_model(), Site::start());
    site.page("/profile", PROFILE);
    ["data/logo.png", "data/cv.pdf"].iter().for_each(|upload| reader.write(upload, "content"));
    let suites: Vec<String> = pages().iter().flat_map(|page| samples(page, "yaml")).collect();
    assert!(suites.len() >= 7);
    for suite in suites {
        let url = if suite.contains("/profile") { site.url() } else { reader.shop.url.clone() };
        if suite.contains(" looks like ") {
            reader.write("sample.yaml", &suite);
            reader.project.troupe(&["run", "sample.yaml", "--base-url", &url]).exits(1);
            reader.types("troupe approve");
        }
        assert_passes(&mut reader, "yaml", &suite, &url);
    }
}

#[test]
fn the_feature_that_signs_a_user_in_passes() {
    let (mut reader, [feature]) = (Reader::new(), exactly("docs/users.md", "gherkin"));
    let url = reader.shop.url.clone();
    assert_eq!(assert_passes(&mut reader, "feature", &feature, &url)["summary"]["total"], 1);
}

#[test]
fn those_in_the_other_formats_pass() {
    let mut reader = reader_with_a_model();
    for (language, ending) in [("gherkin", "feature"), ("markdown", "md"), ("csv", "csv")] {
        let (suites, url) = (samples("docs/formats.md", language), reader.shop.url.clone());
        assert!(!suites.is_empty());
        suites.iter().for_each(|suite| drop(assert_passes(&mut reader, ending, suite, &url)));
    }
}

/// The places in `shown` that `real` lacks.
fn missing(shown: &Value, real: &Value) -> Vec<String> {
    match shown {
        _ if real.is_null() => vec![String::new()],
        Value::Array(items) => missing(&items[0], &real[0]),
        Value::Object(keys) => keys
            .iter()
            .flat_map(|(key, value)| missing(value, &real[key]).into_iter().map(move |rest| format!("/{key}{rest}")))
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn results_have_the_keys_that_are_shown() {
    let (mut reader, [shown]) = (Reader::new(), exactly("docs/command-line.md", "json"));
    let url = reader.shop.url.clone();
    let real = assert_passes(&mut reader, "yaml", "- steps: [Go to /products]", &url);
    assert_eq!(missing(&serde_json::from_str(&shown).unwrap(), &real), [""; 0]);
}
