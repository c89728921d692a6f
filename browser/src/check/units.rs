//! The units that follow a page's numbers.

/// Units whose names are parted by spaces, and how many of the scale's own unit each is.
type Scale = &'static [(&'static str, f64)];

const KIBI: f64 = 1024.0;
const DAY: f64 = 86_400.0;

/// A number with one of these after it is that many times as much, wherever it stands.
const MULTIPLES: Scale = &[
    ("k K kB KB", 1e3),
    ("M MB", 1e6),
    ("bn GB", 1e9),
    ("TB", 1e12),
    ("KiB", KIBI),
    ("MiB", KIBI * KIBI),
    ("GiB", KIBI * KIBI * KIBI),
    ("TiB", KIBI * KIBI * KIBI * KIBI),
];

/// These count only for the order of a column that mixes them: "10 days" alone is 10.
const SCALES: [Scale; 4] = [
    &[
        ("ms", 0.001),
        ("s sec secs second seconds", 1.0),
        ("m min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3_600.0),
        ("d day days", DAY),
        ("w week weeks", 7.0 * DAY),
        ("month months", 30.0 * DAY),
        ("y yr yrs year years", 365.0 * DAY),
    ],
    &[("mg", 0.001), ("g", 1.0), ("kg", 1e3), ("t", 1e6)],
    &[("mm", 0.001), ("cm", 0.01), ("m", 1.0), ("km", 1e3)],
    &[("ml mL", 0.001), ("cl", 0.01), ("l L", 1.0)],
];

fn size_in(scale: Scale, unit: &str) -> Option<f64> {
    scale.iter().find(|(names, _)| names.split(' ').any(|name| name == unit)).map(|(_, size)| *size)
}

/// 1 for a word that multiplies nothing. Without `has_billions`, "B" stands for bytes.
pub(super) fn factor_of(unit: &str, has_billions: bool) -> f64 {
    if unit == "B" && has_billions { 1e9 } else { size_in(MULTIPLES, unit).unwrap_or(1.0) }
}

/// Gives the size of each unit, if they differ and one scale has them all.
pub(super) fn scale_of(units: &[&str]) -> Option<impl Fn(&str) -> Option<f64> + use<>> {
    let has_all = |scale: &Scale| units.iter().all(|unit| size_in(scale, unit).is_some());
    let scale = SCALES.into_iter().find(has_all).filter(|_| units.iter().any(|unit| *unit != units[0]))?;
    Some(move |unit: &str| size_in(scale, unit))
}

/// In seconds, where "9:30" stands among such as "1:02:10", and so is no time of day.
pub(super) fn clock_spans(cells: &[&str]) -> Option<Vec<Option<f64>>> {
    let has_colons = |count| cells.iter().any(|cell| cell.matches(':').count() == count);
    let seconds = |cell: &&str| cell.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
    let spans: Vec<Option<f64>> = cells.iter().map(seconds).collect();
    (has_colons(1) && has_colons(2) && spans.iter().all(Option::is_some)).then_some(spans)
}
