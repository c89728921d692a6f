//! Finding the frame that holds a target, wherever in the tab it is.

use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use troupe_protocol::Target;

use super::scopes::require_scopes;
use super::shadows::{adopt_closed_roots, has_closed_roots};
use super::views::{View, call_in_each, staying_views};
use crate::live::script::{SearchResult, call_script_in};
use crate::live::{Halt, Page};
use crate::{Miss, MissKind};

/// The rank of an exact match that is no control, as in `page/match.js`. Only a lower one cannot be beaten.
const NO_CONTROL: f64 = 100.0;

/// The script ends a sweep sooner, unless its page hangs.
const LONGEST_SWEEP: Duration = Duration::from_secs(35);

/// The kind of element that an action can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[serde(rename_all = "camelCase")]
pub(crate) struct Search<'a> {
    pub(crate) target: Target,
    pub(crate) want: Want,
    /// Picks one of a group of radio buttons.
    pub(crate) value: Option<&'a str>,
    /// Only a match that cannot be beaten will do.
    sure: bool,
    /// Plain text is taken only if something comes of the click.
    pub(crate) is_for_click: bool,
    /// It may be an option of a native drop-down.
    pub(crate) is_for_choice: bool,
    /// A drop-down or checkbox will do, if no text field has the name.
    pub(crate) is_for_fill: bool,
    /// What a selector finds need not show.
    pub(crate) may_be_unseen: bool,
    /// It is to be shown that there is none, so an option of a closed native drop-down counts.
    is_for_absence: bool,
}

/// What one frame has of a target.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Survey {
    /// Lower is better.
    pub(crate) rank: Option<f64>,
    pub(crate) count: usize,
    pub(crate) listed: Vec<String>,
    /// The number of elements in the frame.
    size: usize,
    /// It has no row of the name that the target gives.
    pub(crate) lacks_row: bool,
}

impl<'a> Search<'a> {
    pub(crate) fn new(target: &Target, want: Want) -> Self {
        Self {
            target: target.clone(),
            want,
            value: None,
            sure: false,
            is_for_click: false,
            is_for_choice: false,
            is_for_fill: false,
            may_be_unseen: false,
            is_for_absence: false,
        }
    }

    pub(crate) fn for_choice(target: &Target) -> Self {
        Self { is_for_choice: true, ..Self::new(target, Want::Any) }
    }

    pub(crate) fn for_absence(target: &Target) -> Self {
        Self { is_for_absence: true, ..Self::new(target, Want::Any) }
    }

    pub(crate) fn for_fill(target: &Target) -> Self {
        Self { is_for_fill: true, ..Self::new(target, Want::Typeable) }
    }

    pub(crate) fn seen_or_not(self) -> Self {
        Self { may_be_unseen: true, ..self }
    }

    pub(crate) fn with_value(self, value: &'a str) -> Self {
        Self { value: Some(value), ..self }
    }
}

pub(crate) fn best_rank(surveys: &[Survey]) -> Option<f64> {
    surveys.iter().filter_map(|survey| survey.rank).min_by(f64::total_cmp)
}

/// Calls `function` with the search and `more` in the one frame that has the target.
pub(crate) async fn call_on_target<T: DeserializeOwned>(
    page: &Page,
    search: &Search<'_>,
    function: &str,
    more: &[Value],
) -> Result<(View, T), Halt> {
    let arguments = |search: Search| [&[json!(search)], more].concat();
    require_scopes(page).await?;
    let views = staying_views(page).await?;
    // Most steps name a control exactly on a page with no frames, which takes one call.
    if let ([view], None, false) = (&views[..], search.target.nth, has_closed_roots(page, &views)) {
        match call_script_in(page, &view.world, function, arguments(Search { sure: true, ..search.clone() })).await? {
            SearchResult::Missed(problem) if problem.unsure => {}
            sought => return Ok((view.clone(), sought.into_result()?)),
        }
    }
    let surveys = survey_frames(page, &views, search).await?;
    let (view, nth) = choose(&views, &surveys, search.target.nth)?;
    let there = Search { target: Target { nth, ..search.target.clone() }, ..search.clone() };
    Ok((
        view.clone(),
        call_script_in::<SearchResult<T>>(page, &view.world, function, arguments(there)).await?.into_result()?,
    ))
}

/// What each frame has of the target, its closed shadow roots included wherever they could change the answer.
pub(crate) async fn survey_frames(page: &Page, views: &[View], search: &Search<'_>) -> Result<Vec<Survey>, Halt> {
    let all = || call_in_each(page, views, "survey", (search,));
    let surveys = all().await?;
    let doubtful = match best_rank(&surveys) {
        None => page.search_memory().is_listing_due(),
        Some(rank) => rank >= NO_CONTROL || search.target.nth.is_some() || has_closed_roots(page, views),
    };
    if doubtful && adopt_closed_roots(page, views).await? { all().await } else { Ok(surveys) }
}

/// Scrolls through the lists that do not draw all their items, once in an action, for a target that does not appear.
/// With `growing`, also through those that load more at their end. The time that it takes is not the step's.
pub(crate) async fn sweep_lists(page: &Page, search: &Search<'_>, growing: bool) -> Result<(), Halt> {
    if !page.search_memory().is_sweep_due() {
        return Ok(());
    }
    let views = staying_views(page).await?;
    let mut swept = false;
    for view in &views {
        if best_rank(&survey_frames(page, &views, search).await?).is_none() {
            swept |= sweep_with(page, view, "sweep", (search, growing)).await?;
        }
    }
    page.search_memory().sweep_ended(swept);
    Ok(())
}

/// Calls a function of the script that scrolls lists, with the step's clock stopped. Returns whether there was a list.
pub(crate) async fn sweep_with(
    page: &Page,
    view: &View,
    function: &str,
    arguments: impl Serialize,
) -> Result<bool, Halt> {
    let sweep = call_script_in(page, &view.world, function, arguments);
    page.clock().paused(tokio::time::timeout(LONGEST_SWEEP, sweep)).await.unwrap_or(Ok(true))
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
