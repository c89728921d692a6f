//! Reads a check: how it is announced, and each kind of claim that may follow.

use troupe_protocol::{BrowserAction, Check, ContentRule};

use super::parser::{Form, Parser};
use super::things::thing;
use super::{counts, elements, linking, looks, navigation, scopes, sight, tables, values};
use crate::steps::{claims, files, window};

const VERIFY: &str =
    "verify|assert|expect|check|ensure|confirm|make sure|validate|observe|check if|verify if|check whether";

const CLAIMS: &[Form<Check>] = &[
    |parser| claims::quiet(parser),
    |parser| window::dialog_says(parser),
    |parser| files::downloaded(parser),
    download,
    download_content,
    super::requests::claim,
    values::comparison,
    values::attribute_is_set,
    super::users::exists,
    values::pattern,
    values::page_title,
    values::status,
    navigation::location,
    navigation::seen_page,
    |parser| parser.first(tables::FORMS),
    sight::sight,
    counts::appears,
    |parser| parser.first(elements::FORMS),
    counts::some_are_visible,
    looks::looks,
];

/// Reads `Verify that` and its like, if they come next.
pub(super) fn verify(parser: &mut Parser) {
    if parser.accept(VERIFY) {
        parser.accept("that");
        parser.is_announced = true;
        parser.has_actor = parser.accept("I|the user|user");
    }
}

pub(super) fn check(parser: &mut Parser) -> Option<BrowserAction> {
    if parser.accept("wait") {
        return wait_for(parser).map(BrowserAction::Verify);
    }
    verify(parser);
    parser.attempt(unchanged).or_else(|| claim(parser)).map(BrowserAction::Verify)
}

/// It takes no scope and no time limit, and cannot be waited for.
fn unchanged(parser: &mut Parser) -> Option<Check> {
    parser.expect(
        "nothing has changed|nothing changed|nothing changes|nothing should change|nothing should have changed|\
        the page has not changed|the page did not change|the page does not change|the page is unchanged",
    )?;
    (parser.is_done() && (parser.is_announced || parser.context.is_outcome)).then_some(Check::Unchanged)
}

pub(super) fn claim(parser: &mut Parser) -> Option<Check> {
    parser.first(CLAIMS)
}

fn download(parser: &mut Parser) -> Option<Check> {
    parser.accept("the file|a file|file");
    let name = parser.name()?;
    parser.expect("should have been downloaded").map(|()| Check::Download { name, text: String::new() })
}

/// `the download does not contain "A"`, `the download has 3 rows`, or `every row of the download has "A"`.
fn download_content(parser: &mut Parser) -> Option<Check> {
    let is_of_rows = parser.accept("every row of|each row of|every row in|each row in");
    parser.expect("the download|the downloaded file")?;
    let name = parser.name().unwrap_or_else(|| "*".to_owned());
    let negated = [linking::CONTAIN, linking::HAVE].iter().find_map(|verbs| linking::verb(parser, verbs))?;
    let rule = match (is_of_rows, negated) {
        (true, false) => ContentRule::EveryRow(parser.name()?),
        (false, true) => ContentRule::Lacks(parser.name()?),
        (false, false) => {
            let count = parser.name().or_else(|| parser.number().map(str::to_owned))?;
            let is_count = count.contains("${") || count.parse::<u32>().is_ok();
            (is_count && parser.accept("rows|row")).then_some(ContentRule::Rows(count))?
        }
        (true, true) => return None,
    };
    Some(Check::DownloadContent { name, rule })
}

fn wait_for(parser: &mut Parser) -> Option<Check> {
    if parser.accept("up to|for up to|at most") {
        let ms = scopes::duration(parser)?;
        parser.set_time_limit(ms)?;
    }
    if !parser.is_at("to see") {
        parser.expect("for|until|till|on")?;
    }
    parser.is_announced = true;
    parser.has_actor = parser.accept("I");
    claim(parser).or_else(|| {
        let is_bare = !parser.is_at("the");
        let awaited = thing(parser)?;
        // WebdriverIO has the time before the claim: `wait on element "#a" for 500ms to be enabled`.
        if let Some(ms) = parser.attempt(|parser| parser.expect("for").and_then(|()| scopes::duration(parser))) {
            parser.set_time_limit(ms)?;
        }
        match parser.is_at("to") {
            true => elements::predicate(parser, awaited, is_bare),
            false => sight::visible(awaited, is_bare, false),
        }
    })
}
