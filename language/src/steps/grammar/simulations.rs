//! Going offline, and setting the clock, the position, permissions and the colour scheme.

use troupe_protocol::{BrowserAction, PERMISSIONS, Simulation};

use super::parser::{Form, Parser};
use crate::steps::sentence::amount;

pub(super) const FORMS: &[Form<BrowserAction>] = &[|parser| {
    let forms: [Form<Simulation>; 6] = [network, set_clock, advance_clock, position, permission, colour_scheme];
    forms.into_iter().find_map(|form| parser.attempt(form)).map(BrowserAction::Simulate)
}];

fn network(parser: &mut Parser) -> Option<Simulation> {
    let online = parser.choose(&[
        ("go offline|the browser goes offline|disconnect the network", false),
        ("go online|go back online|the browser goes online|reconnect the network", true),
    ])?;
    Some(Simulation::Network { online })
}

/// Whatever begins as a date does is read, so that a bad one can be refused with its cause.
fn set_clock(parser: &mut Parser) -> Option<Simulation> {
    parser.expect("set the clock to|set clock to|set the browser's clock to|set the system time to")?;
    let is_quoted = parser.is_at_quote();
    let time = parser.name().unwrap_or_else(|| {
        let rest = parser.rest();
        parser.skip(rest.len());
        rest.to_owned()
    });
    // `Set the clock to "9:00"` may be about a control of the app.
    let digits = time.bytes().take_while(u8::is_ascii_digit).count();
    let is_time = digits >= if is_quoted { 4 } else { 1 } || time.starts_with("${");
    (is_time && !time.contains(" and ") && !time.contains(" then ")).then_some(Simulation::SetClock { time })
}

fn advance_clock(parser: &mut Parser) -> Option<Simulation> {
    parser.expect(
        "advance the clock|advance clock|advance time|advance the time|move the clock forward|\
        fast-forward the clock|fast forward the clock",
    )?;
    parser.accept("by");
    let mut ms = span(parser)?;
    let more = |parser: &mut Parser| {
        parser.accept("and");
        span(parser)
    };
    while let Some(more) = parser.attempt(more) {
        ms = ms.saturating_add(more);
    }
    Some(Simulation::AdvanceClock { ms })
}

/// In milliseconds. It may be far longer than a step could wait.
pub(super) fn span(parser: &mut Parser) -> Option<u64> {
    let amount = if parser.accept("an") { 1.0 } else { amount(parser)? };
    let unit = parser.choose(&[
        ("ms|millisecond|milliseconds", 1.0),
        ("s|sec|secs|second|seconds", 1e3),
        ("min|mins|minute|minutes", 60e3),
        ("h|hour|hours", 3_600e3),
        ("day|days", 86_400e3),
        ("week|weeks", 604_800e3),
    ])?;
    Some((amount * unit).round() as u64)
}

fn position(parser: &mut Parser) -> Option<Simulation> {
    parser.expect("set")?;
    parser.accept("the|my");
    parser.expect("position to|location to|geolocation to")?;
    parser.accept("latitude");
    let latitude = degrees(parser)?;
    parser.symbol(',');
    parser.accept("longitude|and longitude");
    Some(Simulation::Position { latitude, longitude: degrees(parser)? })
}

fn degrees(parser: &mut Parser) -> Option<String> {
    let word = parser.rest().split(|c: char| c == ',' || c.is_whitespace()).next()?;
    parser.skip(word.len());
    (word.parse::<f64>().is_ok() || (word.starts_with("${") && word.ends_with('}'))).then(|| word.to_owned())
}

/// An app has permissions of its own to grant, so only the browser's are read.
fn permission(parser: &mut Parser) -> Option<Simulation> {
    let granted = parser.choose(&[("grant|allow", true), ("deny|refuse|block|revoke", false)])?;
    parser.accept("the");
    let is_said = parser.accept("permission|permission for|permission to use the");
    let name = parser.name().or_else(|| parser.word().map(str::to_owned))?.to_lowercase();
    (is_said || parser.accept("permission")).then_some(())?;
    let name = match name.as_str() {
        "location" | "position" => "geolocation",
        "notification" => "notifications",
        other => other,
    };
    PERMISSIONS.contains(&name).then(|| Simulation::Permission { name: name.to_owned(), granted })
}

fn colour_scheme(parser: &mut Parser) -> Option<Simulation> {
    const SCHEME: &str = "colour scheme|color scheme";
    const SHADES: &[(&str, bool)] = &[("dark", true), ("light", false)];
    let is_set = parser.choose(&[("set", true), ("use|prefer|emulate", false)])?;
    parser.accept("the|a");
    let dark = if is_set {
        parser.expect(SCHEME)?;
        parser.expect("to")?;
        parser.choose(SHADES)?
    } else {
        parser.choose(SHADES).filter(|_| parser.accept(SCHEME))?
    };
    Some(Simulation::ColourScheme { dark })
}
