//! A model behind a provider's HTTP API, with time-outs, retries and a cap on calls in flight.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use async_trait::async_trait;
use tokio::sync::Semaphore;
use tracing::Instrument;
use troupe_protocol::fold_space;

use super::endpoint::Endpoint;
use super::incoming::{self, Incoming};
use super::outgoing::Outgoing;
use super::retry::Failure;
use super::workarounds::{Workaround, Workarounds};
use super::{CallStyle, Completion, Model, ModelError, ModelOptions, ModelSetupError, Price, Reply, Request, Stop};
use super::{DEFAULT_OUTPUT_TOKENS, ToolDefinition, call_ids, json_style, prices};

/// Anthropic's SDK takes little more than this without streaming.
const OUTPUT_TOKENS_WITH_THINKING: u32 = 16_384;
/// In characters: a gateway's error may be a whole page.
const LONGEST_CAUSE: usize = 400;

/// Share one among all conversations, since the cap on calls in flight is its own.
pub struct ProviderModel {
    options: ModelOptions,
    endpoint: Endpoint,
    client: genai::Client,
    in_flight: Semaphore,
    /// Those that the server is known to need.
    workarounds: Mutex<Workarounds>,
}

impl ProviderModel {
    /// Checks the options and finds the key. Nothing is sent yet.
    pub fn new(options: ModelOptions) -> Result<Self, ModelSetupError> {
        let endpoint = Endpoint::new(&options, |name| std::env::var(name).ok())?;
        let out_of_range = |setting, allowed| Err(ModelSetupError::OutOfRange { setting, allowed });
        if options.temperature.is_some_and(|temperature| !(0.0..=2.0).contains(&temperature)) {
            return out_of_range("temperature", "from 0 to 2");
        }
        if options.max_in_flight == 0 {
            return out_of_range("cap on calls in flight", "at least 1");
        }
        if options.timeout.is_zero() {
            return out_of_range("time-out", "more than 0");
        }
        if options.max_output_tokens == Some(0) {
            return out_of_range("room for output", "at least 1 token");
        }
        let workarounds = Workarounds::foreseen(&endpoint);
        if options.temperature.is_some() && workarounds.has(Workaround::NoTemperature) {
            tracing::warn!(model = options.name, "this model takes no temperature, so none is sent");
        }
        let client = genai::Client::builder().build().map_err(|cause| ModelSetupError::Client(cause.to_string()))?;
        let in_flight = Semaphore::new(options.max_in_flight.min(Semaphore::MAX_PERMITS));
        Ok(Self { options, endpoint, client, in_flight, workarounds: Mutex::new(workarounds) })
    }

    async fn reply_to(&self, request: &Request) -> Result<Completion, ModelError> {
        let (sent, json_tools) = match self.options.calls {
            CallStyle::Native => (Cow::Borrowed(request), None),
            CallStyle::Json => (Cow::Owned(json_style::as_plain(request)), Some(request.tools.as_slice())),
        };
        let Incoming { mut reply, mut stop, cache_writes } = self.ask(&sent, json_tools).await?;

        incoming::estimate_missing_tokens(&mut reply, &sent, self.sees_images());
        let usage = &mut reply.usage;
        // A token that is written to the cache costs a quarter more.
        let billed_input = usage.input_tokens.saturating_add(cache_writes.div_ceil(4));
        usage.micro_usd = self.price().map_or(0, |price| price.micro_usd(billed_input, usage.output_tokens));
        if json_tools.is_some()
            && let Some((thought, call)) = json_style::parse(&reply.text)
        {
            (reply.text, reply.calls) = (thought, vec![call]);
            // A small model may write its whole call, and then blanks until its room runs out.
            stop.take_if(|stop| *stop == Stop::CutOff);
        }
        if let Some(Stop::Refused(why) | Stop::Other(why)) = &mut stop {
            *why = self.fit_to_show(why);
        }
        call_ids::make_unique(&mut reply.calls, &request.turns);
        Ok(Completion::new(reply, stop))
    }

    async fn ask(&self, request: &Request, json_tools: Option<&[ToolDefinition]>) -> Result<Incoming, ModelError> {
        let mut workarounds = self.known_workarounds().clone();
        let (mut retries, mut on_trial) = (0, Vec::new());
        let (endpoint, temperature, vision) = (&self.endpoint, self.options.temperature, self.sees_images());
        loop {
            let outgoing = Outgoing { request, json_tools, endpoint, workarounds: &workarounds, temperature, vision };
            let failure = match self.ask_once(&outgoing).await {
                Ok(incoming) => {
                    self.keep(on_trial);
                    return Ok(incoming);
                }
                Err(failure) => failure,
            };
            if failure.status.is_some()
                && let Some(workaround) = workarounds.asked_for(&failure.cause, outgoing.wire(), temperature.is_some())
            {
                workarounds.add(workaround);
                on_trial.push(workaround);
                continue;
            }
            let cause = self.fit_to_show(&failure.cause);
            if !failure.is_transient || retries == self.options.retries {
                let tries = if retries == 0 { String::new() } else { format!(", tried {} times", retries + 1) };
                let was_sent_on = on_trial.contains(&Workaround::UseResponses);
                let api = if was_sent_on { ", at /responses as it asked" } else { "" };
                let cause = format!("{cause} ({}{api}{tries})", endpoint.origin());
                return Err(ModelError { model: self.options.name.clone(), cause });
            }
            let wait = failure.wait(retries, fastrand::f64());
            tracing::info!(model = self.options.name, cause, ?wait, "asking the model again");
            tokio::time::sleep(wait).await;
            retries += 1;
        }
    }

    async fn ask_once(&self, outgoing: &Outgoing<'_>) -> Result<Incoming, Failure> {
        // The wait for a turn is no part of the time-out. The semaphore is never closed.
        let _turn = self.in_flight.acquire().await;
        let (limit, wire, (chat, options)) = (self.options.timeout, outgoing.wire(), outgoing.build());
        let call = self.client.exec_chat(self.endpoint.target(wire), chat, Some(&options));
        let outcome = tokio::time::timeout(limit, call).await;
        incoming::read(outcome.map_err(|_| Failure::transient(format!("timed out after {limit:?}")))?, wire)
    }

    fn known_workarounds(&self) -> MutexGuard<'_, Workarounds> {
        self.workarounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Only workarounds that led to an answer are kept, so that one misread refusal changes no later call.
    fn keep(&self, proven: Vec<Workaround>) {
        for workaround in proven {
            if self.known_workarounds().add(workaround) {
                tracing::warn!(
                    model = self.options.name,
                    ?workaround,
                    "the server refused a request until it was changed"
                );
            }
        }
    }

    /// One short line with no credential and nothing that a terminal would obey.
    fn fit_to_show(&self, cause: &str) -> String {
        let cause = self.endpoint.conceal(cause).replace(char::is_control, " ");
        fold_space(&cause).chars().take(LONGEST_CAUSE).collect()
    }
}

impl fmt::Debug for ProviderModel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("ProviderModel").field(&self.options).finish()
    }
}

#[async_trait]
impl Model for ProviderModel {
    fn name(&self) -> &str {
        &self.options.name
    }

    fn temperature(&self) -> Option<f64> {
        self.options.temperature.filter(|_| !self.endpoint.family.refuses_temperature())
    }

    fn sees_images(&self) -> bool {
        self.options.vision.unwrap_or(!self.endpoint.is_custom)
    }

    fn price(&self) -> Option<Price> {
        self.options.price.or_else(|| prices::list_price(&self.endpoint.model).filter(|_| self.endpoint.is_branded))
    }

    fn max_output_tokens(&self) -> u32 {
        let usual = if self.endpoint.family.thinks() { OUTPUT_TOKENS_WITH_THINKING } else { DEFAULT_OUTPUT_TOKENS };
        self.options.max_output_tokens.unwrap_or(usual)
    }

    async fn complete(&self, request: &Request) -> Result<Reply, ModelError> {
        Ok(self.complete_or_stop(request).await?.reply)
    }

    async fn complete_or_stop(&self, request: &Request) -> Result<Completion, ModelError> {
        // The request and the reply hold users' text, so only their sizes are recorded.
        let span = tracing::debug_span!("model", model = self.options.name);
        let started = Instant::now();
        let completion = self.reply_to(request).instrument(span.clone()).await;
        let usage = completion.as_ref().ok().map(|completion| &completion.reply.usage);
        span.in_scope(|| {
            tracing::debug!(
                duration_ms = started.elapsed().as_millis() as u64,
                ok = completion.is_ok(),
                input_tokens = usage.map(|usage| usage.input_tokens),
                output_tokens = usage.map(|usage| usage.output_tokens),
                "model call ended"
            );
        });
        completion
    }
}
