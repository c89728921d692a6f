//! Which message a step means: the oldest that fits, of those that came since its test began and that it has not opened.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use troupe_protocol::{Timestamp, WantedEmail, contains_whole, fold_space};

use super::mailpit::Summary;

/// Mailpit dates a message before it stores it, so one can be listed later than a newer one.
const OVERLAP: Duration = Duration::from_secs(5);

/// What has come to one address during one attempt.
pub(crate) struct Inbox<'a> {
    wanted: &'a WantedEmail,
    /// The ids of those that the attempt has opened.
    opened: BTreeSet<String>,
    since: Timestamp,
    /// Subjects, by arrival and id.
    received: BTreeMap<(Timestamp, String), String>,
}

impl<'a> Inbox<'a> {
    /// `began` is by Mailpit's clock.
    pub(crate) fn new(wanted: &'a WantedEmail, began: Timestamp, opened: BTreeSet<String>) -> Self {
        Self { wanted, opened, since: began, received: BTreeMap::new() }
    }

    /// How far back the next listing must go.
    pub(crate) fn since(&self) -> Timestamp {
        self.since
    }

    pub(crate) fn add(&mut self, listed: Vec<Summary>) {
        let newest = listed.iter().filter_map(|message| message.created.checked_sub(OVERLAP).ok()).max();
        let own = listed.into_iter().filter(|message| message.created >= self.since && message.is_to(&self.wanted.to));
        self.received.extend(own.map(|message| ((message.created, message.id), message.subject)).collect::<Vec<_>>());
        self.since = self.since.max(newest.unwrap_or(self.since));
    }

    /// Its id and its subject.
    pub(crate) fn meant(&self) -> Option<(&str, &str)> {
        let plain = |text: &str| fold_space(text).to_lowercase();
        let fits =
            |subject: &str| self.wanted.subject.iter().all(|words| contains_whole(&plain(subject), &plain(words)));
        let mut all = self.received.iter().map(|((_, id), subject)| (id.as_str(), subject.as_str()));
        all.find(|(id, subject)| !self.opened.contains(*id) && fits(subject))
    }

    /// What did come, for a step that found none.
    pub(crate) fn others(&self) -> Vec<String> {
        let told = |((_, id), subject): (&(_, String), &String)| {
            format!("\"{subject}\"{}", if self.opened.contains(id) { " (opened already)" } else { "" })
        };
        self.received.iter().rev().take(5).map(told).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    fn meant(subject: Option<&str>, opened: &[&str]) -> Option<String> {
        let at = |second| Timestamp::from_second(second).unwrap();
        let message = |(id, second, field, to, subject): (&str, i64, &str, &str, &str)| {
            from_value(json!({"ID": id, "Created": at(second), field: [{"Address": to}], "Subject": subject})).unwrap()
        };
        let listed = [
            ("second", 13, "Bcc", "A@b.test", "Your reset link"),
            ("first", 12, "To", "a@b.test", "Welcome"),
            ("another's", 11, "To", "ba@b.test", "Welcome"),
            ("an earlier run's", 9, "To", "a@b.test", "Welcome"),
        ];
        let wanted = WantedEmail::new("a@b.test".to_owned(), subject.map(str::to_owned));
        let mut inbox = Inbox::new(&wanted, at(10), opened.iter().map(|id| (*id).to_owned()).collect());
        inbox.add(listed.map(message).into());
        inbox.meant().map(|(id, _)| id.to_owned())
    }

    #[test]
    fn each_of_the_tests_own_messages_is_meant_once_and_in_order() {
        let in_turn = [&[][..], &["first"], &["first", "second"]].map(|opened| meant(None, opened));
        assert_eq!(in_turn, [Some("first".to_owned()), Some("second".to_owned()), None]);
    }

    #[test]
    fn a_subject_is_known_by_whole_words() {
        assert_eq!([Some("RESET link"), Some("set")].map(|words| meant(words, &[])), [Some("second".to_owned()), None]);
    }
}
