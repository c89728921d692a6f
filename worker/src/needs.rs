//! What a queue needs and a worker offers besides tools: a model, secrets by name, and what the first release
//! could not do.

use troupe_language::Secrets;
use troupe_protocol::{BrowserAction, Check, Reading, RecordingMode, Simulation, StepSpec, ThreadExtras, TraceMode};
use troupe_store::LiveWorker;

pub const MODEL: &str = "model";
/// A secret is listed among tools as its placeholder spells it.
const PREFIX: &str = "secret.";
/// Tells a worker that has no secrets from one of the first release, which does not say which it has.
pub const LISTS_SECRETS: &str = "lists-secrets";
/// To fail a step that would rely on a loose match.
pub const STRICT: &str = "strict";
/// To log what pages show, and to sabotage a step.
pub const AUDIT: &str = "audit";
/// To send a request, and read its response.
pub const REQUESTS: &str = "requests";
/// To leave quarantined tests out of the count for `--max-failures`.
pub const QUARANTINE: &str = "quarantine";
/// To switch users, or to start from a setup that did.
pub const USERS: &str = "users";
/// To change and read cookies and storage.
pub const SITE_DATA: &str = "site-data";
/// To mock requests, go offline and check what was sent.
pub const MOCKS: &str = "mocks";
/// To set the clock, the position, permissions and the colour scheme.
pub const TIME_AND_PLACE: &str = "time-and-place";
/// To open and check email. Only a worker that has a Mailpit offers it.
pub const MAIL: &str = "mail";
pub const CONDITIONS: &str = "conditions";
pub const SCRIPT: &str = "script";
/// To go by a batch's own time limit for navigation.
pub const NAVIGATION_TIMEOUT: &str = "navigation-timeout";
/// To trace every step. A worker without it traces none, which is right for `off` and does no harm by default.
pub const TRACE: &str = "trace";
/// To let go of a thread that is paused. No queue needs it.
pub const PAUSE: &str = "pause";
/// To compare a picture with its baseline.
const LOOKS: &str = "looks";
/// What every worker of this release offers, whatever its settings.
pub const ABILITIES: &[&str] = &[
    STRICT,
    AUDIT,
    "language-2",
    QUARANTINE,
    REQUESTS,
    USERS,
    SITE_DATA,
    MOCKS,
    TIME_AND_PLACE,
    CONDITIONS,
    SCRIPT,
    NAVIGATION_TIMEOUT,
    LOOKS,
    TRACE,
    PAUSE,
];

/// What a worker must be able to do for `action`, beyond what every direct step needs.
pub fn ability_needed(action: &BrowserAction) -> Option<&'static str> {
    match action.unqualified() {
        action if troupe_protocol::is_about_request(&action) => Some(REQUESTS),
        BrowserAction::SwitchUser { .. } => Some(USERS),
        _ if troupe_protocol::uses_site_data(action) => Some(SITE_DATA),
        BrowserAction::Simulate(Simulation::Mock(_) | Simulation::EndMocks { .. } | Simulation::Network { .. })
        | BrowserAction::Verify(Check::Sent(_)) => Some(MOCKS),
        BrowserAction::Simulate(_) => Some(TIME_AND_PLACE),
        BrowserAction::OpenEmail { .. } | BrowserAction::Verify(Check::Email { .. }) => Some(MAIL),
        BrowserAction::If(_) => Some(CONDITIONS),
        BrowserAction::RunScript(_) => Some(SCRIPT),
        BrowserAction::Verify(troupe_protocol::Check::Looks { .. }) => Some(LOOKS),
        _ => None,
    }
}

/// A worker that does not know the reading's version of the language would read the step anew.
pub fn language_need(reading: &Reading) -> Option<String> {
    reading.language.map(|version| format!("language-{version}"))
}

/// A worker that did not know of the extras would run the thread without them.
pub fn extras_needs(extras: &ThreadExtras) -> impl Iterator<Item = String> + use<> {
    let needs = [extras.strict.then_some(STRICT), extras.audited.then_some(AUDIT)];
    let navigation = extras.navigation_timeout_ms.map(|_| NAVIGATION_TIMEOUT);
    let trace = (extras.trace == TraceMode::On).then_some(TRACE);
    needs.into_iter().chain([navigation, trace]).flatten().map(str::to_owned)
}

/// A recorded step needs none, though one could repair it.
pub fn step_needs_model(step: &StepSpec, reading: &Reading, mode: RecordingMode) -> bool {
    step.visual || (!reading.is_direct() && (step.recorded.is_none() || mode == RecordingMode::Off))
}

/// What a queue needs, and a worker offers, for the secret of this name.
pub fn secret_need(name: &str) -> String {
    format!("{PREFIX}{name}")
}

/// The name that [`secret_need`] was given. None for another need, such as a tool.
pub fn needed_secret(need: &str) -> Option<&str> {
    need.strip_prefix(PREFIX)
}

/// Whether `worker` may have secrets that it does not offer.
pub fn has_unlisted_secrets(worker: &LiveWorker) -> bool {
    !worker.offers.iter().any(|offer| offer == LISTS_SECRETS)
}

/// Whether one of `workers` offers `need` to any queue that may come.
pub fn is_offered(need: &str, workers: &[LiveWorker]) -> bool {
    let is_open = |worker: &&LiveWorker| !worker.draining && worker.only.is_none();
    workers.iter().filter(is_open).flat_map(|worker| &worker.offers).any(|offer| offer == need)
}

/// What a worker with these secrets offers: their names, and the mark that it has no others.
pub fn secret_offers(secrets: &Secrets) -> impl Iterator<Item = String> {
    secrets.names().map(secret_need).chain([LISTS_SECRETS.to_owned()])
}
