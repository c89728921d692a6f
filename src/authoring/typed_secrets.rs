//! Finding a secret's value in what an author has typed, where a short one may just as well be a word or a number.

use std::collections::BTreeMap;

use troupe_worker::Secrets;
use troupe_worker::template::fill_all;

/// A shorter value counts only where it is all of a quoted text.
const SHORTEST_WORD: usize = 3;

/// What an author typed, with placeholders for the secrets' values. A short value counts where it is a whole word in
/// a quoted text, an address or JSON.
pub fn without_secrets(text: &str, secrets: &Secrets) -> String {
    let mut text = secrets.scrub_authored(text);
    for placeholder in secrets.names().map(|name| format!("${{secret.{name}}}")) {
        let Some(value) = value_of(&placeholder, secrets) else { continue };
        for (open, close) in [('"', '"'), ('\'', '\''), ('“', '”')] {
            text = text.replace(&format!("{open}{value}{close}"), &format!("{open}{placeholder}{close}"));
        }
        if value.contains('\'') {
            // As between YAML's single quotes.
            text = text.replace(&value.replace('\'', "''"), &placeholder);
        }
    }
    for range in secrets.ranges(&text).into_iter().rev() {
        let (before, found, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
        let placeholder = secrets.scrub(found);
        let is_exact = value_of(&placeholder, secrets).is_some_and(|value| value == found);
        if is_encoded(found, secrets) || (is_exact && is_a_value(before, found, after)) {
            text.replace_range(range, &placeholder);
        }
    }
    text
}

/// The placeholder of a secret that `text` has in escapes, such as a URL's. In their place it could mean something else.
pub(super) fn encoded_secret(text: &str, secrets: &Secrets) -> Option<String> {
    let text = secrets.scrub_authored(text);
    let found = secrets.ranges(&text).into_iter().map(|range| &text[range]).find(|found| is_encoded(found, secrets))?;
    Some(secrets.scrub(found))
}

fn value_of(placeholder: &str, secrets: &Secrets) -> Option<String> {
    fill_all(placeholder, &BTreeMap::new(), secrets).ok().filter(|value| !value.is_empty())
}

fn is_encoded(found: &str, secrets: &Secrets) -> bool {
    let is_plain =
        value_of(&secrets.scrub(found), secrets).is_some_and(|own| own.to_lowercase() == found.to_lowercase());
    !is_plain && found.contains(['%', '&', '\\', '+'])
}

/// As opposed to a part of a longer word, or a word of the step's own form.
fn is_a_value(before: &str, found: &str, after: &str) -> bool {
    let is_word = !(before.ends_with(char::is_alphanumeric)
        || before.ends_with("${")
        || after.starts_with(char::is_alphanumeric));
    let is_placed =
        before.trim_end().ends_with(['=', '/', ':', '[', ',']) || !before.matches('"').count().is_multiple_of(2);
    let length = found.chars().count();
    let is_code = length > SHORTEST_WORD && found.contains(char::is_numeric);
    is_word && length >= SHORTEST_WORD && (is_placed || is_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_value_becomes_its_placeholder_and_a_word_of_the_form_stays() {
        let named = [("PIN", "4821"), ("WHO", "user"), ("KEY", "it's a&b")];
        let secrets: Secrets = named.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        for (typed, kept) in [
            ("Go to /unlock?pin=4821", "Go to /unlock?pin=${secret.PIN}"),
            (r#"Send POST /a with {"pin": 4821}"#, r#"Send POST /a with {"pin": ${secret.PIN}}"#),
            (r#"- 'Type "it''s a&b"'"#, r#"- 'Type "${secret.KEY}"'"#),
            ("Go to /?k=it%27s%20a%26b", "Go to /?k=${secret.KEY}"),
            (r#"Switch to user "48210""#, r#"Switch to user "48210""#),
        ] {
            assert_eq!(without_secrets(typed, &secrets), kept);
            assert_eq!(encoded_secret(typed, &secrets).is_some(), typed.contains('%'), "{typed}");
        }
    }
}
