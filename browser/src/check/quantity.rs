//! Numbers and amounts as pages write them, and the order of a column, whatever it holds.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;

use super::moment::{looks_like_date, moment_in};

/// A number with one of these after it is that many times as much.
const UNITS: [(&str, f64); 8] =
    [("k", 1e3), ("K", 1e3), ("M", 1e6), ("kB", 1e3), ("KB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)];

pub(super) fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"((?:^|[\s:])[-−(]\s?\p{Sc}?|\p{Sc}\s?[-−])?([0-9]{1,3}(?:[\s'][0-9]{3})+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*)\s?(\p{L}*)",
    )
});

/// The number in a text such as "Total: $1,234.50" or "1.234,50 €". None unless there is exactly one.
pub(super) fn one_number_in(text: &str) -> Option<f64> {
    number_in(text, has_decimal_comma(text))
}

/// Whether a comma in it can only be a decimal one, or a point only one between thousands.
fn has_decimal_comma(text: &str) -> bool {
    let digits = NUMBER.captures(text).and_then(|found| found.get(2)).map_or("", |digits| digits.as_str());
    match digits.rsplit_once(',') {
        Some((whole, rest)) => !rest.contains('.') && (rest.len() != 3 || whole.contains('.') || whole == "0"),
        None => digits.matches('.').count() > 1,
    }
}

pub(super) fn is_free(text: &str) -> bool {
    text.eq_ignore_ascii_case("free")
}

fn number_in(text: &str, has_decimal_comma: bool) -> Option<f64> {
    if is_free(text) {
        return Some(0.0);
    }
    let mut all = NUMBER.captures_iter(text);
    let found = all.next().filter(|_| all.next().is_none())?;
    let (decimal, thousands) = if has_decimal_comma { (',', '.') } else { ('.', ',') };
    let digits = found[2].replace(|c: char| c == thousands || c == '\'' || c.is_whitespace(), "").replace(decimal, ".");
    // Accounts put a loss in brackets, but "Items (3)" is none.
    let is_negative = found.get(1).is_some_and(|sign| !sign.as_str().contains('(') || text.trim().starts_with('('));
    let unit = UNITS.iter().find(|(name, _)| *name == &found[3]).map_or(1.0, |(_, factor)| *factor);
    Some(digits.parse::<f64>().ok()? * unit * if is_negative { -1.0 } else { 1.0 })
}

/// The numbers of a column, which are all written in one way.
pub(super) fn numbers_in(texts: &[&str]) -> Option<Vec<f64>> {
    let has_decimal_comma = texts.iter().any(|text| has_decimal_comma(text));
    texts.iter().map(|text| number_in(text, has_decimal_comma)).collect()
}

/// Those of the texts that are dates. Where either would do, a date with points has its day first, and one with
/// slashes its month.
fn moments_in(texts: &[&str]) -> Vec<Option<f64>> {
    let has_points = texts.iter().any(|text| text.matches('.').count() > 1);
    let readings =
        [!has_points, has_points].map(|day_first| Vec::from_iter(texts.iter().map(|text| moment_in(text, day_first))));
    readings.into_iter().max_by_key(|moments| moments.iter().flatten().count()).unwrap_or_default()
}

pub(super) fn compare_quantities(one: &str, other: &str) -> Option<Ordering> {
    match moments_in(&[one, other])[..] {
        [Some(one), Some(other)] => one.partial_cmp(&other),
        [None, None] => one_number_in(one)?.partial_cmp(&one_number_in(other)?),
        _ => None,
    }
}

/// What the cells stand for, if they are dates or numbers. A few may be neither, as "N/A" is.
pub(super) fn quantities_in(cells: &[&str]) -> Option<Vec<Option<f64>>> {
    let are_most = |values: &Vec<Option<f64>>| values.iter().flatten().count() * 2 > cells.len();
    let words = |cell: &str| -> String { NUMBER.replace_all(cell, "").chars().filter(|c| c.is_alphabetic()).collect() };
    // "Ann 2" and "Bob 1" are names, though each has a number.
    let label =
        if cells.iter().all(|cell| words(cell) == words(cells[0])) { words(cells.first()?) } else { String::new() };
    let has_decimal_comma = cells.iter().any(|cell| has_decimal_comma(cell));
    let numbers =
        cells.iter().map(|cell| number_in(cell, has_decimal_comma).filter(|_| words(cell) == label || is_free(cell)));
    Some(moments_in(cells)).filter(are_most).or_else(|| Some(numbers.collect()).filter(are_most))
}

/// A date in a form that is not known, whose column cannot be judged as text.
pub(super) fn unreadable_date<'a>(cells: &[&'a str]) -> Option<&'a str> {
    cells
        .iter()
        .zip(moments_in(cells))
        .find(|(cell, moment)| moment.is_none() && looks_like_date(cell))
        .map(|(cell, _)| *cell)
}

/// The first two cells that are out of order, if any are. Empty cells may lie anywhere.
///
/// Text is in order if it is so alphabetically in any letter case, with its numbers read as numbers or as letters.
pub(super) fn first_disorder<'a>(cells: &[&'a str], descending: bool) -> Option<[&'a str; 2]> {
    fn by<'a, K>(keyed: &[(&'a str, K)], is_wrong: impl Fn(&K, &K) -> bool) -> Option<[&'a str; 2]> {
        keyed.windows(2).find(|pair| is_wrong(&pair[0].1, &pair[1].1)).map(|pair| [pair[0].0, pair[1].0])
    }
    let cells: Vec<&str> = cells.iter().copied().filter(|cell| cell.chars().any(char::is_alphanumeric)).collect();
    let wrong = if descending { Ordering::Less } else { Ordering::Greater };
    if let Some(values) = quantities_in(&cells) {
        let keyed: Vec<_> = cells.iter().zip(values).filter_map(|(cell, value)| Some((*cell, value?))).collect();
        return by(&keyed, |one, other| one.total_cmp(other) == wrong);
    }
    let keyed: Vec<_> = cells.iter().map(|cell| (*cell, deunicode::deunicode(cell).to_lowercase())).collect();
    by(&keyed, |one, other| one.cmp(other) == wrong)
        .and(by(&keyed, |one, other| alphanumeric_sort::compare_str(one, other) == wrong))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_read_with_either_decimal_sign() {
        for (text, number) in [
            ("Total: $1,234.50", 1234.5),
            ("1.234,50 €", 1234.5),
            ("1\u{a0}234,5 kr", 1234.5),
            ("1,234", 1234.0),
            ("0,125", 0.125),
            ("-$5", -5.0),
            ("($5.00)", -5.0),
            ("Items (3)", 3.0),
            ("INV-7", 7.0),
            ("1.5 MB", 1.5e6),
        ] {
            assert_eq!(one_number_in(text), Some(number), "{text}");
        }
        assert_eq!(["none", "2 of 3"].map(one_number_in), [None, None]);
    }

    #[test]
    fn a_column_is_ordered_as_what_it_holds() {
        for cells in [
            &["$9.50", "$10.00", "", "$1,000.00"][..],
            &["9,5 €", "10 €", "1.000 €"],
            &["900 kB", "1.2 MB"],
            &["Dec 31, 2030", "2 January 2031", "2031-01-02 09:00", "Jan 2, 2031 1:00 pm"],
            &["31/12/2030", "01/02/2031"],
            &["12/31/2030", "01/02/2031"],
            &["03.02.2031", "01.03.2031"],
            &["ann 2", "Bob 1", "Émile 7", "Zoe 3"],
            &["Item 2", "Item 10"],
            &["Free", "$9", "$20", "N/A", "$100"],
            &["3 days ago", "yesterday", "an hour ago", "just now", "in 2 days"],
            &["Nov 2030", "April 2031"],
            &["Mar 9", "3 Apr"],
            &["12/31/30", "01/05/31"],
            &["May 1, 2031, midnight", "May 1, 2031, 9:30 a.m.", "May 1, 2031, noon", "May 1, 2031, 2 p.m."],
        ] {
            let reversed: Vec<_> = cells.iter().copied().rev().collect();
            assert_eq!((first_disorder(cells, false), first_disorder(&reversed, true)), (None, None));
            assert!(first_disorder(cells, true).and(first_disorder(&reversed, false)).is_some(), "{cells:?}");
        }
        assert_eq!(first_disorder(&["$10", "$100", "$9"], false), Some(["$100", "$9"]));
        assert_eq!(first_disorder(&["$100", "$20", "$9", "N/A"], false), Some(["$100", "$20"]));
        assert_eq!(unreadable_date(&["1 Jan 2031", "3. Oktober 2031"]), Some("3. Oktober 2031"));
    }

    #[test]
    fn only_like_quantities_are_compared() {
        assert_eq!(compare_quantities("9,50 €", "10.5"), Some(Ordering::Less));
        assert_eq!(compare_quantities("Due 2 Jan 2031", "2030-12-31"), Some(Ordering::Greater));
        assert_eq!(compare_quantities("2031-01-02", "5"), None);
        assert_eq!(compare_quantities("many", "5"), None);
    }
}
