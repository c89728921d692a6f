//! Frames, dialogs, tabs, files and the rest are open to the model, and what it does with them is recorded.

use serde_json::json;
use troupe_fixture::{Answer, Asked};
use troupe_protocol::Verdict;

use super::script::{Stage, click, fill, finish, in_turn, verdict};
use crate::support::assert_mentions;

const DESK: &str = r#"<script>function say(text) { document.body.append(' ' + text) }</script>
    <p>Ticket <b id=ticket></b></p><script>ticket.append(Math.floor(Math.random() * 1e9))</script>
    <iframe src="/card"></iframe>
    <div><template shadowrootmode=closed><button onclick="say(confirm('Sure?') ? 'Wiped' : 'Kept')">Wipe</button></template></div>
    <button onclick="window.open('/people')">Staff</button>
    <a href="data:text/plain,Total 19" download="bill.txt">Bill</a>
    <input type=file aria-label=Proof hidden onchange="files[0].text().then(text => say('Got ' + text))">
    <p draggable=true>Task</p><p ondragover="event.preventDefault()" ondrop="say('Moved')">Done</p>"#;

fn clerk(asked: &Asked) -> Answer {
    let shows = |text: &str| asked.page().contains(text);
    let has_done = |text: &str| asked.turns.iter().any(|(_, said)| said.contains(text));
    let call = |name: &str, arguments| {
        assert!(asked.tools.iter().any(|tool| tool == name), "{name} is not among {:?}", asked.tools);
        Answer::call(name, arguments)
    };
    match asked.step() {
        _ if asked.is_for_the_judge() => verdict(true),
        "Pay by card" if shows("Paid") => finish("text", "Paid 42"),
        "Pay by card" if shows("\"42\"") => click(asked, "", "Pay"),
        "Pay by card" => fill(asked, "Card", "42"),
        "Begin to wipe, and think again" if shows("Kept") => finish("text", "Kept"),
        "Begin to wipe, and think again" if shows("Sure?") => {
            call("answer_dialog", json!({"accept": false, "text": ""}))
        }
        "Begin to wipe, and think again" => click(asked, "", "Wipe"),
        "Download the bill" if has_done("Click the \"Bill\"") => {
            call("finish", json!({"checks": [{"kind": "download", "of": "bill.txt", "quote": "19"}]}))
        }
        "Download the bill" => click(asked, "", "Bill"),
        "Send it as proof" if shows("Got Total") => finish("text", "Got Total 19"),
        "Send it as proof" => {
            call("upload", json!({"ref": asked.reference("", "Proof"), "path": "downloads/bill.txt"}))
        }
        "Move the task on" if shows("Moved") => finish("text", "Moved"),
        "Move the task on" => call("drag", json!({"ref": asked.reference("", "Task"), "onto": "Done"})),
        "Glance at the staff" if has_done("Close the tab") => finish("text", "Ticket"),
        "Glance at the staff" if shows("Other tabs") => call("close_tab", json!({})),
        "Glance at the staff" => click(asked, "", "Staff"),
        _ if has_done("as number: ") => finish("text", "Ticket"),
        _ => call("remember", json!({"name": "number", "pattern": r"Ticket (\d+)"})),
    }
}

#[test]
fn what_the_model_does_on_such_pages_is_replayed_with_no_call() {
    let stage = Stage::new(clerk);
    stage.site.page("/desk", DESK);
    stage.site.page("/card", r#"Card <input id=c> <button onclick="this.after('Paid ' + c.value)">Pay</button>"#);
    let steps = [
        "Go to /desk",
        "Pay by card",
        "Begin to wipe, and think again",
        "Download the bill",
        "Send it as proof",
        "Move the task on",
        "Glance at the staff",
        "Remember the ticket's number as number",
        r#"Verify "Ticket ${number}" is visible"#,
    ];
    stage.run(&steps, &[]).exits(0);
    assert!(
        stage
            .moves()
            .iter()
            .all(|asked| asked.page().contains("Sure?") == asked.tools.contains(&"answer_dialog".into()))
    );
    assert_mentions(
        &stage.recordings().unwrap(),
        &["Dismiss the dialog", "Upload", "Drag", "Close the tab", "Remember the text"],
    );
    assert_eq!(stage.run(&steps, &[]).exits(0).results().usage.calls, 0);
}

#[test]
fn an_expected_result_is_never_made_true() {
    let delete_bob = Answer::call("click", json!({"ref": 5}));
    let stage = Stage::new(in_turn(vec![delete_bob, Answer::call("fail", json!({"reason": "Bob is listed"}))]));
    let steps = json!(["Go to /people", {"expect": r#"Click "Delete" in the row "Bob""#}]);
    let results = stage.run_suite(&json!({"base_url": stage.site.url(), "tests": [{"steps": steps}]}), &[]).results();
    assert_eq!(results.tests[0].verdict, Some(Verdict::Failed));
    assert!(stage.site.requests().iter().all(|request| request.starts_with("GET")));
    let moves = stage.moves();
    assert_eq!(moves[0].tools, ["direct_step", "wait", "finish", "fail", "cannot_tell"]);
    assert_mentions(&moves[1].raw, &["expected result"]);
}
