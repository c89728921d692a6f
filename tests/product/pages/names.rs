//! Targets that the page has not named properly, and selectors as a way out.

use crate::cases::Cases;

#[test]
fn a_field_is_known_by_the_text_beside_it() {
    let mut cases = Cases::new();
    let form = r#"First <input id=a> Last <input id=b>
        <table><tr><th>City<td><input id=c><tr><th>Country<td><select id=d><option>Peru<option>Mali</select></table>
        <div><div>Phone</div><div><input id=e placeholder="555"></div></div>
        <div><input id=f><small>Floor</small></div>
        <div><input type=checkbox id=g> News<br><input type=checkbox id=h> Offers</div>
        <button onclick="say([a, b, c, d, e, f].map(one => one.value) + ` ${g.checked} ${h.checked}`)">Show</button>"#;
    let steps = [
        "Fill form: first=1, last=2, city=3, country=Mali, phone=5, floor=6",
        r#"Check "Offers""#,
        r#"Click "Show""#,
        r#"Verify "1,2,3,Mali,5,6 false true" is visible"#,
    ];
    cases.passes("each layout", form, &steps);
    let labelled = "<p>Email</p><label>Name <input></label>";
    cases.fails("a label of its own", labelled, &[r#"Fill "Email" with "x""#], &["no match"]);
    cases.check();
}

#[test]
fn a_field_may_be_named_as_a_property_of_its_form_is() {
    let mut cases = Cases::new();
    for name in ["children", "labels", "matches"] {
        let form = format!(
            r#"<form aria-label=Trip onsubmit="say('Booked'); return false">Guests <input name={name}>
            <button>Book</button></form>"#
        );
        cases.passes(name, &form, &[r#"Fill "Guests" with "2""#, r#"Click "Book""#, r#"Verify "Booked" is visible"#]);
    }
    cases.check();
}

#[test]
fn icons_and_elements_with_no_role_or_name_can_be_clicked() {
    let mut cases = Cases::new();
    let page = r#"<style>i, .star { display: inline-block; width: 16px; height: 16px; cursor: pointer }</style>
        <button onclick="say('A')"><i class="fa fa-trash"></i></button>
        <button onclick="say('B')"><svg width=16 height=16><title>Share</title></svg></button>
        <span class=star id=s></span><div id=m>More</div>
        <ul><li><input type=checkbox onchange="say('E')"> Milk <li><input type=checkbox> Eggs</ul>
        <script>s.addEventListener('click', () => say('C')); m.addEventListener('click', () => say('D'));
        m.oncontextmenu = () => say('F')</script>"#;
    let steps = [
        r#"Click the "trash" icon"#,
        r#"Click the "Share" button"#,
        r#"Click "star""#,
        r#"Click "More""#,
        r#"Check the checkbox in the row "Milk""#,
        r#"Right-click "More""#,
        r#"Verify "A B C D E F" is visible"#,
    ];
    cases.passes("each kind", page, &steps);
    cases.fails("no such icon", page, &[r#"Click the "pencil" icon"#], &["no match"]);
    cases.fails("which checkbox", page, &["Check the checkbox"], &["2 equal"]);
    cases.check();
}

#[test]
fn css_and_test_ids_are_a_way_out() {
    let mut cases = Cases::new();
    let page = r#"<div data-testid=name><input></div><b class=go onclick="say('One')">1</b><b class=go onclick="say('Two')">2</b>
        <p id=gone hidden>Gone</p>"#;
    let steps = [
        r#"Fill test id "name" with "Ada""#,
        r#"Verify "css=div > input" has value "Ada""#,
        r#"Click the second css ".go""#,
        r#"Verify "Two" is visible"#,
        r##"Verify css "#gone" is not visible"##,
        r#"Verify the count of css "b.go" is 2"#,
    ];
    cases.passes("each use", page, &steps);
    cases.fails("two of them", page, &[r#"Click css ".go""#], &["2 equal"]);
    cases.fails("hidden", page, &[r##"Verify css "#gone" is visible"##], &["hidden"]);
    cases.does_not_pass("no selector", page, &[r#"Verify css "b[" is not visible"#]);
    cases.check();
}
