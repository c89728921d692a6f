//! What the step in progress lets the model say, and how its words become templates that a recording can keep.

use std::collections::{BTreeMap, BTreeSet};

use troupe_protocol::{Act, BrowserAction, Check, Fact, Origin, Step, Target, contains_whole};
use url::Url;

use crate::agent::calls::is_runners;
use crate::agent::queries::{changes_page, failed_recorded_checks, only_looks, recording_of, wording};
use crate::template::{abstract_vars, escape, fill_vars, placeholders};
use crate::thread::Thread;
use crate::{Secrets, resolve_address};

/// A shorter value could be a part of a control's name by chance.
const SHORTEST_IN_A_NAME: usize = 3;
/// Words in the names of what closes a banner.
const ONLY_DISMISSING: &str = "cookie|cookies|accept all|reject all|allow all|dismiss|got it|no thanks|no, thanks|not now|maybe later|remind me later|×|✕";
/// These may as well answer a dialog that the test has opened.
const MAYBE_DISMISSING: &str = "accept|agree|allow|consent|understand|understood|ok|okay|close|continue|skip|later|\
    reject|decline|necessary|essential|akzeptieren|accepter|aceptar|accetta";

pub(super) struct Allowance {
    step: String,
    wording: String,
    /// The test's own.
    vars: BTreeMap<String, String>,
    /// What has been remembered within this step. Another step's recording may be renewed, so its values are not here.
    remembered: BTreeMap<String, String>,
    /// The variable that the step itself defines.
    remembers: Option<String>,
    secrets: BTreeSet<String>,
    base_url: Option<String>,
    /// The last checks of the recording whose actions are being repaired.
    recorded_checks: Option<Vec<Check>>,
    /// The model has already changed the page in this step, and so may have opened what floats over it.
    has_acted: bool,
    /// Some step has changed the page since it was loaded.
    follows_input: bool,
    only_looks: bool,
}

/// The variables that the model or a recording has made in `step`, beyond any that the step asks for.
fn working_variables(thread: &Thread, step: &Step) -> Vec<String> {
    let name = |act: &Act| match act.action.in_browser()?.unqualified() {
        BrowserAction::Remember { name, .. } if act.action.origin != Origin::Direct && act.succeeded() => Some(name),
        _ => None,
    };
    step.acts().filter_map(name).filter(|name| thread.reading_of(step).remembers.as_ref() != Some(name)).collect()
}

impl Allowance {
    pub(super) fn of(thread: &Thread) -> Option<Self> {
        let (step, mut vars) = (thread.current_step()?, thread.vars());
        let secrets = placeholders(&step.message.text, &vars).unwrap_or_default();
        let remembered = working_variables(thread, step).iter().filter_map(|name| vars.remove_entry(name)).collect();
        let mut defined = BTreeSet::new();
        for earlier in thread.begun_steps().iter().rev() {
            vars.retain(|name, _| defined.contains(name) || !working_variables(thread, earlier).contains(name));
            defined.extend(thread.reading_of(earlier).remembers.clone());
        }
        let is_look = |act: &Act| act.action.in_browser().is_some_and(|action| !action.acts());
        let counts =
            |act: &&Act| act.succeeded() && !act.action.optional && !is_runners(&act.action.tool) && !is_look(act);
        let is_input = |act: &Act| {
            !thread.happened(Fact::Loaded, act) && act.action.in_browser().is_some_and(|action| !action.navigates())
        };
        let repaired = recording_of(thread, step).filter(|_| failed_recorded_checks(step).is_none());
        Some(Self {
            step: step.message.text.clone(),
            wording: wording(thread, step),
            remembers: thread.reading_of(step).remembers.clone(),
            base_url: thread.settings.base_url.clone(),
            recorded_checks: repaired.map(|recorded| recorded.checks.clone()),
            has_acted: step.acts().rev().find(counts).is_some_and(is_input),
            follows_input: thread.acts().rev().find(counts).is_some_and(is_input),
            only_looks: only_looks(thread, step),
            secrets,
            remembered,
            vars,
        })
    }

    /// The texts by which a row is best named: the step's words, and what has been remembered for it.
    pub(super) fn own_words(&self) -> String {
        [&self.wording].into_iter().chain(self.remembered.values()).cloned().collect::<Vec<_>>().join("\n")
    }

    fn all_vars(&self) -> BTreeMap<String, String> {
        self.vars.clone().into_iter().chain(self.remembered.clone()).collect()
    }

    /// The model's `text` as a template. Only text that is `typed` into a field may name a secret.
    pub(super) fn template(&self, text: &str, typed: bool) -> Result<String, String> {
        let template = match placeholders(text, &self.all_vars()) {
            Ok(named) if named.is_empty() || (typed && named.is_subset(&self.secrets)) => text.to_owned(),
            Ok(_) => return Err("a secret may only be filled into a field, and only if the step names it".to_owned()),
            Err(_) => escape(text),
        };
        Ok(abstract_vars(&template, &self.step, &self.vars))
    }

    /// As [`Allowance::template`], for a text that is looked for. A mistyped variable there could pass a negative check.
    fn sought(&self, text: &str) -> Result<String, String> {
        match fill_vars(text, &self.all_vars()) {
            Ok(_) => self.template(text, false),
            Err(_) => {
                Err(format!("\"{text}\" names no variable of this step: remember it first, or write $${{ for ${{"))
            }
        }
    }

    /// A repair may change how a step is done, and not what counts as done.
    pub(super) fn last_checks(&self, mut offered: Vec<Check>) -> Result<Vec<Check>, String> {
        if let Some(recorded) = &self.recorded_checks {
            let all_vars = self.all_vars();
            let mut needed = recorded.clone();
            let lacking = needed.iter_mut().flat_map(Check::texts_mut).find(|text| fill_vars(text, &all_vars).is_err());
            return lacking
                .map_or(Ok(recorded.clone()), |text| Err(format!("the recorded checks need {text} remembered")));
        }
        for text in offered.iter_mut().flat_map(Check::texts_mut) {
            *text = self.sought(&self.without_base(text))?;
        }
        Ok(offered)
    }

    /// `action` with templates for its texts. `present` is the URL of the page.
    pub(super) fn action(&self, mut action: BrowserAction, present: Option<&str>) -> Result<BrowserAction, String> {
        if self.only_looks && changes_page(&action) {
            return Err("this step is an expected result: check it, and change nothing".to_owned());
        }
        let typed = match action.bare_mut() {
            BrowserAction::GoTo { url } => {
                self.allows(url, present)?;
                *url = self.without_base(url);
                None
            }
            BrowserAction::Remember { name, .. } if self.is_the_tests_variable(name) => {
                return Err(format!("the test has a variable named {name} already: choose another name"));
            }
            other => typed_text(other).map(std::mem::take),
        };
        for text in action.texts_mut() {
            *text = self.sought(text)?;
        }
        if let Some((place, typed)) = typed_text(action.bare_mut()).zip(typed) {
            *place = self.template(&typed, true)?;
        }
        Ok(action)
    }

    /// `found` is in the page's words.
    pub(super) fn target(&self, mut found: Target, secrets: &Secrets) -> Target {
        let mut vars = self.vars.clone();
        let mut named = self.step.clone();
        for (name, value) in self.remembered.iter().filter(|(_, value)| value.len() >= SHORTEST_IN_A_NAME) {
            vars.insert(name.clone(), value.clone());
            named += &format!(" ${{{name}}}");
        }
        for text in found.texts_mut() {
            *text = abstract_vars(&secrets.scrub(&escape(text)), &named, &vars);
        }
        found
    }

    /// Whether a click on something that floats over the page only gets it out of the way: its name says so, and the step
    /// did not open it and does not speak of it. A doubt makes it a part of the step, without which a replay fails.
    pub(super) fn is_dismissal(&self, action: &BrowserAction, target: &Target) -> bool {
        let name = target.text.to_lowercase();
        let says = |words: &str| words.split('|').any(|word| contains_whole(&name, word));
        let dismisses = says(ONLY_DISMISSING) || (says(MAYBE_DISMISSING) && !self.follows_input);
        let named = self.wording.to_lowercase().contains(&name);
        matches!(action, BrowserAction::Click { .. }) && dismisses && !self.has_acted && !named
    }

    /// Whether the test defines it, and this step is not the one that does.
    pub(super) fn is_the_tests_variable(&self, name: &str) -> bool {
        self.vars.contains_key(name) && self.remembers.as_deref() != Some(name)
    }

    /// So that a recording works wherever the site is served.
    fn without_base(&self, text: &str) -> String {
        let rest = self.base_url.as_ref().and_then(|base| text.strip_prefix(base.trim_end_matches('/')));
        rest.filter(|rest| rest.starts_with('/')).unwrap_or(text).to_owned()
    }

    /// A page's text must not be able to send the model to another site, or to a page of its own making.
    fn allows(&self, address: &str, present: Option<&str>) -> Result<(), String> {
        let origin =
            |address: &str| Some(Url::parse(&resolve_address(address, self.base_url.as_deref()).ok()?).ok()?.origin());
        let named = self.wording.split_whitespace().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let mut known = named.chain(["/"]).chain(present).filter_map(origin);
        // A variable may have another value on replay, and so must not have a say in the site.
        let fixed = address.split("${").next().unwrap_or_default();
        let ends_site = |fixed: &str| fixed.rsplit("//").next().is_some_and(|rest| rest.contains('/') && rest != "/");
        match origin(fixed).filter(|_| fixed == address || ends_site(fixed)) {
            Some(wanted) if wanted.is_tuple() && known.any(|known| known == wanted) => Ok(()),
            _ => Err("go_to opens only pages of the site under test, or of one that the step names".to_owned()),
        }
    }
}

fn typed_text(action: &mut BrowserAction) -> Option<&mut String> {
    match action {
        BrowserAction::Fill { value: text, .. } | BrowserAction::Type { text, .. } => Some(text),
        BrowserAction::AnswerDialog { text, .. } => text.as_mut(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::steps::{parse_current, print_step};
    use crate::thread::test_log;

    /// The second of two steps, in each of which the model has remembered a value.
    fn allowance() -> Allowance {
        let settings = json!({"base_url": "http://shop.test", "vars": {"user": "Ada", "key": "${secret.KEY}"}});
        let mut events =
            vec![json!({"kind": "started", "worker": "w", "agent": {}, "system_prompt": "", "settings": settings})];
        for name in ["earlier", "order"] {
            let input = json!({"do": "remember", "name": name, "source": {"of": "url"}});
            events.extend((name == "order").then(|| json!({"kind": "step_ended", "verdict": "passed"})));
            events.push(json!({"kind": "message", "text": "Ship it with ${key}"}));
            events.push(json!({"kind": "action", "tool": "browser", "input": input, "origin": "model"}));
            events.push(json!({"kind": "observation", "action": events.len() - 1, "success": true}));
            events.push(json!({"kind": "checkpoint", "remembered": {name: "1002"}}));
        }
        Allowance::of(&Thread::fold(&test_log(&Vec::from_iter(events.into_iter().map(|event| (0, event)))))).unwrap()
    }

    fn allowed(step: &str) -> Result<String, String> {
        allowance().action(parse_current(step).unwrap(), None).map(|action| print_step(&action))
    }

    #[test]
    fn a_step_may_use_the_tests_variables_and_its_own() {
        for step in
            [r#"Click "${user}" in the row "${order}""#, r#"Fill "Key" with "${key}""#, "Go to /orders/${order}"]
        {
            assert_eq!(allowed(step).as_deref(), Ok(step));
        }
    }

    #[test]
    fn what_could_leak_mislead_or_leave_the_site_is_refused() {
        for (step, why) in [
            (r#"Verify "${earlier}" is not visible"#, "no variable"),
            (r#"Click "${key}""#, "a secret may only"),
            (r#"Fill "${key}" with "a""#, "a secret may only"),
            ("Remember the URL as user", "already"),
            (r#"Go to the URL "${order}""#, "only pages of the site"),
            ("Go to /${order}", "only pages of the site"),
            ("Go to http://shop.test${order}", "only pages of the site"),
        ] {
            assert!(allowed(step).is_err_and(|refusal| refusal.contains(why)), "{step}");
        }
    }

    #[test]
    fn only_what_is_named_as_a_dismissal_may_be_missing_on_replay() {
        let dismisses = |follows_input, name| {
            let target = Target::named(name);
            Allowance { follows_input, ..allowance() }
                .is_dismissal(&BrowserAction::Click { target: target.clone() }, &target)
        };
        let names = ["Accept all cookies", "×", "OK", "Mark as shipped", "Book"];
        assert_eq!(names.map(|name| dismisses(false, name)), [true, true, true, false, false]);
        assert_eq!(names.map(|name| dismisses(true, name)), [true, true, false, false, false]);
    }

    #[test]
    fn a_control_is_named_by_what_was_remembered() {
        assert_eq!(
            allowance().target(Target::named("Select order 1002"), &Secrets::default()).text,
            "Select order ${order}"
        );
    }
}
