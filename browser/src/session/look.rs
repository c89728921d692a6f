//! Reading the page without changing it: snapshots and outlines.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use troupe_protocol::Target;

use super::search::{Search, Sought, Survey, best_rank};
use super::wait::Halt;
use super::{Session, Want};
use crate::{BrowserError, Miss};

/// A page that does not answer in this time is hung, and the step that finds it so will say so.
pub(super) const PATIENCE: Duration = Duration::from_secs(5);

/// The page in brief. The texts may hold secrets.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Snapshot {
    pub url: String,
    pub title: String,
    pub text: String,
    /// The role and name of each visible control.
    pub controls: Vec<String>,
    /// The value of each visible field.
    pub values: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Described {
    pub target: Target,
    /// It is in a dialog or a banner that floats over the page.
    pub overlay: bool,
}

#[derive(Deserialize)]
struct Outline {
    lines: Vec<String>,
    references: u64,
}

#[derive(Deserialize)]
struct Placed {
    #[serde(flatten)]
    described: Described,
    /// Among its like in its own frame, from 1.
    place: usize,
}

impl Session {
    /// None for a page that is hung or never stops loading.
    pub async fn snapshot(&self) -> Result<Option<Snapshot>, BrowserError> {
        let read = || async {
            let mut snapshots = self.in_each::<Snapshot>(&self.views().await?, "snapshot", ()).await?.into_iter();
            let mut page = snapshots.next().ok_or(Halt::Stale)?;
            // Not their controls: an advertisement has new links each time.
            for framed in snapshots {
                page.text += &format!("\n{}", framed.text);
                page.values.extend(framed.values);
            }
            Ok(page)
        };
        let behind_dialog = |(url, dialog): (String, String)| Snapshot {
            url,
            controls: vec![dialog.clone()],
            text: dialog,
            ..Snapshot::default()
        };
        Ok(self.look(read).await?.or_else(|| self.open_dialog().map(behind_dialog)))
    }

    /// The tab's URL, and the dialog in words.
    fn open_dialog(&self) -> Option<(String, String)> {
        let seen = self.watcher.seen();
        let dialog = seen.dialogs.open.as_ref()?;
        Some((seen.tab()?.url.clone(), format!("{} \"{}\"", dialog.kind, dialog.message)))
    }

    /// The HTTP status that the page came with.
    pub fn status(&self) -> Option<u16> {
        self.tab().ok().map(|tab| tab.status)
    }

    /// The page as lines of text, with a reference such as `[3]` before each control.
    pub async fn outline(&self) -> Result<Option<Vec<String>>, BrowserError> {
        let read = || async {
            let views = self.staying_views().await?;
            self.uncover_off_the_clock(&views).await?;
            let (mut lines, mut references, mut taken) = (Vec::new(), Vec::new(), 0);
            for view in views {
                let own: Outline = self.script_in(&view.world, "outline", (taken,)).await?;
                match view.path.is_empty() {
                    true => lines.extend(own.lines),
                    false => lines.extend(["In a frame:".to_owned()].into_iter().chain(own.lines.into_iter().skip(2))),
                }
                references.push((view.world, taken..taken + own.references));
                taken += own.references;
            }
            let mut others = self.watcher.seen().tabs.clone();
            others.pop();
            if !others.is_empty() && lines.len() >= 2 {
                lines.insert(2, format!("Other tabs: \"{}\"", self.titles(&others).await?.join("\", \"")));
            }
            self.watcher.seen().references = references;
            Ok(lines)
        };
        let behind_dialog = |(url, dialog)| vec![format!("URL: {url}"), format!("Waiting for an answer: {dialog}")];
        Ok(self.look(read).await?.or_else(|| self.open_dialog().map(behind_dialog)))
    }

    /// Turns a reference from the last outline into a target that lasts. Rows are named in the words of `step`.
    pub async fn describe(
        &self,
        reference: u64,
        want: Want,
        step: &str,
    ) -> Result<Result<Described, Miss>, BrowserError> {
        let unknown = || Miss::other(format!("there is no element [{reference}] on the page"), []);
        let references = self.watcher.seen().references.clone();
        let holder = references.into_iter().find(|(_, taken)| taken.contains(&reference.wrapping_sub(1)));
        let Some((world, taken)) = holder else { return Ok(Err(unknown())) };
        let read = || async {
            let views = self.staying_views().await?;
            let Some(own) = views.iter().position(|view| view.world == world) else { return Ok(Err(unknown())) };
            let arguments = (reference - taken.start, want, step);
            let sought = self.script_in::<Sought<Placed>>(&world, "describeReference", arguments).await?;
            let Placed { mut described, place } = match sought.into_result() {
                Ok(placed) if views.len() > 1 => placed,
                other => return Ok(other.map(|placed| placed.described)),
            };
            let alike = Search::new(&Target { nth: Some(1), ..described.target.clone() }, want);
            let surveys = self.survey(&views, &alike).await?;
            let rank = best_rank(&surveys);
            if surveys[own].rank != rank {
                return Ok(Err(Miss::other("another frame has a better match for its name", [])));
            }
            let count =
                |some: &[Survey]| some.iter().filter(|one| one.rank == rank).map(|one| one.count).sum::<usize>();
            if count(&surveys) > surveys[own].count {
                described.target.nth = i32::try_from(count(&surveys[..own]) + place).ok();
            }
            Ok(Ok(described))
        };
        Ok(self.look(read).await?.unwrap_or_else(|| Err(Miss::other("the page does not respond", []))))
    }

    /// Reads from a ready page, again if it changes under the reading.
    pub(super) async fn look<T, F>(&self, read: impl Fn() -> F) -> Result<Option<T>, BrowserError>
    where
        F: Future<Output = Result<T, Halt>>,
    {
        let keep_trying = async {
            loop {
                self.wait_until(|seen| {
                    seen.is_ready() || (seen.stuck && seen.tab().is_some_and(|tab| !tab.is_leaving()))
                })
                .await?;
                match Box::pin(read()).await {
                    Ok(value) => return Ok(value),
                    Err(Halt::Browser(error)) => return Err(error),
                    Err(Halt::Stale | Halt::Miss(_)) => tokio::time::sleep(Duration::from_millis(5)).await,
                }
            }
        };
        let patience = if self.watcher.seen().stuck { PATIENCE / 10 } else { self.patience };
        tokio::select! {
            biased;
            // No script runs behind a dialog.
            stopped = self.wait_until(|seen| seen.dialogs.open.is_some()) => stopped.map(|()| None),
            read = self.clock.until(self.deadline(patience).0, keep_trying) => read.transpose(),
        }
    }

    pub(super) async fn script_when_ready<T: DeserializeOwned>(
        &self,
        function: &str,
        arguments: impl Serialize,
    ) -> Result<T, Halt> {
        self.look(|| self.script(function, &arguments)).await?.ok_or(Halt::Stale)
    }
}
