//! Steps from standard input.

use troupe_fixture::{PASSWORD, ScriptedModel, Site};

use super::{lines, tests_in, with_input};
use crate::agent::script::competent;
use crate::support::Project;

const DESK: &str = r#"<title>Desk</title><link rel=icon href="data:,"><p id=said>Idle</p>
<label>Code <input maxlength=4></label> <input type=file aria-label=Notes onchange="said.textContent = 'Got ' + files[0].name">
<button onclick="said.textContent = confirm('Wipe it?') ? 'Wiped' : 'Spared'">Wipe</button>
<button onclick="setTimeout(() => said.textContent = 'Brewed', 2000)">Brew</button>
<button onclick="said.textContent = 'Rung'; console.error('cracked')">Ring the bell</button>"#;

/// A miss that waited for the time-out would take an hour.
#[test]
fn only_the_steps_that_worked_are_saved_and_none_that_failed_has_a_say_in_a_later_one() {
    let (project, site) = (Project::new(), Site::start());
    site.page("/desk", DESK);
    project.write("tests/desk.yaml", format!("base_url: {}\nvars: {{mood: Rung}}\n", site.url()));
    project.write("tests/notes.txt", "notes");
    project.write("tests/phrases.yaml", "phrases:\n  I am at the desk: Go to /desk\n");
    let input = "\u{feff}# The desk\r\n\r\nGiven I am at the desk\r\n".to_owned()
        + r#"look
        - Click "Wipe"   # it asks first
        look
        Click "Cancel"
        - 'Dismiss the dialog'
        Then Verify "Spared" is visible
        Fill "Code" with "123456"
        Accept the dialog
        Verify "Code" has value "1234"
        Click Brew
        Verify "Brewed" is visible
        Upload "absent.txt" to "Notes"
        Upload "notes.txt" to "Notes"
        Verify there are no console errors
        Click "Ring"
        Click "Wpie"
        Click "Wipe Brow Rung"
        Verify nothing has changed
        Verify there are no console errors
        Verify "${mood}" is visible
        Frobnicate the desk"#;
    let flags = ["--step-timeout", "1h", "--save", "tests/desk.yaml"];
    let tried = with_input(&project, &[&["try"], &flags[..]].concat(), &input).exits(1);
    let tried =
        tried.mentions(&[r#"nearest: button "Wipe""#, r#"confirm "Wipe it?" waits"#, r#"Fill "Code" with "...""#]);
    tried.mentions(&[r#"did you mean "Wipe""#, "the page is back as it was", "absent.txt", "needs a model"]);
    let worked = r#"I am at the desk
        Click "Wipe"
        Dismiss the dialog
        Verify "Spared" is visible
        Click "Brew"
        Verify "Brewed" is visible
        Upload "notes.txt" to "Notes"
        Verify there are no console errors
        Click "Ring the bell"
        Verify "${mood}" is visible"#;
    assert_eq!(tests_in(&project.path("tests/desk.yaml")), [("desk".to_owned(), lines(worked))]);
    project.troupe(&["run", "--strict"]).exits(0);
    project.assert_no_browser_is_left();
}

#[test]
fn undo_sends_no_write_again_and_what_a_model_did_is_saved_as_direct_steps() {
    let (project, site, model) = (Project::new(), Site::start(), ScriptedModel::start(competent));
    let input = format!(
        r#"Fill "Email" with "ada@example.test"
        Fill "Password" with "{PASSWORD}"
        Click "Sign in"
        Click "Add to cart" in the row "Steel kettle"
        undo
        Verify "1 items" is visible
        undo
        restart
        Go to /people
        Delete Bob
        save people.feature as No Bob"#
    );
    let model = ["--model", "openai-compatible/scripted", "--model-url", &model.url()];
    let tried = with_input(&project, &[&["try", "--base-url", &site.url()], &model[..]].concat(), &input).exits(0);
    let tried = tried.mentions(&["cannot be taken back", "/cart/add", "${secret.PASSWORD}"]);
    assert!(!tried.output().contains(PASSWORD));
    assert_eq!(site.logins(), 1);
    assert_eq!(tests_in(&project.path("people.feature"))[0].0, "No Bob");
    project.troupe(&["run", "people.feature", "--base-url", &Site::start().url()]).exits(0);
}

#[test]
fn an_undo_that_loses_the_answer_to_a_write_says_so() {
    let (project, site) = (Project::new(), Site::start());
    let order = "fetch('/order', {method: 'POST'}).then(() => this.after('Ordered'))";
    site.page(
        "/order",
        &format!(r#"<button onclick="{order}">Order</button><button onclick="this.remove()">Less</button>"#),
    );
    let input = "Go to /order\nClick \"Order\"\nVerify \"Ordered\" is visible\nClick \"Less\"\nundo";
    with_input(&project, &["try", "--base-url", &site.url()], input).exits(0).mentions(&["may not be as it was"]);
}

#[test]
fn what_could_not_be_saved_or_run_is_refused_before_a_browser_starts() {
    let project = Project::new();
    project.write("a.yaml", "tests:\n- name: Mine\n  steps: [Reload]\n- steps: [Reload]\n");
    project.write("broken.yaml", "tests:\n- stepz: [Reload]\n");
    for (arguments, cause) in [
        (&["--save", "a.csv"][..], ".feature"),
        (&["--save", "a.yaml", "--name", "Mine"], "a.yaml:2"),
        (&["--save", "broken.yaml"], "broken.yaml:2"),
        (&["a.yaml"], "give a line"),
        (&["a.yaml:1"], "no test has this line"),
        (&["absent.yaml:3"], "absent.yaml"),
    ] {
        with_input(&project, &[&["try", "--browser", "./absent"], arguments].concat(), "").exits(2).mentions(&[cause]);
    }
}

#[test]
fn a_saved_test_has_all_that_its_steps_counted_on_and_replaces_no_earlier_one() {
    let (project, site) = (Project::new(), Site::start());
    site.page("/desk", DESK);
    project.write("troupe.toml", format!("base_url = '{}'", site.url()));
    project.write("phrases.yaml", "phrases:\n  I note:\n    - Fill \"Code\" with \"${docstring}\"\n");
    let input =
        "look\nGo to /desk\nWhen I note\n  ```\n  12\n  ```\nsave desk as A\nrestart\nGo to /desk\nsave desk as A";
    with_input(&project, &["try"], input).exits(2).mentions(&["there is a test named \"A\" here already"]);
    let steps = ["Go to /", "Go to /desk", "I note\n```\n12\n```"].map(str::to_owned);
    assert_eq!(tests_in(&project.path("tests/desk.yaml")), [("A".to_owned(), steps.to_vec())]);
    assert!(project.read("tests/desk.yaml").starts_with("tests:"));
}
