//! Dates and times as pages write them, read only so far as to put them in order.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::quantity::compiled;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAY: f64 = 86_400.0;
/// In seconds, by the start of their names.
const SPANS: [(&str, f64); 7] =
    [("s", 1.0), ("mo", 30.0 * DAY), ("m", 60.0), ("h", 3_600.0), ("d", DAY), ("w", 7.0 * DAY), ("y", 365.0 * DAY)];

/// The forms of a date, the fullest first. `first` and `second` are the day and the month, in either order.
static DATES: LazyLock<[Regex; 9]> = LazyLock::new(|| {
    let month = r"\b(?<month>jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\b\.?";
    let (day, year) = (r"\b(?<day>[0-9]{1,2})(st|nd|rd|th|\.)?", "(?<year>[0-9]{4})");
    [
        format!("{year}[-/.](?<month>[0-9]{{1,2}})[-/.](?<day>[0-9]{{1,2}})"),
        r"\b(?<first>[0-9]{1,2})[-/.](?<second>[0-9]{1,2})[-/.](?<year>[0-9]{4})\b".to_owned(),
        r"\b(?<first>[0-9]{1,2})/(?<second>[0-9]{1,2})/(?<year>[0-9]{2})\b".to_owned(),
        r"^(?<first>[0-9]{2})\.(?<second>[0-9]{2})\.(?<year>[0-9]{2})(,? |$)".to_owned(),
        format!("{day}[ -]{month},?[ -]{year}"),
        format!(r"{day}-{month}-(?<year>[0-9]{{2}})\b"),
        format!(r"{month} {day}\b,?( {year})?"),
        format!("{day} {month}"),
        format!("{month} {year}"),
    ]
    .map(|form| compiled(&form))
});
static TIME: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"(?<hour>[0-9]{1,2})(:(?<minute>[0-9]{2})(:(?<second>[0-9]{2}))?(\s?(?<half>[ap])\.?m\b)?|\s?(?<whole>[ap])\.?m\b)",
    )
});
static FROM_NOW: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r"\b(?<ahead>in )?(?<count>[0-9]+|an?|few|last) ?(?<span>s(ec(ond)?s?)?|mo(nths?)?|m(in(ute)?s?)?|h((ou)?rs?)?|d(ays?)?|w(eeks?)?|y(ears?)?)\b(?<ago> ago)?",
    )
});
static IN_WORDS: LazyLock<Regex> = LazyLock::new(|| compiled(r"^[0-9]{1,2}\.? (de )?\p{L}{3,}\.?,? (de )?[0-9]{4}\b"));

/// Whether it has the shape of a date in any language.
pub(super) fn looks_like_date(text: &str) -> bool {
    IN_WORDS.is_match(text)
}

/// A number that grows with the date and time. `day_first` is how 03/04/2031 is read. A time that is told from now
/// comes after every date, as it does in lists that give only the recent ones so.
pub(super) fn moment_in(text: &str, day_first: bool) -> Option<f64> {
    const NOW: f64 = 10_000.0 * 12.0 * 32.0 * DAY;
    let text = text.to_lowercase().replace("noon", "12 pm").replace("midnight", "12 am");
    let time = TIME.captures(&text).map(|time| seconds_of(&time));
    let day = match DATES.iter().find_map(|form| form.captures(&text)) {
        Some(date) => Some(days_of(&date, day_first)? * DAY),
        None => from_now(&text).map(|seconds| NOW + seconds),
    };
    day.or(time.map(|_| 0.0)).map(|day| day + time.unwrap_or_default())
}

fn number(found: &Captures, name: &str) -> Option<f64> {
    found.name(name)?.as_str().parse().ok()
}

/// One with no year is of this one, and so later than those that give theirs.
fn days_of(date: &Captures, day_first: bool) -> Option<f64> {
    let (day, month) = if day_first { ("first", "second") } else { ("second", "first") };
    let named = || Some(MONTHS.iter().position(|name| date["month"].starts_with(name))? as f64 + 1.0);
    let month = number(date, month).or_else(|| number(date, "month")).or_else(named)?;
    let day = number(date, day).or_else(|| number(date, "day")).unwrap_or(1.0);
    (month <= 12.0 && day <= 31.0).then(|| (number(date, "year").unwrap_or(9_000.0) * 12.0 + month) * 32.0 + day)
}

fn seconds_of(time: &Captures) -> f64 {
    let [hour, minute, second] = ["hour", "minute", "second"].map(|name| number(time, name).unwrap_or_default());
    let half = time.name("half").or(time.name("whole"));
    let hour = half.map_or(hour, |half| hour % 12.0 + if half.as_str() == "p" { 12.0 } else { 0.0 });
    (hour * 60.0 + minute) * 60.0 + second
}

fn from_now(text: &str) -> Option<f64> {
    let named = [("yesterday", -DAY), ("today", 0.0), ("just now", 0.0), ("tomorrow", DAY)];
    named.iter().find(|(name, _)| text.starts_with(name)).map(|(_, seconds)| *seconds).or_else(|| {
        // There are two in "2 days, 3 hours ago", and what follows "ago" is something else.
        let mut parts: Vec<Captures> = FROM_NOW.captures_iter(text).collect();
        parts.truncate(1 + parts.iter().position(|part| part.name("ago").is_some()).unwrap_or_default());
        let is_past = parts.last()?.name("ago").is_some() || &parts[0]["count"] == "last";
        let sign = if is_past { -1.0 } else { parts[0].name("ahead").map(|_| 1.0)? };
        let seconds = |part: &Captures| {
            let (_, span) = SPANS.iter().find(|(name, _)| part["span"].starts_with(name))?;
            Some(sign * number(part, "count").unwrap_or(1.0) * span)
        };
        parts.iter().map(seconds).sum()
    })
}
