//! The steps of docs/mocks.md and docs/time-and-place.md.

use troupe_protocol::{BrowserAction, Check};

use super::{parse_current, print_step};

const MANUALS: [&str; 2] = [include_str!("../../../docs/mocks.md"), include_str!("../../../docs/time-and-place.md")];

/// None for a step of another kind.
fn problem(step: &str) -> Option<Option<String>> {
    match parse_current(step)?.unqualified() {
        BrowserAction::Simulate(simulation) => Some(simulation.problem()),
        BrowserAction::Verify(Check::Sent(check)) => Some(check.problem()),
        _ => None,
    }
}

#[test]
fn every_example_is_sound_and_is_read_the_same_when_printed() {
    let tables = MANUALS.iter().flat_map(|page| page.split("\n\n")).filter(|block| block.starts_with("| Step |"));
    let examples: Vec<&str> = tables.flat_map(|table| table.split('`').skip(1).step_by(2)).collect();
    assert!(examples.len() > 40);
    for text in examples {
        assert_eq!(problem(text), Some(None), "{text}");
        let action = parse_current(text).unwrap();
        assert_eq!(parse_current(&print_step(&action)), Some(action), "{text}");
    }
}

#[test]
fn other_wordings_mean_the_same() {
    for (text, printed) in [
        ("I stub get requests to /a to return [1] with status 201", "Mock GET /a with status 201 and [1]"),
        ("Mock GET /a with:\n\"\"\"\n{\"a\": 1}\n\"\"\"", r#"Mock GET /a with {"a": 1}"#),
        (
            r#"Mock "/a b" with "say \"hi\"" after 1500ms"#,
            r#"Mock any request to "/a b" with "say \"hi\"" after 1500 ms"#,
        ),
        ("Block *://ads.test/*.", "Mock any request to *://ads.test/* with a network failure"),
        (r#"No POST to /a with "b" was sent"#, r#"Verify a POST to /a was not sent with "b""#),
        ("Verify 2 PUT requests to /a were sent", "Verify a PUT to /a was sent 2 times"),
        ("Advance the clock by an hour and 30 minutes", "Advance the clock by 90 minutes"),
        ("Set my location to -33.9,18.4", "Set the position to -33.9, 18.4"),
    ] {
        assert_eq!(parse_current(text).map(|action| print_step(&action)).as_deref(), Some(printed));
    }
}

#[test]
fn bad_input_is_read_and_has_its_cause() {
    for (text, cause) in [
        (r#"Mock GET /a with {"price": }"#, "no valid JSON"),
        (r#"Mock GET /a with {"price: 7}"#, "no valid JSON"),
        ("Verify a POST to /a was sent with {a: 1}", "no valid JSON"),
        ("Mock GET api/price with status 500", "begin it with /"),
        ("Mock GET /a with status 302", "not 302"),
        ("Delay GET /a by 2 hours", "at most 10 minutes"),
        ("Set the clock to 2031-02-30 09:00", "is no time"),
        ("Advance the clock by 0 seconds", "1 ms to"),
        ("Set the position to 91, 0", "a latitude"),
    ] {
        assert!(problem(text).flatten().is_some_and(|problem| problem.contains(cause)), "{text}");
    }
}

#[test]
fn steps_about_the_app_are_not_taken() {
    for text in [
        r#"Block "Bob""#,
        r#"Grant the "admin" permission"#,
        r#"Set the location to "Paris""#,
        r#"Verify a request to "Bob" was sent"#,
        "Verify no POST to /a was not sent",
        "Verify a POST to /a was sent in the dialog",
    ] {
        assert_eq!(problem(text), None, "{text}");
    }
}
