//! Checks beyond what is visible, and values that a test reads or makes up.

use serde_json::json;
use troupe_fixture::Site;

use crate::cases::Cases;
use crate::support::{Project, Running};

const SHOP: &str = r#"<table><thead><tr><th colspan=2>Item<th>Price<th>Was</thead>
    <tr><td>1<td>Kettle<td>$19<td>$25 <tr><td>2<td>Toaster<td>$25<td>$30</table>
    <button disabled>Pay</button> <button>Cancel</button> <label><input type=checkbox checked> Gift</label>
    <label>Note <input></label><p>Order #A-1042 (paid)</p>"#;

#[test]
fn counts_states_cells_and_patterns_are_checked() {
    let mut cases = Cases::new();
    let pairs: [(&str, &str, &str); 9] = [
        ("Verify there are 2 rows", "Verify there are 3 rows", "2 of them"),
        (r#"Verify "$25" appears twice"#, r#"Verify "$25" appears once"#, "2 of them"),
        (r#"Verify "Pay" is disabled"#, r#"Verify the "Pay" button is enabled"#, "it is disabled"),
        (r#"Verify "Gift" is checked"#, r#"Verify "Gift" is not checked"#, "it is checked"),
        (
            r#"Verify the "Price" cell in the row "Kettle" is "$19""#,
            r#"Verify the "Price" cell in the row "Kettle" is "$25""#,
            "$19",
        ),
        (r#"Verify the row "Toaster" contains "$30""#, r#"Verify the row "Kettle" contains "$30""#, "$19"),
        (
            r#"Verify "$30" is not visible in the row "Kettle""#,
            r#"Verify "$19" is not visible in the row "Kettle""#,
            "it is visible",
        ),
        (r#"Verify the page matches "Order #A-\d{4}""#, r#"Verify the page matches "Order #A-\d{5}""#, "no match"),
        (r#"Verify the "Refund" button is not visible"#, r#"Verify the "Pay" button is not visible"#, "it is visible"),
    ];
    cases.passes("all that hold", SHOP, &pairs.map(|(holds, ..)| holds));
    for (_, wrong, why) in pairs {
        cases.fails(wrong, SHOP, &[wrong], &[why]);
    }
    cases.check();
}

#[test]
fn the_options_of_a_closed_drop_down_are_seen_with_it() {
    let mut cases = Cases::new();
    let lists = "<select><option>Apple<option>Pear<option hidden>Plum</select> <select><option>Fig<option>Pear</select>\
        <select hidden><option>Lime</select>";
    let steps = [
        r#"I see option "Pear""#,
        r#"I do not see option "Plum""#,
        r#"I do not see option "Lime""#,
        r#"I get elements by selector "select""#,
        "I get 2nd element",
        r#"I select "Pear""#,
        r#"Verify the first dropdown has value "Apple""#,
        r#"Verify the second dropdown has value "Pear""#,
    ];
    cases.passes("on offer", lists, &steps);
    cases.fails("denied", lists, &[r#"I do not see option "Pear""#], &["it is visible"]);
    cases.fails("described", lists, &["Verify the Fig option is not visible"], &["it could mean"]);
    cases.fails("twins", lists, &[r#"Choose "Pear""#], &[r#"the second "Pear""#]);
    cases.check();
}

#[test]
fn a_thing_that_is_denied_by_its_state_is_found_by_it() {
    let mut cases = Cases::new();
    let denials = [
        "I should not see the disabled button",
        "I should not see the disabled pay button",
        "I should not see the checked checkbox",
        "I should not see the invalid field",
    ];
    cases.passes(
        "none",
        "<button>Pay</button> <label><input type=checkbox> Gift</label> <label>Note <input></label>",
        &denials,
    );
    for denial in denials {
        cases.fails(
            denial,
            &SHOP.replace("Note <input", "Note <input aria-invalid=true"),
            &[denial],
            &["it could mean"],
        );
    }
    cases.check();
}

#[test]
fn console_errors_and_failed_requests_count_from_the_start_of_the_test() {
    let mut cases = Cases::new();
    let (console, requests) = ("Verify there are no console errors", "Verify no failed requests");
    cases.passes("quiet", "<script>console.warn('Mild'); fetch('/status/200')</script>", &[console, requests]);
    cases.fails("on an earlier page", "<script>boom()</script>", &["Go to /people", console], &["boom"]);
    let late = r#"<button onclick="fetch('/slow?ms=300').then(() => fetch('/status/503'))">Load</button>"#;
    cases.fails("still on its way", late, &[r#"Click "Load""#, requests], &["503"]);
    cases.check();
}

#[test]
fn a_remembered_value_is_a_variable_of_later_steps() {
    let mut cases = Cases::new();
    let steps = [
        r#"Remember the text matching "Order #(\S+)" as order"#,
        r#"Remember the "Was" cell in the row "Toaster" as price"#,
        r#"Remember the text of "Order" as line"#,
        r#"Verify the page matches "^${line}$""#,
        r#"Fill "Note" with "${order} ${price}""#,
        r#"Verify "Note" has value "A-1042 $30""#,
    ];
    cases.passes("as text", SHOP, &steps);
    let hostile = [
        r#"Remember the text of css "p" as seen"#,
        r#"Fill "Note" with "${seen}""#,
        r#"Verify "Note" has value "$${secret.PASSWORD}""#,
    ];
    cases.passes("never as a placeholder", "<p>${secret.PASSWORD}</p><label>Note <input></label>", &hostile);
    cases.fails("several", SHOP, &[r#"Remember the text matching "\$\d+" as price"#], &["3 different matches"]);
    cases.fails("empty", SHOP, &[r#"Remember the value of "Note" as note"#], &["empty"]);
    cases.check();

    let early =
        json!({"tests": [{"steps": ["Go to ${next}", "Remember the URL as next", r#"Verify the page matches "(""#]}]});
    Project::new().run(&early, &[]).exits(2).mentions(&["\"next\" is not defined", "no valid pattern"]);
}

#[test]
fn unique_data_is_the_same_within_a_test_and_differs_between_tests() {
    let (project, site) = (Project::new(), Site::start());
    let test = json!({"steps": ["Go to /seen/${user}", r#"Verify the URL contains "/seen/ada-${unique}""#]});
    project
        .run(&json!({"base_url": site.url(), "vars": {"user": "ada-${unique}"}, "tests": [test, test]}), &[])
        .exits(0);
    let seen: Vec<String> = site.requests().into_iter().filter(|request| request.contains("/seen/")).collect();
    assert!(seen.len() == 2 && seen[0] != seen[1], "{seen:?}");
}

#[test]
fn a_one_time_code_is_made_from_a_secret_seed() {
    let (project, site) = (Project::new(), Site::start());
    // The page works out the code by itself, from the seed's bytes.
    let page = r#"<input aria-label=Code onchange="check(value)"><script>async function check(given) {
        const key = await crypto.subtle.importKey('raw', new TextEncoder().encode('12345678901234567890'), {name: 'HMAC', hash: 'SHA-1'}, false, ['sign']);
        for (const ago of [0, 1]) {
            const counter = new DataView(new ArrayBuffer(8));
            counter.setUint32(4, Date.now() / 30000 - ago);
            const mac = new DataView(await crypto.subtle.sign('HMAC', key, counter));
            if ((mac.getUint32(mac.getUint8(19) & 15) & 0x7fffffff) % 1e6 == given) return document.body.append('Welcome');
        }
        document.body.append('Refused');
        }</script>"#;
    site.page("/code", page);
    let test = |seed: &str, word: &str| json!({"steps": ["Go to /code", format!("Fill \"Code\" with \"${{totp.{seed}}}\""), "Press Tab", format!("Verify \"{word}\" is visible")]});
    project.write(
        "suite.json",
        json!({"base_url": site.url(), "tests": [test("RIGHT", "Welcome"), test("WRONG", "Refused")]}),
    );
    let mut command = project.command(&["run", "suite.json"]);
    command.env("TROUPE_SECRET_RIGHT", "GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ");
    Running::start(&mut command).finish().exits(2).mentions(&["TROUPE_SECRET_WRONG"]);
    Running::start(command.env("TROUPE_SECRET_WRONG", "JBSWY3DPEHPK3PXP")).finish().exits(0);
}
