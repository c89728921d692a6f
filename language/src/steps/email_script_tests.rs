//! The steps about email, conditions and script.

use troupe_protocol::StepSpec;

use super::{is_plainly_an_action, objection_to_condition, parse_current, print_step, read};

const PAGES: [&str; 2] = [include_str!("../../../docs/email.md"), include_str!("../../../docs/conditions.md")];

#[track_caller]
fn printed(text: &str) -> String {
    let reading = read(&StepSpec { text: text.to_owned(), ..StepSpec::default() });
    assert!(reading.direct.len() == 1 && !reading.loose, "{text}: {reading:?}");
    let printed = print_step(&reading.direct[0]);
    assert_eq!(parse_current(&printed).as_ref(), reading.direct.first(), "{text}");
    printed
}

#[test]
fn every_example_in_the_manual_is_exact_and_is_read_the_same_when_printed() {
    let tables = PAGES.iter().flat_map(|page| page.split("\n\n")).filter(|block| block.starts_with("| Step |"));
    assert!(tables.flat_map(|table| table.split('`').skip(1).step_by(2)).map(printed).count() > 20);
}

#[test]
fn other_wordings_mean_the_same() {
    for (text, exact) in [
        (r#"I open the email titled "Hi" for "a@b""#, r#"Open the email to "a@b" with the subject "Hi""#),
        (
            r#""a@b" should not receive an email within 2 seconds"#,
            r#"Verify no email is sent to "a@b" within 2 seconds"#,
        ),
        (r#"If I see "A, if then" then I click "B"."#, r#"If "A, if then" is visible, click "B""#),
        (r#"If "A" is visible, click it"#, r#"If "A" is visible, click "A""#),
        (r#"Click "B" if "A" is not visible"#, r#"If "A" is not visible, click "B""#),
        (r#"Click "B" in the dialog if it is visible"#, r#"If "B" is visible in the dialog, click "B" in the dialog"#),
        (r#"If "A" is visible, click "B", then press Enter"#, r#"If "A" is visible, click "B" and press Enter"#),
        ("Execute the script:\n\"\"\"\nf(\"a\")\ng()\n\"\"\"", "Run the script \"f(\\\"a\\\")\ng()\""),
        ("Remember the result of the script as x:\n```\n1\n```", r#"Remember the result of the script "1" as x"#),
        (
            "If \"A\" is visible, run the script:\n```\nif (a, b) c\n```",
            r#"If "A" is visible, run the script "if (a, b) c""#,
        ),
    ] {
        assert_eq!(printed(text), exact);
    }
}

#[test]
fn nothing_that_shows_something_can_follow_a_condition() {
    for then in [
        r#"verify "B" is visible"#,
        r#"click "B" and verify "C" is visible"#,
        "remember the URL as page",
        r#"remember the result of the script "1" as x"#,
        r#"if "B" is visible, click "B""#,
    ] {
        let text = format!(r#"If "A" is visible, {then}"#);
        assert_eq!(parse_current(&text), None, "{text}");
        assert!(objection_to_condition(&text).is_some(), "{text}");
    }
}

#[test]
fn a_guess_a_file_and_a_step_of_many_conditions_are_not_direct() {
    let many = r#"If "A" is visible, "#.repeat(200) + "reload";
    for text in
        ["If welcome message appears, reload", r#"If "A" is visible, click Save"#, r#"Run the script "seed.sh""#, &many]
    {
        assert_eq!(parse_current(text), None, "{text}");
    }
}

#[test]
fn they_are_actions_after_then_and_never_expected_results() {
    for text in [r#"If "A" is visible, reload"#, r#"Open the email to "a@b""#, r#"Run the script "f()""#] {
        assert!(is_plainly_an_action(text), "{text}");
        assert!(!read(&StepSpec { text: text.to_owned(), expect: true, ..StepSpec::default() }).is_direct(), "{text}");
    }
}
