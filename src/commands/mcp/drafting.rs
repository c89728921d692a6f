//! The tools for the test that is being written: `step`, `look`, `undo`, `restart` and `save`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::pin::pin;

use troupe::authoring::{Draft, DraftOptions, SaveError, StepOutcome, StepStatus, check_savable, free_name};
use troupe::protocol::{BrowserAction, Phrases, StepSpec};
use troupe::suite::{Given, load_surroundings, named_files};
use troupe::{Agent, Interruption, PageView};
use troupe_worker::phrases::Phrasebook;

use super::calls::Cancelled;
use super::confine::WorkingFolder;
use super::reply::Reply;
use super::wording::{controls, news, step_lines, taken_back, test_so_far};
use crate::cli::{Fault, McpFlags};
use crate::commands::assemble::OwnHost;
use crate::commands::suites::{DEFAULT_FOLDER, paths_of};

const MAX_STEPS_IN_A_CALL: usize = 100;
const MAX_DEFAULT_NAME_CHARS: usize = 100;

pub struct Drafting<'a> {
    host: &'a OwnHost,
    flags: &'a McpFlags,
    folder: &'a WorkingFolder,
    open: Option<Open>,
}

struct Open {
    draft: Draft,
    /// The file that the steps are read as a part of. It need not exist.
    suite: PathBuf,
    phrases: Phrases,
    /// Under which the test was last saved.
    name: Option<String>,
    /// The page as the client was last told of it.
    seen: PageView,
}

impl<'a> Drafting<'a> {
    pub fn new(host: &'a OwnHost, flags: &'a McpFlags, folder: &'a WorkingFolder) -> Self {
        Self { host, flags, folder, open: None }
    }

    pub fn is_empty(&self) -> bool {
        self.open.as_ref().is_none_or(|open| open.draft.steps().is_empty())
    }

    /// None if it was cancelled.
    pub async fn step(&mut self, text: &str, mut cancelled: Cancelled<'_>) -> Result<Option<Reply>, Fault> {
        let (steps, folder) = (split_steps(text), self.folder);
        if steps.is_empty() || steps.len() > MAX_STEPS_IN_A_CALL {
            return Ok(Some(Reply::refusal(format!("Give from 1 to {MAX_STEPS_IN_A_CALL} steps, one on each line."))));
        }
        let open = self.opened().await?;
        steps.iter().try_for_each(|step| open.check_uploads(step, folder))?;
        let mut outcomes = Vec::new();
        while outcomes.last().is_none_or(StepOutcome::passed)
            && let Some(step) = steps.get(outcomes.len())
        {
            let control = open.draft.control();
            let mut taking = pin!(open.draft.step(step));
            tokio::select! {
                outcome = &mut taking => outcomes.push(outcome.map_err(Fault::broken)?),
                () = &mut cancelled => {
                    control.interrupt(Interruption::Stop);
                    return taking.await.map(|_| None).map_err(Fault::broken);
                }
            }
        }
        let status = outcomes.last().map(|last| last.status).unwrap_or_default();
        let what = match status {
            StepStatus::Passed => "Passed.",
            StepStatus::Failed => "A step failed, and is not in the test. `look` shows what the page has.",
            StepStatus::Refused => "A step was not tried, and is not in the test. `guide` has the forms of steps.",
            StepStatus::Error | StepStatus::Stopped => "A step could not be judged, and is not in the test.",
        };
        let rest = if outcomes.len() < steps.len() { " Those after it were not tried." } else { "" };
        let said = format!("{what}{rest} Steps in the test: {}.", open.draft.steps().len());
        let news = if outcomes.iter().any(StepOutcome::passed) { open.news().await } else { String::new() };
        Ok(Some(
            Reply::saying(said)
                .data(format!("{}\n{news}", step_lines(&outcomes)))
                .error_if(status != StepStatus::Passed),
        ))
    }

    pub async fn look(&mut self, with_screenshot: bool) -> Result<Reply, Fault> {
        let Open { draft, seen, .. } = self.opened().await?;
        if let Some(dialog) = draft.dialog() {
            let said =
                "A dialog waits. Take `Accept the dialog`, `Dismiss the dialog` or `Answer the prompt with \"…\"`.";
            return Ok(Reply::saying(said).data(dialog));
        }
        let view = draft.look().await.map_err(Fault::broken)?;
        seen.clone_from(&view);
        let picture = if with_screenshot { draft.screenshot().await.map_err(Fault::broken)? } else { None };
        let page = format!("url: {}\ntitle: {}\n{}", view.url, view.title, view.text.join("\n"));
        let reply = Reply::saying("The page and its text:").data(page).picture(picture);
        Ok(match view.controls.is_empty() {
            true => reply.say("It has nothing to act on."),
            false => {
                reply.say("A step for each of its controls. What follows # is no part of it:").data(controls(&view))
            }
        })
    }

    pub async fn undo(&mut self) -> Result<Reply, Fault> {
        let Open { draft, seen, .. } = self.opened().await?;
        *seen = PageView::default();
        let Some(undone) = draft.undo().await.map_err(Fault::broken)? else {
            return Ok(Reply::refusal("The test has no step."));
        };
        let what = format!("undone: {}\n{}", undone.text, taken_back(&undone.taken_back));
        Ok(Reply::saying("The last step is out of the test.").data(format!("{what}\n{}", test_so_far(&draft.steps()))))
    }

    /// The next draft reads the phrases anew.
    pub async fn restart(&mut self) -> Reply {
        self.close().await;
        Reply::saying("The test is empty, and the browser has no page and no cookies.")
    }

    pub fn save(&mut self, path: &Path, name: Option<String>) -> Result<Reply, Fault> {
        let path = self.folder.writable(path)?;
        let last = self.open.as_ref().and_then(|open| open.draft.steps().pop());
        let Some((open, last)) = self.open.as_mut().zip(last) else {
            return Ok(Reply::refusal("There is no step to save: take some with `step`."));
        };
        let name = name.filter(|name| !name.trim().is_empty()).or_else(|| open.name.clone()).unwrap_or_else(|| {
            free_name(&path, &self.host.secrets.clip(last.lines().next().unwrap_or_default(), MAX_DEFAULT_NAME_CHARS))
        });
        let is_taken = matches!(check_savable(&path, &name), Err(SaveError::NameTaken(_)));
        let saved = open.draft.save(&path, &name).map_err(Fault::bad_input)?;
        open.name = Some(name);
        let next = match open.is_check(&last) {
            true => "Now `run` it, or `restart` to begin another test.",
            false => "It ends with an action whose result nothing checks: take a `Verify` step, and save it again.",
        };
        let done = if is_taken { "Replaced the test of that name" } else { "Saved" };
        let said = format!("{done} in {}. {next}", path.display());
        Ok(Reply::saying(said).data(format!("name: {}\n{}", saved.name, test_so_far(&saved.steps))))
    }

    pub async fn close(&mut self) {
        if let Some(open) = self.open.take() {
            // Its thread is free again when the lease runs out.
            let _ = open.draft.close().await;
        }
    }

    async fn opened(&mut self) -> Result<&mut Open, Fault> {
        let open = match self.open.take() {
            Some(open) => open,
            None => self.open_anew().await?,
        };
        Ok(self.open.insert(open))
    }

    /// The draft has no model, so that what is saved needs none.
    async fn open_anew(&self) -> Result<Open, Fault> {
        let McpFlags { steps, selection, .. } = self.flags;
        let folder = paths_of(selection).into_iter().find(|path| path.is_dir()).unwrap_or(DEFAULT_FOLDER.into());
        let suite = self.folder.readable(&folder.join("draft.yaml"))?;
        let mut options = DraftOptions::default();
        (options.suite, options.phrases) = (Some(suite.clone()), selection.phrases.clone());
        options.conversation.settings = steps.over(Default::default());
        options.omits_base_url = steps.is_base_url_a_setting;
        options.conversation.strict = steps.strict;
        options.conversation.navigation_timeout = steps.navigation_timeout;
        options.conversation.trace = steps.trace;
        let draft = Draft::open(&self.host.0, Agent::new(), options).await.map_err(Fault::bad_input)?;
        let phrases = load_surroundings(&suite, &selection.phrases).phrases;
        Ok(Open { draft, phrases, suite, name: None, seen: PageView::default() })
    }
}

impl Open {
    /// Nothing for a page that cannot be read now: the steps have passed all the same.
    async fn news(&mut self) -> String {
        if !self.draft.has_page() || self.draft.dialog().is_some() {
            return String::new();
        }
        let Ok(view) = self.draft.look().await else { return String::new() };
        let before = std::mem::replace(&mut self.seen, view);
        news(&before, &self.seen)
    }

    fn check_uploads(&self, step: &str, folder: &WorkingFolder) -> Result<(), Fault> {
        let (mut book, file) = (Phrasebook::new(&self.phrases), self.suite.display().to_string());
        for named in named_files(&mut book, &file, &[spec_of(step)], &Given::default(), &BTreeMap::new()) {
            // A remembered value could name any file.
            let name = named.path.map_err(|_| Fault::bad_input("write the path of a file to upload with no ${…}"))?;
            folder.inside(&self.suite.with_file_name(name))?;
        }
        Ok(())
    }

    fn is_check(&self, step: &str) -> bool {
        let reading = Phrasebook::new(&self.phrases).read(&self.suite.display().to_string(), &spec_of(step));
        reading.is_ok_and(|reading| {
            reading.direct.last().is_some_and(|last| matches!(last.bare(), BrowserAction::Verify(_)))
        })
    }
}

fn spec_of(text: &str) -> StepSpec {
    StepSpec { text: text.to_owned(), ..StepSpec::default() }
}

/// Each line is a step, but the rows of a table and the lines of a JSON body go on with the one before.
fn split_steps(text: &str) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let is_in_body = steps.last().is_some_and(|step| step.ends_with(['{', '[', ',']));
        match steps.last_mut().filter(|_| is_in_body || line.trim().starts_with(['|', '{', '}', '[', ']'])) {
            Some(step) => step.extend(["\n", line.trim()]),
            None => steps.push(line.trim().to_owned()),
        }
    }
    steps
}
