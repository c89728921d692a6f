use std::collections::BTreeMap;

use serde_json::{Value, json};
use troupe_protocol::{BrowserAction, StepSpec, is_off_page};

use super::*;
use crate::Secrets;
use crate::steps::{json_problem, parse_current, print_step, read};

const MANUAL: &str = include_str!("../../../docs/requests.md");

#[track_caller]
fn action(step: &str) -> BrowserAction {
    parse_current(step).unwrap_or_else(|| panic!("not direct: {step}"))
}

fn filled(step: &str, n: &str) -> Result<FilledRequest, String> {
    let BrowserAction::Request(request) = action(step).unqualified() else { panic!("{step}") };
    let vars = BTreeMap::from([("n", n), ("v", "\"")].map(|(name, value)| (name.to_owned(), value.to_owned())));
    fill_request(&request, Some("http://shop.test"), &vars, &Secrets::default())
}

fn body(step: &str, n: &str) -> String {
    filled(step, n).unwrap().body.unwrap().1
}

#[test]
fn every_example_of_the_manual_is_exact_and_is_read_the_same_when_printed() {
    let tables = MANUAL.split("\n\n").filter(|block| block.starts_with("| Step |"));
    let mut examples: Vec<String> =
        tables.flat_map(|table| table.split('`').skip(1).step_by(2)).map(str::to_owned).collect();
    for line in MANUAL.split("```steps\n").skip(1).filter_map(|rest| rest.split("```").next()).flat_map(str::lines) {
        match examples.last_mut().filter(|_| line.starts_with("  ")) {
            Some(step) => step.extend(["\n", line.trim()]),
            None => examples.push(line.to_owned()),
        }
    }
    assert!(examples.len() > 30);
    examples.extend(
        [
            r#"Send PURGE "/a b." with the JSON "\"x\"""#,
            r#"The user sends a post request to /a with the "X" header set to "", and the JSON ${n}"#,
            "Send POST /a with the text:\n\"\"\"\n{a\n| \"b\" |\n\"\"\"",
            "Send POST /a\n\"\"\"\n[1e3, -0.5, \"\\n“\", {}]\n\"\"\"",
            "Send GET ${n} with the headers:\n| A | b |",
        ]
        .map(str::to_owned),
    );
    for text in examples {
        let (reading, action) = (read(&StepSpec { text: text.clone(), ..StepSpec::default() }), action(&text));
        assert!(!reading.loose && is_off_page(&action, true), "{text}");
        assert_eq!(request_problems(&action, false), [""; 0], "{text}");
        assert_eq!(parse_current(&print_step(&action)), Some(action), "{text}");
    }
}

#[test]
fn what_only_resembles_a_request_is_not_read_as_one() {
    for text in [
        r#"Send SMS to "Bob""#,
        r#"Send a FRIEND request to "Bob""#,
        "Send a post to ${friend}",
        "Send options to bob.smith",
        "Send POST /a with enthusiasm",
        r#"Send POST /a with {} and the text "b""#,
        r#"Verify the response at "$.a" is "1" in the dialog"#,
    ] {
        assert_eq!(parse_current(text), None, "{text}");
    }
}

#[test]
fn a_variable_cannot_change_the_form_of_a_body_or_a_url() {
    let hostile = r#"x", "admin": true, "y": "\"#;
    let json = |n| serde_json::from_str::<Value>(&body(r#"Send POST /a with {"a": "${n}", "b": ${n}}"#, n)).unwrap();
    assert_eq!([json(hostile), json("2")], [json!({"a": hostile, "b": hostile}), json!({"a": "2", "b": 2})]);
    assert_eq!(json("1, \"c\": 2")["b"], "1, \"c\": 2");
    assert_eq!(body("Send POST /a with the JSON ${n}", r#"{"a": "${v}"}"#), r#"{"a": "\""}"#);
    assert_eq!(body("Send POST /a with the form a=${n}", "b&c=d e"), "a=b%26c%3Dd+e");

    let url = |step, n| filled(step, n).map(|request| request.url);
    assert_eq!(url("Send GET /a/${n}?q=${n}", "b/?#&").unwrap(), "http://shop.test/a/b%2F%3F%23%26?q=b%2F%3F%23%26");
    assert_eq!(url("Send GET ${n}/a", "http://api.test/v1").unwrap(), "http://api.test/v1/a");
    assert_eq!(url("Send GET /a?q=${n}", "").unwrap(), "http://shop.test/a?q=");
    assert!(["", ".", ".."].iter().all(|n| url("Send DELETE /a/${n}", n).is_err()));
    assert!(filled(r#"Send GET /a with the header "A" set to "${n}""#, "b\r\nC: d").is_err());

    let vars = BTreeMap::from([("n".to_owned(), "O'Neil".to_owned())]);
    assert_eq!(fill_path("$[?@.a == '${n}']", &vars, &Secrets::default()).unwrap(), r"$[?@.a == 'O\u0027Neil']");
}

#[test]
fn a_bad_step_has_a_problem_before_it_runs() {
    let large = format!(r#"Send POST /a with the text "{}""#, "a".repeat(MAX_REQUEST_BYTES));
    for (step, cause) in [
        ("Send GET /a", "needs a base URL"),
        (r#"Send GET "data:text/plain,a""#, "not an http"),
        ("Send TRACE http://shop.test", "cannot send TRACE"),
        (r#"Send GET ${n} with the header "A b" set to "c""#, "not the name of a header"),
        (r#"Send GET ${n} with the header "Host" set to "c""#, "cannot set"),
        (r#"Verify the response at "cart" is "2""#, "not a JSON path"),
        (r#"Verify the text of "Total" is the response at "$.a""#, "remember one"),
        (&large, "1 MiB"),
    ] {
        assert!(request_problems(&action(step), true).iter().any(|problem| problem.contains(cause)), "{cause}");
    }
    for step in ["Send POST /a with {a: 1}", r#"I send POST /a with {"a": 1"#, "Send POST /a:\n```\n[1 2]\n```"] {
        assert!(parse_current(step).is_none() && json_problem(step).is_some(), "{step}");
    }
}

#[test]
fn each_check_holds_and_fails_as_it_should() {
    let body = r#"{"id": 9007199254740993, "price": 2.50, "zip": "007", "paid": false, "none": [], "unset": null, "tags": [["a"], []],
        "items": [{"name": "Red kettle"}, {"name": "Mug"}]}"#;
    let headers = vec![("etag".to_owned(), "7".to_owned())];
    let response = Response { url: "http://shop.test/a".to_owned(), status: 201, headers, body: body.to_owned() };
    for (subject, holds, fails) in [
        ("status", "is 201", "is 200"),
        (r#"at "$.id""#, "is 9007199254740993", "is 9007199254740992"),
        (r#"at "$.price""#, r#"is "2.5""#, "is greater than 2.5"),
        (r#"at "$.price""#, "is 1 more than 1.5", "is 1 less than 1.5"),
        (r#"at "$.zip""#, r#"is "007""#, "is 7"),
        (r#"at "$.paid""#, "is false", "is not false"),
        (r#"at "$.paid""#, "exists", "does not exist"),
        (r#"at "$.gone""#, "does not exist", r#"is not "a""#),
        (r#"at "$.none""#, "is empty", "is not empty"),
        (r#"at "$.items""#, "has 2 items", "has 1 item"),
        (r#"at "$.items""#, r#"contains "Mug""#, r#"does not contain "Mug""#),
        (r#"at "$.items[*].name""#, r#"contains "Red kettle""#, r#"contains "kettle""#),
        (r#"at "$.items[*].name""#, r#"is not "Cup""#, r#"is not "Mug""#),
        (r#"at "$.items[*].name""#, r#"matches "[A-Z]""#, r#"matches "Mug""#),
        (r#"at "$.items[*].name""#, r#"is '["Red kettle", "Mug"]'"#, r#"is "Mug""#),
        (r#"at "$.items""#, "is not null", "is null"),
        (r#"at "$.tags[*]""#, r#"is not '["b"]'"#, r#"is not "[]""#),
        (r#"at "$.tags[0]""#, r#"is '["a"]'"#, r#"is not "a""#),
        (r#"at "$.unset""#, "is empty", "is not empty"),
        (r#"at "$.unset""#, "is null", r#"matches "\w+""#),
        (r#"at "$.unset""#, r#"does not contain "l""#, r#"starts with "n""#),
        (r#"header "ETag""#, "is 7", r#"contains "8""#),
        ("body", r#"matches "Mug""#, r#"matches "Cup""#),
        ("URL", r#"ends with "/a""#, r#"ends with "/b""#),
    ] {
        let judged = |claim| match action(&format!("Verify the response {subject} {claim}")) {
            BrowserAction::Verify(check) => judge_response(&response, &check).is_ok(),
            other => panic!("{other}"),
        };
        assert_eq!([judged(holds), judged(fails)], [true, false], "{subject}: {holds}, {fails}");
    }
}
