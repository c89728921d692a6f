//! From a mock or another simulation in the log to the change that a browser makes.

use std::time::Duration;

use troupe_browser::{Change, MockReply, MockRule};
use troupe_protocol::{BrowserAction, Mock, MockAnswer, MockBody, Simulation, Timestamp, clock_time};

use super::halt::Halt;
use super::holder::Holder;
use crate::simulations::Entry;

const MOST_MOCKS: usize = 200;
const LARGEST_BODY: usize = 5 << 20;
const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";
const CONTENT_TYPES: [(&str, &str); 16] = [
    ("json", JSON),
    ("txt", TEXT),
    ("html", "text/html; charset=utf-8"),
    ("htm", "text/html; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("mjs", "text/javascript; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("csv", "text/csv; charset=utf-8"),
    ("xml", "application/xml"),
    ("pdf", "application/pdf"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
];

/// With `fires`, an advance of the clock fires timers.
pub(super) async fn change_of(holder: &Holder, entry: &Entry, fires: bool) -> Result<Change, Halt> {
    let unknown = || Halt::error(format!("this Troupe cannot do: {}", entry.wording()));
    let BrowserAction::Simulate(filled) = holder.fill(&entry.action())? else { return Err(unknown()) };
    if let Some(problem) = filled.problem() {
        return Err(Halt::error(problem));
    }
    if let Simulation::Mock(mock) = &filled {
        return rule_of(holder, entry, mock).await.map(Change::AddMock);
    }
    let thread = holder.journal().state();
    let simulations = thread.simulations();
    let degrees = |text: String| text.parse().map_err(|_| Halt::error(format!("{text} is no number of degrees")));
    Ok(match (filled, &entry.simulation) {
        (_, Simulation::EndMocks { request }) => match simulations.mocks_named(request.as_ref(), entry.seq) {
            ids if ids.is_empty() && request.is_some() => {
                return Err(Halt::error(format!("{}: no earlier mock has that method and URL", entry.wording())));
            }
            ids => Change::EndMocks(ids),
        },
        (Simulation::Network { online }, _) => Change::Offline(!online),
        (Simulation::SetClock { time }, _) => {
            let since = simulations.time_since(entry, Timestamp::now());
            Change::SetClock { time: clock_time(&time).map_err(Halt::error)?, since }
        }
        (Simulation::AdvanceClock { ms }, _) => Change::AdvanceClock { by: Duration::from_millis(ms), fires },
        (Simulation::Position { latitude, longitude }, _) => {
            let settles_it = |other: &Entry| {
                other.seq < entry.seq
                    && matches!(&other.simulation, Simulation::Permission { name, .. } if name == "geolocation")
            };
            let grants = !simulations.entries().iter().any(settles_it);
            Change::Position { latitude: degrees(latitude)?, longitude: degrees(longitude)?, grants }
        }
        (Simulation::Permission { name, granted }, _) => Change::Permission { name, granted },
        (Simulation::ColourScheme { dark }, _) => Change::ColourScheme { dark },
        _ => return Err(unknown()),
    })
}

/// `mock` is that of `entry`, as it was filled in.
async fn rule_of(holder: &Holder, entry: &Entry, mock: &Mock) -> Result<MockRule, Halt> {
    if holder.journal().state().simulations().mocks_named(None, entry.seq).len() >= MOST_MOCKS {
        return Err(Halt::error(format!("a test has at most {MOST_MOCKS} mocks")));
    }
    let reply = match &mock.answer {
        MockAnswer::Response { status, body } => {
            let (content_type, body) = match body {
                Some(MockBody::Json(json)) => (JSON, json.text().into_bytes()),
                Some(MockBody::Text(text)) => (TEXT, text.clone().into_bytes()),
                Some(MockBody::File(path)) => (content_type_of(path), file_of(holder, entry, path).await?),
                // For an error with no body, a browser would show a page of its own.
                _ if *status >= 400 => (TEXT, format!("HTTP {status}").into_bytes()),
                _ => (TEXT, Vec::new()),
            };
            if body.len() > LARGEST_BODY {
                return Err(Halt::error(format!("a mock's answer is at most {} MiB", LARGEST_BODY >> 20)));
            }
            MockReply::Response { status: *status, content_type, body: body.into() }
        }
        MockAnswer::Site => MockReply::Site,
        _ => MockReply::NetworkFailure,
    };
    Ok(MockRule { id: entry.seq, request: mock.request.clone(), reply, delay: Duration::from_millis(mock.delay_ms) })
}

/// From the store, so that a rebuilt page gets what the lost one did.
async fn file_of(holder: &Holder, entry: &Entry, path: &str) -> Result<Vec<u8>, Halt> {
    let missing = || Halt::error(format!("the file \"{path}\" is not among the test's files"));
    let stored = holder.journal().blob(entry.file.as_ref().ok_or_else(missing)?).await?.ok_or_else(missing)?;
    holder.secrets().reveal_file(&stored).map_err(|error| Halt::error(format!("the file \"{path}\" {error}")))
}

fn content_type_of(path: &str) -> &'static str {
    let ending = path.rsplit('.').next().unwrap_or_default();
    let known = CONTENT_TYPES.iter().find(|(own, _)| own.eq_ignore_ascii_case(ending));
    known.map_or("application/octet-stream", |(_, content_type)| content_type)
}
