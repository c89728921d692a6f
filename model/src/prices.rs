//! List prices of well-known models, and the way a user writes another.

use std::str::FromStr;

use super::Price;

/// US dollars for a million input and output tokens, from Pydantic's genai-prices 0.4.1 of 22 December 2026: the
/// rates that it gives for 1 January 2027, for a prompt too short to pay a surcharge. `gemini-2.5-pro` keeps
/// the rate from before it was retired.
const LIST: &[(&str, f64, f64)] = &[
    ("claude-fable-5", 10.0, 50.0),
    ("claude-fable-5-1", 10.0, 50.0),
    ("claude-fable-5-2", 8.0, 40.0),
    ("claude-haiku-4-5", 1.0, 5.0),
    ("claude-haiku-5-5", 0.1, 0.5),
    ("claude-mythos-5-2", 8.0, 40.0),
    ("claude-opus-4", 15.0, 75.0),
    ("claude-opus-4-1", 15.0, 75.0),
    ("claude-opus-4-5", 5.0, 25.0),
    ("claude-opus-4-6", 5.0, 25.0),
    ("claude-opus-4-7", 5.0, 25.0),
    ("claude-opus-4-8", 5.0, 25.0),
    ("claude-opus-5", 5.0, 25.0),
    ("claude-opus-5-5", 4.0, 20.0),
    ("claude-opus-5-6", 4.0, 20.0),
    ("claude-sonnet-4", 3.0, 15.0),
    ("claude-sonnet-4-0", 3.0, 15.0),
    ("claude-sonnet-4-5", 3.0, 15.0),
    ("claude-sonnet-4-6", 3.0, 15.0),
    ("claude-sonnet-5", 2.0, 10.0),
    ("claude-sonnet-5-5", 2.0, 10.0),
    ("claude-sonnet-5-6", 2.0, 10.0),
    ("gemini-2.5-flash", 0.3, 2.5),
    ("gemini-2.5-flash-lite", 0.1, 0.4),
    ("gemini-2.5-pro", 1.25, 10.0),
    ("gemini-3-flash-preview", 0.5, 3.0),
    ("gemini-3.1-flash-lite", 0.25, 1.5),
    ("gemini-3.1-pro-preview", 2.0, 12.0),
    ("gemini-3.5-flash", 1.5, 9.0),
    ("gemini-3.5-flash-lite", 0.3, 2.5),
    ("gemini-3.6-flash", 1.5, 7.5),
    ("gemini-3.7-flash", 1.5, 7.5),
    ("gemini-3.8-flash", 1.5, 7.5),
    ("gemini-4-argon", 4.0, 20.0),
    ("gemini-4-carbon", 4.0, 20.0),
    ("gemini-4-hydrogen", 1.5, 7.5),
    ("gemini-4-neon", 3.0, 15.0),
    ("gpt-4.1", 2.0, 8.0),
    ("gpt-4.1-mini", 0.4, 1.6),
    ("gpt-4o", 2.5, 10.0),
    ("gpt-4o-mini", 0.15, 0.6),
    ("gpt-5", 1.25, 10.0),
    ("gpt-5-mini", 0.25, 2.0),
    ("gpt-5-nano", 0.05, 0.4),
    ("gpt-5.1", 1.25, 10.0),
    ("gpt-5.2", 1.75, 14.0),
    ("gpt-5.4", 2.5, 15.0),
    ("gpt-5.4-mini", 0.75, 4.5),
    ("gpt-5.4-nano", 0.2, 1.25),
    ("gpt-5.5", 5.0, 30.0),
    ("gpt-5.6", 5.0, 30.0),
    ("gpt-5.6-luna", 0.2, 1.2),
    ("gpt-5.6-sol", 5.0, 30.0),
    ("gpt-5.6-terra", 2.0, 12.0),
    ("gpt-6-astra", 10.0, 50.0),
    ("gpt-6-luna", 0.1, 0.5),
    ("gpt-6-sol", 2.0, 10.0),
    ("gpt-6.1-sol", 2.0, 10.0),
    ("gpt-6.1-terra", 1.0, 5.0),
    ("gpt-6.2-astra", 8.0, 40.0),
    ("gpt-6.2-sol", 2.0, 10.0),
    ("gpt-6.3-astra", 8.0, 40.0),
    ("o3", 2.0, 8.0),
    ("o4-mini", 1.1, 4.4),
];

/// A dated snapshot costs what its model does. A newer version is not guessed at.
pub(super) fn list_price(model: &str) -> Option<Price> {
    let is_same = |rest: &str| rest.is_empty() || rest == "-latest" || (rest.starts_with("-20") && rest.len() > 8);
    let (_, input, output) = *LIST.iter().find(|(name, ..)| model.strip_prefix(name).is_some_and(is_same))?;
    Some(Price { input, output })
}

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("{0:?} is not a price: write the US dollars for a million input and output tokens, as in 3,15")]
pub struct PriceError(String);

impl FromStr for Price {
    type Err = PriceError;

    fn from_str(text: &str) -> Result<Self, PriceError> {
        let dollars =
            |part: &str| part.trim().parse().ok().filter(|dollars: &f64| dollars.is_finite() && *dollars >= 0.0);
        text.split_once(',')
            .and_then(|(input, output)| Some(Self { input: dollars(input)?, output: dollars(output)? }))
            .ok_or_else(|| PriceError(text.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_price_is_two_amounts_that_are_not_negative() {
        assert_eq!("0.5, 15".parse(), Ok(Price { input: 0.5, output: 15.0 }));
        for bad in ["", "3", "3,", "3,15,1", "-1,2", "NaN,1", "1,inf"] {
            assert_eq!(bad.parse::<Price>(), Err(PriceError(bad.to_owned())));
        }
    }

    #[test]
    fn a_snapshot_has_its_models_price_and_an_unknown_version_has_none() {
        assert_eq!(list_price("claude-opus-4-5-20251101"), Some(Price { input: 5.0, output: 25.0 }));
        assert_eq!(list_price("gpt-4o-mini-2024-07-18"), Some(Price { input: 0.15, output: 0.6 }));
        assert_eq!(list_price("claude-opus-4-99"), None);
        assert_eq!(list_price("claude-opus-5-6"), Some(Price { input: 4.0, output: 20.0 }));
    }
}
