//! An event as it is stored, with the fields that the first release did not have.

use serde::{Deserialize, Serialize};

use crate::{Event, EventBody, Facts, FormatError, LogError, LooseName, PageText, Reading, ThreadExtras, decode};

/// They stand beside the event's own fields, where the first release ignores them. The types of events are released,
/// and can gain none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Details {
    /// In a `started` event, one for each step of its test. In a `message` that a user sent, its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub readings: Vec<Reading>,
    /// In a `started` event that has any, and in a `resumed` event that changes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<ThreadExtras>,
    /// In an `observation` that has facts, a history, or any of the fields below.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<Facts>,
    /// In a `checkpoint` whose anchor is what a setup left for this user, who is not the current one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of_user: Option<String>,
    /// Where its action failed on the page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symptoms: Option<crate::Symptoms>,
    /// A short digest of each control of the page after its action, unless they are as they were last logged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub controls: Option<String>,
    /// Those that its action relied on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loose_matches: Vec<LooseName>,
    /// The uses of mocks, and the requests that fit the test's checks. A `verdict` can have them too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tally: Option<crate::RequestTally>,
    /// The paths in the workspace of the downloads that arrived during its action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub downloads: Vec<String>,
    /// Mailpit's id of the email that its action opened.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
    /// Where its action compared a picture that did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<crate::ChangedPicture>,
    /// In an audit, the page after its action, unless that is as it was last logged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<PageText>,
    /// In a `step_ended` or a `verdict`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<crate::TraceLink>,
}

impl Details {
    pub fn of_readings(readings: Vec<Reading>) -> Self {
        Self { readings, ..Self::default() }
    }

    pub fn of_facts(facts: Facts) -> Self {
        Self { facts: Some(facts), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Record {
    #[serde(flatten)]
    pub event: Event,
    #[serde(flatten)]
    pub details: Details,
}

impl Record {
    pub fn new(event: Event, details: Details) -> Self {
        Self { event, details }
    }

    /// One for each step of a thread's test. None where the log begins with none that can be read.
    pub fn planned_readings(stored: &[String]) -> Vec<Reading> {
        let first = Self::decode_log(stored.get(..1).unwrap_or_default()).unwrap_or_default().pop();
        first.map(|first| first.details.readings).unwrap_or_default()
    }

    /// As [`Event::decode_log`], but a log that cannot be read to its end is an error.
    pub fn decode_log(stored: &[String]) -> Result<Vec<Self>, LogError> {
        let (events, stop) = Event::decode_log(stored);
        stop.map_or(Ok(()), Err)?;
        let with_details = |(event, line): (Event, &String)| {
            let may_have_details = match &event.body {
                EventBody::Started(_) | EventBody::Resumed(_) => true,
                EventBody::Checkpoint(_) => line.contains("\"of_user\":") || line.contains("\"tally\":"),
                EventBody::Message(message) => message.step.is_none(),
                EventBody::Observation(_) => line.contains("\"facts\":"),
                EventBody::StepEnded(_) => line.contains("\"trace\":"),
                EventBody::Verdict(_) => line.contains("\"tally\":") || line.contains("\"trace\":"),
                _ => false,
            };
            let details: Result<Details, FormatError> =
                if may_have_details { decode(line) } else { Ok(Details::default()) };
            details
                .map_err(|cause| LogError::Unreadable { seq: event.seq, cause })
                .map(|details| Self { event, details })
        };
        events.into_iter().zip(stored).map(with_details).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{BrowserAction, Message, Timestamp, encode};

    fn message(details: Details) -> Record {
        let body = EventBody::Message(Message { text: "Refresh".to_owned(), step: None });
        Record::new(Event { seq: 0, at: Timestamp::UNIX_EPOCH, body }, details)
    }

    #[test]
    fn details_are_read_back_and_leave_the_event_as_the_first_release_reads_it() {
        let record = message(Details::of_readings(vec![Reading::new(vec![BrowserAction::Reload], None)]));
        let stored = [encode(&record)];
        assert!(stored[0].ends_with(r#""text":"Refresh","readings":[{"direct":[{"do":"reload"}]}]}"#), "{stored:?}");
        assert_eq!(Event::decode_log(&stored), (vec![record.event.clone()], None));
        assert_eq!(Record::decode_log(&stored), Ok(vec![record]));
    }

    #[test]
    fn a_reading_that_this_release_does_not_know_is_refused_and_not_read_anew() {
        let stored = encode(&message(Details::default())).replace('}', r#","readings":[{"direct":[{"do":"fly"}]}]}"#);
        let refusal = Record::decode_log(&[stored]).unwrap_err().to_string();
        assert!(refusal.starts_with("event 0") && refusal.contains("fly"), "{refusal}");
    }
}
