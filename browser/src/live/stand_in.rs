//! Answering a request in the site's place, at once or after a mock's delay.

use std::time::Duration;

use super::options::TypingRule;
use crate::cdp::{Command, Connection, PausedRequest, simulation};
use crate::network::StandIn;

/// A body with a secret that is limited to other hosts is not given: the request fails.
pub(super) fn answer(request: &PausedRequest, stand_in: &StandIn, typing_rule: &TypingRule) -> Command {
    match stand_in {
        StandIn::Response { status, content_type, body } => {
            let text = String::from_utf8_lossy(body);
            let mut readers = [request.url.as_str()].into_iter().chain(simulation::header_of(request, "origin"));
            match readers.any(|reader| typing_rule(&text, reader).is_some()) {
                true => simulation::fail(request, false),
                false => simulation::answer(request, *status, content_type, body),
            }
        }
        StandIn::Preflight => simulation::answer(request, 204, "text/plain", &[]),
        StandIn::NetworkFailure => simulation::fail(request, false),
        StandIn::Offline => simulation::fail(request, true),
    }
}

pub(super) fn send_after(connection: &Connection, delay: Duration, command: Command) {
    if delay.is_zero() {
        return connection.send(command);
    }
    let connection = connection.clone();
    tokio::spawn(async move {
        tokio::time::sleep(delay).await;
        connection.send(command);
    });
}
