//! Leaving one user's page for another's.

use troupe_protocol::{Act, Checkpoint, EventBody, Observation, objection_to_user, user_name};

use super::checkpoint::{checkpoint_of, save};
use super::halt::Halt;
use super::holder::Holder;
use super::page::LONGEST_SETTLING;
use super::page_slot::PageSlot;

/// `act` switches to the user `written`. It sends nothing, so one that was interrupted is simply run again. The new
/// user's page is opened or rebuilt when a step needs it.
pub(super) async fn switch_user(holder: &Holder, pages: &mut PageSlot, act: &Act, written: &str) -> Result<(), Halt> {
    let journal = holder.journal();
    let (from, to, is_new) = {
        let thread = journal.state();
        let to = user_name(written, &thread.vars());
        if let Some(objection) = objection_to_user(&to, thread.switched_to()) {
            return Err(Halt::error(objection));
        }
        let is_new = to != thread.user() && !thread.anchors().any(|(user, _)| user == to);
        (thread.user().to_owned(), to, is_new)
    };
    let checkpoint = last_checkpoint(holder, pages).await?;
    // No waiting from here on: the log and the slot must change together. The checkpoint comes before the observation,
    // and so is the leaving user's.
    journal.record((checkpoint != Checkpoint::default()).then_some(EventBody::Checkpoint(checkpoint)));
    let (happenings, mut details) = pages.take_happenings();
    details.page = None;
    details.controls = None;
    pages.switch(&from, &to);
    let content = format!("Switch to user \"{to}\"{}", if is_new { ", who has no cookies or storage yet" } else { "" });
    let url = pages.live().and_then(|page| page.latest()).map(|page| holder.secrets().clip(&page.url, 300));
    let content = holder.secrets().scrub_authored(&content);
    journal.record_observation(
        Observation { action: act.seq, success: true, content, url, ..happenings },
        details,
        None,
    );
    Ok(())
}

/// Of the page that is being left, once what its last action began is over: the next user may look for the result.
async fn last_checkpoint(holder: &Holder, pages: &mut PageSlot) -> Result<Checkpoint, Halt> {
    // A setup's tests get only its anchors, so nothing may be left to apply again.
    let must_save = pages.is_of_setup() && holder.journal().state().acts_of_user().next().is_some();
    let page = if must_save { Some(pages.open().await?) } else { pages.live() };
    let Some(page) = page else { return Ok(Checkpoint::default()) };
    page.session().let_settle(holder.step_timeout().min(LONGEST_SETTLING)).await?;
    if !must_save {
        return checkpoint_of(holder, page, false).await;
    }
    let anchor = save(holder, page.session()).await?;
    let anchor = Some(anchor.ok_or_else(|| Halt::error("the page does not respond, so its state cannot be saved"))?);
    let (fingerprint, websocket) = (page.refresh().await?, page.session().has_websocket());
    Ok(Checkpoint { anchor, fingerprint, websocket, ..Checkpoint::default() })
}

/// How the log keeps users apart, which needs no browser.
#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use troupe_protocol::{BlobId, BrowserAction};

    use super::super::gate::writes_of_user;
    use super::super::rebuild_plan::{Replay, Standard};
    use crate::thread::{Thread, test_log};

    #[derive(Default)]
    struct Log(Vec<(u32, Value)>);

    impl Log {
        /// Returns the position of its action.
        fn act(&mut self, input: Value) -> usize {
            let action = self.0.len() + 1;
            self.add(json!({"kind": "message", "text": "", "readings": [{"direct": [input]}]}));
            self.add(json!({"kind": "action", "tool": "browser", "input": input, "origin": "direct"}));
            self.add(json!({"kind": "observation", "action": action, "success": true}));
            self.add(json!({"kind": "step_ended", "verdict": "passed"}));
            action
        }

        fn add(&mut self, event: Value) {
            self.0.push((0, event));
        }

        fn switch(&mut self, name: &str) {
            self.act(json!({"do": "switch_user", "name": name}));
        }

        fn open(&mut self, state: &str) -> usize {
            let action = self.act(json!({"do": "go_to", "url": "/"}));
            let anchor = json!({"state": BlobId::of(state.as_bytes()), "covers": self.0.len()});
            self.add(json!({"kind": "checkpoint", "anchor": anchor}));
            action
        }

        fn write(&mut self, action: Option<usize>) {
            self.add(json!({"kind": "write", "action": action, "method": "POST", "url": "http://a/save"}));
        }

        fn thread(&self) -> Thread {
            Thread::fold(&test_log(&self.0))
        }

        fn events(&self) -> Vec<troupe_protocol::Event> {
            test_log(&self.0).into_iter().map(|record| record.event).collect()
        }
    }

    #[test]
    fn a_user_is_rebuilt_from_their_own_anchor_and_their_own_input() {
        let mut log = Log::default();
        log.open("ada's");
        log.act(json!({"do": "press", "key": "A"}));
        log.switch("bob");
        assert_eq!(log.thread().restore.anchor, None);
        log.open("bob's");
        log.act(json!({"do": "press", "key": "B"}));
        log.switch("default");
        let thread = log.thread();
        assert_eq!(thread.restore.anchor.as_ref().unwrap().state, BlobId::of(b"ada's"));
        let again: Vec<_> = Replay::of(&thread, &log.events()).actions.into_iter().map(|local| local.action).collect();
        assert_eq!(again, [BrowserAction::Press { key: "A".into(), target: None }]);
    }

    #[test]
    fn a_waiting_users_write_stays_open_whatever_another_saves_or_sends_by_routine() {
        let mut log = Log::default();
        let opened = log.open("ada's");
        log.switch("bob");
        log.write(Some(opened));
        assert_eq!(log.thread().restore.open_writes, []);
        log.open("bob's");
        log.write(None);
        log.add(json!({"kind": "resumed", "worker": "w", "cause": "lease_expired"}));
        log.switch("default");
        let thread = log.thread();
        assert_eq!((thread.restore.open_writes.len(), thread.outcome_unknown), (1, true));
    }

    #[test]
    fn what_a_setup_left_a_user_is_a_first_visit_that_repeats_nobody_elses_writes() {
        let mut log = Log::default();
        log.add(
            json!({"kind": "checkpoint", "anchor": {"state": BlobId::of(b"bob's"), "covers": 0}, "of_user": "bob"}),
        );
        assert_eq!(log.thread().restore.anchor, None);
        let opened = log.open("ada's");
        [Some(opened), None].into_iter().for_each(|action| log.write(action));
        assert_eq!(writes_of_user(&log.thread(), &log.events()).len(), 2);
        log.switch("bob");
        let thread = log.thread();
        assert_eq!(thread.restore.anchor.as_ref().unwrap().state, BlobId::of(b"bob's"));
        assert!(Standard::of(&thread, false).is_first_visit());
        assert_eq!(writes_of_user(&thread, &log.events()), []);
    }
}
