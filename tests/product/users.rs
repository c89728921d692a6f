//! Several users in one test, named setups, and steps about cookies and storage.

use serde_json::{Value, json};
use troupe_fixture::{PASSWORD, Site};
use troupe_protocol::Verdict;

use crate::support::{Project, assert_mentions, failure};

const TOKEN: &str = "0123456789abcdef0123456789abcdef";
const SHOWS_DATA: &str = "<p id=p></p><script>p.append(`Cookies (${document.cookie}) Local (${localStorage.a}) \
                          Session (${sessionStorage.a})`)</script>";

fn sign_in(name: &str) -> Value {
    let form = format!("Fill form: Email={name}@example.test, Password=${{secret.PASSWORD}}");
    json!(["Go to /login", form, r#"Click "Sign in""#, r#"Verify "Welcome" is visible"#])
}

#[test]
fn users_are_signed_in_once_and_share_nothing() {
    let (site, project) = (Site::start(), Project::new());
    site.page("/data", SHOWS_DATA);
    let is = |name: &str| format!(r#"Verify "{name}@example.test" is visible"#);
    let suite = json!({"base_url": site.url(), "setup": sign_in("ada"), "users": {"bob": sign_in("bob")}, "tests": [
        {"steps": [
            is("ada"), r#"Switch to user "bob""#, is("bob"), "Go to /register", r#"Fill "Name" with "Bob""#,
            r#"Switch to user "eve""#, "Go to /products", r#"I should be on "/login""#,
            "Switch back to the default user", "Reload", is("ada"), "Clear cookies", "Reload", r#"I should be on "/login""#,
            r#"Switch to user "bob""#, r#"Verify "Name" has value "Bob""#, r#"Verify the cookie "login" exists"#,
        ]},
        {"user": "${who}", "examples": [{"who": "bob"}], "steps": ["Go to /products", is("bob")]},
        {"user": "none", "steps": [
            r#"Set the cookie "a" to "${secret.PASSWORD}""#, "Go to /data", r#"Verify the cookie "login" does not exist"#,
            r#"Verify "Cookies (a=${secret.PASSWORD})" is visible"#, r#"Set the cookie "a" to "1""#,
            r#"Set the local storage item "a" to "2""#, r#"Set the session storage item "a" to "3""#, "Reload",
            r#"Verify "Cookies (a=1) Local (2) Session (3)" is visible"#, r#"Verify the cookie "a" is "1""#,
            r#"Remember the local storage item "a" as two"#, r#"Verify the session storage item "a" is 1 more than "${two}""#,
            r#"Delete the cookie "a""#, r#"Delete the local storage item "a""#, "Clear session storage", "Reload",
            r#"Verify "Cookies () Local (undefined) Session (undefined)" is visible"#,
        ]},
    ]});
    let ran = project.run(&suite, &[]).exits(0);
    assert_eq!((ran.results().summary.passed, site.logins()), (3, 2));

    let tests = ran.results().tests;
    let thread = tests[0].thread_id.as_ref().unwrap().as_str();
    let log = json!(project.events(tests[2].thread_id.as_ref().unwrap())).to_string();
    assert!(log.contains("change_data") && !log.contains(PASSWORD));
    // Bob's state is a credential, as the default user's is, and a fork has both.
    for (flags, is_in) in [(&[][..], false), (&["--with-credentials"][..], true)] {
        let file = format!("{is_in}.json");
        project.troupe(&[&["export", thread, &file], flags].concat()).exits(0);
        let export: Value = serde_json::from_str(&project.read(&file)).unwrap();
        let bobs = export["events"].as_array().unwrap().iter().find(|event| event["of_user"] == "bob").unwrap();
        assert_eq!(export["blobs"].get(bobs["anchor"]["state"].as_str().unwrap()).is_some(), is_in);
    }
    project.troupe(&["fork", thread, "--at", "0"]).exits(0);
}

#[test]
fn a_setup_hands_on_what_it_stored_at_an_origin_that_it_then_left() {
    let (site, project) = (Site::start(), Project::new());
    site.page("/data", &format!("{SHOWS_DATA}<button onclick='localStorage.a = 1'>Keep</button>"));
    let elsewhere = format!("Go to {}/data", site.url().replace("127.0.0.1", "localhost"));
    let tests = json!([{"steps": [elsewhere, r#"Verify "Local (1)" is visible"#]}]);
    let suite = json!({"base_url": site.url(), "setup": [elsewhere, r#"Click "Keep""#, "Go to /data"], "tests": tests});
    project.run(&suite, &[]).exits(0);
}

#[test]
fn each_check_fails_where_it_is_not_so_and_reports_name_the_user() {
    let (site, project) = (Site::start(), Project::new());
    site.page(
        "/data",
        &format!("<p>Hello</p><script>document.cookie = 'a=1'; localStorage.token = '{TOKEN}'</script>"),
    );
    let cases = [
        (r#"Verify the cookie "a" is "2""#, r#"it is "1""#),
        (r#"Verify the cookie "b" exists"#, r#"the cookies are "a""#),
        (r#"Verify the cookie "a" does not exist"#, r#"the cookies are "a""#),
        (r#"Verify the cookie "b" is not "1""#, "no such cookie"),
        (r#"Verify the local storage item "token" is "x""#, "a text of 32 characters"),
        (r#"Verify the local storage item "token" does not exist"#, r#"items are "token""#),
        (r#"Verify the session storage item "token" exists"#, "there are no session storage items"),
    ];
    // All but the first are teardown steps, each of which is tried.
    let checks = cases.map(|(check, _)| format!("{check} within 500 ms"));
    let test = json!({"steps": [r#"Switch to user "<i>bob""#, "Go to /data", checks[0]], "teardown": checks[1..]});
    let ran = project.run(&json!({"base_url": site.url(), "tests": [test]}), &["--html", "report"]).exits(1);
    let test = &ran.results().tests[0];
    assert_eq!((test.verdict, test.attempts[0].failed_user.as_deref()), (Some(Verdict::Failed), Some("<i>bob")));
    assert!(failure(test).screenshot_blob.is_some());
    assert!(ran.stderr.lines().any(|line| line.split_whitespace().eq(["user", "<i>bob"])), "{ran}");

    let events = project.events(test.thread_id.as_ref().unwrap());
    let found: Vec<&str> = events.iter().filter_map(|event| event["found"].as_str()).collect();
    assert_eq!(found.len(), cases.len(), "{found:#?}");
    found.iter().zip(cases).for_each(|(found, (_, expected))| assert_mentions(found, &[expected]));
    assert!(!json!(events).to_string().contains(TOKEN));

    let files = project.path("report/troupe-report").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let html: String = files.filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    assert!(html.contains("The page of the user &#60;i&#62;bob") && !html.contains("<i>bob"));
}

#[test]
fn too_many_users_and_a_cookie_that_no_browser_takes_are_refused_before_anything_runs() {
    let project = Project::new();
    let switches: String = (1..=8).map(|number| format!("  - Switch to user \"u{number}\"\n")).collect();
    let large = "x".repeat(4096);
    project.write(
        "a.yaml",
        format!(
            "- steps:\n{switches}  - Set the cookie \"a\" to \"1; b=2\"\n  - Set the cookie \"a\" to \"{large}\"\n"
        ),
    );
    project.troupe(&["run", "a.yaml"]).exits(2).mentions(&[
        r#"a.yaml:9: the user "u8" is over the limit of 8"#,
        r#"a.yaml:10: a cookie's value cannot have ";""#,
        "a.yaml:11: the cookie is over the limit of 4096 bytes",
    ]);
}
