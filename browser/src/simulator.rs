//! Changing what surrounds a session's pages, and asking what they have sent.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use futures::future::{join_all, try_join_all};
use troupe_protocol::{BrowserAction, SentCheck};

use crate::cdp::{TargetKind, simulation};
use crate::find::views::{call_in_each, staying_views};
use crate::input::dialogs::run_until_dialog;
use crate::live::script::{call_script, call_script_in};
use crate::live::wait::{await_writes, retry, run_step, settle};
use crate::live::{Halt, Page, Setting, unless_stale};
use crate::network::MockRule;
use crate::{BrowserError, Miss};

#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Change {
    AddMock(MockRule),
    /// By their ids.
    EndMocks(Vec<u64>),
    Offline(bool),
    /// From here on timers are noted, so that a later advance can fire them.
    WatchTimers,
    /// To `since` after `time`, which is as JavaScript's `Date.parse` takes it. No timer fires.
    SetClock {
        time: String,
        since: Duration,
    },
    /// With `fires`, the timers that fall due do so.
    AdvanceClock {
        by: Duration,
        fires: bool,
    },
    /// With `grants`, pages are given the permission to ask for it.
    Position {
        latitude: f64,
        longitude: f64,
        grants: bool,
    },
    Permission {
        name: String,
        granted: bool,
    },
    ColourScheme {
        dark: bool,
    },
}

/// A part of a [`Session`](crate::Session).
pub struct Simulator<'a> {
    page: &'a Page,
}

impl<'a> Simulator<'a> {
    pub(crate) fn new(page: &'a Page) -> Self {
        Self { page }
    }

    /// Makes the change for the step `action`, and waits for the page's answer as for input. The inner error is the
    /// page's fault.
    pub async fn perform(
        &self,
        action: &BrowserAction,
        change: &Change,
        timeout: Duration,
    ) -> Result<Result<(), Miss>, BrowserError> {
        let page = self.page;
        let told = match change {
            Change::Offline(true) => "went offline",
            Change::Offline(false) => "went online",
            Change::AdvanceClock { .. } => "advanced the clock",
            Change::Position { .. } => "changed the position",
            Change::Permission { .. } => "changed a permission",
            Change::ColourScheme { .. } => "changed the colour scheme",
            // A page does not notice the others.
            _ => return self.apply(change, timeout).await,
        };
        let work = async {
            let deadline = page.deadline(timeout);
            let begin = || async { call_in_each::<()>(page, &staying_views(page).await?, "beginAction", ()).await };
            retry(page, deadline, begin).await?;
            page.begin_input(told.to_owned());
            make(page, change, timeout).await?;
            unless_stale(call_script::<()>(page, "nextFrame", ()).await)?;
            settle(page, deadline).await?;
            await_writes(page, timeout).await
        };
        run_step(page, timeout.saturating_mul(2), run_until_dialog(page, action, Box::pin(work))).await
    }

    /// Only makes the change.
    pub async fn apply(&self, change: &Change, timeout: Duration) -> Result<Result<(), Miss>, BrowserError> {
        let page = self.page;
        // A page with a dialog open answers no call.
        if !matches!(change, Change::AddMock(_) | Change::EndMocks(_)) {
            page.update_with_effect(|state| state.accept_open_dialog());
        }
        run_step(page, timeout, Box::pin(make(page, change, timeout))).await
    }

    /// How often each mock has been used since the last time that this was asked, by its id.
    pub fn take_mock_uses(&self) -> BTreeMap<u64, u32> {
        self.page.state().mocks_mut().take_uses()
    }

    /// Whether [`Simulator::take_mock_uses`] would name this one.
    pub fn has_used_mock(&self, id: u64) -> bool {
        self.page.state().mocks_mut().has_uses(id)
    }

    /// How many requests are on record.
    pub fn requests_sent(&self) -> usize {
        self.page.state().mocks_mut().sent().len()
    }

    /// Whether the pages have sent more than there was room to record.
    pub fn has_unrecorded_requests(&self) -> bool {
        self.page.state().mocks_mut().sent().has_left_out()
    }

    /// How many of the requests at these `places` in the record fit the check, which has its placeholders filled in.
    pub fn count_sent(&self, check: &SentCheck, places: Range<usize>) -> u32 {
        self.page.state().mocks_mut().sent().count(check, places)
    }

    /// The latest requests that come close to the check. They may hold secrets.
    pub fn nearest_sent(&self, check: &SentCheck) -> Vec<String> {
        self.page.state().mocks_mut().sent().nearest(check)
    }
}

async fn make(page: &Page, change: &Change, timeout: Duration) -> Result<(), Halt> {
    let millis = |span: &Duration| i64::try_from(span.as_millis()).unwrap_or_default();
    match change {
        Change::AddMock(rule) => page.state().mocks_mut().add(rule.clone()),
        Change::EndMocks(ids) => page.state().mocks_mut().remove(ids),
        Change::Offline(is_offline) => {
            page.state().mocks_mut().set_offline(*is_offline);
            tell_all(page, Setting::Offline(*is_offline)).await?;
        }
        Change::WatchTimers => watch_timers(page).await?,
        Change::SetClock { time, since } => {
            let ahead = retry(page, page.deadline(timeout), || call_script::<i64>(page, "offsetOfTime", (time,)));
            move_clock(page, ahead.await? + millis(since), false).await?;
        }
        Change::AdvanceClock { by, fires } => {
            let offset = page.surroundings().clock_offset();
            move_clock(page, offset + millis(by), *fires).await?;
        }
        Change::Position { latitude, longitude, grants } => {
            tell_all(page, Setting::Position { latitude: *latitude, longitude: *longitude }).await?;
            if *grants {
                set_permission(page, "geolocation", true).await?;
            }
        }
        Change::Permission { name, granted } => set_permission(page, name, *granted).await?,
        Change::ColourScheme { dark } => tell_all(page, Setting::Dark(*dark)).await?,
    }
    Ok(())
}

async fn set_permission(page: &Page, name: &str, is_granted: bool) -> Result<(), Halt> {
    let context = page.context();
    Ok(context.connection().call(simulation::set_permission(context.id(), name, is_granted)).await?)
}

/// Workers are not waited for: one that is busy or asleep may never answer.
async fn tell_all(page: &Page, setting: Setting) -> Result<(), Halt> {
    let mut answers = Vec::new();
    let commands = page.surroundings().set(setting);
    for (kind, command) in commands {
        match kind {
            TargetKind::Worker => page.send(command),
            _ => answers.push(page.call(command)),
        }
    }
    join_all(answers).await.into_iter().try_for_each(|answer| unless_stale(answer).map(drop))
}

async fn watch_timers(page: &Page) -> Result<(), Halt> {
    let has_clock = page.surroundings().has_clock();
    if has_clock { Ok(()) } else { tell_all(page, Setting::Clock).await }
}

/// New documents are told first, so that one which a timer leads to has the new time.
async fn move_clock(page: &Page, offset: i64, fires: bool) -> Result<(), Halt> {
    watch_timers(page).await?;
    tell_all(page, Setting::ClockOffset { offset, fires }).await?;
    let worlds = page.state().worlds();
    let moves = worlds.iter().map(|world| async move {
        unless_stale(call_script_in::<()>(page, world, "moveClock", (offset, fires)).await)
    });
    try_join_all(moves).await.map(drop)
}
