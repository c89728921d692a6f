//! Finding the frame that holds a target, wherever in the tab it is.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use troupe_protocol::Target;

use super::Session;
use super::frames::View;
use super::wait::{Halt, Problem};
use crate::{Miss, MissKind};

/// The rank of an exact match that is no control, as in `page/match.js`. Only a lower one cannot be beaten.
const NO_CONTROL: f64 = 100.0;
/// How long a target is waited for before lists are scrolled for it.
pub(super) const SWEEP_DELAY: Duration = Duration::from_millis(300);
/// The script ends a sweep sooner, unless its page hangs.
const LONGEST_SWEEP: Duration = Duration::from_secs(35);

/// The kind of element that an action can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Want {
    Any,
    Control,
    Typeable,
    Choice,
    Checkable,
    Field,
    File,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Search<'a> {
    pub(super) target: Target,
    pub(super) want: Want,
    /// Picks one of a group of radio buttons.
    pub(super) value: Option<&'a str>,
    /// Only a match that cannot be beaten will do.
    sure: bool,
}

/// What one frame has of a target.
#[derive(Debug, Deserialize)]
pub(super) struct Survey {
    /// Lower is better.
    pub(super) rank: Option<f64>,
    pub(super) count: usize,
    pub(super) listed: Vec<String>,
    /// The number of elements in the frame.
    size: usize,
}

/// The script's answer to a search.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Sought<T> {
    Missed(Problem),
    Found(T),
}

impl<T> Sought<T> {
    pub(super) fn into_result(self) -> Result<T, Miss> {
        match self {
            Self::Found(found) => Ok(found),
            Self::Missed(problem) => Err(problem.into_miss(MissKind::Target)),
        }
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(target: &Target, want: Want) -> Self {
        Self { target: target.clone(), want, value: None, sure: false }
    }

    pub(super) fn with_value(self, value: &'a str) -> Self {
        Self { value: Some(value), ..self }
    }
}

pub(super) fn best_rank(surveys: &[Survey]) -> Option<f64> {
    surveys.iter().filter_map(|survey| survey.rank).min_by(f64::total_cmp)
}

impl Session {
    /// Calls `function` with the search and `more` in the one frame that has the target.
    pub(super) async fn ask<T: DeserializeOwned>(
        &self,
        search: &Search<'_>,
        function: &str,
        more: &[Value],
    ) -> Result<(View, T), Halt> {
        let arguments = |search: Search| [&[json!(search)], more].concat();
        let views = self.staying_views().await?;
        // Most steps name a control exactly on a page with no frames, which takes one call.
        if let ([view], None, false) = (&views[..], search.target.nth, self.has_closed_roots(&views)) {
            match self.script_in(&view.world, function, arguments(Search { sure: true, ..search.clone() })).await? {
                Sought::Missed(problem) if problem.unsure => {}
                sought => return Ok((view.clone(), sought.into_result()?)),
            }
        }
        let surveys = self.survey(&views, search).await?;
        let (view, nth) = choose(&views, &surveys, search.target.nth)?;
        let there = Search { target: Target { nth, ..search.target.clone() }, ..search.clone() };
        Ok((view.clone(), self.script_in::<Sought<T>>(&view.world, function, arguments(there)).await?.into_result()?))
    }

    /// What each frame has of the target, its closed shadow roots included wherever they could change the answer.
    pub(super) async fn survey(&self, views: &[View], search: &Search<'_>) -> Result<Vec<Survey>, Halt> {
        let all = || self.in_each(views, "survey", (search,));
        let surveys = all().await?;
        let doubtful = match best_rank(&surveys) {
            None => self.is_uncovering_due(),
            Some(rank) => rank >= NO_CONTROL || search.target.nth.is_some() || self.has_closed_roots(views),
        };
        if doubtful && self.uncover(views).await? { all().await } else { Ok(surveys) }
    }

    /// Scrolls through the lists that do not draw all their items, once in an action, for a target that stays away.
    /// With `growing`, also through those that load more at their end. The time that it takes is not the step's.
    pub(super) async fn sweep(&self, search: &Search<'_>, growing: bool) -> Result<(), Halt> {
        if self.watcher.seen().sweep_due.is_none_or(|due| Instant::now() < due) {
            return Ok(());
        }
        let views = self.staying_views().await?;
        let mut swept = false;
        for view in &views {
            if best_rank(&self.survey(&views, search).await?).is_none() {
                let sweep = self.script_in::<bool>(&view.world, "sweep", (search, growing));
                swept |= self.clock.paused(tokio::time::timeout(LONGEST_SWEEP, sweep)).await.unwrap_or(Ok(true))?;
            }
        }
        self.watcher.seen().sweep_due = (!swept).then(|| Instant::now() + SWEEP_DELAY);
        Ok(())
    }
}

/// The frame with the match that is meant, and its place there. With no match, the frame that can best say so.
fn choose<'a>(views: &'a [View], surveys: &[Survey], nth: Option<i32>) -> Result<(&'a View, Option<i32>), Halt> {
    let best = best_rank(surveys);
    let holders: Vec<_> = views.iter().zip(surveys).filter(|(_, survey)| survey.rank == best).collect();
    if best.is_none() || holders.len() == 1 {
        return holders.iter().max_by_key(|(_, survey)| survey.size).map(|(view, _)| (*view, nth)).ok_or(Halt::Stale);
    }
    let matches: Vec<(&View, Option<i32>)> =
        holders.iter().flat_map(|(view, survey)| (1..=survey.count).map(|own| (*view, Some(own as i32)))).collect();
    let place = nth.map(|nth| if nth > 0 { nth as isize - 1 } else { matches.len() as isize + nth as isize });
    place.and_then(|place| matches.get(usize::try_from(place).ok()?).copied()).ok_or_else(|| {
        let count = matches.len();
        let found = if nth.is_some() { format!("only {count} of them") } else { format!("{count} equal matches") };
        let listed = holders.iter().flat_map(|(view, survey)| {
            let place = if view.path.is_empty() { "" } else { " in a frame" };
            survey.listed.iter().map(move |one| format!("{one}{place}"))
        });
        Miss { kind: MissKind::Target, found, listed: listed.take(8).collect() }.into()
    })
}
