//! Whether a check that holds shows anything, given what the page was before. No browser is needed to decide it.

use std::sync::Arc;

use troupe_browser::{PageCopy, Snapshot};
use troupe_protocol::{Act, Assertion, BrowserAction, Check, Observation, Operand, Origin, Relation, Step, Subject};

use crate::agent::calls::is_runners;
use crate::agent::evidence::{Mood, is_news, may_be_news};

/// What is remembered of the live page's past, and is lost with it.
#[derive(Debug, Default)]
pub(super) struct Evidence {
    /// Before each action of the model or a recording in this step.
    before_actions: Vec<Snapshot>,
    /// Before the model's first action in this step.
    copy_before_step: Option<Arc<PageCopy>>,
    /// Before the last action of any step.
    before_last_action: Option<Snapshot>,
    /// As rebuilt after an action whose outcome is unknown.
    before_unknown: Option<Snapshot>,
    /// It was rebuilt with other text, and not acted on since: that something is not on it shows nothing.
    has_lost_text: bool,
}

impl Evidence {
    pub(super) fn of_rebuilt_page(before_unknown: Option<Snapshot>, has_lost_text: bool) -> Self {
        Self { before_unknown, has_lost_text, ..Self::default() }
    }

    /// `act` is about to change the page, which is as in `page`.
    pub(super) fn before_action(&mut self, act: &Act, page: Option<&Snapshot>) {
        self.has_lost_text = false;
        // Behind a dialog there is no page to compare with.
        if act.action.in_browser().is_some_and(|action| action.is_about_dialog()) {
            return;
        }
        self.before_last_action = page.cloned();
        if act.action.origin != Origin::Direct && !act.action.optional {
            self.before_actions.extend(page.cloned());
        }
    }

    pub(super) fn keep_copy(&mut self, copy: Option<PageCopy>) {
        self.copy_before_step = copy.map(Arc::new);
    }

    pub(super) fn copy_before_step(&self) -> Option<Arc<PageCopy>> {
        self.copy_before_step.clone()
    }

    pub(super) fn page_before_last_action(&self) -> Option<&Snapshot> {
        self.before_last_action.as_ref()
    }

    /// The last action did nothing after all, so the one before it counts, which found the page as in `before`.
    pub(super) fn forget_last_action(&mut self, before: Option<Snapshot>) {
        self.before_last_action = before;
    }

    pub(super) fn pages_before_actions(&self) -> &[Snapshot] {
        &self.before_actions
    }

    pub(super) fn end_step(&mut self) {
        self.before_actions.clear();
        self.copy_before_step = None;
    }

    pub(super) fn can_judge(&self, check: &Check) -> bool {
        check.is_positive() || !self.has_lost_text
    }

    /// Whether `check`, which holds, shows what came of an action whose outcome is unknown.
    pub(super) fn shows_outcome(&self, check: &Check) -> bool {
        check.is_positive() && self.before_unknown.as_ref().is_some_and(|before| is_news(check, before))
    }
}

/// Whether the model or a recording did something with it, or may have.
pub(super) fn is_change(act: &Act) -> bool {
    let changes = act.action.in_browser().map_or_else(|| !is_runners(&act.action.tool), |action| action.acts());
    let failed = act.observation.as_ref().is_some_and(|seen| !seen.success && !seen.outcome_unknown);
    changes && !failed && act.action.origin != Origin::Direct
}

/// A 5xx page also differs from the one before, and may have the right URL, so a check must expect its status.
pub(super) fn objection_to_status(status: u16, checks: &[Check]) -> Option<String> {
    let expects = |check: &Check| match check.bare() {
        Check::Response { status: wanted, .. } => *wanted == status,
        Check::Holds {
            claim: Assertion::Compare { subject: Subject::Status, relation: Relation::Is, to: Operand::Text(wanted) },
            negated: false,
        } => *wanted == status.to_string(),
        _ => false,
    };
    let is_of_page = |check: &Check| !matches!(check, Check::File { .. } | Check::Output { .. });
    (status >= 500 && checks.iter().any(is_of_page) && !checks.iter().any(expects))
        .then(|| format!("this is an error page, HTTP {status}"))
}

/// Why no check can show yet that the model has done `step`, which may define the variable that it `remembers`.
pub(super) fn objection_to_actions(step: &Step, remembers: Option<&str>, mood: Mood) -> Option<&'static str> {
    let Some(wanted) = remembers else {
        let is_undone = mood == Mood::Instruction && !step.acts().any(is_change);
        return is_undone.then_some("nothing has been done yet, and the step asks for something to be done");
    };
    let defines = |act: &Act| matches!(act.action.in_browser().map(|action| action.unqualified()), Some(BrowserAction::Remember { name, .. }) if name == wanted);
    let is_done = step.acts().any(|act| act.succeeded() && defines(act));
    (!is_done).then_some("nothing has been remembered yet under the name that the step gives")
}

/// Objects unless some check did not hold before the step, as `held` says of each, or on one of the pages that it went
/// through `later`. A step that is meant to change nothing says so by a check.
pub(super) fn objection_to_checks(
    checks: &[Check],
    held: &[bool],
    later: &[Snapshot],
    now: &Snapshot,
) -> Option<&'static str> {
    let is_new_since = |check: &Check, page: &Snapshot| {
        if page.url == now.url { is_news(check, page) } else { may_be_news(check, page, now) }
    };
    let shows_something =
        |check: &Check| *check.bare() == Check::Unchanged || later.iter().any(|page| is_new_since(check, page));
    (!held.contains(&false) && !checks.iter().any(shows_something)).then_some(
        "those checks held before the step's actions too, so they do not show what the actions did. If the right \
         result is no change, add `Verify nothing has changed`",
    )
}

/// Fails a check for a quiet page by what the `earlier` steps and the `latest` observation hold.
pub(super) fn with_complaints(check: &Check, earlier: &[Step], latest: Observation) -> Observation {
    let all = || earlier.iter().flat_map(Step::acts).filter_map(|act| act.observation.as_ref()).chain([&latest]);
    let complaints: Vec<String> = match check {
        _ if !latest.success => Vec::new(),
        Check::NoConsoleErrors => all().flat_map(|seen| seen.console_errors.clone()).collect(),
        Check::NoFailedRequests => {
            let failed = all().flat_map(|seen| &seen.failed_requests);
            failed.map(|request| format!("{} {}: {}", request.method, request.url, request.cause)).collect()
        }
        _ => Vec::new(),
    };
    if complaints.is_empty() {
        return latest;
    }
    let found = format!("{} of them: {}", complaints.len(), complaints[..complaints.len().min(3)].join("; "));
    let content = format!("Verify {check}: {found}");
    Observation { success: false, content, expected: Some(check.to_string()), found: Some(found), ..latest }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::thread::{Thread, test_log};

    fn showing(text: &str) -> Snapshot {
        Snapshot { text: text.to_owned(), ..Snapshot::default() }
    }

    fn visible(text: &str) -> Check {
        Check::Visible { text: text.to_owned() }
    }

    /// A step in which the model did `input`, with `observation`.
    fn step_with(input: Value, mut observation: Value) -> Step {
        (observation["kind"], observation["action"]) = ("observation".into(), 1.into());
        let action = json!({"kind": "action", "tool": "browser", "input": input, "origin": "model"});
        Thread::fold(&test_log(&[(0, json!({"kind": "message", "text": "Pay"})), (0, action), (0, observation)])).steps
            [0]
        .clone()
    }

    #[test]
    fn a_page_that_lost_text_judges_no_negative_check_until_it_is_acted_on() {
        let (mut evidence, gone) = (Evidence::of_rebuilt_page(None, true), Check::NotVisible { text: "Error".into() });
        assert!(evidence.can_judge(&visible("Paid")) && !evidence.can_judge(&gone));
        evidence.before_action(step_with(json!({"do": "reload"}), json!({})).acts().next().unwrap(), None);
        assert!(evidence.can_judge(&gone));
    }

    #[test]
    fn only_a_positive_check_that_did_not_hold_before_shows_an_unknown_outcome() {
        let evidence = Evidence::of_rebuilt_page(Some(showing("Checkout")), false);
        let checks = [visible("Order placed"), visible("Checkout"), Check::NotVisible { text: "Checkout".into() }];
        assert_eq!(checks.each_ref().map(|check| evidence.shows_outcome(check)), [true, false, false]);
        assert!(!Evidence::default().shows_outcome(&checks[0]));
    }

    #[test]
    fn an_instruction_needs_an_action_that_may_have_changed_something() {
        let objects = |input, seen, mood| objection_to_actions(&step_with(input, seen), None, mood).is_some();
        assert!(!objects(json!({"do": "submit_form"}), json!({"success": true}), Mood::Instruction));
        assert!(!objects(json!({"do": "submit_form"}), json!({"outcome_unknown": true}), Mood::Instruction));
        assert!(objects(json!({"do": "submit_form"}), json!({"success": false}), Mood::Instruction));
        assert!(objects(json!({"do": "wait", "ms": 1}), json!({"success": true}), Mood::Instruction));
        assert!(!objects(json!({"do": "wait", "ms": 1}), json!({"success": true}), Mood::Expectation));
    }

    #[test]
    fn a_step_that_defines_a_variable_needs_that_one_remembered() {
        let step =
            step_with(json!({"do": "remember", "name": "order", "source": {"of": "url"}}), json!({"success": true}));
        assert_eq!(
            ["order", "total"].map(|name| objection_to_actions(&step, Some(name), Mood::Unknown).is_some()),
            [false, true]
        );
    }

    #[test]
    fn checks_that_all_held_before_are_no_evidence() {
        let objects =
            |check, held, later: &[Snapshot]| objection_to_checks(&[check], &[held], later, &showing("Cart")).is_some();
        assert!(objects(visible("Cart"), true, &[showing("Cart Paid")]) && !objects(visible("Cart"), false, &[]));
        assert!(!objects(visible("Cart"), true, &[showing("Sure?")]) && !objects(Check::Unchanged, true, &[]));
    }

    #[test]
    fn an_error_page_passes_only_where_its_status_is_expected() {
        let expected = Check::Response { url: "/pay".into(), status: 500 };
        assert!(objection_to_status(500, &[visible("Sorry")]).is_some());
        assert_eq!(
            [objection_to_status(500, &[visible("Sorry"), expected]), objection_to_status(404, &[visible("Sorry")])],
            [None, None]
        );
    }

    #[test]
    fn an_earlier_steps_console_error_fails_the_check_for_none() {
        let earlier = [step_with(json!({"do": "reload"}), json!({"success": true, "console_errors": ["boom"]}))];
        let judged = |check| with_complaints(&check, &earlier, Observation::succeeded(""));
        assert_eq!(judged(Check::NoConsoleErrors).found.as_deref(), Some("1 of them: boom"));
        assert!(judged(Check::NoFailedRequests).success);
    }
}
