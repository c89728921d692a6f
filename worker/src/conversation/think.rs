//! Calling the model, within the budget that the whole batch shares.

use std::convert::Infallible;

use troupe_protocol::{Budget, EventBody, Purpose, Thought, Usage};
use troupe_store::retry_while_unavailable;

use super::halt::Halt;
use super::holder::Holder;
use super::page::{LONGEST_SETTLING, Page};
use super::page_slot::PageSlot;
use crate::Agent;
use crate::agent::outline;
use crate::agent::request::{Exhibit, judge_request, request};
use crate::json::map_texts;
use crate::model::{Completion, Model, Request, Stop, Turn};

const THOUGHT_LENGTH: usize = 4_000;
/// An answer with less room than this would be cut off.
const LEAST_OUTPUT_TOKENS: u32 = 256;
/// Nor does a cap leave it less than one part in so many of its usual room, which allows for thinking.
const LEAST_PART_OF_OUTPUT: u32 = 16;

/// The page's outline in parts, free of secrets.
pub(super) async fn outline_of(holder: &Holder, page: &mut Page) -> Result<Vec<String>, Halt> {
    page.session().let_settle(holder.step_timeout().min(LONGEST_SETTLING)).await?;
    let lines = page.session().outline().await?.unwrap_or_else(|| vec!["The page does not respond.".to_owned()]);
    page.refresh().await?;
    // Whole first, since a secret may have several lines.
    let scrubbed = holder.secrets().scrub(&lines.join("\n"));
    let lines: Vec<String> = scrubbed.split('\n').map(|line| holder.secrets().without_quoted_pieces(line)).collect();
    Ok(outline::parts(&lines.join("\n")))
}

/// Puts questions to an agent's model.
pub(super) struct Thinker<'a> {
    holder: &'a Holder,
    agent: &'a Agent,
    /// Whose budget the calls count against: the batch's or, where there is none, the thread's.
    account: &'a str,
}

impl<'a> Thinker<'a> {
    pub(super) fn new(holder: &'a Holder, agent: &'a Agent, account: &'a str) -> Self {
        Self { holder, agent, account }
    }

    pub(super) async fn ask(&self, page: &mut PageSlot) -> Result<Thought, Halt> {
        let parts = if self.agent.browser { outline_of(self.holder, page.open().await?).await? } else { Vec::new() };
        let sees = self.agent.model.as_ref().is_some_and(|model| model.sees_images());
        let image = match page.live().filter(|_| sees) {
            Some(page) => page.screenshot().await?,
            None => None,
        };
        let question = {
            let thread = self.holder.journal().state();
            thread.current_step().map(|step| request(self.agent, &thread, step, &parts, image))
        };
        let thought = self.think(question, Purpose::Act).await?;
        Ok(Thought {
            saw: parts.into_iter().next().map(|page| self.holder.journal().attach(page.into_bytes())),
            ..thought
        })
    }

    pub(super) async fn judge(&self, page: &mut PageSlot) -> Result<Thought, Halt> {
        let (is_visual, first_seen) = {
            let state = self.holder.journal().state();
            let step = state.current_step();
            let is_visual = step.and_then(|step| state.spec_of(step)).is_some_and(|spec| spec.visual);
            (is_visual, step.and_then(|step| step.thoughts().find_map(|thought| thought.saw.clone())))
        };
        let exhibit = match first_seen {
            _ if is_visual => {
                let screenshot = page.open().await?.screenshot().await?;
                Exhibit::Screenshot(screenshot.ok_or_else(|| Halt::error("the page gave no screenshot to judge"))?)
            }
            Some(first_seen) => {
                let before = self.holder.journal().blob(&first_seen).await?;
                let after = outline_of(self.holder, page.open().await?).await?.into_iter().next();
                Exhibit::Pages { before: before.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()), after }
            }
            None => Exhibit::Pages { before: None, after: None },
        };
        let request = {
            let state = self.holder.journal().state();
            state.current_step().map(|step| judge_request(&state, step, exhibit))
        };
        self.think(request, Purpose::Judge).await
    }

    async fn think(&self, request: Option<Request>, purpose: Purpose) -> Result<Thought, Halt> {
        let (model, mut request) =
            self.agent.model.as_deref().zip(request).ok_or_else(|| Halt::error("no model is set"))?;
        // Skills and variables are the authors' own text, and have not been through the log.
        let secrets = self.holder.secrets();
        request.system = secrets.scrub_authored(&request.system);
        for turn in &mut request.turns {
            if let Turn::User { text, .. } = turn {
                *text = secrets.scrub_authored(text);
            }
        }
        self.holder.journal().flush().await?;
        let call = format!("{}:{}", self.holder.journal().lease.token, self.holder.journal().state().len);
        request.max_output_tokens = model.max_output_tokens();
        self.reserve(&call, model, &mut request).await?;
        let completion = model.complete_or_stop(&request).await;
        self.charge(&call, completion.as_ref().map(|it| it.reply.usage).unwrap_or_default()).await?;
        let Completion { mut reply, stop, .. } = completion.map_err(Halt::error)?;
        for call in &mut reply.calls {
            let Ok(scrubbed) = map_texts::<Infallible>(call.arguments.take(), &|text| Ok(secrets.scrub_authored(text)));
            call.arguments = scrubbed;
        }
        let text = secrets.clip(&reply.text, THOUGHT_LENGTH);
        let thought = Thought {
            purpose,
            model: model.name().to_owned(),
            text,
            calls: reply.calls,
            usage: reply.usage,
            saw: None,
        };
        let Some(stop) = stop else { return Ok(thought) };
        // Its tokens are paid for, and reports count those that are in the log.
        self.holder.journal().record([EventBody::Thought(thought)]);
        Err(Halt::error(explain(&stop, model, request.max_output_tokens)))
    }

    /// Books the most that the call can cost before it is made, so that workers cannot pass a cap together. Where
    /// that is too much, the answer is given less room.
    async fn reserve(&self, call: &str, model: &dyn Model, request: &mut Request) -> Result<(), Halt> {
        let budget = self.holder.journal().state().settings.budget;
        if budget == Budget::default() {
            return Ok(());
        } else if budget.micro_usd.is_some() && model.price().is_none() {
            return Err(Halt::error(format!("a cap on cost needs the price of {}: pass --model-price", model.name())));
        }
        let input_tokens = request.most_input_tokens();
        let least = LEAST_OUTPUT_TOKENS.max(request.max_output_tokens / LEAST_PART_OF_OUTPUT);
        loop {
            let output_tokens = request.max_output_tokens.into();
            let micro_usd = model.price().map_or(0, |price| price.micro_usd(input_tokens, output_tokens));
            let total = self.charge(call, Usage { calls: 1, input_tokens, output_tokens, micro_usd }).await?;
            let Some(cap) = exceeded(&budget, &total) else { return Ok(()) };
            if request.max_output_tokens <= least {
                self.charge(call, Usage::default()).await?;
                return Err(Halt::error(format!("another call to the model could pass the cap of {cap}")));
            }
            request.max_output_tokens = least.max(request.max_output_tokens / 4);
        }
    }

    /// Returns the account's total.
    async fn charge(&self, call: &str, usage: Usage) -> Result<Usage, Halt> {
        if self.holder.journal().state().settings.budget == Budget::default() {
            return Ok(Usage::default());
        }
        let store = &self.holder.host().store;
        Ok(self.holder.clock().paused(retry_while_unavailable(|| store.charge(self.account, call, usage))).await?)
    }
}

/// Why the step ends, and what would help. `room` is the output tokens that the model was given.
fn explain(stop: &Stop, model: &dyn Model, room: u32) -> String {
    let advice = match stop {
        Stop::CutOff if room < model.max_output_tokens() => {
            format!(" at {room} tokens, which is all that the cap on tokens or cost left it")
        }
        Stop::CutOff => format!(" at {room} tokens, thinking included: raise --model-output-tokens"),
        Stop::ContextFull => ": lower --condenser-max-size".to_owned(),
        _ => String::new(),
    };
    format!("the model {} {stop}{advice}", model.name())
}

fn exceeded(budget: &Budget, total: &Usage) -> Option<String> {
    let over = |cap: Option<u64>, used: u64| cap.filter(|cap| used > *cap);
    let calls = over(budget.calls, total.calls).map(|cap| format!("{cap} calls"));
    let tokens = over(budget.tokens, total.tokens()).map(|cap| format!("{cap} tokens"));
    calls.or(tokens).or_else(|| over(budget.micro_usd, total.micro_usd).map(|cap| format!("${}", cap as f64 / 1e6)))
}
