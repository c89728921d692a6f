//! Reads the check that the page, or a part of it, looks like its baseline.

use troupe_protocol::{By, Check, Look, PagePart, Pictured, Place, Scope, Target, Tolerance};

use super::parser::{Form, Parser};
use super::scopes;
use super::things::thing;
use crate::steps::target::{named, ordinal};

const LOOKS_LIKE: &str = "looks like|look like|should look like|still looks like|should still look like|to look like|\
    looks the same as|should look the same as|matches the baseline|should match the baseline|matches the screenshot|\
    should match the screenshot|matches the picture|should match the picture";
const IGNORING: &str = "ignoring|masking|except|except for|apart from";
const TOLERANCE: &str = "with a tolerance of|with tolerance|within a tolerance of|allowing|allowing up to";
const MAX_REGION_WORDS: usize = 6;

/// Each gives the target, if there is one, and leaves the scopes with the parser.
const PARTS: &[Form<Option<Target>>] = &[
    |parser| scopes::part(parser).map(|()| None),
    |parser| any_region(parser).map(|()| None),
    |parser| column(parser).map(Some),
    |parser| thing(parser).map(|thing| Some(thing.target)),
    |parser| unknown_region(parser).map(|()| None),
];

pub(super) fn looks(parser: &mut Parser) -> Option<Check> {
    // Nearly every step that comes this far is another kind, and reading a part is slow.
    let rest = parser.rest().to_ascii_lowercase();
    (rest.contains("look") || rest.contains("match")).then_some(())?;
    let of = parser.attempt(whole).or_else(|| part(parser, |next| next.is_at(LOOKS_LIKE)).map(Pictured::Part))?;
    parser.expect(LOOKS_LIKE)?;
    parser.accept("the baseline|the screenshot|the picture");
    let name = parser.name()?;
    let mut allowed = parser.attempt(tolerance);
    let ignored = parser.attempt(ignored).unwrap_or_default();
    allowed = allowed.or_else(|| parser.attempt(tolerance));
    Some(Check::Looks { look: Look::new(name, of, ignored, allowed) })
}

fn whole(parser: &mut Parser) -> Option<Pictured> {
    parser.accept("the");
    let is_page = parser.choose(&[("page|whole page|full page", true), ("screen|viewport|window", false)])?;
    parser.is_at(LOOKS_LIKE).then_some(if is_page { Pictured::Page } else { Pictured::Screen })
}

/// An element or a region with its own scopes, which are not the step's. `ends` says what may follow it.
fn part(parser: &mut Parser, ends: fn(&Parser) -> bool) -> Option<PagePart> {
    let (after, target) = PARTS.iter().find_map(|read| {
        let mut own = Parser::new(parser.rest(), parser.context, false);
        let target = read(&mut own)?;
        scopes::places(&mut own);
        ends(&own).then_some((own, target))
    })?;
    **parser = *after;
    let mut scopes = after.qualifiers().scopes;
    if target.is_some() {
        return Some(PagePart::new(target, scopes));
    }
    // A region cannot be picked by what it is beside.
    let first = scopes.first().filter(|first| first.place == Place::In)?;
    // A selector means the same as a target, and is printed as one.
    let target = (first.target.by != By::Name).then(|| scopes.remove(0).target);
    Some(PagePart::new(target, scopes))
}

/// `the "Offers" region`.
fn any_region(parser: &mut Parser) -> Option<()> {
    parser.accept("the");
    let nth = ordinal(parser);
    let target = named(parser.name()?);
    parser.expect("region|area|block|container")?;
    parser.add_scope(Scope::new(Place::In, Target { nth, ..target }))
}

/// `the "Date" column`, which is all its cells.
fn column(parser: &mut Parser) -> Option<Target> {
    parser.accept("the");
    let name = parser.name()?;
    parser.expect("column").map(|()| Target { role: Some("cell".to_owned()), ..Target::named(name) })
}

/// What may be a team's name for a region, for a reader that does not know those.
fn unknown_region(parser: &mut Parser) -> Option<()> {
    parser.context.names.is_none().then_some(())?;
    parser.expect("the")?;
    let mut words = Vec::new();
    while !(parser.is_at(LOOKS_LIKE) || ends_ignored(parser) || parser.is_at_quote()) && words.len() < MAX_REGION_WORDS
    {
        words.push(parser.word()?);
    }
    (!words.is_empty()).then_some(())?;
    parser.add_scope(Scope::new(Place::In, Target::named(words.join(" "))))
}

fn ignored(parser: &mut Parser) -> Option<Vec<PagePart>> {
    joint(parser);
    parser.expect(IGNORING)?;
    let mut parts = vec![part(parser, ends_ignored)?];
    while let Some(next) = parser.attempt(|parser| joint(parser).then(|| part(parser, ends_ignored))?) {
        parts.push(next);
    }
    Some(parts)
}

fn ends_ignored(next: &Parser) -> bool {
    next.is_done() || next.rest().starts_with(',') || next.is_at("and|within|for") || next.is_at(TOLERANCE)
}

/// Reads a comma, an "and" or both, and returns whether there was one.
fn joint(parser: &mut Parser) -> bool {
    let has_comma = parser.symbol(',').is_some();
    parser.accept("and") || has_comma
}

/// `with a tolerance of 0.5%`, or `allowing 20 pixels to differ`.
fn tolerance(parser: &mut Parser) -> Option<Tolerance> {
    joint(parser);
    parser.expect(TOLERANCE)?;
    let rest = parser.rest();
    let number = &rest[..rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len())];
    parser.skip(number.len());
    let tolerance = if parser.symbol('%').is_some() || parser.accept("percent|per cent") {
        parser.accept("of pixels|of the pixels");
        Tolerance::PerMillion((number.parse::<f64>().ok()? * 10_000.0).round() as u32)
    } else {
        let unit = ["pixels", "pixel", "px"]
            .into_iter()
            .find(|unit| parser.rest().get(..unit.len()).is_some_and(|start| start.eq_ignore_ascii_case(unit)))?;
        parser.skip(unit.len());
        Tolerance::Pixels(number.parse().ok()?)
    };
    parser.accept("to differ|difference");
    Some(tolerance)
}

#[cfg(test)]
mod tests {
    use troupe_protocol::StepSpec;

    use crate::steps::{Names, parse_current, parse_region, print_step, read_with};

    #[test]
    fn each_wording_is_printed_as_one_that_is_read_the_same() {
        let mut names = Names::default();
        names.add_region("top bar", parse_region(r#"css "nav""#).unwrap());
        names.add_region("checkout", parse_region(r#"the "Payment" form in the dialog"#).unwrap());
        for (step, printed) in [
            (r#"Verify the page looks like "checkout""#, None),
            (r#"Verify the screen looks like "a" within 20 seconds"#, None),
            (r#"Verify the "Payment" form looks like "a" with a tolerance of 0.25%"#, None),
            (r#"Verify the second "Offers" region in the sidebar looks like "a""#, None),
            (r#"Verify the "Save" button near "Total" looks like "a" with a tolerance of 1 pixel"#, None),
            (r#"Verify the row "Kettle" looks like "a""#, Some(r#"Verify the "Kettle" row looks like "a""#)),
            (r#"Verify the page looks like "a" ignoring "Order date" and css ".ad" within 9 seconds"#, None),
            (r#"Verify the table looks like "a" ignoring the "Date" column and "Id" in the footer"#, None),
            (r#"The page should match the screenshot "a"."#, Some(r#"Verify the page looks like "a""#)),
            (r#"Expect the viewport to look like "a""#, Some(r#"Verify the screen looks like "a""#)),
            (r#"Verify the top bar looks like "a""#, Some(r#"Verify css "nav" looks like "a""#)),
            (
                r#"Verify "checkout" looks like "a" except the top bar"#,
                Some(r#"Verify the "Payment" form in the dialog looks like "a" ignoring css "nav""#),
            ),
            (
                r#"Verify the page looks like "a", allowing 20px, masking "A", "B", and test id "c""#,
                Some(
                    r#"Verify the page looks like "a" ignoring "A" and "B" and test id "c" with a tolerance of 20 pixels"#,
                ),
            ),
        ] {
            let reading = read_with(&StepSpec { text: step.to_owned(), ..StepSpec::default() }, &names);
            assert!(!reading.loose && reading.direct.len() == 1, "{step}");
            assert_eq!(print_step(&reading.direct[0]), printed.unwrap_or(step));
            assert_eq!(parse_current(printed.unwrap_or(step)).as_ref(), Some(&reading.direct[0]), "{step}");
        }
    }

    #[test]
    fn a_description_a_denial_and_a_tolerance_with_no_unit_are_not_direct() {
        for step in [
            "Verify the page looks like a checkout",
            r#"Verify the price looks like "12.00""#,
            r#"Verify the page does not look like "a""#,
            r#"Verify the page looks like "a" with a tolerance of 5"#,
            r#"Verify the page looks like "a" with a tolerance of -5%"#,
            r#"Verify the page looks like "a" in the dialog"#,
            r#"Verify the page looks like "a" ignoring"#,
        ] {
            assert_eq!(parse_current(step), None, "{step}");
        }
    }
}
