//! Steps that are confined to a part of the page, or placed by something in it.

use crate::cases::Cases;

fn button(name: &str, says: &str) -> String {
    format!(r#"<button type=button onclick="say('Did {says}')">{name}</button>"#)
}

#[test]
fn a_step_keeps_to_the_part_that_it_names() {
    let mut cases = Cases::new();
    let save = |place| button("Save", place);
    let page = format!(
        "<nav>{}</nav><form aria-label=Payment><p>Card {}</form><h2>Basics</h2>{} free<h2>Extras</h2>{} gift wrap<h2>Also</h2>
        <div class=card><b>Kettle</b> {}</div><div class=card><b>Mug</b> {}</div><dialog open style=top:400px>Sure? {}</dialog>",
        save("nav"), save("form"), save("basics"), save("extras"), save("kettle"), save("mug"), save("dialog"),
    );
    let steps = [
        ("in the dialog", "dialog"),
        (r#"in the "Payment" form"#, "form"),
        (r#"in the "Extras" section"#, "extras"),
        (r#"in the "Basics" section"#, "basics"),
        (r#"in the "Mug" card"#, "mug"),
        (r#"within "nav""#, "nav"),
    ]
    .map(|(scope, place)| [format!("Click \"Save\" {scope}"), format!("Verify \"Did {place}\" is visible")]);
    cases.passes("clicks", &page, &Vec::from_iter(steps.iter().flatten().map(String::as_str)));
    let texts = [
        r#"Verify "gift wrap" is visible in the "Extras" section"#,
        r#"Verify "gift wrap" is not visible in the "Basics" section"#,
        r#"Verify "Card" is not visible in the dialog"#,
    ];
    cases.passes("texts", &page, &texts);
    cases.fails("elsewhere", &page, &[r#"Verify "free" is visible in the "Extras" section"#], &["no such text there"]);
    cases.fails("no such part", &page, &[r#"Verify "x" is not visible in the "Delivery" form"#], &["\"Payment\""]);
    let lacking = format!("{}<dialog open>Sure?</dialog>", save("page"));
    cases.fails("not in it", &lacking, &[r#"Click "Save" in the dialog"#], &["elsewhere"]);
    cases.check();
}

#[test]
fn a_card_or_a_fold_is_all_of_it_whatever_names_it() {
    let mut cases = Cases::new();
    for (kind, class, inside) in [
        ("card", "card", "<div><b>Error</b><h5>Billing</h5><p>Text</div>"),
        ("card", "card", "<div><h5>Billing</h5><p>Text<h5>Latest</h5><p>Error</div>"),
        ("card", "card", "<div class=card-header>Billing</div><div><h5>Address</h5><p>Error</div>"),
        (
            "card",
            "MuiCard-root",
            "<div><div class=MuiCardHeader-title>Billing</div><div>Address</div></div><div>Error</div>",
        ),
        ("panel", "ant-collapse-item", "<div role=button aria-expanded=true>Billing</div><div>Error</div>"),
    ] {
        let denial = format!(r#"Verify "Error" is not visible in the "Billing" {kind}"#);
        cases.fails(inside, &format!("<div class={class}>{inside}</div><p>After"), &[&denial], &["it is visible"]);
    }
    for class in ["card", "MuiAccordion-root"] {
        let page =
            format!("<section><h2>FAQ</h2><div class={class}>Returns</div><div class={class}>Error</div></section>");
        cases.fails(class, &page, &[r#"Verify "Error" is not visible in "FAQ""#], &["it is visible"]);
    }
    cases.check();
}

#[test]
fn a_toast_of_success_is_none_that_is_marked_as_an_error() {
    let mut cases = Cases::new();
    let toast = |kind: &str| {
        format!(
            "<div class=toasts><div class='toast {kind}'><p class=toast__text>3 pages <a class=btn-warning>Undo</a></div></div>"
        )
    };
    let step = r#"I should see a "3 pages" success toast"#;
    cases.passes("marked", &toast("toast--success"), &[step]);
    cases.passes("unmarked", &toast(""), &[step]);
    cases.fails("error", &toast("toast--error"), &[step], &[r#"no "success" alert"#]);
    cases.check();
}

#[test]
fn a_scope_reaches_into_the_frames_that_it_holds() {
    let mut cases = Cases::new();
    cases.site.page("/pay", "<button onclick=\"this.after('Paid')\">Pay</button>");
    let page =
        format!("{}<section><h2>Card</h2><iframe title=Bank src=/pay></iframe></section>", button("Pay", "page"));
    let steps = [
        r#"Click "Pay" in the "Bank" frame"#,
        r#"Verify "Paid" is visible in the "Card" section"#,
        r#"Verify "Card" is not visible in the "Bank" frame"#,
    ];
    cases.passes("through a frame", &page, &steps);
    cases.fails("still there", &page, &[r#"Verify "Pay" is not visible in the "Card" section"#], &["it is visible"]);
    cases.check();
}

#[test]
fn a_landmark_picks_the_closest_and_never_another_rows() {
    let mut cases = Cases::new();
    let line = |name, has_button| {
        format!("<div><span>{name}</span> {}</div>", if has_button { button("Edit", name) } else { String::new() })
    };
    let page = [line("Ann", true), line("Bob", false), line("Cy", true)].concat();
    let steps = [
        r#"Click "Edit" near "Cy""#,
        r#"Verify "Did Cy" is visible"#,
        r#"Click "Edit" beside "Ann""#,
        r#"Verify "Did Ann" is visible"#,
    ];
    cases.passes("near and beside", &page, &steps);
    cases.fails("Bob has none", &page, &[r#"Click "Edit" near "Bob""#], &["elsewhere"]);
    let stacked = format!("<h3>Name</h3>{}<h3>Phone</h3>{}", button("Add", "name"), button("Add", "phone"));
    cases.passes("below", &stacked, &[r#"Click "Add" below "Name""#, r#"Verify "Did name" is visible"#]);
    cases.fails("not below", &stacked, &[r#"Verify "Name" is visible below "Phone""#], &["no such text there"]);
    cases.check();
}

#[test]
fn a_step_can_have_a_time_limit_of_its_own() {
    let mut cases = Cases::new();
    let late = "<p>Waiting<script>setTimeout(() => say('Ready'), 2500)</script>";
    cases.fails("shorter", late, &[r#"Verify "Never" is visible within 1 second"#], &["no such text"]);
    // The second step alone fails, though the first outlasts the time-out that failing cases have.
    cases.fails("longer", late, &[r#"Verify "Ready" is visible within 30 seconds"#, r#"Click "Never""#], &["no match"]);
    cases.check();
}
