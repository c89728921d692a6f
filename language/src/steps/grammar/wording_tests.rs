//! Wordings that are easily misread, and those of step libraries.

use super::tests::{assert_read_as, printed, step};
use crate::steps::{Names, parse_current, print_step, read, read_as_version_1};

/// Also checks that each reading is printed as a step that is read the same.
pub(super) fn assert_read(table: &str) {
    assert_read_as(table, &Names::default());
    for (text, _) in table.lines().filter_map(|line| line.trim().split_once(" => ")) {
        for action in read(&step(text)).direct {
            assert_eq!(parse_current(&print_step(&action)), Some(action), "{text}");
        }
    }
}

pub(super) fn assert_not_direct(steps: &str) {
    for text in steps.trim().lines() {
        assert_eq!(printed(&read(&step(text.trim()))), "", "{text}");
    }
}

#[test]
fn a_new_form_with_a_pattern_of_another_language_is_not_direct() {
    assert_not_direct(
        r#"
        I should see text matching "foo(?!bar)"
        I should see /(a)\1/
        I should see text matching "\h+\Z"
        Verify the page matches "a{" in the dialog
        Click "A" and remember the text matching "(?<=a)b" as b"#,
    );
}

#[test]
fn delimiters_are_no_part_of_a_pattern() {
    assert_read(
        r##"
        I should see text matching "/order \d+/i" => Verify the page matches "(?i)order \d+"
        the url should match "#^/node#" => Verify the URL matches "^/node"
        the url should match "/\/edit$/" within 2 seconds => Verify the URL matches "\/edit$" within 2 seconds"##,
    );
}

#[test]
fn what_is_not_drawn_is_looked_for_in_the_markup() {
    assert_read(
        r##"
        the "div#p" element should not contain "href=\"/a\"" => Verify the HTML does not contain "href=\"/a\"" in css "div#p"
        the "#p" element should not contain "&lt;b&gt;" => Verify the HTML does not contain "&lt;b&gt;" in css "#p"
        the "#p" element should contain "color: red;" => Verify the HTML contains "color: red;" in css "#p"
        the "#p" element should not contain "3 < 4" => Verify the text of css "#p" does not contain "3 < 4"
        I should not see a "script[src*=a]" element => Verify css "script[src*=a]" does not exist
        I should see an ".note" element => Verify css ".note" exists
        I should see the "input[type=hidden]" element => Verify css "input[type=hidden]" exists
        I should not see "x" in the "title" element => Verify the title does not contain "x"
        I should not see a link to "mailto:a@b.test" => Verify a link with the URL "mailto:a@b.test" is not visible
        I expect that element "#a" is not empty => Verify the text of css "#a" is not """##,
    );
}

#[test]
fn words_are_not_taken_for_what_they_resemble() {
    assert_read(
        r#"
        Click Add card => ~Click "Add card"
        Click Show in list => ~Click "Show in list"
        Click Send message => ~Click "Send message"
        Click the Kettle card => ~Click the "Kettle" card
        Click browser back button => Go back
        I choose "Delete" in the open action menu => Click "Delete" in the menu
        I select "Delete" in the "Bob" row => ~Choose "Delete" within the row "Bob"
        I select "France" as the "Country" => Select "France" from "Country"
        Press the Delete key in the dialog => Press the "Delete" key in the dialog
        I submit => ~Submit the found element or else the form
        Verify the sum of the "A" column equals "Total" => Verify the sum of the "A" column is the text of "Total"
        I should see "a" within "5 seconds" => Verify "a" is visible within 5 seconds"#,
    );
}

#[test]
fn an_ordinal_a_tag_or_a_kind_is_not_taken_for_a_name() {
    assert_read(
        r#"
        Click the last page button => ~Click the "last page" button
        I should see a "Saved" success toast => ~Verify "Saved" is visible in the "success" alert
        Click the last month tab => ~Click the "last month" tab
        I should see a "img" within ".post" => ~Verify css "img" is visible in css ".post"
        "Move into" "select" should exist => Verify the "Move into" field is visible"#,
    );
    assert_not_direct(
        r#"
        I should not see a "img" within ".post"
        "Move into" "select" should not exist
        I clear the inputfield "//html/body/form/input[1]"
        I expect that button "//form/input" does not exist
        Verify the button "(//*[@id='a'])[2]" is not visible"#,
    );
    for (text, reading) in [
        ("Click the active tab", r#"~Click the "active" tab"#),
        (r#"I should see a "title""#, r#"Verify "title" is visible"#),
        ("Click the Active tab", r#"Click the "Active" tab"#),
        (r#""disabled" should be disabled"#, r#"Verify "disabled" is disabled"#),
        (r#"Click the "active" tab"#, r#"Click the "active" tab"#),
        (r#"Click the "//" button"#, r#"Click the "//" button"#),
    ] {
        assert_eq!(printed(&read(&step(text))), reading);
    }
}

#[test]
fn steps_in_hurried_english_are_direct() {
    assert_read(
        r#"
        user click login button => ~Click the "login" button
        the user see "Hello" => Verify "Hello" is visible
        clicks on "Save" => Click "Save"
        I will click "Enable" => Click "Enable"
        User enters Email as "a" and password as "b" => ~Fill "Email" with "a"; Fill "password" with "b"
        Open browser and navigate to https://a.test/ => Go to https://a.test/
        the user should be navigated to "/cart" => Verify the URL is "/cart"
        I reject the confirmation alert => Dismiss the dialog
        the modal closes => Verify the dialog is not visible
        Verify the "Pay" modal disappears from the page => Verify the "Pay" dialog is not visible"#,
    );
    assert_not_direct(
        r#"
        I will not click "Enable"
        Enter email "a" and verify "Saved"
        Enter email "a" and password "b" and click "Login"
        Enter email "a" and select country "France"
        the modal should not close
        Delete "Kettle" from the page
        I should see the login page"#,
    );
}

#[test]
fn a_step_with_two_meanings_is_not_direct() {
    assert_not_direct(
        r##"
        the "#p" element should not contain "btn-primary"
        the "Save" button should not contain "<b>"
        Verify the HTML contains "a" near "B"
        I should not be on "example.com/a"
        The user should not see a "success" toast
        I should not see an "error" message
        I select "Country" as "France"
        I fill "Name" as "Bob"
        I enter "Name" as "Bob"
        I fill in the form with:⏎| username | password |⏎| bob | secret |
        Press Delete in the dialog
        switch to tab "popup"
        Click the disabled Save button
        I click on the element "//input[@class='a']"
        Verify no checkbox is checked
        No field is empty
        Verify neither checkbox is checked
        Verify one checkbox is checked
        I should see the selected tab
        Verify "Total" is above "20"
        Verify "A" is not above "B"
        Verify "${n}" is greater than 3
        Verify the popup is closed
        Verify the table is not empty
        there are 3 cards
        field "name" should not be required
        I send "Hello" to "Bob"
        In the dialog, click "A" and click "B""##,
    );
}

#[test]
fn a_reading_of_version_1_that_can_pass_is_kept() {
    let steps = r#"
        Verify the URL matches "/cart/"
        Verify the no radio is checked
        Verify the no results heading is visible
        Click the outside dining link
        Verify one time code field is empty
        Click the disabled users link
        Click the Selected tab
        I should not see the "Error" message
        I choose "Log out" in the user menu"#;
    for text in steps.trim().lines().map(str::trim) {
        assert!(read(&step(text)).is_direct(), "{text}");
        assert_eq!(read(&step(text)), read_as_version_1(&step(text)), "{text}");
    }
}

#[test]
fn everyday_wordings_of_scopes_numbers_and_tables_are_direct() {
    assert_read(
        r#"
        Click "Edit" in the first row => Click "Edit" in the first row
        Click "Edit" in the last row of the table => Click "Edit" in the last row in the table
        In the dialog, click "Save" => Click "Save" in the dialog
        Within the "Pay" form, I should not see "A" => Verify "A" is not visible in the "Pay" form
        Click "Orders" from the sidebar => Click "Orders" in the sidebar
        Verify "Total" is more than $20 => Verify the text of "Total" is greater than "$20"
        Verify the dialog is closed => Verify the dialog is not visible
        Verify the table is empty => Verify the count of rows is 0 in the table
        the "Price" column adds up to 31 => Verify the sum of the "Price" column is 31
        Verify there are 3 cards => Verify the count of cards is 3
        Verify "Kettle" is above "Teapot" => Verify "Kettle" is visible above "Teapot"
        the row "A" appears after the row "B" => Verify "B" appears before "A" in the table
        I should not see "A" in the URL => Verify the URL does not contain "A"
        I should see "A" in the page source => Verify the HTML contains "A""#,
    );
}

#[test]
fn more_wordings_of_step_libraries_are_direct() {
    assert_read(
        r##"
        "A" "table_row" should appear before "B" "table_row" => Verify "A" appears before "B" in the table
        "r" row "c" column of "t" table should contain "1" => Verify the text of the "c" cell in the row "r" contains "1" in the "t" table
        the "disabled" attribute of "Save" "button" should not be set => Verify the "Save" button does not have the attribute "disabled"
        I click on "Delete" "button" confirming the dialogue => Click the "Delete" button; Accept the dialog
        I select "A" from the "jump" singleselect => Select "A" from "jump"
        I press the shift tab key => Press Shift+Tab
        I am on site homepage => Go to /
        the "name" field should not contain "" => Verify the value of the "name" field is not ""
        I should not see the following error messages:⏎| error messages |⏎| A | => Verify "A" is not visible
        I check the box on the "French" row => Check the checkbox in the row "French"
        field "name" should be required => ~Verify the "name" field has the attribute "required"
        I click the link with text that contains "X" => ~Click the "X" link
        I send "ENTER" to "name" => Press Enter in "name"
        the file "a.txt" should have been downloaded within 3 seconds => Verify "a.txt" is downloaded within 3 seconds
        I expect that element "#a" does appear exactly "3" times => Verify the count of css "#a" is 3
        for "Answer" I enter "x" => Fill "Answer" with "x"
        accept prompt with value "x" => Answer the prompt with "x"
        type arrow right => Press ArrowRight
        click "D" below "A" in the context of "C" => Click "D" below "A" in the "C" region
        grab url and save it as "u" => Remember the URL as u
        scroll down until page contains "F" => Scroll to "F""##,
    );
}
