//! What a model's name tells about the requests that it takes.

/// Major and minor.
type Version = (u8, u8);

/// Stands for the version of a name that has none, such as `gemini-flash-latest`.
const NEWEST: Version = (u8::MAX, 0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Claude(Version),
    Gpt(Version),
    /// OpenAI's `o3`, `o4-mini` and the like.
    OSeries,
    Gemini(Version),
    /// Only those of DeepSeek's models that think by default.
    DeepSeek,
    Mistral,
    Unknown,
}

impl Family {
    /// A gateway's prefix, as in `mistralai/Devstral-2`, is ignored.
    pub fn of(model: &str) -> Self {
        let name = model.rsplit('/').next().unwrap_or(model).to_ascii_lowercase();
        let numbered = |prefix| name.strip_prefix(prefix).filter(|rest| rest.starts_with(char::is_numeric));
        if let Some(rest) = name.strip_prefix("claude-") {
            Self::Claude(version(rest.trim_start_matches(|letter: char| !letter.is_numeric()), &['-', '.']))
        } else if let Some(rest) = numbered("gpt-") {
            // Azure writes 3.5 as 35.
            Self::Gpt(if rest.starts_with("35") { (3, 5) } else { version(rest, &['.']) })
        } else if numbered("o").is_some() {
            Self::OSeries
        } else if let Some(rest) = name.strip_prefix("gemini-") {
            Self::Gemini(version(rest, &['.']))
        } else if name.starts_with("deepseek-v4") || name == "deepseek-reasoner" {
            Self::DeepSeek
        } else if name.contains("stral") || name.contains("xtral") {
            Self::Mistral
        } else {
            Self::Unknown
        }
    }

    /// Whether it may think before it answers, which takes output tokens.
    pub fn thinks(self) -> bool {
        match self {
            Self::Claude(version) | Self::Gpt(version) => version >= (5, 0),
            Self::Gemini(version) => version >= (2, 5),
            Self::OSeries | Self::DeepSeek => true,
            Self::Mistral | Self::Unknown => false,
        }
    }

    pub fn is_openai_reasoning_model(self) -> bool {
        matches!(self, Self::Gpt(_) | Self::OSeries) && self.thinks()
    }

    pub fn refuses_temperature(self) -> bool {
        match self {
            Self::Claude(version) => version >= (4, 7),
            // The versions between these think only when they are asked to.
            Self::Gpt(version) => version == (5, 0) || version >= (5, 5),
            Self::OSeries => true,
            _ => false,
        }
    }

    /// Whether OpenAI reuses a prompt only up to a marked place, and not up to the first difference.
    pub fn caches_at_breakpoints(self) -> bool {
        matches!(self, Self::Gpt(version) if version >= (5, 6))
    }

    pub fn needs_signed_calls(self) -> bool {
        matches!(self, Self::Gemini(version) if version >= (3, 0))
    }
}

/// The version that `text` begins with. A longer number after it is a date.
fn version(text: &str, separators: &[char]) -> Version {
    fn number(text: &str) -> Option<(u8, &str)> {
        let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        Some((digits.parse().ok()?, rest))
    }
    let Some((major, rest)) = number(text) else { return NEWEST };
    (major, rest.strip_prefix(separators).and_then(number).map_or(0, |(minor, _)| minor))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_is_told_from_a_date_and_a_size() {
        for (name, expected) in [
            ("claude-sonnet-5-6", Family::Claude((5, 6))),
            ("claude-sonnet-4-20250514", Family::Claude((4, 0))),
            ("claude-3-5-haiku-latest", Family::Claude((3, 5))),
            ("anthropic/claude-opus-4.7", Family::Claude((4, 7))),
            ("gpt-5-2025-08-07", Family::Gpt((5, 0))),
            ("gpt-5.10-sol", Family::Gpt((5, 10))),
            ("gpt-4-32k", Family::Gpt((4, 0))),
            ("gpt-35-turbo", Family::Gpt((3, 5))),
            ("gpt-oss-20b", Family::Unknown),
            ("o4-mini", Family::OSeries),
            ("olmo-2", Family::Unknown),
            ("models/gemini-2.5-pro", Family::Gemini((2, 5))),
            ("gemini-flash-latest", Family::Gemini(NEWEST)),
            ("mistralai/Devstral-2", Family::Mistral),
        ] {
            assert_eq!(Family::of(name), expected, "{name}");
        }
    }
}
