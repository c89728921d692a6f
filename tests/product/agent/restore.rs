//! The rules for restoring a conversation.

use troupe::{
    Agent, Condenser, Conversation, ConversationError, Event, EventBody, Files, RestoreOptions, Skill, Status,
    Terminal, ThreadId, Workspace,
};
use troupe_fixture::{ScriptedModel, Site, Wire};

use super::script::{LISTED, Library, client, competent, history};
use crate::support::{assert_mentions, patient_options};

/// A thread that has taken some steps and been closed.
struct Closed {
    library: Library,
    site: Site,
    thread: ThreadId,
    events: Vec<Event>,
}

async fn take(conversation: &mut Conversation, step: &str) {
    conversation.send_message(step).await.unwrap();
    assert_eq!(conversation.run().await.unwrap(), Status::Success, "{:#?}", conversation.first_failure());
}

impl Closed {
    async fn after(agent: Agent, steps: &[&str]) -> Self {
        let (library, site) = (Library::open().await, Site::start());
        let options = patient_options(site.url());
        let mut conversation =
            Conversation::create(&library.host, agent, Workspace::temporary().unwrap(), options).await.unwrap();
        for step in steps {
            take(&mut conversation, step).await;
        }
        let (thread, events) = (conversation.thread_id().clone(), conversation.events());
        conversation.close().await.unwrap();
        Self { library, site, thread, events }
    }

    async fn restore(&self, agent: Agent, options: RestoreOptions) -> Result<Conversation, ConversationError> {
        Conversation::restore(&self.library.host, &self.thread, agent, Workspace::temporary().unwrap(), options).await
    }

    /// Why `agent` is refused. The thread must be as it was, and free.
    async fn refusal(&self, agent: Agent, options: RestoreOptions) -> String {
        let Err(ConversationError::Refused { difference, .. }) = self.restore(agent, options).await else {
            panic!("the restore was not refused");
        };
        let store = &self.library.host.store;
        assert_eq!(Event::decode_log(&store.events(&self.thread, 0).await.unwrap()).0, self.events);
        assert!(store.thread(&self.thread).await.unwrap().unwrap().holder.is_none());
        difference
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_restored_conversation_keeps_its_events_and_the_model_gets_the_whole_history() {
    let model = ScriptedModel::start(competent);
    let agent = Agent::new().with_model(client(&model, "anthropic/claude-sonnet-4", None));
    let closed = Closed::after(agent.clone(), &["Go to /people", "Delete Bob"]).await;
    let before = model.requests().into_iter().rfind(|asked| !asked.is_for_the_judge()).unwrap();

    let mut restored = closed.restore(agent, RestoreOptions::default()).await.unwrap();
    take(&mut restored, LISTED).await;

    assert_eq!(restored.events()[..closed.events.len()], closed.events);
    let after = model.requests().into_iter().find(|asked| asked.step() == LISTED).unwrap();
    assert!(after.turns.starts_with(&before.turns[..before.turns.len() - 1]), "{after:#?}");
    assert_mentions(&history(&after), &["Go to /people", "Delete Bob", "click {", "finish {", "2 people"]);
    assert_eq!((closed.site.count("POST /people/delete"), model.rejections()), (1, vec![]));
}

#[tokio::test(flavor = "multi_thread")]
async fn removing_a_tool_is_refused() {
    let closed = Closed::after(Agent::new().with_tool(Files), &[]).await;
    assert_eq!(closed.refusal(Agent::new(), RestoreOptions::default()).await, "tools were removed: files");
    let browserless = Agent::new().with_tool(Files).without_browser();
    let lenient = RestoreOptions::default().allow_new_tools();
    assert_eq!(closed.refusal(browserless, lenient).await, "tools were removed: browser");
}

#[tokio::test(flavor = "multi_thread")]
async fn adding_a_tool_is_refused_unless_it_is_allowed() {
    let (closed, more) = (Closed::after(Agent::new(), &[]).await, Agent::new().with_tool(Files));
    assert_mentions(&closed.refusal(more.clone(), RestoreOptions::default()).await, &["added: files"]);

    let restored = closed.restore(more, RestoreOptions::default().allow_new_tools()).await.unwrap();
    assert_eq!(restored.state().agent.tools, ["browser", "files"]);
    restored.close().await.unwrap();
    let without_it = closed.restore(Agent::new(), RestoreOptions::default()).await;
    assert!(matches!(without_it, Err(ConversationError::Refused { .. })), "the new tool is now the thread's own");
}

#[tokio::test(flavor = "multi_thread")]
async fn another_kind_of_agent_is_refused() {
    let closed = Closed::after(Agent::new(), &[]).await;
    let refusal = closed.refusal(Agent::of_kind("auditor", "You audit."), RestoreOptions::default()).await;
    assert_mentions(&refusal, &["tester", "auditor"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_order_of_tools_does_not_matter_and_browser_actions_are_not_tools() {
    let closed = Closed::after(Agent::new().with_tool(Files).with_tool(Terminal::sandboxed()), &[]).await;
    let reordered = Agent::new().with_tool(Terminal::sandboxed()).with_tool(Files);
    let restored = closed.restore(reordered, RestoreOptions::default()).await.unwrap();
    assert_eq!(restored.state().agent.tools, ["browser", "files", "terminal"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn another_provider_temperature_condenser_and_skills_are_in_effect_from_then_on() {
    let (old, new) = (ScriptedModel::start(competent), ScriptedModel::start(competent));
    let agent = Agent::new()
        .with_model(client(&old, "anthropic/claude-sonnet-4", Some(0.0)))
        .with_skills([Skill::always("old", "Mind the gap.")]);
    let closed = Closed::after(agent, &["Go to /people", "Delete Bob"]).await;
    let old_calls = old.calls();

    let changed = Agent::new()
        .with_model(client(&new, "openai/gpt-4o", Some(0.5)))
        .with_condenser(Condenser::new(7))
        .with_skills([Skill::always("new", "Count the rows.")]);
    let mut restored = closed.restore(changed.clone(), RestoreOptions::default()).await.unwrap();
    take(&mut restored, LISTED).await;

    let asked = &new.requests()[0];
    assert_eq!((asked.wire, asked.model.as_str(), asked.temperature), (Wire::OpenAi, "gpt-4o", Some(0.5)));
    assert!(asked.system.contains("Count the rows.") && !asked.system.contains("Mind the gap."));
    assert_eq!(restored.events_of_kind("condensation").len(), 1);
    assert_eq!((old.calls(), new.rejections()), (old_calls, vec![]));
    assert_eq!(restored.events_of_kind("started"), closed.events[..1]);
    let EventBody::Resumed(resumed) = restored.event(closed.events.len()).unwrap().body else { panic!("not resumed") };
    assert_eq!(resumed.agent, Some(changed.settings()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_thread_that_does_not_exist_is_not_made_by_restoring_it() {
    let (library, thread) = (Library::open().await, ThreadId::generate());
    let workspace = Workspace::temporary().unwrap();
    let restored = Conversation::restore(&library.host, &thread, Agent::new(), workspace, Default::default()).await;
    assert!(matches!(restored, Err(ConversationError::NotFound(_))));
    assert!(library.host.store.thread(&thread).await.unwrap().is_none());
}
