//! A test's own page, at a line or at its first failure.

use troupe_fixture::Site;
use troupe_protocol::Verdict;

use super::{tests_in, with_input};
use crate::support::Project;

const SUITE: &str = r#"vars: {customer: Ada}
phrases:
  I order as {name}:
    - Click "Checkout"
    - Fill "Name" with "${name}"
    - Check "I accept the terms"
    - Click "Place order"
setup:
  - Go to /login
  - Fill "Email" with "ada@example.test"
  - Fill "Password" with "${secret.PASSWORD}"
  - Click "Sign in"
tests:
  - name: Order
    retries: 2
    steps:
      - Click "Add to cart" in the row "Steel kettle"
      - I order as "${customer}"
      - Verify "Order shipped" is visible within 1 second
    teardown:
      - Click "Sign out"
  # The last word.
  - name: People
    steps: [Go to /people]
"#;

fn project_on(site: &Site) -> (Project, String) {
    let (project, suite) = (Project::new(), format!("{SUITE}base_url: {}\n", site.url()));
    project.write("tests/shop.yaml", &suite);
    (project, suite)
}

#[test]
fn a_test_is_run_up_to_a_line_and_saving_adds_one_that_runs_wherever_it_is_put() {
    let site = Site::start();
    let (project, suite) = project_on(&site);
    let input = "Verify \"Order placed\" is visible\nundo\nundo\nVerify \"Order placed\" is visible\nsave";
    let tried = with_input(
        &project,
        &["try", "tests/shop.yaml:19", "--save", "alone.yaml"],
        &format!("{input} tests/shop.yaml"),
    );
    tried.exits(0).mentions(&["has run up to tests/shop.yaml:19", "no step of yours", r#"ok      Click "Sign out""#]);
    assert_eq!((site.orders().len(), site.logins()), (1, 1));
    let added = r#"
  - name: Order, continued
    steps:
      - Click "Add to cart" in the row "Steel kettle"
      - I order as "${customer}"
      - Verify "Order placed" is visible
base_url"#;
    assert_eq!(project.read("tests/shop.yaml"), suite.replace("base_url", added));
    assert_eq!(tests_in(&project.path("alone.yaml"))[0].1.len(), 10);
    project.troupe(&["run", "alone.yaml"]).exits(0);
    assert_eq!(site.orders().len(), 2);
}

#[test]
fn debug_hands_over_the_page_of_the_first_failure_and_repeats_no_write() {
    let site = Site::start();
    let (project, _) = project_on(&site);
    let input = "Verify \"Order placed\" is visible\nClick \"Shop\"\nClick \"Add to cart\" in the row \"Steel kettle\"\n\
                 Verify \"1 items\" is visible";
    let debugged = with_input(&project, &["run", "--debug", "--json", "-"], input).exits(1);
    let debugged =
        debugged.mentions(&["tests/shop.yaml:19", r#"ok      Verify "Order placed""#, r#"ok      Verify "1 items""#]);
    assert_eq!((site.orders().len(), site.logins()), (1, 1));
    let verdicts: Vec<_> = debugged.results().tests.iter().map(|test| test.verdict).collect();
    assert_eq!(verdicts, [Verdict::Failed, Verdict::Passed].map(Some));
}

#[test]
fn the_part_of_a_phrase_that_ran_is_saved_and_a_failed_teardown_fails_the_session() {
    let (project, site) = (Project::new(), Site::start());
    let missed = r#"'Verify "Absent" is visible within 1 second'"#;
    let suite = format!(
        "base_url: {}\nphrases: {{I look around: [Go to /login, {missed}, Reload]}}\ntests:\n\
         - {{name: A, steps: [I look around]}}\n- name: B\n  steps: [Go to /login]\n  teardown: [{missed}]\n",
        site.url()
    );
    project.write("a.yaml", &suite);
    with_input(&project, &["run", "--debug", "a.yaml:4"], "Go to /people\nsave").exits(1).mentions(&["(1 test"]);
    let continued = ("A, continued".to_owned(), super::lines("Go to /login\nGo to /people"));
    assert_eq!(tests_in(&project.path("a.yaml"))[2], continued);
    with_input(&project, &["try", "a.yaml:5"], "Go to /login").exits(1).mentions(&["failed  Verify \"Absent\""]);

    project.write("a.yaml:4", "");
    project.troupe(&["list", "a.yaml:4"]).exits(2).mentions(&["name must end in"]);
    project.troupe(&["list", "a.yaml:1"]).exits(2).mentions(&["no test has this line"]);
}
