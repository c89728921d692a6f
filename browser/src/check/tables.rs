//! Claims about a table as a whole: its order, its sums, and what every row has.

use serde::{Deserialize, Serialize};
use troupe_protocol::{Assertion, fold_space, says};

use super::absence::whole_page;
use super::answer::Answer;
use super::quantity::{first_disorder, numbers_in, unreadable_date};
use crate::Miss;
use crate::find::settling::Finding;
use crate::find::views::call_in_each;
use crate::live::{Halt, Page};

/// As in `page/columns.js`.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Table {
    /// For each row of data, the text under each column that was asked for, or else all of its text.
    rows: Vec<Vec<String>>,
    lacking: Vec<String>,
    headings: Vec<String>,
    /// It draws only the rows that are in view.
    is_partial: bool,
    /// One for each row, if it was read by `page/lists.js`.
    #[serde(default)]
    pub(super) items: Vec<Item>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Item {
    /// What it shows under each column that was asked for.
    pub(super) cells: Vec<String>,
    /// Its separate texts, any heading first.
    pub(super) texts: Vec<String>,
    /// Those that can be its price: none that is struck out.
    pub(super) values: Vec<String>,
}

/// What a table's cells are read for.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Purpose {
    Text,
    /// A cell gives the exact time that it shows roughly.
    Order,
    /// A cell that several rows share counts once.
    Sum,
}

/// Whether a claim holds, and what shows it.
type Verdict = (bool, String);

pub(super) async fn judge_table(page: &Page, claim: &Assertion, negated: bool) -> Result<Answer, Halt> {
    let columns = match claim {
        Assertion::Sorted { column, .. } => std::slice::from_ref(column),
        Assertion::EveryRow { column, .. } | Assertion::SomeRow { column, .. } => column.as_slice(),
        Assertion::Table { rows, .. } => rows.first().map_or(&[][..], Vec::as_slice),
        _ => &[],
    };
    let purpose = if matches!(claim, Assertion::Sorted { .. }) { Purpose::Order } else { Purpose::Text };
    let (tables, finding) = tables_with(page, columns, purpose).await?;
    let (is_so, seen) = match claim {
        Assertion::Sorted { descending, .. } => is_sorted(&only(&tables)?.column(), *descending)?,
        Assertion::EveryRow { text, .. } => has_in_every_row(&only(&tables)?.whole()?.column(), text)?,
        Assertion::SomeRow { text, .. } => {
            tables.iter().filter(|_| negated).try_for_each(|table| table.whole().map(drop))?;
            let cells: Vec<&str> = tables.iter().flat_map(Table::column).collect();
            let found = cells.iter().find(|cell| has(cell, text));
            (found.is_some(), found.map_or_else(|| format!("none of {} rows has it", cells.len()), |cell| quoted(cell)))
        }
        Assertion::Table { rows, whole } => {
            let table = if *whole || negated { only(&tables)?.whole()? } else { only(&tables)? };
            has_rows(&table.rows, rows.get(1..).unwrap_or_default(), *whole)
        }
        other => return Err(Miss::other(format!("no table's claim: {other}"), []).into()),
    };
    Ok(Answer { is_so, listed: vec![seen], finding })
}

pub(super) async fn judge_list_order(page: &Page, descending: bool) -> Result<Answer, Halt> {
    let (lists, finding) = read_tables(page, "readLists", (), "no list with items").await?;
    let names: Vec<&str> =
        only(&lists)?.items.iter().filter_map(|item| item.texts.first()).map(String::as_str).collect();
    let (is_so, seen) = is_sorted(&names, descending)?;
    Ok(Answer { is_so, listed: vec![seen], finding })
}

/// Without a row of totals. An empty cell adds nothing.
pub(super) async fn sum_of_column(page: &Page, column: &str) -> Result<(String, Finding), Halt> {
    let (tables, finding) = tables_with(page, &[column.to_owned()], Purpose::Sum).await?;
    let mut cells = only(&tables)?.whole()?.column();
    cells.retain(|cell| cell.chars().any(char::is_alphanumeric));
    let odd = cells.iter().filter(|cell| numbers_in(&[cell]).is_none()).map(|cell| quoted(cell)).take(3);
    let numbers = numbers_in(&cells).ok_or_else(|| Miss::other("cells with no single number", odd))?;
    if numbers.is_empty() {
        return Err(Miss::other("a column with no numbers", []).into());
    }
    Ok((((numbers.iter().sum::<f64>() * 1e6).round() / 1e6).to_string(), finding))
}

/// At least one.
async fn tables_with(page: &Page, columns: &[String], purpose: Purpose) -> Result<(Vec<Table>, Finding), Halt> {
    read_tables(page, "readTables", (columns, purpose), "no table").await
}

/// Those that `function` reads in any frame, and that have every column. `none` is the miss if it reads none.
pub(super) async fn read_tables(
    page: &Page,
    function: &str,
    arguments: impl Serialize,
    none: &str,
) -> Result<(Vec<Table>, Finding), Halt> {
    #[derive(Deserialize)]
    struct InFrame {
        tables: Vec<Table>,
        finding: Finding,
    }
    let frames: Vec<InFrame> = call_in_each(page, &whole_page(page).await?, function, arguments).await?;
    let finding = Finding::of_all(frames.iter().map(|frame| frame.finding.clone()));
    let (fitting, others): (Vec<_>, Vec<_>) =
        frames.into_iter().flat_map(|frame| frame.tables).partition(|table| table.lacking.is_empty());
    match others.into_iter().min_by_key(|table| table.lacking.len()) {
        _ if !fitting.is_empty() => Ok((fitting, finding)),
        Some(nearest) => {
            Err(Miss::other(format!("no column \"{}\"; there are", nearest.lacking[0]), nearest.headings).into())
        }
        None => Err(Miss::other(none, []).into()),
    }
}

pub(super) fn only(tables: &[Table]) -> Result<&Table, Miss> {
    match tables {
        [table] => Ok(table),
        _ if tables.iter().all(|table| table.headings.is_empty() && !table.items.is_empty()) => {
            let found = format!("{} such lists; say which, as with `in the first list`; they begin", tables.len());
            let firsts = tables.iter().filter_map(|list| list.items[0].texts.first());
            Err(Miss::other(found, firsts.map(|text| quoted(text)).take(4)))
        }
        _ => {
            let found = format!("{} such tables; say which, as with `in the first table`", tables.len());
            Err(Miss::other(found, tables.iter().map(|table| table.headings.join(", ")).take(4)))
        }
    }
}

impl Table {
    pub(super) fn column(&self) -> Vec<&str> {
        self.rows.iter().filter_map(|row| row.first()).map(String::as_str).collect()
    }

    pub(super) fn whole(&self) -> Result<&Self, Miss> {
        if self.is_partial { Err(Miss::other("a table that draws only the rows in view", [])) } else { Ok(self) }
    }
}

/// "Partially paid" does not have "Paid".
pub(super) fn has(cell: &str, text: &str) -> bool {
    const HEDGES: [&str; 7] = ["partially", "partly", "part", "half", "almost", "to be", "being"];
    says(cell, text) && !HEDGES.iter().any(|hedge| says(cell, &format!("{hedge} {text}")))
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", fold_space(text))
}

fn is_sorted(cells: &[&str], descending: bool) -> Result<Verdict, Miss> {
    if let Some(date) = unreadable_date(cells) {
        return Err(Miss::other("a date in a form that Troupe cannot order", [quoted(date)]));
    }
    match [descending, !descending].map(|descending| first_disorder(cells, descending)) {
        [None, None] => Err(Miss::other("fewer than two different values, which show no order", [])),
        [Some([earlier, later]), _] => Ok((false, format!("{} comes before {}", quoted(earlier), quoted(later)))),
        [None, _] => Ok((true, format!("{} rows in that order", cells.len()))),
    }
}

fn has_in_every_row(cells: &[&str], text: &str) -> Result<Verdict, Miss> {
    let lacks_it = |cell: &&str| {
        if text.is_empty() { cell.trim().trim_matches(['-', '–', '—']).is_empty() } else { !has(cell, text) }
    };
    match cells.iter().position(lacks_it) {
        _ if cells.is_empty() => Err(Miss::other("a table with no rows", [])),
        Some(place) => Ok((false, format!("row {} has {}", place + 1, quoted(cells[place])))),
        None => Ok((true, format!("all {} rows have it", cells.len()))),
    }
}

/// With `whole`, exactly those and in that order. Otherwise each needs a row of its own.
fn has_rows(shown: &[Vec<String>], wanted: &[Vec<String>], whole: bool) -> Verdict {
    let plain = |row: &[String]| -> Vec<String> { row.iter().map(|cell| fold_space(cell).to_lowercase()).collect() };
    let in_words = |row: &[String]| format!("| {} |", row.join(" | "));
    let mut unused: Vec<Option<Vec<String>>> = shown.iter().map(|row| Some(plain(row))).collect();
    for (place, row) in wanted.iter().enumerate() {
        let sought = Some(plain(row));
        let found = unused.iter().position(|own| *own == sought).filter(|at| !whole || *at == place);
        match (found, shown.get(place)) {
            (Some(at), _) => unused[at] = None,
            (None, Some(own)) if whole => return (false, format!("row {} is {}", place + 1, in_words(own))),
            (None, _) => return (false, format!("none of its {} rows is {}", shown.len(), in_words(row))),
        }
    }
    (!whole || shown.len() == wanted.len(), format!("it has {} rows", shown.len()))
}
