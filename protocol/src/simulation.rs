//! Steps that change what surrounds a page: the network, the clock, the position, permissions and the colour scheme.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Mock, RequestPattern, Timestamp};

const DAY_MS: u64 = 86_400_000;
const LONGEST_ADVANCE_DAYS: u64 = 3_650;

/// It holds for all of a test's pages, from its step on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "what", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Simulation {
    Mock(Mock),
    /// Those with this URL and, if it names one, this method. With no pattern, all.
    EndMocks {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        request: Option<RequestPattern>,
    },
    Network {
        online: bool,
    },
    /// The clock runs on from there. See [`clock_time`].
    SetClock {
        time: String,
    },
    AdvanceClock {
        ms: u64,
    },
    /// In degrees.
    Position {
        latitude: String,
        longitude: String,
    },
    /// One of [`PERMISSIONS`].
    Permission {
        name: String,
        granted: bool,
    },
    ColourScheme {
        dark: bool,
    },
}

/// As the Permissions API names them.
pub const PERMISSIONS: [&str; 5] = ["geolocation", "notifications", "camera", "microphone", "midi"];

impl Simulation {
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Mock(mock) => mock.texts_mut(),
            Self::EndMocks { request } => request.iter_mut().map(|request| &mut request.url).collect(),
            Self::SetClock { time } => vec![time],
            Self::Position { latitude, longitude } => vec![latitude, longitude],
            Self::Network { .. } | Self::AdvanceClock { .. } | Self::Permission { .. } | Self::ColourScheme { .. } => {
                Vec::new()
            }
        }
    }

    /// Why it cannot be run. A text with a placeholder is not judged.
    pub fn problem(&self) -> Option<String> {
        let is_known = |text: &&String| !text.contains("${");
        match self {
            Self::Mock(mock) => mock.problem(),
            Self::EndMocks { request } => request.as_ref()?.problem(),
            Self::SetClock { time } => clock_time(Some(time).filter(is_known)?).err(),
            Self::AdvanceClock { ms } => (!(1..=LONGEST_ADVANCE_DAYS * DAY_MS).contains(ms))
                .then(|| format!("the clock advances by 1 ms to {LONGEST_ADVANCE_DAYS} days")),
            Self::Position { latitude, longitude } => [("latitude", latitude, 90.0), ("longitude", longitude, 180.0)]
                .into_iter()
                .filter(|(_, text, _)| is_known(text))
                .find(|(_, text, most)| !text.parse::<f64>().is_ok_and(|degrees| degrees.abs() <= *most))
                .map(|(name, text, most)| format!("a {name} is a number from -{most} to {most}, and not {text}")),
            Self::Permission { name, .. } => (!PERMISSIONS.contains(&name.as_str()))
                .then(|| format!("there is no permission \"{name}\": use one of {}", PERMISSIONS.join(", "))),
            Self::Network { .. } | Self::ColourScheme { .. } => None,
        }
    }

    /// As a direct step. `quote` puts a text between quotes.
    pub fn wording(&self, quote: &dyn Fn(&str) -> String) -> String {
        match self {
            Self::Mock(mock) => mock.wording(quote),
            Self::EndMocks { request: Some(request) } => format!("Stop mocking {}", request.wording(quote)),
            Self::EndMocks { request: None } => "Stop all mocks".to_owned(),
            Self::Network { online } => format!("Go {}", if *online { "online" } else { "offline" }),
            Self::SetClock { time } if !time.contains("${") => format!("Set the clock to {time}"),
            Self::SetClock { time } => format!("Set the clock to {}", quote(time)),
            Self::AdvanceClock { ms } => format!("Advance the clock by {}", span(*ms)),
            Self::Position { latitude, longitude } => format!("Set the position to {latitude}, {longitude}"),
            Self::Permission { name, granted } => {
                format!("{} the {} permission", if *granted { "Grant" } else { "Deny" }, quote(name))
            }
            Self::ColourScheme { dark } => format!("Set the colour scheme to {}", if *dark { "dark" } else { "light" }),
        }
    }
}

/// A date, with or without a time and an offset, as JavaScript's `Date.parse` takes it. With no offset it is a time in
/// the page's own zone.
pub fn clock_time(text: &str) -> Result<String, String> {
    let (written, padded) = (text, with_two_digit_hour(text));
    let text = padded.as_str();
    let with_offset = text.strip_suffix(" UTC").map_or_else(|| text.to_owned(), |time| format!("{time}Z"));
    let instant = with_offset.parse::<Timestamp>().ok().map(|instant| format!("{instant:.3}"));
    let local = || Some(format!("{:.3}", text.parse::<jiff::civil::DateTime>().ok()?));
    // A zone's name in brackets would be parsed, and then ignored.
    let time = instant.or_else(local).filter(|time| !text.contains('[') && time.as_str() >= "1970");
    time.ok_or_else(|| format!("\"{written}\" is no time from 1970 on: write it as 2031-03-14 09:00"))
}

fn with_two_digit_hour(time: &str) -> String {
    match time.split_once(' ') {
        Some((date, rest)) if rest.find(':') == Some(1) => format!("{date} 0{rest}"),
        _ => time.to_owned(),
    }
}

/// In the largest unit that it is a whole number of.
pub(crate) fn span(ms: u64) -> String {
    let units = [(DAY_MS, "day"), (3_600_000, "hour"), (60_000, "minute"), (1_000, "second")];
    match units.into_iter().find(|(length, _)| ms > 0 && ms.is_multiple_of(*length)) {
        Some((length, unit)) => format!("{} {unit}{}", ms / length, if ms == length { "" } else { "s" }),
        None => format!("{ms} ms"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_local_unless_it_has_an_offset() {
        for (text, time) in [
            ("2031-03-14 09:00", "2031-03-14T09:00:00.000"),
            ("2031-03-14", "2031-03-14T00:00:00.000"),
            ("2031-03-14 09:00 UTC", "2031-03-14T09:00:00.000Z"),
            ("2031-03-14T09:00:30+02:00", "2031-03-14T07:00:30.000Z"),
        ] {
            assert_eq!(clock_time(text).as_deref(), Ok(time));
        }
        for text in ["2031-02-30", "09:00", "1969-12-31", "2031-03-14 09:00[Asia/Tokyo]"] {
            assert!(clock_time(text).is_err(), "{text}");
        }
    }
}
