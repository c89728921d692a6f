//! The lowest or highest value of a table or list, and the row that has it.

use troupe_protocol::Extreme;

use super::money::{amounts_in, without_amounts};
use super::quantity::{numbers_in, quantities_in, unreadable_date};
use super::tables::{Item, Table, has, only, quoted, read_tables};
use crate::Miss;
use crate::find::settling::Finding;
use crate::live::{Halt, Page};

/// A row that has a value.
#[derive(Clone, Copy)]
struct Valued<'a> {
    item: &'a Item,
    shown: &'a str,
    value: f64,
}

pub(super) async fn extreme_value(page: &Page, extreme: &Extreme) -> Result<(String, Finding), Halt> {
    let (tables, finding) = tables_for(page, extreme, None).await?;
    Ok((rows_at_end(&tables, extreme)?[0].shown.to_owned(), finding))
}

pub(super) async fn name_of_extreme_row(
    page: &Page,
    extreme: &Extreme,
    column: Option<&String>,
) -> Result<(String, Finding), Halt> {
    let (tables, finding) = tables_for(page, extreme, column).await?;
    let rows = rows_at_end(&tables, extreme)?;
    let name_of = |Valued { item, .. }: &Valued| match column {
        Some(_) => item.cells.last().cloned().unwrap_or_default(),
        None => first_name(item),
    };
    let names: Vec<String> = rows.iter().map(name_of).collect();
    if names.iter().any(|name| *name != names[0]) {
        let found = format!("a tie between {} rows at {}", rows.len(), quoted(rows[0].shown));
        return Err(Miss::other(found, names.iter().map(|name| quoted(name)).take(5)).into());
    }
    Ok((names[0].clone(), finding))
}

async fn tables_for(page: &Page, extreme: &Extreme, named: Option<&String>) -> Result<(Vec<Table>, Finding), Halt> {
    let columns: Vec<&String> = extreme.column.iter().chain(named).collect();
    let (mut tables, finding) = read_tables(page, "readPricedRows", (&columns,), "no table, list or cards").await?;
    if extreme.column.is_none() {
        tables.retain(|table| table.items.iter().any(|item| !amounts_of(item).is_empty()));
    }
    if tables.is_empty() {
        return Err(Miss::other("no table, list or cards with amounts of money", []).into());
    }
    Ok((tables, finding))
}

/// At least one.
fn rows_at_end<'a>(tables: &'a [Table], extreme: &Extreme) -> Result<Vec<Valued<'a>>, Miss> {
    let table = only(tables)?.whole()?;
    let counts = |item: &Item| extreme.among.as_ref().is_none_or(|text| has(&item.texts.join("\n"), text));
    let mut rows = if extreme.column.is_some() { by_column(table, counts)? } else { by_amount(table, counts)? };
    let values = rows.iter().map(|row| row.value);
    let Some(end) = values.reduce(if extreme.highest { f64::max } else { f64::min }) else {
        let with = extreme.among.as_ref().map(|text| format!(" and {}", quoted(text))).unwrap_or_default();
        return Err(Miss::other(format!("none of {} rows has a value{with}", table.items.len()), []));
    };
    rows.retain(|row| row.value == end);
    Ok(rows)
}

/// The whole column says how its values are written. A cell with no digit, as "N/A", may have no value.
fn by_column(table: &Table, counts: impl Fn(&Item) -> bool) -> Result<Vec<Valued<'_>>, Miss> {
    let filled = table.column().into_iter().zip(&table.items).filter(|(cell, _)| cell.contains(char::is_alphanumeric));
    let (cells, items): (Vec<&str>, Vec<&Item>) = filled.unzip();
    if let Some(date) = unreadable_date(&cells) {
        return Err(Miss::other("a date in a form that Troupe cannot order", [quoted(date)]));
    }
    let no_quantities =
        || Miss::other("a column of no numbers, amounts or dates", cells.iter().take(3).map(|cell| quoted(cell)));
    let values = if cells.is_empty() { Vec::new() } else { quantities_in(&cells).ok_or_else(no_quantities)? };
    let mut rows = Vec::new();
    for ((cell, item), value) in cells.iter().zip(items).zip(values).filter(|((_, item), _)| counts(item)) {
        match value {
            Some(value) => rows.push(Valued { item, shown: item.cells.first().map_or(cell, String::as_str), value }),
            None if cell.contains(|c: char| c.is_ascii_digit()) => {
                return Err(Miss::other("a cell that cannot be compared with the others", [quoted(cell)]));
            }
            None => {}
        }
    }
    Ok(rows)
}

fn by_amount(table: &Table, counts: impl Fn(&Item) -> bool) -> Result<Vec<Valued<'_>>, Miss> {
    let (mut items, mut amounts) = (Vec::new(), Vec::new());
    for item in table.items.iter().filter(|item| counts(item)) {
        match amounts_of(item)[..] {
            [] => {}
            [amount] => {
                items.push(item);
                amounts.push(amount);
            }
            ref several => {
                let found = format!("{} amounts in the row {}", several.len(), quoted(&first_name(item)));
                return Err(Miss::other(found, several.iter().map(|amount| quoted(amount))));
            }
        }
    }
    let unreadable =
        || Miss::other("amounts that cannot be compared", amounts.iter().take(5).map(|amount| quoted(amount)));
    let values = numbers_in(&amounts).ok_or_else(unreadable)?;
    Ok(items.into_iter().zip(amounts).zip(values).map(|((item, shown), value)| Valued { item, shown, value }).collect())
}

fn amounts_of(item: &Item) -> Vec<&str> {
    let mut amounts: Vec<&str> = item.values.iter().flat_map(|text| amounts_in(text)).collect();
    amounts.dedup();
    amounts
}

/// Its first text that is no amount, and no mere number if it has words.
fn first_name(item: &Item) -> String {
    let texts: Vec<&str> = item.texts.iter().flat_map(|text| without_amounts(text)).collect();
    texts
        .iter()
        .find(|text| text.contains(char::is_alphabetic))
        .or(texts.first())
        .copied()
        .unwrap_or_default()
        .to_owned()
}
