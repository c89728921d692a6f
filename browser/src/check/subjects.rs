//! Reading a value that a step compares or remembers.

use std::ops::Range;

use futures::future::BoxFuture;
use troupe_protocol::{Source, Subject};
use url::{Position, Url};

use super::absence::whole_page;
use super::answer::{Answer, ask_attribute};
use super::extremes::{extreme_value, name_of_extreme_row};
use super::quantity::one_number_in;
use super::read::{quantity_of, text_of};
use super::tables::sum_of_column;
use super::tally::{Tally, total_of};
use crate::find::settling::Finding;
use crate::find::views::call_in_each;
use crate::live::script::call_script;
use crate::live::site_data::look_up;
use crate::live::{Halt, Page};
use crate::{BrowserError, Miss};

/// Boxed, since the compiler cannot prove a future `Send` that is nested as deeply as its callers' would be.
pub(super) fn value_of<'a>(page: &'a Page, subject: &'a Subject) -> BoxFuture<'a, Result<(String, Finding), Halt>> {
    Box::pin(read(page, subject))
}

async fn read(page: &Page, subject: &Subject) -> Result<(String, Finding), Halt> {
    let tab = page.tab()?;
    let text = match subject {
        Subject::Title => return text_of(page, &Source::Title).await,
        Subject::Text { target } => return text_of(page, &Source::Text { target: target.clone() }).await,
        Subject::Value { target } => return text_of(page, &Source::Value { target: target.clone() }).await,
        Subject::Sum { column } => return sum_of_column(page, column).await,
        Subject::Extreme { extreme } => return extreme_value(page, extreme).await,
        Subject::RowWith { extreme, column } => return name_of_extreme_row(page, extreme, column.as_ref()).await,
        Subject::Number { target } => {
            let (text, finding) = quantity_of(page, target, None).await?;
            one_number_in(&text).ok_or_else(|| Miss::other("no single number in", [format!("\"{text}\"")]))?;
            return Ok((text, finding));
        }
        Subject::Attribute { target, name } => {
            let Answer { listed, finding, .. } = ask_attribute(page, target, name).await?;
            return Ok((listed.concat(), finding));
        }
        Subject::Stored { item } => look_up(page, item).await?.into_value()?,
        Subject::Url => tab.url.clone(),
        Subject::Path | Subject::Query | Subject::Fragment => {
            part_of_address(subject, &tab.url).map(|(url, part)| url[part].to_owned()).unwrap_or_default()
        }
        Subject::Status if tab.status == 0 => return Err(Miss::other("no response for", [tab.url]).into()),
        Subject::Status => tab.status.to_string(),
        Subject::Html => call_script(page, "pageMarkup", ()).await?,
        Subject::Count { target } => {
            let arguments = (target, false, page.recall().was_typed(&target.text));
            let tallies: Vec<Tally> = call_in_each(page, &whole_page(page).await?, "countTarget", arguments).await?;
            total_of(&tallies)?.to_string()
        }
        Subject::CheckedCount { target, checked } => {
            let views = whole_page(page).await?;
            let tallies: Vec<Tally> = call_in_each(page, &views, "countChecked", (target, checked)).await?;
            total_of(&tallies)?.to_string()
        }
        other => return Err(BrowserError::Failed(format!("this browser cannot read {other}")).into()),
    };
    Ok((text, Finding::default()))
}

/// For the path, the query or the fragment: the whole address, and where in it that lies.
pub(super) fn part_of_address(subject: &Subject, address: &str) -> Option<(String, Range<usize>)> {
    let (from, to) = match subject {
        Subject::Path => (Position::BeforePath, Position::AfterPath),
        Subject::Query => (Position::AfterPath, Position::AfterQuery),
        Subject::Fragment => (Position::AfterQuery, Position::AfterFragment),
        _ => return None,
    };
    let url = Url::parse(address).ok()?;
    Some((url.to_string(), url[..from].len()..url[..to].len()))
}
