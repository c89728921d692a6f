//! Amounts of money among other words.

use std::sync::LazyLock;

use regex::Regex;

use super::quantity::{compiled, is_free};

/// The surest first: the sign of "Model 2 $19" goes with the later number, and that of "19 € 2 left" with the earlier.
static FORMS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let number = r"(?:[0-9]{1,3}(?:[ '][0-9]{3})+\b(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*)(?:[kKM]\b)?";
    let currency = r"(?:\p{Sc}|\b(?:USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|SEK|NOK|DKK|PLN|kr|zł|Kč)\b)";
    let minus = r"(?:\B[-−])?";
    [
        format!(r"{minus}\p{{Sc}}[-−]?{number}"),
        format!(r"{minus}\b{number} ?{currency}"),
        format!("{minus}{currency} {number}"),
    ]
    .map(|form| compiled(&form))
});

fn form_in(text: &str) -> Option<&'static Regex> {
    FORMS.iter().find(|form| form.is_match(text))
}

/// "Free" is one where it is the whole text.
pub(super) fn amounts_in(text: &str) -> Vec<&str> {
    match form_in(text) {
        Some(form) => form.find_iter(text).map(|amount| amount.as_str()).collect(),
        None => Vec::from_iter(is_free(text).then_some(text)),
    }
}

/// The words around its amounts, without the punctuation that sets those off.
pub(super) fn without_amounts(text: &str) -> Vec<&str> {
    let Some(form) = form_in(text) else { return Vec::from_iter((!is_free(text)).then_some(text)) };
    let parts = form.split(text).map(|part| part.trim_matches(|c: char| c.is_whitespace() || "-–—:,·|(".contains(c)));
    parts.filter(|part| part.contains(char::is_alphanumeric)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_currency_tells_an_amount_from_other_numbers() {
        for (text, amounts) in [
            ("Model 2 $1,019.50", &["$1,019.50"][..]),
            ("1 019,50 € 2 left", &["1 019,50 €"]),
            ("CHF 12", &["CHF 12"]),
            ("Refund -$5", &["-$5"]),
            ("$5-$9", &["$5", "$9"]),
            ("Free", &["Free"]),
            ("Free delivery in 2 days", &[]),
        ] {
            assert_eq!(amounts_in(text), amounts, "{text}");
        }
        assert_eq!(without_amounts("Kettle 2 — $19, new"), ["Kettle 2", "new"]);
    }
}
