//! Running the action that is in the log, and logging what came of it.

use std::collections::BTreeMap;
use std::time::Duration;

use troupe_protocol::{
    Act, Action, BrowserAction, Check, Checkpoint, Conditional, Details, EventBody, Fact, Observation, Origin,
    PageScript, Screenshots, Source, Subject,
};

use super::allowance::Allowance;
use super::check::check_page;
use super::checkpoint::{checkpoint_of, note_websocket};
use super::condition;
use super::downloads::Arrivals;
use super::email::open_email;
use super::files::Files;
use super::finish::finish;
use super::halt::Halt;
use super::holder::Holder;
use super::link::is_cut_off;
use super::page::Page;
use super::page_slot::PageSlot;
use super::request_checks::log_tallies;
use super::requests::{self, LatestResponse};
use super::simulate::simulate;
use super::surroundings::Catching;
use super::think::outline_of;
use super::tracer::Tracer;
use crate::agent::calls::{FAIL, FINISH, GivingUp, LOOK, READ_MORE, REJECTED, is_runners};
use crate::agent::describe;
use crate::agent::outline::read_more;
use crate::agent::queries::{has_value_checked_next, holds_dialogs, wording};
use crate::json::map_texts;
use crate::requests::{has_written, needs_no_page, sends_request};
use crate::template::fill_vars;
use crate::tools::ToolError;
use crate::{Agent, Attendance};

/// How long a replay looks for a banner that only sometimes shows.
const OPTIONAL_TIMEOUT: Duration = Duration::from_millis(500);
const OUTPUT_LENGTH: usize = 16_000;
const REMEMBERED_LENGTH: usize = 16_000;

/// One run of one action.
pub(super) struct Performance<'a> {
    holder: &'a Holder,
    agent: &'a Agent,
    page: &'a mut PageSlot,
    files: &'a mut Files,
    tracer: &'a mut Tracer,
    act: &'a Act,
    /// What it has read from the page, for its checkpoint.
    remembered: BTreeMap<String, String>,
}

impl<'a> Performance<'a> {
    pub(super) fn new(
        holder: &'a Holder,
        agent: &'a Agent,
        page: &'a mut PageSlot,
        files: &'a mut Files,
        tracer: &'a mut Tracer,
        act: &'a Act,
    ) -> Self {
        Self { holder, agent, page, files, tracer, act, remembered: BTreeMap::new() }
    }

    /// `was_interrupted` says that an earlier holder or browser may have begun it.
    pub(super) async fn run(mut self, was_interrupted: bool, response: &LatestResponse) -> Result<(), Halt> {
        let (holder, journal, act) = (self.holder, self.holder.journal(), self.act);
        journal.flush().await?;
        if let Some(user) = troupe_protocol::switch_in(&act.action) {
            return super::switch_user::switch_user(holder, self.page, act, user).await;
        }
        if was_interrupted && self.may_have_had_effect() {
            let told = self.authors_words().unwrap_or_else(|| describe(&act.action));
            let content = format!("{told}: outcome unknown. It was interrupted, and is not run again");
            let unknown = Observation { action: act.seq, outcome_unknown: true, ..Observation::failed(content) };
            journal.record_observation(unknown, Details::default(), None);
            if let Some(BrowserAction::RunScript(script)) = act.action.in_browser().map(|action| action.unqualified())
                && script.remember.is_some()
            {
                return Err(Halt::restart("an interruption lost the result of a script that is not run again"));
            }
            return Ok(());
        }
        let in_browser = act.action.in_browser();
        let (observation, off_page) = match in_browser.as_ref().filter(|own| needs_no_page(&journal.state(), act, own))
        {
            Some(action) => {
                requests::perform(holder, response, self.page, self.files.workspace(), (act, action)).await?
            }
            None => (self.dispatch(in_browser.as_ref()).await?, Checkpoint::default()),
        };
        let mut observation = Observation { action: act.seq, ..observation };
        if !observation.success && is_cut_off(holder, self.files.workspace()).await {
            return Err(Halt::Crashed);
        }
        if let Some(found) = &observation.found
            && let Some(words) = self.authors_words()
        {
            observation.content = format!("{words}: {found}");
        }
        if let Some(page) = self.page.live() {
            let mut arrivals = Arrivals::default();
            arrivals.collect(holder.secrets(), page, self.files).await;
            observation.history.extend(arrivals.into_history());
        }
        let checkpoint = self.checkpoint(in_browser.is_some_and(|action| action.acts()), off_page).await?;
        if self.wants_screenshot(&observation) {
            observation.screenshots.extend(self.page.stored_screenshot().await?);
        }
        let mut details = self.page.live().map(Page::take_details).unwrap_or_default();
        if !observation.success {
            details.symptoms = details.symptoms.or_else(|| response.symptoms_of(act, holder.secrets()));
        }
        let checkpoint = Some(checkpoint).filter(|checkpoint| *checkpoint != Checkpoint::default());
        journal.record_observation(observation, details, checkpoint.map(EventBody::Checkpoint));
        Ok(())
    }

    async fn dispatch(&mut self, in_browser: Option<&BrowserAction>) -> Result<Observation, Halt> {
        let Action { tool, input, .. } = &self.act.action;
        let words = |name: &str| input[name].as_str().unwrap_or_default().to_owned();
        Ok(match (tool.as_str(), in_browser) {
            (_, Some(action)) if matches!(action.bare(), BrowserAction::Simulate(_)) => {
                Box::pin(simulate(self.holder, self.page, self.act, action)).await?
            }
            (_, Some(BrowserAction::If(conditional))) => Box::pin(self.look_at_condition(conditional)).await?,
            (_, Some(action)) => self.act_on_page(action).await?,
            (Action::BROWSER, None) => {
                return Err(Halt::error(format!("this Troupe does not know the browser action {input}")));
            }
            (FINISH, _) => finish(self.holder, self.page, self.files, self.act).await?,
            (FAIL, _) => {
                let happenings = self.page.live().map(Page::happenings).unwrap_or_default();
                let GivingUp { reason, undecided } = GivingUp::of(&self.act.action);
                let content = format!("the model {}: {reason}", if undecided { "cannot tell" } else { "reports" });
                Observation { content, ..happenings }
            }
            (REJECTED, _) => Observation::failed(words("why")),
            (READ_MORE, _) => {
                let outline = outline_of(self.holder, self.page.open().await?).await?;
                read_more(&outline, input).map_or_else(Observation::failed, Observation::succeeded)
            }
            (LOOK, _) => self.page.open().await.map(|_| Observation::succeeded("Look at the page"))?,
            (tool, _) => self.use_tool(tool).await?,
        })
    }

    async fn look_at_condition(&mut self, conditional: &Conditional) -> Result<Observation, Halt> {
        if needs_no_page(&self.holder.journal().state(), self.act, &conditional.as_check()) {
            return Err(Halt::error("a condition cannot read the response to a request"));
        }
        if let Some(failure) = condition::let_settle(self.holder, self.page.open().await?, conditional).await? {
            return Ok(failure);
        }
        // A loose match that was refused would look like a condition that does not hold.
        self.page.open().await?.session().refuse_loose_matches(false);
        let checked = self.dispatch(Some(&conditional.as_check())).await;
        let page = self.page.open().await?;
        page.session().refuse_loose_matches(self.holder.journal().state().extras().strict);
        Ok(condition::conclude(self.holder, page, conditional, checked?))
    }

    /// The step with its variables filled in, if the action is that step's reading and not a part of a phrase.
    fn authors_words(&self) -> Option<String> {
        let thread = self.holder.journal().state();
        let step = thread.current_step().filter(|_| self.act.action.origin == Origin::Direct)?;
        let reading = thread.reading_of(step);
        if !reading.is_direct() || reading.phrase.is_some() {
            return None;
        }
        Some(self.holder.secrets().scrub_authored(&wording(&thread, step)))
    }

    fn wants_screenshot(&self, observation: &Observation) -> bool {
        let Action { tool, origin, optional, .. } = &self.act.action;
        match self.holder.journal().state().settings.screenshots {
            _ if [REJECTED, READ_MORE].contains(&tool.as_str()) => false,
            Screenshots::All => true,
            _ => {
                *origin == Origin::Model
                    || tool == LOOK
                    || !(observation.success || (*optional && *origin != Origin::Direct))
            }
        }
    }

    /// `acted` says that the action was input or a navigation.
    async fn checkpoint(&mut self, acted: bool, mut off_page: Checkpoint) -> Result<Checkpoint, Halt> {
        self.remembered.append(&mut off_page.remembered);
        let files = self.files.changed_by_action(!self.agent.tools.is_empty()).await.map_err(Halt::error)?;
        let of_page = match self.page.live() {
            Some(page) => checkpoint_of(self.holder, page, acted).await?,
            None => off_page,
        };
        Ok(Checkpoint { files, remembered: std::mem::take(&mut self.remembered), ..of_page })
    }

    /// Whether running an interrupted action again could do something twice.
    fn may_have_had_effect(&self) -> bool {
        if sends_request(self.act) {
            return has_written(&self.holder.journal().events(), self.act);
        }
        let (act, restore) = (self.act, &self.holder.journal().state().restore);
        match act.action.in_browser() {
            Some(action) => {
                let wrote = restore.open_writes.iter().any(|(_, owner, _)| *owner == Some(act.seq));
                // A browser that we only attach to lets a paused write go when the socket drops, perhaps before we hear of it.
                let unseen = restore.websocket || self.holder.host().browsers.is_attached();
                wrote || (unseen && action.acts() && !action.navigates())
            }
            None => {
                !is_runners(&act.action.tool)
                    && !self.agent.tool(&act.action.tool).is_some_and(|tool| tool.is_repeatable())
            }
        }
    }

    async fn act_on_page(&mut self, action: &BrowserAction) -> Result<Observation, Halt> {
        let (holder, act) = (self.holder, self.act);
        let remaining = holder.journal().state().as_performed(act);
        let filled = holder.fill(remaining.as_ref().unwrap_or(action))?;
        if matches!(filled.unqualified(), BrowserAction::Verify(Check::Sent(_))) {
            log_tallies(holder, self.page);
        }
        let page = self.page.open_for(matches!(action.bare(), BrowserAction::GoTo { .. })).await?;
        let attendance = holder.journal().attendance();
        page.session().miss_early(attendance == Attendance::Impatient && act.action.origin == Origin::Direct);
        page.catch_up(u64::MAX, Catching::Live).await?;
        if page.lacks_context_for(action) {
            return Err(Halt::restart(
                "an interruption lost the later page, or the found element, that this step needs",
            ));
        }
        Box::pin(self.tracer.before_action(page.session(), &filled)).await;
        if remaining.as_ref() != Some(action) {
            page.note(Fact::Sabotaged);
        }
        if remaining.is_none() {
            let observation = page.observe(&filled, Ok(()));
            return Ok(Observation {
                content: format!("{}: the audit left it out", observation.content),
                ..observation
            });
        }
        match filled.bare() {
            BrowserAction::Verify(check) => {
                return check_page(holder, page, self.files, check, act.action.origin).await;
            }
            BrowserAction::Remember { name, source, pattern } => {
                if act.action.origin == Origin::Recording {
                    require_own_variable(holder, name)?;
                }
                let (observation, value) = remember(holder, page, &filled, source, pattern.as_deref()).await?;
                self.remembered.extend(value.map(|value| (name.clone(), value)));
                return Ok(observation);
            }
            // The browser would follow any path, and the workspace only those that stay inside it.
            BrowserAction::Upload { files, .. } => {
                page.session().require_files()?;
                for file in files {
                    match self.files.workspace().read(file).await {
                        Ok(_) => {}
                        Err(error) if act.action.origin == Origin::Model => {
                            return Ok(Observation::failed(error.to_string()));
                        }
                        Err(error) => return Err(Halt::error(error)),
                    }
                }
            }
            _ => {}
        }
        if action.acts() {
            page.session().hold_dialogs(attendance.is_present() || holds_dialogs(&holder.journal().state(), act));
            page.session().allow_reshaping(has_value_checked_next(&holder.journal().state(), act));
            note_websocket(holder, page.session()).await?;
            page.before_action(act).await?;
        }
        if let BrowserAction::OpenEmail { email } = filled.bare() {
            return Box::pin(open_email(holder, page, &filled, email)).await;
        }
        let skippable = act.action.optional && act.action.origin == Origin::Recording;
        let timeout = if skippable { OPTIONAL_TIMEOUT.min(holder.step_timeout()) } else { holder.step_timeout() };
        page.session().require_whole_names(act.action.origin != Origin::Direct);
        let outcome = page.session().perform(&filled, timeout).await;
        page.session().require_whole_names(false);
        let mut observation = page.observe(&filled, outcome?);
        if let BrowserAction::RunScript(PageScript { remember: Some(name), .. }) = filled.bare()
            && observation.success
        {
            let result = script_result(page)?;
            observation.content += &format!(": \"{}\"", holder.secrets().clip(&result, 300));
            self.remembered.insert(name.clone(), holder.exact_template(&result)?);
        }
        Ok(observation)
    }

    async fn use_tool(&self, name: &str) -> Result<Observation, Halt> {
        let tool = self
            .agent
            .tool(name)
            .ok_or_else(|| Halt::error(format!("this step needs the {name} tool: add it to --tools")))?;
        // Variables only: a secret goes nowhere but the page.
        let vars = self.holder.journal().state().vars();
        let unescaped =
            |text: &str| fill_vars(text, &vars).map(|filled| filled.replace("$${", "${").replace("${$}", "$"));
        let input = map_texts(self.act.action.input.clone(), &unescaped).map_err(Halt::error)?;
        let clip = |text: String| {
            self.holder.secrets().clip(if text.is_empty() { "(no output)" } else { &text }, OUTPUT_LENGTH)
        };
        match tool.run(&input, self.files.workspace()).await {
            Ok(output) => Ok(Observation::succeeded(clip(output))),
            Err(ToolError::ToModel(cause)) => Ok(Observation::failed(clip(cause))),
            Err(ToolError::Fatal(cause)) => Err(Halt::error(clip(cause))),
        }
    }
}

/// The test may have come to define a name that an older recording of a step uses for itself.
fn require_own_variable(holder: &Holder, name: &str) -> Result<(), Halt> {
    match Allowance::of(&holder.journal().state()) {
        Some(allowance) if allowance.is_the_tests_variable(name) => Err(Halt::error(format!(
            "the step's recording would overwrite the test's variable {name}: rename that, or forget the recording"
        ))),
        _ => Ok(()),
    }
}

/// Reads a variable's value, as a template. `action` is the filled-in `Remember` that the last two arguments come from.
async fn remember(
    holder: &Holder,
    page: &mut Page,
    action: &BrowserAction,
    source: &Source,
    pattern: Option<&str>,
) -> Result<(Observation, Option<String>), Halt> {
    let secrets = holder.secrets();
    // A piece of a secret would not be recognised afterwards.
    let scopes = action.qualifiers().map_or(&[][..], |qualifiers| &qualifiers.scopes);
    let read =
        page.session().read_within(scopes, source, pattern, holder.timeout_of(action), |text| secrets.ranges(text));
    let value = match read.await? {
        Ok(value) if value.len() > REMEMBERED_LENGTH => {
            return Err(Halt::error(format!("the text is over the limit of {REMEMBERED_LENGTH} bytes for a variable")));
        }
        // A row's name is its text less an amount, which may be the end of a secret.
        Ok(value) if matches!(source, Source::Subject { subject: Subject::RowWith { .. } }) => {
            page.refresh().await?;
            page.with_whole_secrets(&value)
        }
        Ok(value) => value,
        Err(miss) => return Ok((page.observe(action, Err(miss)), None)),
    };
    let observation = page.observe(action, Ok(()));
    let content = format!("{}: \"{}\"", observation.content, secrets.clip(&value, 300));
    Ok((Observation { content, ..observation }, Some(secrets.to_template(&value))))
}

fn script_result(page: &Page) -> Result<String, Halt> {
    match page.session().take_script_result() {
        Some(result) if result.len() <= PageScript::LONGEST => Ok(result),
        Some(_) => Err(Halt::error(format!("the result is over the limit of {} bytes", PageScript::LONGEST))),
        None => Err(Halt::error("a dialog stopped the script before it had a result")),
    }
}
