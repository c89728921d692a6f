//! Reads the steps about email.

use troupe_protocol::{BrowserAction, Check, WantedEmail};

use super::claim::verify;
use super::parser::{Form, Parser};

pub(super) const FORMS: &[Form<BrowserAction>] = &[open, sent, received];

const EMAIL: &str = "email|e-mail|mail";

fn open(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("open|read")?;
    parser.accept("the|an|the next");
    parser.expect(EMAIL)?;
    let subject = parser.attempt(subject);
    parser.expect("to|for|sent to|that was sent to")?;
    Some(BrowserAction::OpenEmail { email: addressed(parser, subject)? })
}

/// `Verify no email is sent to "a@b.test"`.
fn sent(parser: &mut Parser) -> Option<BrowserAction> {
    verify(parser);
    let sent = parser.choose(&[("an|a", true), ("no", false)])?;
    parser.expect(EMAIL)?;
    let subject = parser.attempt(subject);
    parser.expect("is sent to|was sent to|has been sent to|should be sent to|should have been sent to")?;
    Some(BrowserAction::Verify(Check::Email { email: addressed(parser, subject)?, sent }))
}

/// `"a@b.test" should receive an email`.
fn received(parser: &mut Parser) -> Option<BrowserAction> {
    verify(parser);
    let to = parser.name()?;
    let sent = parser.choose(&[
        ("receives an|has received an|should receive an", true),
        ("receives no|has received no|should receive no|should not receive an|does not receive an", false),
    ])?;
    parser.expect(EMAIL)?;
    Some(BrowserAction::Verify(Check::Email { email: WantedEmail::new(to, parser.attempt(subject)), sent }))
}

/// The address, and the subject unless that came before it.
fn addressed(parser: &mut Parser, earlier: Option<String>) -> Option<WantedEmail> {
    let to = parser.name()?;
    Some(WantedEmail::new(to, earlier.or_else(|| parser.attempt(subject))))
}

fn subject(parser: &mut Parser) -> Option<String> {
    parser.expect("with the subject|with subject|titled")?;
    parser.name()
}
