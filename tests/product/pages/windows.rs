//! Tabs, popups and dialogs, and pages that change under a step.

use crate::cases::Cases;

#[test]
fn steps_follow_tabs_and_popups() {
    let mut cases = Cases::new();
    cases.site.page(
        "/consent",
        r#"<title>Consent</title><button onclick="opener.say('Signed in'); window.close()">Allow</button>"#,
    );
    let page = r#"Home <button onclick="window.open('/consent', '', 'popup')">Sign in</button>"#;
    let (open, home) = (r#"Click "Sign in""#, r#"Verify "Home" is visible"#);
    cases.passes("closes itself", page, &[open, r#"Click "Allow""#, r#"Verify "Signed in" is visible"#]);
    let switching = [
        open,
        "Switch to the original tab",
        home,
        r#"Switch to the "Consent" window"#,
        r#"Verify the title is "Consent""#,
        "Close the tab",
        home,
    ];
    cases.passes("switching", page, &switching);
    cases.fails("the opener's text", page, &[open, home], &["no such text"]);
    cases.fails("no such tab", page, &[open, r#"Switch to the window "Bank""#], &["no such tab", "Consent"]);
    cases.fails("the only tab", page, &["Close the tab"], &["only tab"]);
    cases.check();
}

#[test]
fn dialogs_are_answered_as_the_next_step_says_and_else_accepted() {
    let mut cases = Cases::new();
    let page = r#"<button onclick="say(confirm('Delete it?') ? 'Deleted' : 'Kept')">Delete</button>
        <button onclick="say('Hello, ' + prompt('Name?', 'you'))">Greet</button>
        <button onclick="alert('Saved'); say('After')">Save</button>
        <button onclick="setTimeout(() => say(confirm('One?') + ' ' + confirm('Two?')), 200)">Later</button>"#;
    let (delete, dismiss) = (r#"Click "Delete""#, "Dismiss the dialog");
    let steps: [&[&str]; 6] = [
        &[delete, r#"Verify "Deleted" is visible"#],
        &[delete, r#"Verify the dialog says "Delete it?""#, dismiss, r#"Verify "Kept" is visible"#],
        &[r#"Click "Greet""#, r#"Answer the prompt with "Ada""#, r#"Verify "Hello, Ada" is visible"#],
        &[r#"Click "Save""#, r#"Verify the alert says "Saved""#, "Accept the alert", r#"Verify "After" is visible"#],
        &[r#"Click "Later""#, dismiss, "Accept the dialog", r#"Verify "false true" is visible"#],
        &[r#"Click "Greet""#, r#"Verify the prompt says "Name""#, r#"Verify "Hello, you" is visible"#],
    ];
    cases.passes("every kind", page, &steps.concat());
    cases.fails("dismissed", page, &[delete, dismiss, r#"Verify "Deleted" is visible"#], &["no such text"]);
    cases.fails("other words", page, &[delete, r#"Verify the dialog says "Sure?""#], &["Delete it?"]);
    cases.fails("none opens", "<button>Delete</button>", &[delete, dismiss], &["no dialog"]);
    cases.fails("no prompt", page, &[delete, r#"Answer the prompt with "x""#], &["takes no text"]);
    cases.check();
}

#[test]
fn steps_keep_up_with_a_page_that_changes_in_place() {
    let mut cases = Cases::new();
    let app = r#"<main><a href="/app/orders" onclick="event.preventDefault(); setTimeout(() => {
        history.pushState({}, '', this.href); this.replaceWith('No orders yet') }, 200)">Orders</a></main>"#;
    let moved =
        [r#"Click "Orders""#, r#"Verify the URL contains "/app/orders""#, r#"Verify "No orders yet" is visible"#];
    cases.passes("single-page navigation", app, &moved);
    cases.fails("to another place", app, &[moved[0], r#"Verify the URL contains "/app/cart""#], &["/app/orders"]);
    // Each row's element goes to the other name as soon as it is scrolled to.
    let recycled = r#"<div style="height: 2000px"></div><ul>
        <li><b>Ann</b> <button onclick="say('Deleted ' + previousElementSibling.textContent)">Delete</button>
        <li><b>Bob</b> <button onclick="say('Deleted ' + previousElementSibling.textContent)">Delete</button></ul>
        <script>addEventListener('scroll', () => { const [a, b] = document.querySelectorAll('b');
            [a.textContent, b.textContent] = ['Bob', 'Ann'] }, {once: true})</script>"#;
    cases.passes(
        "recycled rows",
        recycled,
        &[r#"Click "Delete" in the row "Bob""#, r#"Verify "Deleted Bob" is visible"#],
    );
    // On a timer too, since a busy machine draws no frame for a while.
    let restless = "<p id=p></p><script>const draw = () => p.innerHTML = '<button>Go</button>'; setInterval(draw, 20);
        (function eachFrame() { draw(); requestAnimationFrame(eachFrame) })()</script>";
    cases.fails("replaced for ever", restless, &[r#"Click "Go""#], &["keeps"]);
    cases.check();
}
