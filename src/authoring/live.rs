//! A draft's page: taking a step on it, and putting it back as it was.

use troupe_protocol::{BrowserAction, EventBody, Reading, Verdict};
use troupe_worker::steps::print_step;
use troupe_worker::{Attendance, TakenStep};

use super::outcome::{PageAfter, TakenBack};
use crate::{Agent, Conversation, ConversationError, Host, RestoreOptions, archive};

/// A place between two steps, to which the page can be put back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    /// The number of events up to it.
    len: u64,
    pub has_dialog: bool,
}

pub(super) struct LivePage {
    host: Host,
    agent: Agent,
    conversation: Conversation,
}

/// A step that opens or rebuilds the page, and does nothing to it or to its dialog.
pub(super) fn idle_action() -> BrowserAction {
    BrowserAction::Wait { ms: 1 }
}

impl LivePage {
    pub fn new(host: &Host, agent: Agent, conversation: Conversation) -> Self {
        conversation.attend(Attendance::Patient);
        Self { host: host.clone(), agent, conversation }
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    pub fn conversation(&self) -> &Conversation {
        &self.conversation
    }

    pub fn conversation_mut(&mut self) -> &mut Conversation {
        &mut self.conversation
    }

    pub fn mark(&mut self) -> Mark {
        Mark { len: self.conversation.state().len, has_dialog: self.conversation.waiting_dialog().is_some() }
    }

    pub async fn take(
        &mut self,
        text: &str,
        reading: Reading,
        how: Attendance,
    ) -> Result<TakenStep, ConversationError> {
        self.conversation.attend(how);
        Box::pin(self.conversation.take_step(text, reading)).await
    }

    /// The screenshot that the step's last action took, if it took one.
    pub async fn screenshot_of(&self, taken: &TakenStep) -> Result<Option<Vec<u8>>, ConversationError> {
        let seen = taken.step.acts().next_back().and_then(|act| act.observation.as_ref());
        let Some(id) = seen.and_then(|seen| seen.screenshots.last()) else { return Ok(None) };
        Ok(self.host.store.blob(self.conversation.thread_id(), id).await?)
    }

    /// The method and URL of each write that steps have caused since `mark`.
    pub fn writes_since(&self, mark: Mark) -> Vec<String> {
        let events = self.conversation.events_of_kind("write").into_iter().filter(|event| event.seq >= mark.len);
        let caused = events.filter_map(|event| match event.body {
            EventBody::Write(write) if write.action.is_some() => Some(format!("{} {}", write.method, write.url)),
            _ => None,
        });
        caused.collect()
    }

    /// Goes on in a fork from `mark`, whose page is rebuilt as after an interruption: with every write failing.
    pub async fn go_back(&mut self, mark: Mark) -> Result<TakenBack, ConversationError> {
        let writes = self.writes_since(mark);
        // Any next step would accept the dialog, and so send them again.
        if mark.has_dialog && !writes.is_empty() {
            return Ok(TakenBack { page: PageAfter::LeftAsItIs, writes });
        }
        let fork = archive::fork(&self.host, self.conversation.thread_id(), mark.len - 1, None).await?;
        let (agent, workspace) = (self.agent.clone(), self.host.new_workspace().await?);
        let restore = Conversation::restore(&self.host, &fork, agent, workspace, RestoreOptions::default());
        let restored = Box::pin(restore).await?;
        self.replace(restored).await?;
        // A rebuild between two steps takes the page as it finds it, so it is held to this here.
        let as_it_was = self.conversation.state().restore.fingerprint;
        let idle = Reading::new(vec![idle_action()], None);
        let rebuilt = self.take(&print_step(&idle_action()), idle, Attendance::Patient).await?.step;
        let is_inexact = self.conversation.events_of_kind("checkpoint").iter().any(|event| {
            event.seq > rebuilt.seq && matches!(&event.body, EventBody::Checkpoint(checkpoint) if checkpoint.inexact)
        });
        let looks_the_same = self.conversation.state().restore.fingerprint == as_it_was;
        let is_same =
            looks_the_same && !is_inexact && rebuilt.ended.is_some_and(|ended| ended.verdict == Verdict::Passed);
        Ok(TakenBack { page: if is_same { PageAfter::Restored } else { PageAfter::Approximate }, writes })
    }

    pub async fn replace(&mut self, conversation: Conversation) -> Result<(), ConversationError> {
        conversation.attend(Attendance::Patient);
        Box::pin(std::mem::replace(&mut self.conversation, conversation).close()).await
    }

    pub async fn close(self) -> Result<(), ConversationError> {
        Box::pin(self.conversation.close()).await
    }
}
