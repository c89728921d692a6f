//! The options of a submission: the flags of `troupe submit` as JSON. None names a model, a key or a path.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use regex::Regex;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value, json};
use troupe_protocol::{
    BatchExtras, BatchOptions, Budget, Isolation, RecordingMode, RunSettings, Screenshots, TraceMode,
};
use troupe_worker::check_base_url;

use super::limits::MAX_URL_BYTES;
use crate::batch::check_vars;
use crate::suite::{Columns, Filter, Problem};

const STRICT: &str = "strict";
const TRACE: &str = "trace";
const ISOLATION: &str = "isolation";
const VARS: &str = "vars";
const NAVIGATION_TIMEOUT: &str = "navigation_timeout";
const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
const MILLISECOND: Duration = Duration::from_millis(1);

/// `500ms`, `5s`, `2m`, or a number of seconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Time(pub Duration);

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct StepOptions {
    /// The site under test, in place of the suites' `base_url`.
    pub base_url: Option<String>,
    /// How long a step waits for its target or its check.
    pub step_timeout: Option<Time>,
    pub screenshots: Option<Screenshots>,
    pub recordings: Option<RecordingMode>,
    /// The most turns that the model gets for one step.
    pub max_turns: Option<u32>,
    /// The most calls to the model.
    pub max_calls: Option<u64>,
    pub max_tokens: Option<u64>,
    /// In US dollars.
    #[schemars(range(min = 0))]
    pub max_cost: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(transform = describe_extras)]
pub struct Options {
    #[serde(flatten)]
    pub steps: StepOptions,
    /// Further attempts at a test that does not pass.
    pub retries: Option<u32>,
    /// How long a test may take, unless it says otherwise.
    pub timeout: Option<Time>,
    /// What is not done this long after the batch was submitted is cancelled.
    pub time_limit: Option<Time>,
    /// Only tests whose tags fit, as in `smoke and not slow`.
    pub tags: Option<String>,
    /// Only tests whose id or name matches this regular expression.
    pub grep: Option<String>,
    /// Names the columns of tables, as in `title=Case,steps=Procedure`.
    pub columns: Option<String>,
    /// Batches of a higher priority go first.
    #[schemars(range(min = -100, max = 100))]
    pub priority: Option<i8>,
    /// The rest is cancelled once this many tests have failed or could not be judged.
    pub max_failures: Option<NonZeroUsize>,
    #[schemars(range(min = 1, max = 1000))]
    pub repeat_each: Option<u16>,
    /// Only tests whose latest verdict in this store is `failed` or `error`.
    pub last_failed: Option<bool>,
    /// The most actions in one attempt.
    pub max_steps: Option<usize>,
}

/// A thread of its own takes only the options that are about steps.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ThreadOptions {
    #[serde(flatten)]
    pub steps: StepOptions,
}

/// Takes out of `given` the options that [`Options`] has no field for, as it is released and can gain none.
pub(super) fn take_extras(given: &mut Map<String, Value>, problems: &mut Vec<Problem>) -> BatchExtras {
    let strict = Option::<bool>::deserialize(given.remove(STRICT).unwrap_or_default());
    let strict = strict.map_err(|error| problems.push(problem(STRICT, error))).unwrap_or_default();
    let limit = Option::<Time>::deserialize(given.remove(NAVIGATION_TIMEOUT).unwrap_or_default());
    let limit = limit.map_err(|error| problems.push(problem(NAVIGATION_TIMEOUT, error))).unwrap_or_default();
    let trace = Option::<TraceMode>::deserialize(given.remove(TRACE).unwrap_or_default());
    let trace = trace.map_err(|error| problems.push(problem(TRACE, error))).unwrap_or_default();
    let isolation = Option::<Isolation>::deserialize(given.remove(ISOLATION).unwrap_or_default());
    let isolation = isolation.map_err(|error| problems.push(problem(ISOLATION, error))).unwrap_or_default();
    let mut extras = BatchExtras::default()
        .with_isolation(isolation)
        .with_trace(trace)
        .with_strict(strict.unwrap_or_default())
        .with_navigation_timeout(limit.map(|Time(limit)| limit));
    let vars = Option::<BTreeMap<String, String>>::deserialize(given.remove(VARS).unwrap_or_default());
    let vars = vars.map(Option::unwrap_or_default).map_err(|error| error.to_string());
    match vars.and_then(|vars| check_vars(&vars).map(|()| vars)) {
        Ok(vars) => extras.vars = vars,
        Err(cause) => problems.push(problem(VARS, cause)),
    }
    extras
}

/// What [`take_extras`] reads. An option that has its default is left out, since an older server would refuse it.
pub(super) fn with_extras(options: &Options, extras: &BatchExtras) -> Value {
    let mut options = json!(options);
    if let Some(limit) = extras.navigation_timeout_ms {
        options[NAVIGATION_TIMEOUT] = json!(Time(Duration::from_millis(limit)));
    }
    if extras.strict {
        options[STRICT] = true.into();
    }
    if extras.trace != TraceMode::default() {
        options[TRACE] = json!(extras.trace);
    }
    if extras.isolation != Isolation::default() {
        options[ISOLATION] = json!(extras.isolation);
    }
    if !extras.vars.is_empty() {
        options[VARS] = json!(extras.vars);
    }
    options
}

fn describe_extras(schema: &mut Schema) {
    let strict = json!({"description": "A loose match fails its step.", "type": ["boolean", "null"]});
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert(STRICT.to_owned(), strict);
        let about = "Which steps have their page kept. With `retry`, the default: a failed one, and all in a retry.";
        let trace = json!({"description": about, "enum": ["on", "off", "retry", null]});
        properties.insert(TRACE.to_owned(), trace);
        let about = "With `context`, no test gets the wiped tab of an earlier one, on any worker.";
        properties.insert(ISOLATION.to_owned(), json!({"description": about, "enum": ["tab", "context", null]}));
        let vars = json!({
            "description": "Variables for all suites, in place of their own of the same names.",
            "type": ["object", "null"],
            "additionalProperties": {"type": "string"},
        });
        properties.insert(VARS.to_owned(), vars);
        let about = "How long a page may take to arrive: a text such as `30s`, or a number of seconds.";
        let limit = json!({"description": about, "type": ["string", "number", "null"]});
        properties.insert(NAVIGATION_TIMEOUT.to_owned(), limit);
    }
}

fn problem(option: &str, cause: impl std::fmt::Display) -> Problem {
    Problem::new("options", None, format!("{option}: {cause}"))
}

impl StepOptions {
    pub(super) fn settings(&self, problems: &mut Vec<Problem>) -> RunSettings {
        let bad_url = self.base_url.as_deref().and_then(|url| match url.len() {
            ..=MAX_URL_BYTES => check_base_url(url).err().map(|error| error.to_string()),
            _ => Some(format!("it is longer than the limit of {MAX_URL_BYTES} bytes")),
        });
        problems.extend(bad_url.iter().map(|cause| problem("base_url", cause)));
        problems.extend(self.max_cost.filter(|cost| *cost < 0.0).map(|_| problem("max_cost", "it is below 0")));
        let usual = RunSettings::default();
        RunSettings {
            // Each test gets a copy, also while further problems are looked for.
            base_url: self.base_url.as_ref().map(|url| url.chars().take(MAX_URL_BYTES).collect()),
            step_timeout_ms: self.step_timeout.map_or(usual.step_timeout_ms, Time::millis),
            screenshots: self.screenshots.unwrap_or(usual.screenshots),
            recordings: self.recordings.unwrap_or(usual.recordings),
            max_turns: self.max_turns.unwrap_or(usual.max_turns),
            budget: Budget {
                calls: self.max_calls,
                tokens: self.max_tokens,
                micro_usd: self.max_cost.map(|cost| (cost * 1e6).round() as u64),
            },
            ..usual
        }
    }
}

impl Options {
    /// Those of `given` that can be read. Each of the others is a problem of its own.
    pub(super) fn read(mut given: Map<String, Value>, problems: &mut Vec<Problem>) -> Self {
        given.retain(|name, value| {
            let alone = Value::Object([(name.clone(), value.clone())].into_iter().collect());
            Self::deserialize(alone).map_err(|error| problems.push(problem(name, error))).is_ok()
        });
        Self::deserialize(Value::Object(given)).unwrap_or_default()
    }

    pub(super) fn filter(&self, problems: &mut Vec<Problem>) -> Filter {
        let tags = self.tags.as_deref().map(str::parse).transpose();
        let grep = self.grep.as_deref().map(Regex::new).transpose();
        Filter {
            tags: tags.map_err(|error| problems.push(problem("tags", error))).unwrap_or_default(),
            grep: grep.map_err(|error| problems.push(problem("grep", error))).unwrap_or_default(),
        }
    }

    pub(super) fn columns(&self, problems: &mut Vec<Problem>) -> Columns {
        let columns = self.columns.as_deref().unwrap_or_default().parse();
        columns.map_err(|error| problems.push(problem("columns", error))).unwrap_or_default()
    }

    pub(super) fn of_batch(&self, problems: &mut Vec<Problem>) -> BatchOptions {
        if self.priority.is_some_and(|priority| !(-100..=100).contains(&priority)) {
            problems.push(problem("priority", "use a number from -100 to 100"));
        }
        if self.repeat_each.is_some_and(|times| !(1..=1000).contains(&times)) {
            problems.push(problem("repeat_each", "use a number from 1 to 1000"));
        }
        let usual = BatchOptions::default();
        BatchOptions {
            retries: self.retries.unwrap_or(usual.retries),
            timeout_ms: self.timeout.map_or(usual.timeout_ms, Time::millis),
            time_limit_ms: self.time_limit.map(Time::millis),
            max_failures: self.max_failures.map(usize::from),
            priority: self.priority.unwrap_or(usual.priority),
            max_steps: self.max_steps,
        }
    }
}

impl Time {
    fn millis(self) -> u64 {
        self.0.as_millis() as u64
    }
}

impl FromStr for Time {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let duration = seconds.or_else(|| humantime::parse_duration(text).ok());
        let usable = duration.filter(|duration| (MILLISECOND..=YEAR).contains(duration));
        usable.map(Self).ok_or("use a time from 1ms to a year, such as 500ms, 5s or 2m")
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{}ms", self.millis()))
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => text.parse(),
            other => other.to_string().parse(),
        }
        .map_err(serde::de::Error::custom)
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "From 1 ms to a year: a text such as `500ms`, `5s` or `2m`, or a number of seconds.",
            "type": ["string", "number"],
            "minimum": MILLISECOND.as_secs_f64(),
            "maximum": YEAR.as_secs(),
        })
    }
}
