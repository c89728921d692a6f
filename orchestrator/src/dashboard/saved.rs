//! A batch's pages as files, which open from disk.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use askama::Template;
use tokio::time::{Instant, timeout_at};
use troupe_protocol::{BatchResults, BatchSpec, BlobId, Look, Role, TestResult};
use troupe_store::StoreError;

use super::assets::ASSETS;
use super::batch::BatchPage;
use super::kin::Kin;
use super::lineage::Lineage;
use super::links::{Contents, FOLDER, Links};
use super::parts::render;
use super::selection::{Filter, Selection};
use super::snapshot_frame;
use super::thread::{Log, ThreadPage};
use super::trace::saved_blob;
use crate::batch::Source;
use crate::report::causes::urgency;

const INDEX: &str = "index.html";
/// In the head of every page.
const SIGNATURE: &str = r#"<meta name="generator" content="Troupe"/>"#;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReportError {
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} is not a report of Troupe's, and would be lost: choose another folder", .0.display())]
    Foreign(PathBuf),
}

/// A folder that a report can be written to. Nothing in it is ever removed.
pub struct ReportFolder(PathBuf);

type Blobs = Vec<(BlobId, Vec<u8>)>;

/// The log of each of a test's attempts, and those of their screenshots and traces' blobs that are not saved yet.
type Evidence = (Vec<Log>, Blobs, Blobs);

async fn evidence(source: &dyn Source, test: &TestResult, saved: &Contents) -> Result<Evidence, StoreError> {
    let (mut logs, mut pictures, mut traced) = (Vec::new(), Vec::new(), Vec::new());
    for attempt in &test.attempts {
        let log = Log::read(source, &attempt.thread_id).await?.unwrap_or_default();
        for blob in log.screenshots.difference(&saved.screenshots) {
            pictures.extend(source.blob(&attempt.thread_id, blob).await?.map(|jpeg| (blob.clone(), jpeg)));
        }
        for blob in log.traces.blobs().difference(&saved.trace_blobs) {
            traced.extend(source.blob(&attempt.thread_id, blob).await?.map(|packed| (blob.clone(), packed)));
        }
        logs.push(log);
    }
    Ok((logs, pictures, traced))
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> ReportError {
    move |cause| ReportError::Write { path: path.to_owned(), cause }
}

fn write_page(path: &Path, page: &impl Template) -> Result<(), ReportError> {
    render(page).map_err(io::Error::other).and_then(|html| fs::write(path, html)).map_err(cannot_write(path))
}

impl ReportFolder {
    /// Finds out before a night's run, and not after it. An earlier report there is left as it is.
    pub fn checked(folder: &Path) -> Result<Self, ReportError> {
        let (index, inner) = (folder.join(INDEX), folder.join(FOLDER));
        match fs::read(&index) {
            Ok(page) if page.is_empty() || String::from_utf8_lossy(&page).contains(SIGNATURE) => {
                fs::OpenOptions::new().append(true).open(&index).map_err(cannot_write(&index))?;
            }
            Ok(_) => return Err(ReportError::Foreign(index)),
            Err(cause) if cause.kind() == ErrorKind::NotFound => {}
            Err(cause) => return Err(cannot_write(&index)(cause)),
        }
        fs::create_dir_all(&inner).map_err(cannot_write(folder))?;
        for place in [inner.parent().filter(|parent| parent.is_dir()).unwrap_or(Path::new(".")), &inner] {
            tempfile::tempfile_in(place).map_err(cannot_write(place))?;
        }
        Ok(Self(folder.to_owned()))
    }

    /// The index is always written, and the attempts that can be read within `patience`, failures first. Returns why
    /// some are missing, if any are.
    pub async fn write(
        &self,
        source: &dyn Source,
        batch: &BatchSpec,
        results: &BatchResults,
        patience: Duration,
    ) -> Result<Option<String>, ReportError> {
        let (deadline, inner) = (Instant::now() + patience, self.0.join(FOLDER));
        fs::create_dir_all(&inner).map_err(cannot_write(&inner))?;
        for (name, _, text) in ASSETS {
            self.write_file(name, text.as_bytes())?;
        }
        self.write_file(snapshot_frame::NAME, snapshot_frame::page().as_bytes())?;
        let selection = Selection::all(results);
        let histories = timeout_at(Instant::now() + patience / 2, selection.histories(source)).await;
        let histories = histories.ok().and_then(Result::ok).unwrap_or_default();

        let lineage = timeout_at(deadline, Lineage::read(source, &batch.id)).await.unwrap_or_default();

        let (mut saved, mut gap) = (Contents::default(), None);
        let mut tests: Vec<_> = results.tests.iter().chain(&results.hooks).collect();
        tests.sort_by_key(|test| (urgency(test.verdict), test.role != Role::Test));
        for test in tests.into_iter().filter(|test| !test.attempts.is_empty()) {
            match timeout_at(deadline, evidence(source, test, &saved)).await {
                Ok(Err(error)) => gap = Some(error.to_string()),
                Ok(Ok(evidence)) if Instant::now() < deadline => self.write_test(batch, test, evidence, &mut saved)?,
                _ => gap = Some("there was no time to read them".to_owned()),
            }
            if gap.is_some() {
                break;
            }
        }
        let filter = Filter::default();
        let mut index = BatchPage::new(Links::FromIndex(&saved), batch, results, &filter, &selection, &histories);
        index.gap = gap.clone();
        index.lineage = lineage;
        write_page(&self.0.join(INDEX), &index).map(|()| gap)
    }

    fn write_file(&self, name: &str, bytes: &[u8]) -> Result<(), ReportError> {
        let path = self.0.join(FOLDER).join(name);
        fs::write(&path, bytes).map_err(cannot_write(&path))
    }

    fn write_test(
        &self,
        batch: &BatchSpec,
        test: &TestResult,
        (logs, pictures, traced): Evidence,
        saved: &mut Contents,
    ) -> Result<(), ReportError> {
        for (blob, bytes) in pictures {
            saved.pngs.extend(bytes.starts_with(Look::PNG_SIGNATURE).then(|| blob.clone()));
            self.write_file(&saved.file_of(&blob), &bytes)?;
            saved.screenshots.insert(blob);
        }
        for (blob, packed) in traced {
            let Some((name, text)) = saved_blob(&blob, &packed) else { continue };
            self.write_file(&name, text.as_bytes())?;
            saved.trace_blobs.insert(blob);
        }
        saved.threads.extend(test.attempts.iter().map(|attempt| attempt.thread_id.clone()));
        let unit = test.attempts.first().and_then(|attempt| batch.units.get(attempt.unit as usize));
        let kin = Kin {
            batch: Some(batch.id.clone()),
            test: unit.map(|unit| unit.test.clone()),
            attempts: test.attempts.clone(),
            ..Kin::default()
        };
        test.attempts.iter().zip(&logs).try_for_each(|(attempt, log)| {
            let page = ThreadPage::new(Links::FromAttempt(saved), &attempt.thread_id, log, &kin, None);
            write_page(&self.0.join(FOLDER).join(format!("{}.html", attempt.thread_id)), &page)
        })
    }
}
