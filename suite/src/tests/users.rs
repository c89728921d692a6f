//! Named setups, and the user that a test begins as.

use troupe_protocol::StepSpec;

use super::{clean, sole_problem};

fn lines(steps: &[StepSpec]) -> Vec<String> {
    steps.iter().map(|step| format!("{}: {}", step.line.unwrap(), step.text)).collect()
}

#[test]
fn users_follow_the_setup_and_a_test_begins_with_a_switch_to_its_own_or_the_suites() {
    let suite = clean(
        "a.yaml",
        "users:\n  bob: [Go to /bob]\nsetup: [Go to /seed]\nuser: bob\ntests:\n- steps: [Reload]\n\
         - {user: none, steps: [Reload]}\n- {user: default, steps: [Reload]}\n",
    );
    assert_eq!(lines(&suite.setup), ["3: Go to /seed", r#"2: Switch to user "bob""#, "2: Go to /bob"]);
    let first: Vec<_> = suite.tests.iter().map(|test| lines(&test.steps).remove(0)).collect();
    assert_eq!(first, [r#"4: Switch to user "bob""#, r#"7: Switch to user "none""#, "8: Reload"]);
}

#[test]
fn a_bad_user_is_refused_at_its_line() {
    let many: String = (1..=8).map(|number| format!("\n  u{number}: [Reload]")).collect();
    for (users, user, expected) in [
        ("{alice: [Reload]}", "alise", r#"a.yaml:3: the suite has no user "alise""#),
        ("{bob: [Reload]}", "[bob]", r#"a.yaml:3: "user" must be a user's name"#),
        ("{none: [Reload]}", "none", r#"a.yaml:1: "none" is for a test that begins signed out"#),
        ("{default: [Reload]}", "none", r#"a.yaml:1: "default" is the user of the suite's own setup"#),
        ("{bob: []}", "bob", r#"a.yaml:1: the user "bob" has no steps"#),
        ("[bob]", "none", r#"a.yaml:1: "users" must be a map"#),
        (many.as_str(), "u1", r#"a.yaml:9: the user "u8" is over the limit of 8"#),
    ] {
        let problem = sole_problem("a.yaml", format!("users: {users}\ntests:\n- {{user: {user}, steps: [Reload]}}"));
        assert!(problem.starts_with(expected), "{problem}");
    }
}

#[test]
fn a_tagged_scenario_signs_a_user_in_and_only_then_does_a_tag_choose_one() {
    let feature = |setup: &str, user: &str| {
        format!(
            "Feature: F\nBackground:\nGiven I reload\n@user:{user}\nScenario: A\nWhen I go back\n\
             {setup}\nScenario: B\nGiven I go to /bob\n"
        )
    };
    let suite = clean("a.feature", feature("@troupe:setup:bob", "bob"));
    assert_eq!(lines(&suite.setup), [r#"8: Switch to user "bob""#, "9: I go to /bob"]);
    let steps: Vec<_> = suite.tests.iter().map(|test| lines(&test.steps)).collect();
    assert_eq!(steps, [[r#"5: Switch to user "bob""#, "3: I reload", "6: I go back"]]);
    assert_eq!(clean("a.feature", feature("", "bob")).tests[0].steps.len(), 2);
    assert!(
        sole_problem("a.feature", feature("@troupe:setup:bob", "eve"))
            .starts_with("a.feature:5: the suite has no user")
    );
}
