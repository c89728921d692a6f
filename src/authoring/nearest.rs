//! Which of a page's targets a step that missed may have meant.

const MOST: usize = 3;
/// From 0 to 1. A target that is less alike is no help.
const LEAST_LIKENESS: f64 = 0.4;

/// Of `targets`, each a name with the words that pick it, the words of those most like `wanted`.
pub(super) fn nearest<'a>(wanted: &str, targets: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let wanted = wanted.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let shares_word = name.split_whitespace().any(|word| wanted.split_whitespace().any(|own| own == word));
        strsim::normalized_damerau_levenshtein(&wanted, &name) + if shares_word { LEAST_LIKENESS } else { 0.0 }
    };
    let mut ranked: Vec<(f64, &str)> = targets.map(|(name, words)| (likeness(name), words)).collect();
    ranked.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.into_iter().take(MOST).map(|(_, words)| words.to_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slip_and_a_shared_word_are_near_and_the_rest_is_not() {
        let nearest = |wanted| super::nearest(wanted, ["Cart", "Sign in", "Sign up now"].into_iter().map(|n| (n, n)));
        assert_eq!(nearest("Crat"), ["Cart"]);
        assert_eq!(nearest("sign on"), ["Sign in", "Sign up now"]);
        assert_eq!(nearest("Export"), [""; 0]);
    }
}
