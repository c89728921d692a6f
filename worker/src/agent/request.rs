//! What the model and the judge are asked.

use troupe_protocol::{BrowserAction, Origin, Step, ThreadState};

use super::calls::{FINISH, Judgement, is_runners};
use super::offer::{Situation, definitions};
use super::queries::{content_of, failed_recorded_checks, only_looks, recording_of, wording};
use super::recording::steps_of;
use super::transcript::{passages, user};
use super::{Agent, describe};
use crate::model::{DEFAULT_OUTPUT_TOKENS, Request, Turn};
use crate::template::fill_vars;
use crate::thread::Thread;

const FORMS: &str = include_str!("forms.md");

/// A small model heeds little but the last lines that it reads. None of these presumes that the step has worked.
fn advice(state: &ThreadState, step: &Step) -> &'static str {
    match () {
        () if only_looks(state, step) => {
            "You may only look. Is it so? If it is, call finish with checks that state the rule. If it is not, call fail."
        }
        () if step.acts().all(|act| act.action.origin == Origin::Direct) => {
            "Does the step need an action? If so, what must you remember before it?"
        }
        () => "If the page shows a fault, call fail. If the step is done, call finish. Otherwise go on.",
    }
}

/// A page must not be able to close its own quotation.
fn quoted(tag: &str, page: &str) -> String {
    format!("<{tag}>\n{}\n</{tag}>", page.replace("</", "<\\/"))
}

fn listed(lines: impl IntoIterator<Item = String>) -> String {
    let lines: Vec<String> = lines.into_iter().map(|line| format!("- {line}")).collect();
    if lines.is_empty() { "none".to_owned() } else { lines.join("\n") }
}

/// What the model is to do about a recording that has gone wrong.
fn repair_advice(state: &ThreadState, step: &Step) -> Option<String> {
    let recorded = listed(steps_of(recording_of(state, step)?));
    let task = match failed_recorded_checks(step) {
        Some(_) => {
            "One of its last checks has failed, which usually means that the application is broken: then call fail. \
             Only if the step is plainly true all the same, and just the data or wording differs, call finish with \
             every check that still holds and, for the others, ones that are as strict."
        }
        None => {
            "The page has changed since. Go on from where it stopped, with each of its remaining Remember and Verify \
             steps as it is. When you call finish, its last checks are evaluated in place of yours."
        }
    };
    Some(format!("This step was recorded as:\n{recorded}\n{task}"))
}

/// Asks for the next move in `step`. `outline` is the page in parts, free of secrets.
pub(crate) fn request(
    agent: &Agent,
    state: &Thread,
    step: &Step,
    outline: &[String],
    image: Option<Vec<u8>>,
) -> Request {
    let page = outline.first();
    let mut system = state.started.as_ref().map(|started| started.system_prompt.clone()).unwrap_or_default();
    if agent.browser {
        system += &format!("\n{}\n{FORMS}", include_str!("rules.md"));
    }
    for skill in agent.skills.iter().filter(|skill| skill.is_always_on()) {
        system += &format!("\n\n{}", skill.content);
    }
    let summary = state.condensation.iter().map(|condensed| user(format!("Earlier, in brief:\n{}", condensed.summary)));
    let mut turns: Vec<Turn> = summary.chain(passages(state).into_iter().flat_map(|passage| passage.turns)).collect();

    let wording = wording(state, step);
    let triggered = agent.skills.iter().filter(|skill| !skill.is_always_on() && skill.applies_to(&wording));
    let mut parts: Vec<String> = triggered.map(|skill| skill.content.clone()).collect();
    parts.extend(page.map(|page| quoted("page", page)));
    parts.extend(repair_advice(state, step));
    parts.extend(page.map(|_| advice(state, step).to_owned()));
    parts.push(format!("Current step: {wording}"));
    turns.push(Turn::User { text: parts.join("\n\n"), image });
    let tools = definitions(agent, Some(&Situation { state, step, outline }));
    Request::new(system, turns, tools, DEFAULT_OUTPUT_TOKENS)
}

/// What the judge is shown.
pub(crate) enum Exhibit {
    Screenshot(Vec<u8>),
    /// The first part of the page's outline, where there is one.
    Pages {
        before: Option<String>,
        after: Option<String>,
    },
}

/// What the runner did and checked, with placeholders as the recording would have them.
fn account(state: &Thread, step: &Step) -> String {
    let remembers = state.reading_of(step).remembers.as_deref();
    let done = step.acts().filter(|act| act.succeeded() && !is_runners(&act.action.tool));
    let is_used = |name: &str| {
        remembers == Some(name) || step.acts().any(|act| act.action.input.to_string().contains(&format!("${{{name}}}")))
    };
    let done = done.filter_map(|act| match act.action.in_browser().map(|action| action.unqualified()) {
        Some(BrowserAction::Remember { name, .. }) if !is_used(&name) => None,
        _ => Some(describe(&act.action)),
    });
    let failures = step.acts().filter_map(|act| act.observation.as_ref()).flat_map(|seen| &seen.failed_requests);
    let failures = failures.take(5).map(|failed| format!("{} {}: {}", failed.method, failed.url, failed.cause));
    let checks = step.acts().rev().find(|act| act.action.tool == FINISH).map(content_of).unwrap_or_default();
    let account = format!(
        "Steps that the runner carried out:\n{}\n\nRequests that failed:\n{}\n\n{checks}",
        listed(done),
        listed(failures)
    );
    let vars = state.vars();
    let is_named = |name: &&String| remembers == Some(name) || account.contains(&format!("${{{name}}}"));
    let values = vars.keys().filter(is_named).map(|name| format!("${{{name}}}"));
    let values =
        values.filter_map(|placeholder| Some(format!("{placeholder} is \"{}\"", fill_vars(&placeholder, &vars).ok()?)));
    let replaced = recording_of(state, step).map(|recorded| {
        let failure = failed_recorded_checks(step).map(|act| format!("It failed just now: {}\n", content_of(act)));
        format!(
            "\n\nThis would replace a recording:\n{}\n{}Disagree if the new checks are weaker, or if that one failed \
             because the application is broken.",
            listed(steps_of(recorded)),
            failure.unwrap_or_default(),
        )
    });
    format!("{account}\n\nVariables, as they are on this run:\n{}{}", listed(values), replaced.unwrap_or_default())
}

/// Asks whether the evidence shows what the step says. The judge sees nothing that the model thought or claimed.
pub(crate) fn judge_request(state: &Thread, step: &Step, exhibit: Exhibit) -> Request {
    let (evidence, image) = match exhibit {
        Exhibit::Screenshot(image) => {
            let evidence = "The evidence is this screenshot. Nothing is replayed: say only whether it shows the step.";
            (evidence.to_owned(), Some(image))
        }
        Exhibit::Pages { before, after } => {
            let before = before.filter(|before| Some(before) != after.as_ref());
            let pages = [before.map(|page| quoted("page_before", &page)), after.map(|page| quoted("page", &page))];
            (pages.into_iter().flatten().chain([account(state, step)]).collect::<Vec<_>>().join("\n\n"), None)
        }
    };
    let question = Turn::User { text: format!("Step: {}\n\n{evidence}", wording(state, step)), image };
    Request::new(
        format!("{}\n{FORMS}", include_str!("judge.md")),
        vec![question],
        vec![Judgement::definition()],
        DEFAULT_OUTPUT_TOKENS,
    )
}
