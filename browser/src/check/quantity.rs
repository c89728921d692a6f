//! Numbers and amounts as pages write them, and the order of a column, whatever it holds.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::moment::{looks_like_date, moment_in};
use super::units::{clock_spans, factor_of, scale_of};

pub(super) fn compiled(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Its groups are the sign, the digits and the word after them. A currency such as `CA$` may stand around the sign.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let currency = r"\p{Lu}{0,3}\p{Sc}\s?";
    let sign = format!(r"(?:^|[\s:])(?:[-−(]\s?|–)|{currency}[-−–]");
    let digits = r"[0-9]{1,3}(?:[\s'][0-9]{3})+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*";
    compiled(&format!(r"({sign})?(?:{currency})?({digits})\s?(\p{{L}}*)"))
});
static CURRENCY: LazyLock<Regex> = LazyLock::new(|| compiled(r"\p{Sc}"));
/// Where the currency follows the amount, a point before three digits is no decimal one.
static WHOLE_AMOUNT: LazyLock<Regex> =
    LazyLock::new(|| compiled(r"(?:^|[^0-9.,])[1-9][0-9]{0,2}\.[0-9]{3}\s?(?:€|kr\b)"));

/// How the numbers of one column are written.
#[derive(Clone, Copy)]
struct Style {
    has_decimal_comma: bool,
    /// Or else "B" stands for bytes.
    has_billions: bool,
}

impl Style {
    fn of(texts: &[&str]) -> Self {
        let has_cents = |text: &&str| digits_in(text).rsplit_once('.').is_some_and(|(_, rest)| rest.len() < 3);
        let are_whole = texts.iter().any(|text| WHOLE_AMOUNT.is_match(text)) && !texts.iter().any(has_cents);
        // There is no part of a byte.
        let has_billions = |text: &&str| {
            CURRENCY.is_match(text) || (has_cents(text) && NUMBER.captures(text).is_some_and(|found| &found[3] == "B"))
        };
        Self {
            has_decimal_comma: are_whole || texts.iter().any(|text| has_decimal_comma(text)),
            has_billions: texts.iter().any(has_billions),
        }
    }
}

/// The number in a text such as "Total: $1,234.50" or "1.234,50 €". None unless there is exactly one.
pub(super) fn one_number_in(text: &str) -> Option<f64> {
    number_in(text, Style::of(&[text]))
}

/// Of its first number.
fn digits_in(text: &str) -> &str {
    NUMBER.captures(text).and_then(|found| found.get(2)).map_or("", |digits| digits.as_str())
}

/// Whether a comma in it can only be a decimal one, or a point only one between thousands.
fn has_decimal_comma(text: &str) -> bool {
    let digits = digits_in(text);
    match digits.rsplit_once(',') {
        Some((whole, rest)) => !rest.contains('.') && (rest.len() != 3 || whole.contains('.') || whole == "0"),
        None => digits.matches('.').count() > 1,
    }
}

/// As "1.10.0" and "10.0.0.2" are, whose points part no thousands.
fn is_version(text: &str) -> bool {
    let parts: Vec<&str> = digits_in(text).split('.').collect();
    parts.len() > 2 && parts[1..].iter().any(|part| part.split(',').next().is_some_and(|group| group.len() != 3))
}

pub(super) fn is_free(text: &str) -> bool {
    text.eq_ignore_ascii_case("free")
}

fn number_in(text: &str, style: Style) -> Option<f64> {
    if is_free(text) {
        return Some(0.0);
    }
    let mut all = NUMBER.captures_iter(text);
    value_of(&all.next().filter(|_| all.next().is_none())?, text, style)
}

/// `found` is a match of [`NUMBER`] in `text`.
fn value_of(found: &Captures, text: &str, style: Style) -> Option<f64> {
    let (decimal, thousands) = if style.has_decimal_comma { (',', '.') } else { ('.', ',') };
    let digits = found[2].replace(|c: char| c == thousands || c == '\'' || c.is_whitespace(), "").replace(decimal, ".");
    let is_negative = found.get(1).is_some_and(|sign| {
        // Accounts put a loss in brackets, but "Items (3)" is none. Nor is "Total - € 20" or "Plan - US$20".
        let currency = &text[sign.end()..found.get(2).map_or(sign.end(), |digits| digits.start())];
        let only_parts = sign.start() > 0 && sign.as_str().ends_with(' ') && currency.chars().count() > 1;
        !only_parts && (!sign.as_str().contains('(') || text.trim().starts_with('('))
    });
    Some(digits.parse::<f64>().ok()? * factor_of(&found[3], style.has_billions) * if is_negative { -1.0 } else { 1.0 })
}

/// The numbers of a column, which are all written in one way.
pub(super) fn numbers_in(texts: &[&str]) -> Option<Vec<f64>> {
    let style = Style::of(texts);
    texts.iter().map(|text| number_in(text, style)).collect()
}

/// In one unit, where the cells have several of one scale, as "850 ms" and "1 h 5 min" do.
fn measures_in(cells: &[&str], style: Style) -> Option<Vec<Option<f64>>> {
    let units: Vec<&str> = cells
        .iter()
        .flat_map(|cell| NUMBER.captures_iter(cell))
        .map(|found| found.get(3).map_or("", |unit| unit.as_str()))
        .collect();
    let size_of = scale_of(&units)?;
    let measure = |cell: &&str| {
        let parts = NUMBER.captures_iter(cell).map(|found| Some(value_of(&found, cell, style)? * size_of(&found[3])?));
        parts.reduce(|sum, part| Some(sum? + part?))?
    };
    Some(cells.iter().map(measure).collect())
}

/// The amount with which each cell begins, as in "$9.00 2 items".
fn leading_amounts_in(cells: &[&str], style: Style) -> Vec<Option<f64>> {
    let is_leading = |found: &Captures| found.get_match().start() == 0 && CURRENCY.is_match(&found[0]);
    cells.iter().map(|cell| value_of(&NUMBER.captures(cell).filter(is_leading)?, cell, style)).collect()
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
    let style = Style::of(cells);
    let numbers = cells.iter().map(|cell| number_in(cell, style).filter(|_| words(cell) == label || is_free(cell)));
    if let Some(values) = clock_spans(cells).or_else(|| Some(moments_in(cells)).filter(are_most)) {
        return Some(values);
    }
    let readings = [
        measures_in(cells, style).filter(|_| cells.iter().all(|cell| words(cell).is_empty())),
        Some(numbers.collect()),
        Some(leading_amounts_in(cells, style)),
    ];
    readings.into_iter().flatten().find(are_most).filter(|_| !cells.iter().any(|cell| is_version(cell)))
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
            ("-CA$20.00", -20.0),
            ("R$ -9,90", -9.9),
            ("–$20.00", -20.0),
            ("Kettle – $20.00", 20.0),
            ("Total - € 20,00", 20.0),
            ("1.200 €", 1200.0),
            ("$1.5B", 1.5e9),
            ("512 B", 512.0),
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
            &["999 B", "900 KiB", "1.2 MiB", "3 GiB"],
            &["900K", "1.2M", "1.1B"],
            &["512B", "4.0K", "1.2M"],
            &["3 weeks ago 1m 5s", "2 days ago at 9:15 am", "5 hours ago 2m 9s"],
            &["999 €", "1.200 €", "15.000 €"],
            &["-R$ 50,00", "R$ 9,90", "R$ 1.200,00"],
            &["$9.00 2 items", "$20.00 1 item", "$1,100.00 3 items"],
            &["850 ms", "1.2 s", "14 s", "45 min", "2h 5m", "10 days", "3 weeks"],
            &["900 g", "1.2 kg"],
            &["Flour 2 kg", "Salt 500 g"],
            &["9:30", "45:00", "1:02:10"],
            &["1.2.0", "1.10.0", "2.0.0"],
            &["10.0.0.2", "10.0.0.15", "10.0.1.1"],
            &["28.12.30", "05.01.31", "17.02.31"],
            &["28-Dec-30", "05-Jan-31"],
            &["2 days, 3 hours ago", "1 day, 20 hours ago", "a minute ago", "a few seconds ago"],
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
