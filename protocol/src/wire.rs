//! How values are stored: JSON objects that carry the version of their format as `v`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Event, EventBody};

/// The newest format that this build reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum FormatError {
    #[error("has format version {0}, and this Troupe reads up to version {FORMAT_VERSION}: upgrade Troupe")]
    Newer(u32),
    #[error("is damaged: {0}")]
    Damaged(String),
}

/// Why a log cannot be read past a position.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum LogError {
    #[error("event {seq} is missing")]
    Missing { seq: u64 },
    #[error("event {seq} {cause}")]
    Unreadable { seq: u64, cause: FormatError },
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    v: u32,
    #[serde(flatten)]
    value: &'a T,
}

#[derive(Deserialize)]
struct Version {
    v: u32,
}

/// `value` must serialize as an object with string keys, as all of Troupe's stored types do.
pub fn encode<T: Serialize>(value: &T) -> String {
    serde_json::to_string(&Versioned { v: FORMAT_VERSION, value }).expect("stored types are JSON objects")
}

pub fn decode<T: DeserializeOwned>(stored: &str) -> Result<T, FormatError> {
    let damaged = |error: serde_json::Error| FormatError::Damaged(error.to_string());
    // `encode` puts the version first, which spares reading most values twice.
    let current = stored.strip_prefix("{\"v\":").and_then(|rest| rest.split_once(',')?.0.parse().ok());
    if current != Some(FORMAT_VERSION) {
        let Version { v } = serde_json::from_str(stored).map_err(damaged)?;
        if v > FORMAT_VERSION {
            return Err(FormatError::Newer(v));
        }
    }
    serde_json::from_str(stored).map_err(damaged)
}

impl Event {
    /// Reads a log as far as it can be read, and says what stopped it.
    pub fn decode_log(stored: &[String]) -> (Vec<Event>, Option<LogError>) {
        let mut events = Vec::with_capacity(stored.len());
        for (seq, line) in (0..).zip(stored) {
            match Self::decode_quickly(line).map_or_else(|| decode(line), Ok) {
                Ok(event) if event.seq == seq => events.push(event),
                Ok(_) => return (events, Some(LogError::Missing { seq })),
                Err(cause) => return (events, Some(LogError::Unreadable { seq, cause })),
            }
        }
        (events, None)
    }

    /// For a line that starts as `encode` starts it. Serde, which cannot count on that, holds all of an event in a
    /// buffer until it has found the kind.
    fn decode_quickly(line: &str) -> Option<Event> {
        let (version, rest) = line.strip_prefix("{\"v\":")?.split_once(",\"seq\":")?;
        let (seq, rest) = rest.split_once(",\"at\":\"")?;
        let (at, rest) = rest.split_once('"')?;
        let (kind, _) = rest.strip_prefix(",\"kind\":\"")?.split_once('"')?;
        version.parse().ok().filter(|version: &u32| *version == FORMAT_VERSION)?;
        let body = match kind {
            "message" => serde_json::from_str(line).map(EventBody::Message),
            "thought" => serde_json::from_str(line).map(EventBody::Thought),
            "action" => serde_json::from_str(line).map(EventBody::Action),
            "observation" => serde_json::from_str(line).map(EventBody::Observation),
            "checkpoint" => serde_json::from_str(line).map(EventBody::Checkpoint),
            "step_ended" => serde_json::from_str(line).map(EventBody::StepEnded),
            _ => return None,
        };
        Some(Event { seq: seq.parse().ok()?, at: at.parse().ok()?, body: body.ok()? })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(v: u32, seq: u64) -> String {
        format!(r#"{{"v":{v},"seq":{seq},"at":"2026-01-02T03:04:05Z","kind":"message","text":"Reload"}}"#)
    }

    #[test]
    fn an_event_is_written_as_it_was_read() {
        assert_eq!(encode(&decode::<Event>(&message(1, 0)).unwrap()), message(1, 0));
    }

    #[test]
    fn the_quick_way_reads_what_serde_reads() {
        for body in [
            r#""message","text":"a \",\"kind\":\"b","step":3"#,
            r#""thought","model":"m","text":"","calls":[{"id":"1","name":"n","arguments":{"seq":9,"kind":"x"}}]"#,
            r#""action","tool":"t","input":{"at":1},"origin":"model""#,
            r#""observation","action":4,"success":true,"history":["h"]"#,
            r#""checkpoint","websocket":true,"files":{"a":null}"#,
            r#""step_ended","verdict":"failed","reason":"r""#,
        ] {
            let line = format!(r#"{{"v":1,"seq":7,"at":"2026-01-02T03:04:05.5Z","kind":{body}}}"#);
            assert_eq!(Event::decode_quickly(&line), Some(decode(&line).unwrap()));
        }
    }

    #[test]
    fn a_log_is_read_up_to_a_gap_damage_or_newer_version() {
        let stop = |second: String| {
            let (events, error) = Event::decode_log(&[message(1, 0), second]);
            assert_eq!(events.len(), 1);
            error.unwrap().to_string()
        };
        assert_eq!(stop(message(1, 2)), "event 1 is missing");
        assert!(stop("{\"v\":1,\"se".into()).starts_with("event 1 is damaged"));
        assert!(stop(message(12, 1)).starts_with("event 1 has format version 12"));
    }
}
