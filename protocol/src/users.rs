//! The users of a thread, each with a page of their own, as the fold keeps track of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Act, Action, Anchor, RestorePoint, Step, ThreadState};

/// Whom every thread begins as.
pub const DEFAULT_USER: &str = "default";
/// In one thread, the default user included. Each has a browser context.
pub const MOST_USERS: usize = 8;
const LONGEST_NAME: usize = 64;

/// [`ThreadState::restore`] is the current user's. This has the others'.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Users {
    /// The position of each switch that took place, with the user that it went to.
    switches: Vec<(u64, String)>,
    waiting: BTreeMap<String, RestorePoint>,
}

/// `written` with its variables filled in. A name never reaches a page, so a secret in it stays a placeholder.
pub fn user_name(written: &str, vars: &BTreeMap<String, String>) -> String {
    let filled = vars.iter().fold(written.to_owned(), |name, (var, value)| name.replace(&format!("${{{var}}}"), value));
    filled.trim().to_owned()
}

/// Why a thread that has switched to the `earlier` users cannot switch to `name`.
pub fn objection_to_user<'a>(name: &'a str, earlier: impl IntoIterator<Item = &'a str>) -> Option<String> {
    if name.is_empty() || name.chars().count() > LONGEST_NAME {
        return Some(format!("a user's name has 1 to {LONGEST_NAME} characters"));
    }
    let all: BTreeSet<&str> = earlier.into_iter().chain([DEFAULT_USER, name]).collect();
    (all.len() > MOST_USERS).then(|| {
        format!("the user \"{name}\" is over the limit of {MOST_USERS} in a test or setup, with \"{DEFAULT_USER}\"")
    })
}

/// The name as written, if `action` is a switch. Every fold asks this of every action, so nothing is decoded.
pub fn switch_in(action: &Action) -> Option<&str> {
    let bare = if action.input["do"] == "qualified" { &action.input["inner"] } else { &action.input };
    bare["name"].as_str().filter(|_| action.tool == Action::BROWSER && bare["do"] == "switch_user")
}

impl Users {
    fn at(&self, seq: u64) -> &str {
        self.switches.iter().rfind(|(switch, _)| *switch <= seq).map_or(DEFAULT_USER, |(_, name)| name)
    }

    pub(crate) fn has_switched(&self) -> bool {
        !self.switches.is_empty()
    }

    /// The action at `seq` has made `name` the current user. `restore` becomes theirs.
    pub(crate) fn switch(&mut self, seq: u64, name: String, restore: &mut RestorePoint) {
        self.waiting.insert(self.at(seq).to_owned(), std::mem::take(restore));
        *restore = self.waiting.remove(&name).unwrap_or_default();
        self.switches.push((seq, name));
    }

    /// That of the user whose action is at `seq`, unless it is the current one.
    pub(crate) fn waiting_owner_of(&mut self, seq: u64) -> Option<&mut RestorePoint> {
        let owner = self.at(seq).to_owned();
        self.waiting.get_mut(&owner)
    }

    pub(crate) fn has_open_write(&self) -> bool {
        self.waiting.values().any(|restore| !restore.open_writes.is_empty())
    }
}

impl ThreadState {
    /// The user whose page the next action is for.
    pub fn user(&self) -> &str {
        self.users.at(u64::MAX)
    }

    /// The current user as of the event at `seq`. A switch belongs to the user that it went to.
    pub fn user_at(&self, seq: u64) -> &str {
        self.users.at(seq)
    }

    /// The users that it has switched to, in order and perhaps repeated.
    pub fn switched_to(&self) -> impl Iterator<Item = &str> {
        self.users.switches.iter().map(|(_, name)| name.as_str())
    }

    /// Whose page `step` ended on, for a report. None in a thread that never switches.
    pub fn user_of(&self, step: &Step) -> Option<&str> {
        let seq = step.acts().next_back().map_or(step.seq, |act| act.seq);
        self.users.has_switched().then(|| self.user_at(seq))
    }

    /// Whether `act` was for the page of `user`. A switch is for no page.
    pub fn is_act_of(&self, user: &str, act: &Act) -> bool {
        self.user_at(act.seq) == user && switch_in(&act.action).is_none()
    }

    /// As [`ThreadState::acts`], for the current user's page alone.
    pub fn acts_of_user(&self) -> impl DoubleEndedIterator<Item = &Act> {
        self.acts().filter(|act| self.is_act_of(self.user(), act))
    }

    /// As [`ThreadState::last_page_action`], for the page of `user`. Before their first, it is the switch to them.
    pub fn last_page_action_of(&self, user: &str) -> Option<&Act> {
        let changes = |act: &&Act| act.action.in_browser().is_some_and(|action| action.acts());
        self.acts().rev().filter(|act| self.is_act_of(user, act)).find(changes).or_else(|| {
            let (switch, _) = self.users.switches.iter().rfind(|(_, name)| name == user)?;
            self.acts().rev().find(|act| act.seq == *switch)
        })
    }

    /// Each user that has saved state, with it.
    pub fn anchors(&self) -> impl Iterator<Item = (&str, &Anchor)> {
        let waiting = self.users.waiting.iter().map(|(name, restore)| (name.as_str(), restore));
        waiting.chain([(self.user(), &self.restore)]).filter_map(|(name, of)| Some((name, of.anchor.as_ref()?)))
    }

    /// In place of [`ThreadState::apply`], for the checkpoint at `seq` that gives another user what a setup left them.
    pub fn inherit_user(&mut self, seq: u64, name: &str, anchor: Option<Anchor>) {
        self.len = seq + 1;
        self.users.waiting.insert(name.to_owned(), RestorePoint { anchor, anchored_at: seq, ..Default::default() });
    }
}
