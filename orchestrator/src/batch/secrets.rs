//! Which secrets a worker must have to run a unit, and how to say that it lacks one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use serde_json::{Value, json};
use troupe_protocol::{BatchSpec, BlobId, RecordingMode, RunSettings, StepSpec, Unit};
use troupe_store::{Blob, LiveWorker};
use troupe_worker::needs::{LISTS_SECRETS, has_unlisted_secrets, is_offered, needed_secret, secret_need};
use troupe_worker::secrets::is_stored_in_parts;
use troupe_worker::template::secrets_named;

/// Needs are part of a queue's name, which PostgreSQL can index up to about 2,700 bytes. A secret past this limit is
/// asked of no worker, and its step ends as `error` on one that lacks it.
const MAX_NEEDS_BYTES: usize = 2_000;

/// For each unit of `batch`, its secrets as needs of a queue. `in_readings` are those that each unit's readings name,
/// and `uploads` are the contents of the units' files.
///
/// A worker of the first release offers no secret, whichever it has. While one is live, a secret that none of
/// `workers` offers is left out, so that such a fleet still runs its tests.
pub(super) fn secret_needs(
    batch: &BatchSpec,
    in_readings: Vec<BTreeSet<String>>,
    uploads: &[Blob],
    workers: &[LiveWorker],
) -> Vec<Vec<String>> {
    let has_older_worker =
        workers.iter().any(|worker| has_unlisted_secrets(worker) && !worker.draining && worker.only.is_none());
    let may_ask = |need: &String| !has_older_worker || is_offered(need, workers);
    // Only text has placeholders.
    let in_file = |blob: &Blob| secrets_named(str::from_utf8(&blob.bytes).unwrap_or_default(), &BTreeMap::new());
    let in_files: HashMap<&BlobId, BTreeSet<String>> = uploads.iter().map(|blob| (&blob.id, in_file(blob))).collect();
    let named_by = |(unit, mut names): (&Unit, BTreeSet<String>)| {
        let Unit { test, settings, files, .. } = unit;
        names.extend(in_base_url(settings));
        names.extend(settings.browser.clone().texts_mut().flat_map(|text| secrets_named(text, &settings.vars)));
        for step in &test.steps {
            names.extend(secrets_named(&step.text, &settings.vars));
            names.extend(in_recording(step, settings));
        }
        names.extend(files.values().filter_map(|id| in_files.get(id)).flatten().cloned());
        names
    };
    let own: Vec<BTreeSet<String>> = batch.units.iter().zip(in_readings).map(named_by).collect();
    let in_parts: HashSet<&BlobId> =
        uploads.iter().filter(|blob| is_stored_in_parts(&blob.bytes)).map(|blob| &blob.id).collect();
    let needs = |(unit, names): (&Unit, &BTreeSet<String>)| {
        // The cookies, storage and files that a setup leaves may hold its secrets.
        let inherited = unit.setup.and_then(|position| own.get(position as usize)).into_iter().flatten();
        let mut bytes = 0;
        let fits = |need: &String| {
            bytes += need.len() + 1;
            bytes <= MAX_NEEDS_BYTES
        };
        let inherited = inherited.filter(|name| !names.contains(*name));
        let secrets = names.iter().chain(inherited).map(|name| secret_need(name)).filter(may_ask).take_while(fits);
        // Only a worker that lists its secrets can restore such a file.
        let setup = unit.setup.and_then(|position| batch.units.get(position as usize));
        let has_parts =
            [unit].into_iter().chain(setup).flat_map(|unit| unit.files.values()).any(|id| in_parts.contains(id));
        secrets.chain(has_parts.then(|| LISTS_SECRETS.to_owned())).collect()
    };
    batch.units.iter().zip(&own).map(needs).collect()
}

pub(super) fn in_base_url(settings: &RunSettings) -> BTreeSet<String> {
    secrets_named(settings.base_url.as_deref().unwrap_or_default(), &settings.vars)
}

pub(super) fn in_recording(step: &StepSpec, settings: &RunSettings) -> BTreeSet<String> {
    let Some(recorded) = step.recorded.as_ref().filter(|_| settings.recordings != RecordingMode::Off) else {
        return BTreeSet::new();
    };
    let (mut names, mut unread) = (BTreeSet::new(), vec![json!(recorded.actions), json!(recorded.checks)]);
    while let Some(value) = unread.pop() {
        match value {
            Value::String(text) => names.extend(secrets_named(&text, &settings.vars)),
            Value::Array(items) => unread.extend(items),
            Value::Object(fields) => unread.extend(fields.into_iter().map(|(_, field)| field)),
            _ => {}
        }
    }
    names
}

/// Tells a person that no worker meets `needs`, as [`unserved`](super::unserved) gives them, and what to do.
pub fn explain_unserved(needs: &[String]) -> String {
    let secrets = needs.iter().filter_map(|need| needed_secret(need));
    let variables: Vec<String> = secrets.map(|name| format!("TROUPE_SECRET_{name}")).collect();
    let advice = match variables.is_empty() {
        true => String::new(),
        false => format!(", with {} set", variables.join(" and ")),
    };
    let flag = if needs.iter().any(|need| need == troupe_worker::needs::MAIL) { " --mail URL" } else { "" };
    format!(
        "no live worker can take tests that need: {}. Start one with `troupe worker{flag}`{advice}",
        needs.join(", ")
    )
}

#[cfg(test)]
mod tests {
    use troupe_protocol::{BatchOptions, WorkerId};
    use troupe_worker::Secrets;

    use super::*;

    #[test]
    fn an_upload_that_the_first_release_cannot_restore_is_kept_from_its_workers() {
        let secrets = Secrets::from_iter([("P".to_owned(), "hunter2".to_owned())]);
        let uploads = [&b"hunter2"[..], b"\xffhunter2"].map(|bytes| Blob::new(secrets.conceal_file(bytes.to_vec())));
        let test = json!({"id": "t", "name": "", "suite": "", "file": "", "line": 1, "steps": [], "restart": true});
        let unit = |upload: &Blob| {
            serde_json::from_value(json!({"test": test, "settings": {}, "files": {"a": upload.id}})).unwrap()
        };
        let batch = BatchSpec::new(BatchOptions::default(), uploads.iter().map(unit).collect());
        let (offers, threads) = (vec!["browser".to_owned()], Vec::new());
        let older = LiveWorker { id: WorkerId::new("older"), offers, only: None, slots: 1, threads, draining: false };
        assert_eq!(secret_needs(&batch, vec![BTreeSet::new(); 2], &uploads, &[older]), [vec![], vec![LISTS_SECRETS]]);
    }
}
