//! Recording what the model did, replaying it and repairing it.

use serde_json::{Value, json};
use troupe_fixture::{Answer, Quirks};
use troupe_protocol::Verdict;

use super::script::{ADD_TOASTER, DELETE_BOB, ORDER, SHOPPING, Stage, click, competent, finish};
use crate::support::{TIME_TO_FAIL, assert_mentions, failure};

const IMPATIENT: [&str; 2] = ["--step-timeout", TIME_TO_FAIL];

fn recorded(steps: &[&str], quirks: Quirks) -> Stage {
    let stage = Stage::new(competent);
    stage.site.set(quirks);
    stage.run(steps, &[]).exits(0);
    stage
}

/// The run must pass without a call, and leave the file as it is.
#[track_caller]
fn assert_replays(stage: &Stage, steps: &[&str]) {
    let before = (stage.model.calls(), stage.recordings());
    assert_eq!(stage.run(steps, &[]).exits(0).results().usage.calls, 0);
    assert_eq!((stage.model.calls(), stage.recordings()), before);
}

#[test]
fn the_second_run_makes_no_call_and_needs_no_model() {
    let stage = recorded(&SHOPPING, Quirks::default());
    assert_replays(&stage, &SHOPPING);

    let file = stage.recordings().unwrap();
    assert_mentions(&file, &[r#"with \"${user}\""#, r#"with \"${secret.PASSWORD}\""#, "Welcome, ${user}"]);
    assert!(["ada@", "Zq7xv", "127.0.0.1", "\"ref\""].iter().all(|text| !file.contains(text)), "{file}");

    let mut suite = stage.suite(&[&SHOPPING]);
    suite["vars"]["user"] = json!("grace@example.test");
    stage.project.run(&suite, &[]).exits(0);
    assert_eq!(stage.site.orders(), ["Ada"; 3]);
}

#[test]
fn a_renamed_button_repairs_one_step_and_the_report_says_what_changed() {
    let stage = recorded(&SHOPPING, Quirks::default());
    let (calls, file) = (stage.model.calls(), stage.recordings().unwrap());
    stage.site.set(Quirks { renamed_button: true, ..Quirks::default() });

    let repaired = stage.run(&SHOPPING, &IMPATIENT).exits(0);
    assert_mentions(&repaired.stderr, &["repaired", ADD_TOASTER, "Add to cart", "Buy"]);
    assert_eq!(repaired.results().tests[0].attempts[0].repairs.len(), 1);
    assert!(stage.model.requests()[calls..].iter().all(|asked| asked.step() == ADD_TOASTER));
    assert_eq!(stage.recordings().unwrap(), file.replace("Add to cart", "Buy"));
    assert_replays(&stage, &SHOPPING);
}

#[test]
fn with_reordered_rows_a_recorded_delete_bob_deletes_bob() {
    let table = |names: [&str; 3]| {
        let row = |name| format!(r#"<tr><td>{name}<td><button onclick="this.closest('tr').remove()">Delete</button>"#);
        format!("<table>{}</table>", names.map(row).concat())
    };
    let steps = ["Go to /list", "Delete Bob", r#"Verify "Alice" is visible"#, r#"Verify "Carol" is visible"#];
    let stage = Stage::new(competent);
    stage.site.page("/list", &table(["Alice", "Bob", "Carol"]));
    stage.run(&steps, &[]).exits(0);
    stage.site.page("/list", &table(["Carol", "Alice", "Bob"]));
    assert_replays(&stage, &steps);
}

#[test]
fn a_banner_that_was_recorded_may_be_missing() {
    let stage = recorded(&DELETE_BOB, Quirks { cookie_banner: true, ..Quirks::default() });
    assert_replays(&stage, &DELETE_BOB);
    stage.site.set(Quirks::default());
    assert_replays(&stage, &DELETE_BOB);
}

#[test]
fn a_banner_that_was_not_recorded_is_learned_once_and_may_then_come_and_go() {
    let stage = recorded(&DELETE_BOB, Quirks::default());
    stage.site.set(Quirks { cookie_banner: true, ..Quirks::default() });
    stage.run(&DELETE_BOB, &IMPATIENT).exits(0).mentions(&["repaired", "Accept"]);
    assert_replays(&stage, &DELETE_BOB);
    stage.site.set(Quirks::default());
    assert_replays(&stage, &DELETE_BOB);
}

#[test]
fn a_broken_checkout_fails_and_is_neither_repaired_nor_recorded() {
    let stage = recorded(&SHOPPING, Quirks::default());
    let before = (stage.model.calls(), stage.recordings());
    stage.site.set(Quirks { broken_checkout: true, ..Quirks::default() });
    let test = stage.run(&SHOPPING, &IMPATIENT).exits(1).results().tests.remove(0);
    assert_eq!((test.verdict, failure(&test).step.as_deref()), (Some(Verdict::Failed), Some(ORDER)));
    assert_eq!((stage.model.calls(), stage.recordings()), before);

    std::fs::remove_file(stage.project.path("suite.recordings.json")).unwrap();
    stage.run(&SHOPPING, &[]).exits(1).mentions(&["an error page"]);
    assert_eq!(stage.recordings(), None, "not even the steps that passed");
}

#[test]
fn a_repair_cannot_swap_the_recorded_checks_for_easier_ones() {
    let stage = Stage::new(|asked| match asked.page().contains("\"Buy\"") {
        true if asked.raw.contains("Click the \\\"Buy") => finish("text", "Toaster"),
        true => click(asked, "Toaster", "Buy"),
        false => competent(asked),
    });
    stage.run(&SHOPPING[..3], &[]).exits(0);
    let file = stage.recordings();
    stage.site.set(Quirks { renamed_button: true, broken_cart: true, ..Quirks::default() });
    stage.run(&SHOPPING[..3], &IMPATIENT).exits(1).mentions(&["1 items"]);
    assert_eq!(stage.recordings(), file);
}

#[test]
fn frozen_recordings_are_replayed_and_never_made_or_repaired() {
    let stage = Stage::new(competent);
    let frozen = ["--recordings", "frozen", "--step-timeout", TIME_TO_FAIL];
    stage.run(&SHOPPING[..3], &frozen).exits(2).mentions(&["not recorded", "frozen"]);
    stage.run(&SHOPPING[..3], &[]).exits(0);
    let before = (stage.model.calls(), stage.recordings());
    stage.run(&SHOPPING[..3], &frozen).exits(0);
    stage.site.set(Quirks { renamed_button: true, ..Quirks::default() });
    stage.run(&SHOPPING[..3], &frozen).exits(1).mentions(&["Add to cart"]);
    assert_eq!((stage.model.calls(), stage.recordings()), before);
}

#[test]
fn with_recordings_off_none_is_written_or_read() {
    let stage = Stage::new(competent);
    stage.run(&DELETE_BOB, &["--recordings", "off"]).exits(0);
    assert_eq!(stage.recordings(), None);
    stage.run(&DELETE_BOB, &[]).exits(0);
    assert_eq!(stage.run(&DELETE_BOB, &["--recordings", "off"]).exits(0).results().usage.calls, 3);
}

#[test]
fn a_move_that_went_wrong_is_left_out_of_the_recording() {
    let stage = Stage::new(|asked| match asked.raw.contains("no element") || asked.is_for_the_judge() {
        true => competent(asked),
        false => Answer::calls(vec![("click", json!({"ref": 99})), ("click", json!({"ref": 1}))]),
    });
    stage.run(&DELETE_BOB, &[]).exits(0);
    let file: Value = serde_json::from_str(&stage.recordings().unwrap()).unwrap();
    let steps = [r#"Click the "Delete" button in the row "Bob""#, r#"Verify "Bob" is not visible"#];
    assert_eq!(file["tests"]["T1"][0]["steps"], json!(steps));
}

#[test]
fn recordings_come_back_from_a_worker_and_travel_to_one_that_has_no_model() {
    let (stage, elsewhere) = (Stage::new(competent), Stage::new(competent));
    let store = format!("sqlite:{}", stage.project.path("shared.db").display());
    stage.project.write("suite.json", stage.suite(&[&DELETE_BOB]));
    let submit_and_wait = || {
        let batch = stage.project.troupe(&["submit", "suite.json", "--store", &store]).exits(0).stdout;
        stage.project.troupe(&["wait", batch.trim(), "--json", "-", "--store", &store]).exits(0).results()
    };

    let worker = elsewhere.spawn(&["worker", "--store", &store]);
    assert_eq!(submit_and_wait().usage.calls, 3);
    assert!(stage.recordings().is_some() && elsewhere.recordings().is_none());
    drop(worker);

    let _worker = elsewhere.project.spawn(&["worker", "--store", &store]);
    assert_eq!((submit_and_wait().usage.calls, stage.site.count("POST /people/delete")), (0, 2));
}
