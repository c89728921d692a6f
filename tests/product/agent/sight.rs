//! What the model is shown of a page, and what it can point at.

use serde_json::json;
use troupe_fixture::{Answer, Asked};

use super::script::{Stage, compiled, in_turn, verdict};
use crate::support::assert_mentions;

#[test]
fn the_outline_tells_states_and_keeps_cells_in_their_columns() {
    const PAGE: &str = r#"<nav><a href=#a aria-current=page>Inbox</a> <a href=#b>Sent</a></nav>
        <table><tr><th>Name<th aria-sort=descending>Debit<th>Credit
        <tr><td>Rent<td>500<td><tr><td>Pay<td><td>900<tr><td colspan=2>Sum<td>400
        <tr><td rowspan=2>Fees<td>3<td><tr><td>4<td></table>
        <p><s>$30</s> $20</p><label>Email <input aria-invalid=true required value=x></label>
        <progress value=30 max=100></progress><div role=alert>Bad email</div>"#;
    let stage = Stage::new(in_turn(vec![compiled(&[r#"Verify "Pay │ │ 900" is visible"#])]));
    stage.site.page("/page", PAGE);
    stage.run(&["Go to /page", "Confirm that the pay is booked"], &[]).exits(0);
    assert_mentions(
        stage.moves()[0].page(),
        &[
            r#"link "Inbox" (selected; current) [2] link "Sent""#,
            "Name │ Debit (sorted descending) │ Credit (column headings)\nRent │ 500 │\nPay │ │ 900\nSum │ │ 400\n",
            "Fees │ 3 │\n(as above) │ 4 │\n",
            "$30 (struck out) $20",
            r#"(value "x"; required; invalid)"#,
            "(progress: 30 of 100)",
            "(alert) Bad email",
        ],
    );
}

#[test]
fn plain_text_can_be_acted_on_and_a_message_that_has_gone_can_be_checked() {
    const PAGE: &str = r#"<p ondblclick="toast.append('Milk was renamed'); setTimeout(() => toast.remove(), 1500)">Milk</p>
        <p id=toast role=status></p>"#;
    let stage = Stage::new(|asked: &Asked| match asked.page() {
        _ if asked.is_for_the_judge() => verdict(true),
        page if page.contains("Shown for a while after the last action: Milk was renamed") => {
            compiled(&[r#"Verify "Milk was renamed" is visible"#])
        }
        page if page.contains("renamed") => Answer::call("wait", json!({"seconds": 1.5})),
        _ => Answer::call("direct_step", json!({"step": r#"Double-click "Milk""#})),
    });
    stage.site.page("/page", PAGE);
    let steps = ["Go to /page", "Rename the milk, and see it confirmed"];
    stage.run(&steps, &[]).exits(0);
    // A busy machine must not decide whether the replay sees it.
    stage.site.page("/page", &PAGE.replace("1500", "60000"));
    assert_eq!(stage.run(&steps, &[]).exits(0).results().usage.calls, 0);
}
