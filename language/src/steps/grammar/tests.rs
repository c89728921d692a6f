use serde_json::json;
use troupe_protocol::{Reading, RecordedStep, StepSpec};

use crate::steps::{
    LANGUAGE, Names, is_plainly_an_action, parse_region, print_step, read, read_as_version_1, read_with, uploads_in,
    vars_after,
};

pub(super) fn step(text: &str) -> StepSpec {
    StepSpec { text: text.replace('⏎', "\n"), ..StepSpec::default() }
}

/// With `~` before a loose reading.
pub(super) fn printed(reading: &Reading) -> String {
    let steps: Vec<String> = reading.direct.iter().map(print_step).collect();
    format!("{}{}", if reading.loose { "~" } else { "" }, steps.join("; "))
}

/// Each line is a step, `=>`, and its reading.
pub(super) fn assert_read_as(table: &str, names: &Names) {
    for (text, expected) in table.trim().lines().map(|line| line.trim().split_once(" => ").unwrap()) {
        let reading = read_with(&step(text), names);
        assert_eq!((printed(&reading).as_str(), reading.language), (expected, Some(LANGUAGE)), "{text}");
    }
}

#[test]
fn any_actor_scope_and_time_limit_go_with_any_verb() {
    let table = r##"
        The user presses "Go" inside the modal => Click "Go" in the dialog
        user goes to "/a" within 2 minutes => Go to /a within 120 seconds
        I fill in "Zip" in the "Billing" fieldset with "1" => Fill "Zip" with "1" in the "Billing" section
        Hover "A" in the second card next to "B" => Hover "A" near "B" in the second card
        I should not see "A" within "table td" => Verify "A" is not visible in css "table td"
        the "Tips" section should not contain "A" => Verify "A" is not visible in the "Tips" section
        Wait up to 9 s for "A" to disappear => Verify "A" disappears within 9 seconds
        Select "A" in the dialog => ~Choose "A" within the dialog
        I click on "Edit" "link" in the "Ada" "table_row" => Click the "Edit" link in the row "Ada"
        the element with id "a" should not have the class "b" => Verify the "class" attribute of css "#a" does not have the word "b"
        the "Size" select box should contain "XL" => Verify "Size" has the option "XL"
        I should not be on "cart/items" => Verify the URL is not "/cart/items"
        Switch to the "Billing" tab => ~Click the "Billing" tab
        Click "Save" in the "Billing" tab => ~Click "Save" in the "Billing" panel
        I should see a table with 3 rows => Verify the count of rows is 3 in the table
        the URL should end with /a/b => Verify the URL ends with "/a/b"
        "B" should appear after "A" => Verify "A" appears before "B""##;
    assert_read_as(table, &Names::default());
}

#[test]
fn a_step_can_stand_for_several() {
    let table = r#"
        The user types "a" into "B", then presses Enter => Fill "B" with "a"; Press Enter
        Click "Drop", confirming the dialog => Click "Drop"; Accept the dialog
        I fill in the following:⏎| field | value |⏎| A | 1\|2 |⏎| B |  | => Fill form: "A"="1|2", "B"=""
        I select the following from "L":⏎"""⏎A⏎B⏎""" => Select "A" from "L"; Select "B" from "L"
        I should see "A" and "B" in the footer => Verify "A" is visible in the footer; Verify "B" is visible in the footer"#;
    assert_read_as(table, &Names::default());
}

#[test]
fn the_teams_pages_and_regions_need_no_quotes() {
    let mut names = Names::default();
    names.add_page("Basket", "/cart");
    names.add_region("top bar", parse_region(r#"css "nav""#).unwrap());
    names.add_region("checkout", parse_region(r#"the "Payment" form in the dialog"#).unwrap());
    let table = r#"
        I am on the basket page => Go to /cart
        Go to "Basket" => Go to /cart
        I should be on the "basket" page => Verify the URL is "/cart"
        I should not see the basket page => Verify the URL is not "/cart"
        Click "Help" in the top bar => Click "Help" in css "nav"
        I should not see "A" in the "Top bar" region => Verify "A" is not visible in css "nav"
        the checkout shows "A" => Verify "A" is visible in the "Payment" form in the dialog
        Click "A" in the "checkout" table => Click "A" in the "checkout" table"#;
    assert_read_as(table, &names);
    assert_eq!(parse_region("wherever it is"), None);
}

#[test]
fn what_version_1_misread_is_mended() {
    let table = r##"
        I go to "Dashboard" => Go to the "Dashboard" page
        I click on the "#msg" element => Click css "#msg"
        Click inside search field => ~Click the "search" field
        Click the only button => Click the button
        Click Save in dialog => ~Click "Save" in the dialog"##;
    assert_read_as(table, &Names::default());
    for text in ["Verify only Save button is visible", "Verify no Delete button is enabled"] {
        assert!(read_as_version_1(&step(text)).is_direct() && !read(&step(text)).is_direct(), "{text}");
    }
}

#[test]
fn unquoted_words_that_place_or_number_an_element_are_no_sure_name() {
    for text in ["Click results page 3 link", "I should not see pager page 4 link"] {
        assert!(read_as_version_1(&step(text)).is_direct() && !read(&step(text)).is_direct(), "{text}");
    }
    for text in ["Click footer privacy link", "Click step 2 button", "I should see the bulk edit button"] {
        assert_eq!(read(&step(text)), read_as_version_1(&step(text)).into_loose(), "{text}");
    }
}

#[test]
fn what_version_1_read_rightly_is_kept() {
    let steps = [
        r#"Go to "admin""#,
        r#"Go to the URL "Admin""#,
        r##"Click "#general""##,
        "Click No thanks button",
        "Click Buy Model 3 button",
        r#"Click the "results page 3" link"#,
        "Check Read only checkbox",
        "Click the Only me button",
        r#"Click the "only this" button"#,
    ];
    for text in steps {
        assert!(read(&step(text)).is_direct(), "{text}");
        assert_eq!(read(&step(text)), read_as_version_1(&step(text)), "{text}");
    }
}

#[test]
fn a_recording_is_replayed_and_an_expected_result_never_acts() {
    let recording: RecordedStep = serde_json::from_value(json!({"step": "", "actions": [], "checks": []})).unwrap();
    for text in [r#"I follow "Home""#, "Click Save", r#"I am on "/a""#] {
        assert!(read(&step(text)).is_direct());
        assert_eq!(read(&StepSpec { recorded: Some(recording.clone()), ..step(text) }), Reading::default());
        assert_eq!(read(&StepSpec { expect: true, ..step(text) }), Reading::default());
    }
}

#[test]
fn only_a_plain_action_is_one_after_then() {
    for text in [r#"I follow "A""#, r#"I check "A""#, r#"Click "A" in the top bar"#, "I go to the orders page"] {
        assert!(is_plainly_an_action(text), "{text}");
    }
    let outcomes = [
        r#"check "Total""#,
        r#"I am on "/a""#,
        "Open orders page",
        "User navigates to the home page",
        r#"Focus on the "Name" field"#,
        r#"I should see "A" in the dialog"#,
    ];
    for text in outcomes {
        assert!(!is_plainly_an_action(text), "{text}");
    }
}

#[test]
fn new_wordings_bring_their_files_and_define_their_variables() {
    assert_eq!(uploads_in(r#"The user attaches "a.png" to "Photo" in the top bar"#), ["a.png"]);
    let grab = r#"grab value from "Stock" and save it as "left""#;
    assert_eq!(read(&step(grab)).remembers.as_deref(), Some("left"));
    assert!(vars_after(&Default::default(), [grab]).contains_key("left"));
}

#[test]
fn a_word_that_changes_the_meaning_leaves_the_step_to_the_model() {
    let steps = r#"
        I should not see any errors
        I should not see an error message
        I should see a populated country select
        Verify the login button is not visible in the dialog
        I should not see a "my-widget" element
        I should not see "A" and "B"
        I should only see "A"
        I should see "A" instead of "B"
        I should see "A" in bold
        I should see the results
        the account menu is visible
        Verify "A" does not appear twice
        Verify "A" is only visible to admins
        Verify the title contains "A" in the dialog
        Verify the sum of the "A" column in the "B" table is the text of "C"
        Verify there are at least 0 rows
        a card "Gift" exists
        Click "A" in a new tab
        Click "A" unless it is disabled
        Click "A" near "B" below "C"
        Click "A" within 1 second within 2 seconds
        I should see the element "//a"
        I should see the element "li:visible"
        I should see the element "li:contains('A') a"
        Click the product
        Click Save twice
        Click result page 2
        Click Save to continue
        Click Save and go back
        Click outside the dialog
        I do not click "A"
        I can click "A"
        Go to the next page
        Go to /a in the dialog
        Put "Kettle" in the cart
        Set the clock to "9:00"
        Check email
        I type "tea{enter}"
        Click "A"⏎| force | true |
        I fill in the following:⏎| A | 1 | 2 |
        Verify the table does not contain:⏎| A |⏎| 1 |"#;
    for text in steps.trim().lines() {
        assert_eq!(printed(&read(&step(text.trim()))), "", "{text}");
    }
}

#[test]
fn a_very_long_step_is_refused_quickly() {
    let started = std::time::Instant::now();
    for piece in [r#" near "A""#, " in the dialog", r#" and click "A""#, " Save", " that I see", " \"", "\n|"] {
        for start in [r#"Click "A""#, "Click", "I see", "Go to"] {
            assert!(!read(&step(&format!("{start}{} !", piece.repeat(5_000)))).is_direct(), "{start}{piece}");
        }
    }
    assert!(started.elapsed().as_secs() < 20, "{:?}", started.elapsed());
}
