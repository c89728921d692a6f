//! Wordings that state a rule and not the data of the day: remembered values, differences and extremes.

use super::tests::step;
use super::wording_tests::{assert_not_direct, assert_read};
use crate::steps::{read, vars_after};

#[test]
fn any_value_can_be_remembered() {
    assert_read(
        r#"
        Store the number of rows as n => Remember the count of rows as n
        Remember the count of rows with "A" in the table as n => Remember the count of rows with "A" in the table as n
        Remember the sum of column "A" as n => Remember the sum of the "A" column as n
        Remember the "href" attribute of "A" as n => Remember the "href" attribute of "A" as n
        Remember the number of ticked checkboxes as n => Remember the count of checked checkboxes as n
        Remember the number beside "Total" as n => Remember the number in "Total" as n
        Remember the text of the "A" cell in the second row as n => Remember the text of the "A" cell in the second row as n
        Remember the text of the second list item in the first list as n => Remember the text of the second list item in the first list as n"#,
    );
    let text = "Remember the count of rows as n in the table";
    assert_eq!(read(&step(text)).remembers.as_deref(), Some("n"));
    assert!(vars_after(&Default::default(), [text]).contains_key("n"));
}

#[test]
fn numbers_differ_by_an_amount_or_are_the_same() {
    assert_read(
        r#"
        Verify the number of rows is one fewer than "${n}" => Verify the count of rows is 1 less than "${n}"
        Verify "left" is 2 more than "${n}" => Verify the text of "left" is 2 more than "${n}"
        Verify the sum of "A" is not $5 less than "Total" => Verify the sum of the "A" column is not "$5" less than the text of "Total"
        Verify the count of rows is no more than 3 => Verify the count of rows is at most 3
        Verify the "A" field is the same amount as "${n}" => Verify the value of the "A" field is the same number as "${n}"
        Verify there are 2 unchecked checkboxes => Verify the count of unchecked checkboxes is 2"#,
    );
}

#[test]
fn extremes_lists_and_states_have_several_wordings() {
    assert_read(
        r#"
        Verify the minimum "A" exceeds 20 => Verify the lowest value of the "A" column is greater than "20"
        Verify the latest date in the "A" column is "${d}" => Verify the highest value of the "A" column is "${d}"
        Verify the "A" cell in the row with the largest "B" among those with "c" is "d" => Verify the "A" of the row with the highest "B" among rows with "c" is "d"
        Remember the name of the card with the lowest amount as n => Remember the name of the row with the lowest amount as n
        Verify the "Fruit" list is in alphabetical order => Verify the list is sorted ascending in the "Fruit" list
        Verify the ".fruit" list is not sorted Z to A => Verify the list is not sorted descending in css ".fruit"
        Verify "$30" is not crossed out in the row "A" => Verify "$30" in the row "A" is not struck out
        the "A" field should be marked as invalid => Verify the "A" field is invalid
        Verify that the page is unchanged => Verify nothing has changed"#,
    );
}

#[test]
fn a_rule_with_a_word_too_many_or_too_few_is_not_direct() {
    assert_not_direct(
        r#"
        Verify the list is sorted by name
        Verify the list is sorted
        Verify the list is sorted from low to high
        Verify the count of rows is at least 1 less than "${n}"
        Verify the count of rows is "some" less than "${n}"
        Verify the name of the row with the oldest "Age" is "A"
        Verify the name of the row with the latest amount is "A"
        Verify the latest "News" contains "A"
        Verify the count of checked rows is 2
        Verify "A" is valid
        "SPRING" is invalid
        Verify nothing has changed in the table
        Verify nothing has changed within 5 seconds
        Wait until nothing changes
        Remember the number of "Orders" as n
        Remember the path in the dialog as n
        Remember the text of the "A" cell in the table as n"#,
    );
}
