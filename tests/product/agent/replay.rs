//! What a recording catches, what it lets pass, and how far a model may mend it.

use serde_json::json;
use troupe_fixture::{Answer, Asked};

use super::script::{Stage, click, compiled, fill, finish, history, in_turn, verdict};
use crate::support::{Finished, Running, TIME_TO_FAIL, assert_mentions};

const IMPATIENT: [&str; 2] = ["--step-timeout", TIME_TO_FAIL];

/// Runs `step` on `page`, with the model.
#[track_caller]
fn run(stage: &Stage, page: &str, step: &str) -> Finished {
    stage.site.page("/page", page);
    stage.run(&["Go to /page", step], &IMPATIENT)
}

/// As [`run`], with no model.
#[track_caller]
fn replay(stage: &Stage, page: &str, step: &str) -> Finished {
    stage.site.page("/page", page);
    stage.project.run(&stage.suite(&[&["Go to /page", step]]), &IMPATIENT)
}

/// A recording as the first release wrote it.
fn with_version_1(stage: &Stage, step: &str, target: serde_json::Value, shown: &str) {
    let click = json!({"tool": "browser", "input": {"do": "click", "target": target}});
    let recorded = json!({"step": step, "actions": [click], "checks": [{"check": "visible", "text": shown}]});
    stage.project.write("suite.recordings.json", json!({"v": 1, "tests": {"T1": [recorded]}}));
}

#[test]
fn a_recorded_rule_follows_the_data_and_catches_another_row_deleted() {
    let orders = |ids: &[u32], victim: &str| {
        let row = |id| format!(r#"<tr><td>#{id}<td><button onclick="{victim}.remove()">Delete</button>"#);
        format!("<table><tr><th>Order<th>{}</table>", ids.iter().map(row).collect::<String>())
    };
    let steps = [
        r#"Remember the text of the "Order" cell in the second row as doomed"#,
        r#"Remember the text of the "Order" cell in the first row as kept"#,
        r#"Click "Delete" in the row "${doomed}""#,
        r#"Verify no row has "${doomed}" in "Order""#,
        r#"Verify some row has "${kept}" in "Order""#,
    ];
    let (stage, step, own) =
        (Stage::new(in_turn(vec![compiled(&steps)])), "Delete the second order", "this.closest('tr')");
    assert_eq!(run(&stage, &orders(&[11, 12, 13], own), step).exits(0).results().usage.calls, 2);
    let file: serde_json::Value = serde_json::from_str(&stage.recordings().unwrap()).unwrap();
    assert_eq!(file["tests"]["T1"], json!([{"step": step, "steps": steps}]));
    let judged = stage.model.requests().pop().unwrap();
    assert_mentions(judged.last_text(), &["<page_before>", "#12 │", r#"before the step too: some row has "${kept}""#]);

    replay(&stage, &orders(&[12, 47, 11, 90], own), step).exits(0);
    let wrong = orders(&[11, 12, 13], "this.closest('tr').nextSibling");
    replay(&stage, &wrong, step).exits(1).mentions(&[
        "#12",
        "from the step's recording",
        "recordings forget suite.json:",
    ]);
}

#[test]
fn a_check_of_a_table_that_held_before_the_step_is_refused() {
    let page = r#"<table><tr><th>Name<th>Status<tr><td>Bob<td>Shipped</table>
        <button onclick="this.after('Done')">Ship</button>"#;
    let steps = [r#"Click "Ship""#, r#"Verify every row has "Shipped" in "Status""#];
    let stage = Stage::new(in_turn(vec![compiled(&steps), compiled(&steps[1..])]));
    run(&stage, page, "Ship the order").exits(1).mentions(&["held before"]);
    assert!(!stage.model.requests().iter().any(Asked::is_for_the_judge));
}

#[test]
fn a_dead_button_fails_though_its_result_was_there_already() {
    let (stage, step) = (Stage::new(|_| verdict(true)), "Ship the order");
    with_version_1(&stage, step, json!({"role": "button", "text": "Ship"}), "Shipped");
    run(&stage, r#"<p>Shipped</p><button onclick="this.ariaPressed = true">Ship</button>"#, step).exits(0);
    let drawn_late =
        "<script>setTimeout(() => document.body.innerHTML = '<p>Shipped</p><button>Ship</button>', 200)</script><p>";
    for dead in ["<p>Shipped</p><button>Ship</button>", "<p>Shipped</p><a href=# role=button>Ship</a>", drawn_late] {
        run(&stage, dead, step).exits(1).mentions(&["no effect"]);
    }
    assert_eq!(stage.model.calls(), 0);
}

#[test]
fn the_first_releases_quote_of_several_rows_and_its_count_of_many_still_replay() {
    let (stage, step) = (Stage::new(|_| verdict(true)), "All are paid, in order");
    let checks = json!([
        {"check": "visible", "text": "Order 1 Paid Order 2"},
        {"check": "count", "role": "row", "text": "Paid", "count": 900},
    ]);
    let recorded = json!({"step": step, "actions": [], "checks": checks});
    stage.project.write("suite.recordings.json", json!({"v": 1, "tests": {"T1": [recorded]}}));
    let table = |rows: &mut dyn Iterator<Item = u32>| {
        format!("<table>{}</table>", rows.map(|n| format!("<tr><td>Order {n}<td>Paid")).collect::<String>())
    };
    replay(&stage, &table(&mut (1..=3).rev()), step).exits(1).mentions(&["Order 1 Paid Order 2"]);
    stage.site.page("/page", &table(&mut (1..=900)));
    stage.project.run(&stage.suite(&[&["Go to /page", step]]), &[]).exits(0);
}

#[test]
fn a_row_that_is_named_by_a_secret_is_not_cut_into_a_part_of_it() {
    let stage = Stage::new(|asked: &Asked| match asked.page().contains("Revoked") {
        _ if asked.is_for_the_judge() => verdict(true),
        true => finish("text", "Revoked"),
        false => click(asked, "secret.KEY", "Revoke"),
    });
    let row = |name| format!(r#"<li>{name} <button onclick="this.after('Revoked')">Revoke</button>"#);
    stage.site.page("/page", &format!("<ul>{}{}</ul>", row("Other"), row("Xq7Lm-Vt9ZrKp#2024")));
    stage.project.write("suite.json", stage.suite(&[&["Go to /page", "Revoke the newer key"]]));
    let mut command = stage.project.command(&["run", "suite.json", "--model", "openai-compatible/scripted"]);
    command.env("TROUPE_MODEL_URL", stage.model.url()).env("TROUPE_SECRET_KEY", "Xq7Lm-Vt9ZrKp#2024");
    Running::start(&mut command).finish().exits(0);
    let file = stage.recordings().unwrap();
    assert!(file.contains("${secret.KEY}") && !file.contains("Xq7Lm"), "{file}");
}

#[test]
fn a_recorded_name_presses_nothing_that_has_more_words() {
    let (stage, step) = (Stage::new(|_| verdict(true)), "Throw this draft away");
    with_version_1(&stage, step, json!({"role": "button", "row": "Plans", "text": "Delete"}), "Deleted");
    let page = |row: &str, name: &str| {
        format!(
            r#"<ul><li>{row} <a href=# role=button onclick="fetch('/pressed'); this.after(' Deleted')">{name}</a></ul>"#
        )
    };
    for (row, name) in [("Plans", "Delete other drafts"), ("Plans for May", "Delete")] {
        replay(&stage, &page(row, name), step).exits(1).mentions(&["exactly that name"]);
    }
    assert_eq!(stage.site.count("GET /pressed"), 0);
    replay(&stage, &page("Plans", "Delete (2)"), step).exits(0);
}

#[test]
fn a_row_is_known_by_the_text_that_lasts() {
    const PAGE: &str = r#"<input aria-label=Name id=field><button onclick="add(field.value)">Create</button><ul id=list></ul>
        <script>function add(name) {
          const figure = () => Math.floor(Math.random() * 9e4 + 1e4);
          list.innerHTML += `<li>${name} #${figure()}, $${figure()}, ${figure() % 28 + 1} March 2031 <button onclick="document.title = 'Opened ${name}'">Open</button>`;
        } add('Old')</script>"#;
    let stage = Stage::new(|asked: &Asked| match asked.step().split(' ').nth(1).unwrap_or_default() {
        _ if asked.is_for_the_judge() => verdict(true),
        name if asked.page().contains("Opened") => compiled(&[&format!(r#"Verify the title is "Opened {name}""#)]),
        name if asked.page().contains(&format!("{name} #")) => click(asked, &format!("{name} #"), "Open"),
        name if asked.page().contains(name) => click(asked, "", "Create"),
        name => fill(asked, "Name", name),
    });
    let step = "Create p-${unique} and open it";
    run(&stage, PAGE, step).exits(0);
    assert_mentions(&stage.recordings().unwrap(), &[r#"button in the row \"p-${unique}\"""#]);
    replay(&stage, PAGE, step).exits(0);
}

#[test]
fn a_step_whose_right_result_is_no_change_passes_and_fails_when_something_does() {
    let page = |required: &str| {
        format!("<form action=/people><input aria-label=Email {required}><button>Join</button></form>")
    };
    let step = "Try to join with no email, and see it refused";
    let stage = Stage::new(in_turn(vec![
        Answer::call("click", json!({"ref": 2, "note": "The field was left empty"})),
        compiled(&["Verify nothing has changed"]),
    ]));
    run(&stage, &page("required"), step).exits(0);
    assert_mentions(&history(&stage.moves()[1]), &["left empty", "The browser refused to send the form", "invalid"]);
    replay(&stage, &page("required"), step).exits(0);
    replay(&stage, &page(""), step).exits(1).mentions(&["the URL is now"]);
}

#[test]
fn nothing_has_changed_is_a_direct_step_too() {
    let stage = Stage::new(|_| verdict(true));
    let page = |gone: &str| format!(r#"<p id=bob>Bob</p><button onclick="if ({gone}) bob.remove()">Delete</button>"#);
    stage.site.page("/good", &page("confirm('Sure?')"));
    stage.site.page("/bad", &page("confirm('Sure?') || true"));
    let steps = |go| [go, r#"Click "Delete""#, "Dismiss the dialog", "Verify nothing has changed"];
    let finished = stage.project.run(&stage.suite(&[&steps("Go to /good"), &steps("Go to /bad")]), &[]).exits(1);
    finished.mentions(&["1 passed", "1 failed", r#"no longer says: "Bob""#]);
}

#[test]
fn a_change_of_data_is_repaired_in_the_open_and_a_fault_is_not() {
    const STEP: &str = "The total equals the sum of the lines";
    const RULE: &str = r#"Verify the sum of the "Amount" column is the text of "Total""#;
    let bill = |total: u32| format!("<table><tr><th>Amount<tr><td>120<tr><td>40</table><p>Total: {total}");
    let stage = Stage::new(in_turn(vec![
        compiled(&[r#"Click "Total""#, RULE]),
        Answer::call("cannot_tell", json!({"reason": "a line may be missing"})),
        compiled(&[RULE]),
    ]));
    let recorded = json!({"step": STEP, "actions": [], "checks": [{"check": "visible", "text": "Total: 155"}]});
    stage.project.write("suite.recordings.json", json!({"v": 1, "tests": {"T1": [recorded]}}));
    let file = stage.recordings();

    run(&stage, &bill(120), STEP).exits(1).mentions(&["Total: 155", "not repaired", "a line may be missing"]);
    assert_mentions(&history(&stage.moves()[1]), &["change nothing"]);
    assert_eq!(stage.recordings(), file);

    run(&stage, &bill(160), STEP).exits(0).mentions(&["repaired", "its checks changed", "Total: 155", RULE]);
    assert_mentions(stage.model.requests().pop().unwrap().last_text(), &["would replace a recording", "Total: 155"]);
    replay(&stage, &bill(120), STEP).exits(1);
}

#[test]
fn a_repair_that_leaves_out_a_check_on_the_way_is_judged() {
    let page = |add: &str| {
        format!(
            r#"<p id=book></p><button onclick="book.append('Dune')">{add}</button><button onclick="book.remove()">Clear</button>"#
        )
    };
    let (shown, gone) = (r#"Verify "Dune" is visible"#, r#"Verify "Dune" is not visible"#);
    let stage = Stage::new(move |asked: &Asked| match asked.is_for_the_judge() {
        true => verdict(!asked.last_text().contains("would replace")),
        false if asked.page().contains("Insert") => compiled(&[r#"Click "Insert""#, r#"Click "Clear""#, gone]),
        false => compiled(&[r#"Click "Add""#, shown, r#"Click "Clear""#, gone]),
    });
    let step = "Add Dune, see it listed, and clear the list";
    run(&stage, &page("Add"), step).exits(0);
    let file = stage.recordings();
    assert_ne!(run(&stage, &page("Insert"), step).results().tests[0].verdict, Some(troupe_protocol::Verdict::Passed));
    assert_eq!(stage.recordings(), file);
    assert_mentions(&history(stage.moves().last().unwrap()), &["did not accept"]);
}

#[test]
fn a_repair_must_act_and_one_that_acts_otherwise_is_judged() {
    let step = "Throw this draft away";
    let page = |button: &str| format!(r#"<p>Deleted</p>{button}"#);
    let widened = r#"<button onclick="this.after('All gone')">Delete all drafts</button>"#;
    for (button, steps) in [("", &[][..]), (widened, &[r#"Click "Delete all drafts""#])] {
        let moves = [steps, &[r#"Verify "Deleted" is visible"#]].concat();
        let stage =
            Stage::new(move |asked: &Asked| if asked.is_for_the_judge() { verdict(false) } else { compiled(&moves) });
        with_version_1(&stage, step, json!({"role": "button", "text": "Delete"}), "Deleted");
        let file = stage.recordings();
        assert_ne!(run(&stage, &page(button), step).code, Some(0));
        assert_eq!(stage.recordings(), file);
    }
}

#[test]
fn a_repair_sends_no_write_again_and_a_recording_overwrites_no_variable() {
    let stage = Stage::new(in_turn(vec![
        compiled(&[r#"Click "Pay""#]),
        compiled(&[r#"Click "Invoice""#, r#"Verify "Billed" is visible"#]),
    ]));
    let steps =
        ["Remember the URL as n", r#"Click the "Pay" button"#, r#"Click "Receipt""#, r#"Verify "Billed" is visible"#];
    let recorded = json!({"step": "Settle the bill", "steps": steps});
    stage.project.write("suite.recordings.json", json!({"v": 2, "tests": {"T1": [recorded]}}));
    let page = r#"<title>Bill</title><button onclick="fetch('/page', {method: 'POST'})">Pay</button> <button onclick="this.after('Billed')">Invoice</button>"#;
    stage.site.page("/page", page);
    let clashing = stage.run(&["Go to /page", "Remember the title as n", "Settle the bill"], &[]);
    clashing.exits(3).mentions(&["would overwrite the test's variable n"]);
    run(&stage, page, "Settle the bill").exits(0);
    assert_eq!(stage.site.count("POST /page"), 1);
}

#[test]
fn a_step_that_begins_with_verify_cannot_make_itself_true_and_doubt_is_an_error() {
    let stage = Stage::new(in_turn(vec![
        compiled(&[r#"Click "Sort""#, r#"Verify "A" appears before "B""#]),
        Answer::call("click", json!({"ref": 1})),
        Answer::call("cannot_tell", json!({"reason": "no names are shown"})),
        finish("text", "A"),
    ]));
    let page = r#"<button onclick="fetch('/sorted')">Sort</button><p>A</p><p>B</p>"#;
    run(&stage, page, "Verify the list is sorted by name").exits(3).mentions(&["cannot tell: no names are shown"]);
    assert!(stage.site.count("GET /sorted") == 0 && !stage.moves()[0].tools.contains(&"click".to_owned()));
}
