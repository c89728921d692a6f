//! Long pages, of which only a part is read closely, get the verdicts that short ones do.

use crate::cases::Cases;

const PAGE: &str = include_str!("large.html");
const ELEMENTS: usize = 1_000;

fn page(shape: &str, elements: usize) -> String {
    PAGE.replace("location.search", &format!("'shape={shape}&elements={elements}'"))
}

fn add_passes(cases: &mut Cases, elements: usize) {
    let (in_row, pressed) = (r#"Click "Edit" in the row "Item 7""#, r#"Verify "Edit pressed 7" is visible"#);
    let (count, last) = (format!("Verify there are {} rows", elements / 8), elements / 4);
    let on_table = [
        in_row,
        pressed,
        r#"Verify the "Price" cell in the row "Item 7" is "$7.00""#,
        r#"Verify the "Price" column is sorted ascending"#,
        r#"Verify "Overdue" is not visible"#,
        &count,
    ];
    let pressed_last = format!(r#"Verify "Edit pressed {last}" is visible"#);
    let on_list = [r#"Click the last "Edit""#, &pressed_last, r#"Click "Edit" near "Item 7""#, pressed];
    let on_form = [
        r#"Fill "Note 7" with "late""#,
        r#"Verify css "input#f7 + span + input" has value "late""#,
        r#"Fill "Item 8" with "3""#,
        r#"Verify css "input#f8" has value "3""#,
        r#"Select "Newest" from "Order""#,
    ];
    cases.passes("table", &page("table", elements), &on_table);
    cases.passes("cards", &page("cards", elements), &[in_row, pressed]);
    cases.passes("list", &page("list", elements), &on_list);
    cases.passes("form", &page("form", elements), &on_form);
    cases.passes("deep", &page("deep", elements), &[r#"Click "Edit" in the "Item 7" section"#, pressed]);
}

#[test]
fn steps_find_their_row_on_long_pages_of_each_shape() {
    let mut cases = Cases::new();
    add_passes(&mut cases, ELEMENTS);
    cases.fails("twins", &page("list", ELEMENTS), &[r#"Click "Edit""#], &["250 equal matches", r#"row "Item 1""#]);
    cases.check();
}

#[test]
#[ignore = "slow"]
fn steps_find_their_row_among_50_000_elements() {
    let mut cases = Cases::new();
    add_passes(&mut cases, 50_000);
    cases.check();
}

#[test]
fn a_target_that_50_000_elements_lack_is_a_plain_miss() {
    let mut cases = Cases::new();
    cases.fails("miss", &page("cards", 50_000), &[r#"Click "Refund""#], &["no match; nearest", r#"button "Refresh""#]);
    cases.check();
}

#[test]
fn a_text_is_found_however_it_is_pieced_together() {
    let body = "<style>#drawn::after { content: ' ready' }</style>
        <p>Pay<span hidden>no</span>m<b>ent</b> due<p id=drawn>Report<p>Caf<span>e\u{301}</span> STRASSE
        <p><select><option label='Second class'></select><input readonly value='Code 77'>
        <div style='opacity: 0'><button>Undo</button></div><details><summary>More</summary><p>Folded</details>
        <div style='display: flex'><div>1</div><div>9 left</div></div><div>Not <i>refunded</i></div>";
    let shown = ["Payment due", "Report ready", "Café Straße", "Second class", "Code 77", "19 left"];
    let shown = shown.map(|text| format!(r#"Verify "{text}" is visible"#));
    let mut cases = Cases::new();
    cases.passes("shown", body, &shown.each_ref().map(String::as_str));
    cases.fails("drawn", body, &[r#"Verify "Report ready" is not visible"#], &["it is visible"]);
    for text in ["Undo", "Folded", "9 left", "refunded"] {
        cases.does_not_pass(text, body, &[&format!(r#"Verify "{text}" is visible"#)]);
    }
    cases.check();
}
