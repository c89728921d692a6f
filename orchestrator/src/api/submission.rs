//! From the body of a submission to a batch, or to everything that is wrong with it.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use troupe_protocol::{BatchExtras, BatchSpec, RecordingMode, Role, RunSettings, encode};
use troupe_store::Blob;
use troupe_worker::Host;

use super::limits::{MAX_BATCH_BYTES, MAX_SUITES, MAX_TESTS};
use super::options::{Options, take_extras};
use super::refusal::Refusal;
use crate::batch::{Plan, Prepared, Purpose, Upload, Uploads, keep_last_failed, repeat_each};
use crate::suite::{Loaded, PhraseFile, Problem, SuiteFile, load_texts_with_phrases};

/// Suites to run, as JSON under `suites`, as the text of files under `files`, or both.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Submission {
    #[serde(default)]
    #[schemars(schema_with = "suites")]
    suites: Vec<Box<RawValue>>,
    #[serde(default)]
    files: Vec<SuiteFile>,
    /// Files of phrases, pages and regions. A `phrases.yaml` under `files` applies in its folder and below.
    #[serde(default)]
    phrases: Vec<PhraseFile>,
    /// The files that the tests upload.
    #[serde(default)]
    uploads: Vec<Upload>,
    #[schemars(with = "Option<Options>")]
    options: Option<Map<String, Value>>,
}

/// What is to be queued.
pub(super) struct Ready {
    pub batch: BatchSpec,
    pub uploads: Vec<Blob>,
    pub extras: BatchExtras,
    pub warnings: Vec<Problem>,
}

/// A suite's reader is more lenient than a schema can say, and has better messages.
fn suites(_: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "description": "Each is what a JSON suite file holds: an object with `tests`, or a bare list of tests.",
        "type": "array",
        "maxItems": MAX_SUITES,
        "items": {"type": ["object", "array"]},
        "examples": [[{
            "name": "Shop",
            "base_url": "http://127.0.0.1:3000",
            "tests": [{"id": "TC-001", "steps": ["Go to /login", "Verify \"Sign in\" is visible"]}],
        }]],
    })
}

impl Submission {
    pub async fn into_batch(self, host: &Host) -> Result<Ready, Refusal> {
        if self.suites.len() + self.files.len() + self.phrases.len() > MAX_SUITES {
            return Err(Refusal::too_large(format!("a batch has at most {MAX_SUITES} suites")));
        }
        let (mut given, mut problems) = (self.options.unwrap_or_default(), Vec::new());
        let mut extras = take_extras(&mut given, &mut problems);
        let options = Options::read(given, &mut problems);
        let plan = Plan {
            purpose: Purpose::Submit,
            filter: options.filter(&mut problems),
            options: options.of_batch(&mut problems),
            settings: RunSettings { vars: std::mem::take(&mut extras.vars), ..options.steps.settings(&mut problems) },
            secrets: host.secrets.clone(),
        };
        let inline = (1..).zip(&self.suites).map(|(nth, suite): (usize, _)| SuiteFile {
            name: format!("suite-{nth}.json"),
            text: suite.get().to_owned(),
            ..SuiteFile::default()
        });
        let mut files: Vec<SuiteFile> = inline.chain(self.files).collect();
        if plan.settings.recordings == RecordingMode::Off {
            files.iter_mut().for_each(|file| file.recordings = None);
        }
        let Loaded { suites, phrases, problems: unreadable, warnings: mut all_warnings, .. } =
            load_texts_with_phrases(&files, &options.columns(&mut problems), &self.phrases);
        extras.phrases = phrases;
        let written: usize = suites.iter().map(|suite| suite.tests.len()).sum();
        within_limit(written)?;
        problems.extend(unreadable);
        let mut uploads = Uploads::among(self.uploads);
        let Prepared { mut batch, problems: unfit, warnings } = plan.prepare_with(suites, &mut uploads, &mut extras);
        all_warnings.extend(warnings);
        problems.extend(unfit);
        Refusal::if_any(problems)?;
        if written == 0 {
            return Err(Refusal::invalid("there are no tests: give suites under \"suites\" or \"files\""));
        } else if batch.units.is_empty() {
            return Err(Refusal::invalid(format!("no test matches tags and grep, of the {written} that there are")));
        }
        if options.last_failed == Some(true) {
            keep_last_failed(host.store.as_ref(), &mut batch).await?;
            if batch.units.is_empty() {
                return Err(Refusal::invalid("no test failed when it last ran on this store"));
            }
        }
        options.repeat_each.into_iter().try_for_each(|times| repeat(&mut batch, times.into()))?;
        Ok(Ready { uploads: uploads.into_blobs(&batch), batch, extras, warnings: all_warnings })
    }
}

fn within_limit(tests: usize) -> Result<(), Refusal> {
    match tests {
        ..=MAX_TESTS => Ok(()),
        _ => Err(Refusal::too_large(format!("a batch has at most {MAX_TESTS} tests, and this one has {tests}"))),
    }
}

fn repeat(batch: &mut BatchSpec, times: usize) -> Result<(), Refusal> {
    within_limit(batch.units.iter().filter(|unit| unit.role == Role::Test).count() * times)?;
    if encode(batch).len().saturating_mul(times) > MAX_BATCH_BYTES {
        return Err(Refusal::too_large(format!("repeated, the batch passes the limit of {MAX_BATCH_BYTES} bytes")));
    }
    repeat_each(batch, times);
    Ok(())
}
