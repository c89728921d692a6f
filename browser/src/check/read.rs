//! Reading a text from the page, to compare it with a pattern or to remember it.

use std::ops::Range;
use std::time::Duration;

use regex::Regex;
use serde::Deserialize;
use troupe_protocol::{Source, Target, compile_pattern};

use super::explain::with_pages_words;
use super::subjects::{part_of_address, value_of};
use crate::find::scopes::require_scopes;
use crate::find::search::{Search, Want, call_on_target};
use crate::find::settling::{Finding, find_for_sure, let_settle};
use crate::find::shadows::adopt_closed_roots;
use crate::find::views::{call_in_each, staying_views};
use crate::input::dialogs::accept_open_dialog;
use crate::live::script::call_script;
use crate::live::wait::{retry, run_step};
use crate::live::{Halt, Page};
use crate::{BrowserError, Miss};

/// How many of a pattern's matches are looked at closely.
const MOST_MATCHES: usize = 10;

#[derive(Deserialize)]
struct Read {
    text: String,
    #[serde(flatten)]
    finding: Finding,
}

/// Waits for a text that is not empty, or for exactly one value of the pattern. A value that overlaps a part which
/// `indivisible` finds is widened to include all of that part.
pub(crate) async fn read_text(
    page: &Page,
    source: &Source,
    pattern: Option<&str>,
    timeout: Duration,
    indivisible: impl Fn(&str) -> Vec<Range<usize>> + Sync,
) -> Result<Result<String, Miss>, BrowserError> {
    let pattern = pattern.map(compile_pattern).transpose().map_err(BrowserError::Failed)?;
    let attempt = || async {
        let text = find_for_sure(page, timeout / 2, || read_source(page, source)).await?;
        let mut values = match &pattern {
            Some(pattern) => values_in(&text, pattern, &indivisible(&text)),
            None => vec![whole_part_of_address(source, &page.tab()?.url, &indivisible).unwrap_or_else(|| text.clone())],
        };
        values.sort();
        values.dedup();
        match &values[..] {
            [] => Err(no_match(&text)),
            [value] if value.is_empty() => Err(Miss::other("it is empty", []).into()),
            [value] => Ok(value.clone()),
            _ => Err(Miss::other(format!("{} different matches", values.len()), values.into_iter().take(8)).into()),
        }
    };
    let work = async {
        accept_open_dialog(page).await?;
        let deadline = page.deadline(timeout);
        let_settle(page, timeout / 2).await?;
        retry(page, deadline, attempt).await
    };
    with_pages_words(page, run_step(page, timeout, work).await?).await
}

pub(crate) async fn check_pattern(page: &Page, source: &Source, pattern: &str) -> Result<Finding, Halt> {
    let pattern = compile_pattern(pattern).map_err(BrowserError::Failed)?;
    let (text, finding) = read_source(page, source).await?;
    let matches: Vec<&str> = pattern.find_iter(&text).take(MOST_MATCHES).map(|found| found.as_str()).collect();
    match source {
        _ if matches.is_empty() => Err(no_match(&text)),
        Source::Url => Ok(call_script(page, "held", (false,)).await?),
        Source::Page if matches.iter().all(|found| !found.trim().is_empty() && !found.contains('\n')) => {
            let views = staying_views(page).await?;
            let findings: Vec<Option<Finding>> = call_in_each(page, &views, "checkLegible", (&matches,)).await?;
            let found = "it is covered, cut off or drawn so that it cannot be read";
            Finding::of_best(findings.into_iter().flatten()).ok_or_else(|| Miss::other(found, []).into())
        }
        _ => Ok(finding),
    }
}

async fn read_source(page: &Page, source: &Source) -> Result<(String, Finding), Halt> {
    let Source::Subject { subject } = source else { return text_of(page, source).await };
    require_scopes(page).await?;
    value_of(page, subject).await
}

/// If `source` is a part of the address, that part, widened so that it cuts nothing indivisible.
fn whole_part_of_address(
    source: &Source,
    url: &str,
    indivisible: impl Fn(&str) -> Vec<Range<usize>>,
) -> Option<String> {
    let Source::Subject { subject } = source else { return None };
    let (url, part) = part_of_address(subject, url)?;
    url.get(indivisible(&url).iter().fold(part, widen)).map(str::to_owned)
}

pub(super) async fn text_of(page: &Page, source: &Source) -> Result<(String, Finding), Halt> {
    let search = match source {
        Source::Text { target } => Search::new(target, Want::Any),
        Source::Value { target } => Search::new(target, Want::Field),
        Source::Url => return Ok((page.tab()?.url, Finding::default())),
        Source::Title => return Ok((call_script(page, "pageTitle", ()).await?, Finding::default())),
        _ => {
            require_scopes(page).await?;
            let views = staying_views(page).await?;
            adopt_closed_roots(page, &views).await?;
            let lines = call_in_each::<Vec<String>>(page, &views, "visibleLines", ()).await?;
            return Ok((lines.concat().join("\n"), Finding::default()));
        }
    };
    let (_, Read { text, finding }) = call_on_target(page, &search, "readText", &[]).await?;
    Ok((text, finding))
}

/// The text in which to look for the target's number, which for a label such as "Total" lies beside it. Of several
/// there, the one in `column` is meant.
pub(super) async fn quantity_of(page: &Page, target: &Target, column: Option<&str>) -> Result<(String, Finding), Halt> {
    let (_, Read { text, finding }) =
        call_on_target(page, &Search::new(target, Want::Any), "readQuantity", &[column.into()]).await?;
    Ok((text, finding))
}

fn widen(value: Range<usize>, whole: &Range<usize>) -> Range<usize> {
    let overlaps = value.start.max(whole.start) < value.end.min(whole.end);
    if overlaps { value.start.min(whole.start)..value.end.max(whole.end) } else { value }
}

fn values_in(text: &str, pattern: &Regex, indivisible: &[Range<usize>]) -> Vec<String> {
    let groups = pattern.captures_iter(text).filter_map(|groups| groups.get(1).or(groups.get(0)));
    let ranges = groups.map(|value| indivisible.iter().fold(value.range(), widen));
    ranges.filter_map(|range| text.get(range).map(str::to_owned)).collect()
}

fn no_match(text: &str) -> Halt {
    Miss::other("no match in", [format!("\"{}\"", text.replace('\n', " "))]).into()
}
