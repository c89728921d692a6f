//! The loop of the prompt: a line is read, carried out on the draft, and answered.

use std::time::Instant;

use troupe::Interruption;
use troupe::authoring::{Draft, DraftError, StepStatus};
use troupe::report::Exit;

use super::input::{Heard, Input};
use super::request::{Request, Requests};
use super::saving::Saving;
use super::show::Screen;
use crate::cli::Fault;
use crate::commands::Outcome;
use crate::commands::signals::{Signals, Stop};

pub(super) struct Session {
    draft: Draft,
    screen: Screen,
    saving: Saving,
    input: Input,
    /// Of a session whose steps are piped in: the gravest thing that has gone wrong.
    exit: Exit,
    has_new_steps: bool,
}

/// What follows a request.
#[derive(PartialEq, Eq)]
enum Then {
    GoOn,
    /// What was pasted along with it is dropped.
    Prompt,
    Quit,
    Interrupted,
}

impl Session {
    pub fn new(draft: Draft, screen: Screen, saving: Saving) -> Self {
        let input = Input::start(draft.phrases(), screen.secrets().clone());
        Self { draft, screen, saving, input, exit: Exit::Passed, has_new_steps: false }
    }

    pub fn count_failure(&mut self) {
        self.count(Exit::Failed);
    }

    /// The steps that worked are saved or shown however it ends.
    pub async fn run(mut self, signals: &mut Signals) -> Outcome {
        let ended = self.converse(signals).await;
        let saved = self.save_at_end();
        let Self { draft, screen, input, exit, .. } = self;
        let teardown = signals.unless_stopped(draft.close()).await.transpose()?.unwrap_or_default();
        teardown.iter().for_each(|outcome| screen.outcome(outcome, None));
        match (ended?, saved) {
            (Then::Interrupted, saved) => Ok(saved.map_or_else(Fault::report, |()| Exit::Interrupted)),
            (_, saved) => saved.map(|()| {
                let own = if input.is_terminal { Exit::Passed } else { exit };
                teardown.iter().map(|outcome| exit_of(outcome.status)).fold(own, graver)
            }),
        }
    }

    async fn converse(&mut self, signals: &mut Signals) -> Result<Then, Fault> {
        if self.input.is_terminal {
            self.screen.line("Type a step, or `look` to see what the page has. `help` says more.");
        }
        self.tell_of_dialog();
        let mut requests = Requests::default();
        loop {
            let lines = match self.next_lines(signals).await? {
                Ok(lines) => lines,
                Err(end) => return Ok(end),
            };
            for request in requests.read_all(&lines) {
                match self.carry_out(request, signals).await? {
                    Then::GoOn => {}
                    Then::Prompt => break,
                    end => return Ok(end),
                }
            }
        }
    }

    /// Or else why there are no more.
    async fn next_lines(&mut self, signals: &mut Signals) -> Result<Result<String, Then>, Fault> {
        self.input.ask_for_line();
        loop {
            let heard = tokio::select! {
                heard = self.input.hear() => heard,
                stop = signals.next() => match self.is_ended_by(stop) {
                    true => return Ok(Err(Then::Interrupted)),
                    false => continue,
                },
            };
            match heard {
                Heard::Lines(lines) => return Ok(Ok(lines)),
                Heard::End => return Ok(Err(Then::Quit)),
                Heard::Unreadable(cause) => return Err(Fault::bad_input(cause)),
                Heard::WantsControls(reply) => {
                    let _ = reply.send(self.draft.look().await.map(|view| view.controls).unwrap_or_default());
                }
            }
        }
    }

    async fn carry_out(&mut self, request: Request, signals: &mut Signals) -> Result<Then, DraftError> {
        match request {
            Request::Step { text, is_expected } => return self.step(&text, is_expected, signals).await,
            Request::Look | Request::Text if self.draft.dialog().is_some() => self.tell_of_dialog(),
            Request::Look | Request::Text => match self.draft.look().await {
                Ok(view) if request == Request::Look => self.screen.controls(&view),
                Ok(view) => view.text.iter().for_each(|line| self.screen.line(format!("  {line}"))),
                Err(error) => self.complain(error.to_string(), Exit::Failed),
            },
            Request::Steps => match &self.draft.steps()[..] {
                [] => self.screen.line("No step has worked yet."),
                steps => self.screen.steps(steps),
            },
            Request::Undo => match self.draft.undo().await? {
                Some(undone) => {
                    self.screen.undone(&undone);
                    self.tell_of_dialog();
                }
                None => self.screen.line("There is no step of yours to undo."),
            },
            Request::Restart => {
                self.draft.restart().await?;
                self.saving.begin_another_test();
                self.has_new_steps = false;
                self.screen.line("Your steps are forgotten. The site keeps what they wrote to it.");
            }
            Request::Save { file, name } => match self.saving.save(&self.draft, file, name) {
                Ok(told) => self.screen.line(told),
                Err(cause) => self.complain(format!("not saved: {cause}"), Exit::BadInput),
            },
            Request::Help => self.screen.help(),
            Request::Quit => return Ok(Then::Quit),
        }
        Ok(Then::GoOn)
    }

    async fn step(&mut self, text: &str, is_expected: bool, signals: &mut Signals) -> Result<Then, DraftError> {
        let (control, began, mut gravest) = (self.draft.control(), Instant::now(), None);
        let draft = &mut self.draft;
        let mut step =
            Box::pin(async { if is_expected { draft.expected_result(text).await } else { draft.step(text).await } });
        let outcome = loop {
            tokio::select! {
                outcome = &mut step => break outcome?,
                stop = signals.next() => {
                    gravest = gravest.filter(|earlier| *earlier == Stop::Terminate).or(Some(stop));
                    control.interrupt(Interruption::Stop);
                }
            }
        };
        drop(step);
        self.screen.outcome(&outcome, self.input.is_terminal.then(|| began.elapsed()));
        self.has_new_steps |= outcome.passed();
        self.count(exit_of(outcome.status));
        Ok(match gravest {
            Some(stop) if self.is_ended_by(stop) => Then::Interrupted,
            Some(_) => Then::Prompt,
            None => Then::GoOn,
        })
    }

    fn save_at_end(&mut self) -> Result<(), Fault> {
        let steps = self.draft.steps();
        if !steps.is_empty() && self.draft.dialog().is_some() {
            self.screen.line("The dialog was not answered. A run of these steps accepts it.");
        }
        let saved = match self.saving.at_end() {
            Some(file) if steps.is_empty() && !self.saving.has_saved_any() => {
                self.complain(format!("No step worked, so nothing is saved in {}.", file.display()), Exit::Failed);
                Ok(())
            }
            Some(file) if !steps.is_empty() => {
                self.saving.save(&self.draft, Some(file), None).map(|told| self.screen.line(told))
            }
            _ => Ok(()),
        };
        let may_be_missed = self.input.is_terminal || saved.is_err();
        if may_be_missed && self.has_new_steps && !steps.is_empty() && !self.saving.has_saved(&steps) {
            self.screen.line("These steps are not saved:");
            self.screen.steps(&steps);
        }
        saved.map_err(Fault::bad_input)
    }

    /// At a terminal, Ctrl-C stops only the step.
    fn is_ended_by(&self, stop: Stop) -> bool {
        stop == Stop::Terminate || !self.input.is_terminal
    }

    fn tell_of_dialog(&mut self) {
        self.draft.dialog().iter().for_each(|dialog| self.screen.dialog(dialog));
    }

    fn complain(&mut self, cause: String, exit: Exit) {
        self.screen.line(cause);
        self.count(exit);
    }

    fn count(&mut self, exit: Exit) {
        self.exit = graver(self.exit, exit);
    }
}

pub(super) fn graver(one: Exit, other: Exit) -> Exit {
    let order = [Exit::Unjudged, Exit::Failed, Exit::BadInput, Exit::Interrupted];
    std::cmp::max_by_key(one, other, |exit| order.iter().position(|own| own == exit))
}

fn exit_of(status: StepStatus) -> Exit {
    match status {
        StepStatus::Passed => Exit::Passed,
        StepStatus::Failed | StepStatus::Refused => Exit::Failed,
        StepStatus::Error | StepStatus::Stopped => Exit::Unjudged,
    }
}
