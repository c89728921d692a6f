//! A benchmark's arguments.

/// The words after `--`. None under `cargo test`, which must stay quick.
pub fn words() -> Option<Vec<String>> {
    let (marks, words): (Vec<String>, Vec<String>) = std::env::args().skip(1).partition(|word| word == "--bench");
    (!marks.is_empty()).then_some(words)
}

/// The [`words`] as numbers, with the defaults for those that are left out.
pub fn numbers<const N: usize>(defaults: [(&str, usize); N]) -> Option<[usize; N]> {
    let words = words()?;
    let mut numbers = defaults.map(|(_, number)| number);
    for (place, word) in words.iter().enumerate() {
        match (numbers.get_mut(place), word.parse()) {
            (Some(number), Ok(given @ 1..)) => *number = given,
            _ => {
                eprintln!("expected numbers above 0 for {:?}, found {words:?}", defaults.map(|(name, _)| name));
                std::process::exit(2)
            }
        }
    }
    Some(numbers)
}
