//! Reads the steps about who is at the browser: switching users, and their cookies and storage.

use troupe_protocol::{Assertion, BrowserAction, Check, DEFAULT_USER, DataArea, DataChange, DataItem, Subject};

use super::linking;
use super::parser::{Form, Parser};

pub(super) const FORMS: &[Form<BrowserAction>] = &[switch_user, set, delete, clear];

const REMOVE: &str = "delete|remove|clear";

const AREAS: &[(&str, DataArea)] = &[
    ("cookies|browser cookies|browser's cookies", DataArea::Cookies),
    ("local storage|localstorage", DataArea::Local),
    ("session storage|sessionstorage", DataArea::Session),
];

fn switch_user(parser: &mut Parser) -> Option<BrowserAction> {
    if parser.accept("switch user to|switch the user to") {
        return Some(BrowserAction::SwitchUser { name: parser.name()? });
    }
    parser.expect("switch to|switch back to|act as|continue as")?;
    parser.accept("the");
    if parser.accept("default user") {
        return Some(BrowserAction::SwitchUser { name: DEFAULT_USER.to_owned() });
    }
    parser.expect("user")?;
    Some(BrowserAction::SwitchUser { name: parser.name()? })
}

fn set(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("set")?;
    let item = item(parser)?;
    parser.expect("to|to the value|with value|with the value")?;
    let value = parser.value().or_else(|| parser.number().map(str::to_owned))?;
    Some(BrowserAction::ChangeData { change: DataChange::Set { item, value } })
}

fn delete(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect(REMOVE)?;
    Some(BrowserAction::ChangeData { change: DataChange::Delete { item: item(parser)? } })
}

fn clear(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect(REMOVE)?;
    parser.accept("all|all the|all my|the|my");
    Some(BrowserAction::ChangeData { change: DataChange::Clear { area: parser.choose(AREAS)? } })
}

/// `the cookie "a"`, or `the "a" local storage item`.
fn item(parser: &mut Parser) -> Option<DataItem> {
    parser.accept("the|a");
    if let Some(name) = parser.name() {
        return Some(DataItem { name, area: item_noun(parser)? });
    }
    let area = item_noun(parser)?;
    parser.accept("named|called");
    Some(DataItem { area, name: parser.name()? })
}

fn item_noun(parser: &mut Parser) -> Option<DataArea> {
    if parser.accept("cookie") {
        return Some(DataArea::Cookies);
    }
    let area = parser.choose(AREAS).filter(|area| *area != DataArea::Cookies)?;
    parser.accept("item|key|entry");
    Some(area)
}

/// An item's value, to compare or to remember.
pub(super) fn stored(parser: &mut Parser) -> Option<Subject> {
    parser.accept("value of");
    Some(Subject::Stored { item: item(parser)? })
}

/// `the cookie "a" exists`, `the cookie "a" is not set`, or `there is no cookie "a"`.
pub(super) fn exists(parser: &mut Parser) -> Option<Check> {
    let (item, negated) = if parser.accept("there") {
        let negated = linking::be(parser)? != parser.accept("no");
        (item(parser)?, negated)
    } else {
        let item = item(parser)?;
        let is_set = |parser: &mut Parser| linking::be(parser).filter(|_| parser.accept("set|present"));
        (item, linking::verb(parser, "exist|exists").or_else(|| is_set(parser))?)
    };
    Some(Check::Holds { claim: Assertion::Stored { item }, negated })
}

#[cfg(test)]
mod tests {
    use crate::steps::{parse_current, print_step};

    #[test]
    fn each_wording_is_read_as_its_exact_form_which_is_read_back() {
        let wordings: &[&[&str]] = &[
            &[r#"Switch to user "bob""#, r#"I switch back to the user "bob""#, r#"Continue as user "bob""#],
            &[r#"Switch to user "default""#, "Switch back to the default user", r#"Switch user to "default""#],
            &[r#"Switch to user "a \"b\"""#],
            &["Clear cookies", "I delete all cookies", "The user clears the browser cookies"],
            &["Clear local storage", "Clear localStorage"],
            &["Clear session storage", "Clear the session storage"],
            &[r#"Set the cookie "a" to "1""#, r#"Set the "a" cookie to 1"#, r#"I set a cookie "a" with value "1""#],
            &[r#"Set the local storage item "a" to "{\"b\": 1}""#, r#"Set localStorage key "a" to '{"b": 1}'"#],
            &[r#"Set the session storage item "a" to """#],
            &[r#"Delete the cookie "a""#, r#"Remove the "a" cookie"#, r#"Clear the cookie "a""#],
            &[r#"Verify the cookie "a" is "b""#, r#"The value of the "a" cookie should be "b""#],
            &[r#"Verify the local storage item "a" does not contain "b" within 2 seconds"#],
            &[r#"Verify the cookie "a" exists"#, r#"The cookie "a" should be set"#, r#"There is a cookie named "a""#],
            &[r#"Verify the cookie "a" does not exist"#, r#"Verify there is no cookie "a""#],
            &[r#"Verify the session storage item "a" exists"#],
            &[r#"Remember the cookie "a" as b"#, r#"Remember the value of the cookie "a" as b"#],
            &[r#"Remember the local storage item "a" as b"#],
        ];
        for same in wordings {
            for wording in *same {
                assert_eq!(parse_current(wording).map(|action| print_step(&action)).as_deref(), Some(same[0]));
            }
        }
    }

    #[test]
    fn a_blank_name_a_scope_and_a_check_that_cannot_fail_are_not_direct() {
        for text in [
            r#"Switch to user """#,
            r#"Set the cookie " " to "b""#,
            r#"Verify the cookie "a" exists in the dialog"#,
            r#"Verify the cookie "a" is "b" in the dialog"#,
            r#"Verify the cookie "a" contains """#,
            "Clear cookies in the dialog",
        ] {
            assert_eq!(parse_current(text), None, "{text}");
        }
    }
}
