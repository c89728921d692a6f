//! The requests and console lines that a trace lists. They are kept until they are asked for, within limits.

use std::time::Instant;

use troupe_protocol::{ConsoleLevel, ConsoleLine, Timestamp, TracedRequest};

use crate::network::Request;

const MOST_REQUESTS: usize = 300;
const MOST_LINES: usize = 200;
/// In bytes. A longer text is not cut but left out, since half a secret would not be recognised.
const LONGEST_TEXT: usize = 16_000;

/// The texts are whole, and may hold secrets.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Activity {
    /// One that had not ended comes again, under the same key, once more is known of it.
    pub requests: Vec<(String, TracedRequest)>,
    pub console: Vec<ConsoleLine>,
    pub requests_left_out: usize,
    pub lines_left_out: usize,
}

#[derive(Debug)]
struct Entry {
    id: String,
    number: u64,
    began: Instant,
    request: TracedRequest,
    is_news: bool,
}

#[derive(Debug, Default)]
pub(super) struct RequestLog {
    entries: Vec<Entry>,
    count: u64,
    left_out: usize,
}

#[derive(Debug, Default)]
pub(super) struct ConsoleLog {
    lines: Vec<(Instant, ConsoleLevel, String)>,
    left_out: usize,
}

fn whole_or_nothing(text: &str) -> String {
    if text.len() > LONGEST_TEXT { format!("(a text of {} bytes)", text.len()) } else { text.to_owned() }
}

impl RequestLog {
    /// When it is full, the oldest read that went well makes room.
    pub(super) fn began(&mut self, id: &str, method: &str, url: &str, now: Instant) {
        if !url.starts_with("http") {
            return;
        }
        if self.entries.len() >= MOST_REQUESTS {
            let is_dull = |Entry { request, .. }: &Entry| !request.write && request.status.is_some_and(|own| own < 400);
            let dropped = self.entries.remove(self.entries.iter().position(is_dull).unwrap_or(0));
            self.left_out += usize::from(dropped.is_news);
        }
        let mut request = TracedRequest::default();
        (request.method, request.url) = (whole_or_nothing(method), whole_or_nothing(url));
        self.count += 1;
        self.entries.push(Entry { id: id.to_owned(), number: self.count, began: now, request, is_news: true });
    }

    fn open(&mut self, id: &str) -> Option<&mut Entry> {
        self.entries.iter_mut().rfind(|entry| entry.id == id && entry.request.duration_ms.is_none())
    }

    /// Takes over what the gate has found.
    pub(super) fn inspected(&mut self, id: &str, seen: Option<&Request>) {
        if let Some((seen, entry)) = seen.zip(self.open(id)) {
            (entry.request.write, entry.request.mocked) = (seen.is_write(), seen.is_mocked());
        }
    }

    pub(super) fn answered(&mut self, id: &str, status: u16) {
        if let Some(entry) = self.open(id) {
            (entry.request.status, entry.is_news) = (Some(status), true);
        }
    }

    pub(super) fn ended(&mut self, id: &str, failure: Option<&str>, now: Instant) {
        if let Some(entry) = self.open(id) {
            entry.request.duration_ms = Some(now.duration_since(entry.began).as_millis() as u64);
            (entry.request.failure, entry.is_news) = (failure.map(str::to_owned), true);
        }
    }
}

impl ConsoleLog {
    /// When it is full, the oldest line that is no error makes room.
    pub(super) fn add(&mut self, level: ConsoleLevel, text: &str, now: Instant) {
        if self.lines.len() >= MOST_LINES {
            self.lines.remove(self.lines.iter().position(|(_, own, _)| *own != ConsoleLevel::Error).unwrap_or(0));
            self.left_out += 1;
        }
        self.lines.push((now, level, whole_or_nothing(text)));
    }
}

impl Activity {
    /// `now` is one moment by both clocks.
    pub(super) fn take(requests: &mut RequestLog, console: &mut ConsoleLog, now: (Instant, Timestamp)) -> Self {
        let time_of = |then: Instant| now.1.checked_sub(now.0.duration_since(then)).unwrap_or(now.1);
        let told = |entry: &mut Entry| {
            entry.request.at = time_of(entry.began);
            std::mem::take(&mut entry.is_news)
                .then(|| (format!("{} {}", entry.id, entry.number), entry.request.clone()))
        };
        let line = |(at, level, text)| {
            let mut line = ConsoleLine::default();
            (line.at, line.level, line.text) = (time_of(at), level, text);
            line
        };
        let activity = Self {
            requests: requests.entries.iter_mut().filter_map(told).collect(),
            console: console.lines.drain(..).map(line).collect(),
            requests_left_out: std::mem::take(&mut requests.left_out),
            lines_left_out: std::mem::take(&mut console.left_out),
        };
        requests.entries.retain(|entry| entry.request.duration_ms.is_none());
        activity
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_pushes_out_no_failure_and_a_late_answer_is_told_under_the_same_key() {
        let (mut requests, mut console, now) = (RequestLog::default(), ConsoleLog::default(), Instant::now());
        requests.began("slow", "GET", "http://a.test/slow", now);
        console.add(ConsoleLevel::Error, "first", now);
        for number in 0..400 {
            let id = number.to_string();
            requests.began(&id, "GET", "http://a.test/", now);
            requests.answered(&id, if number == 0 { 500 } else { 200 });
            requests.ended(&id, None, now);
            console.add(ConsoleLevel::Log, "noise", now);
        }
        let first = Activity::take(&mut requests, &mut console, (now, Timestamp::UNIX_EPOCH));
        assert_eq!((first.requests_left_out, first.lines_left_out), (101, 201));
        assert_eq!((first.requests[1].1.status, first.console[0].text.as_str()), (Some(500), "first"));

        requests.answered("slow", 502);
        let second = Activity::take(&mut requests, &mut console, (now, Timestamp::UNIX_EPOCH));
        let told: Vec<_> = second.requests.iter().map(|(key, request)| (key, request.status)).collect();
        assert_eq!(told, [(&first.requests[0].0, Some(502))]);
    }
}
