//! Comparing an author's texts, in the same way in every crate.

/// With one space for each run of white space, and none at the ends.
pub fn fold_space(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `pattern`, in which `*` is any text, covers all of `text`.
pub fn fits_wildcards(pattern: &str, text: &str) -> bool {
    let mut parts = pattern.split('*');
    let rest = text.strip_prefix(parts.next().unwrap_or_default());
    let Some(last) = parts.next_back() else { return rest == Some("") };
    rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_is_any_text_and_nothing_else_is_special() {
        for (pattern, text) in [("*", ""), ("a.csv", "a.csv"), ("a-*.csv", "a-.csv"), ("*b*b", "abbb")] {
            assert!(fits_wildcards(pattern, text), "{pattern} {text}");
        }
        for (pattern, text) in [("a.csv", "a-csv"), ("a", "ab"), ("ab*ba", "aba"), ("*b*b", "ab")] {
            assert!(!fits_wildcards(pattern, text), "{pattern} {text}");
        }
    }
}
