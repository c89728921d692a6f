//! `troupe start`, `resume`, `fork`, `pause` and `stop`: one thread, run in this process.

use clap::ValueEnum;
use troupe::batch::{Plan, Purpose, unserved};
use troupe::protocol::{Reading, RunSettings, StepSpec, ThreadState};
use troupe::report::{Exit, write_thread};
use troupe::store::{Store, StoreError};
use troupe::{
    Agent, Conversation, CreateOptions, Interruption, RestoreOptions, Status, ThreadId, Verdict, Workspace, archive,
};

use super::Outcome;
use super::assemble::{OwnHost, agent, offers};
use super::inspect::read_state;
use super::output::{print_line, wants_colour};
use super::signals::{HAND_OVER, Signals};
use super::store_url::StoreUrl;
use crate::cli::{Fault, HostFlags, ThreadFlags, ToolName};

pub async fn start(url: &StoreUrl, thread: Option<ThreadId>, flags: &ThreadFlags) -> Outcome {
    let mut options = CreateOptions::default();
    (options.thread, options.settings) = (thread, flags.steps.over(RunSettings::default()));
    options.strict = flags.steps.strict;
    options.navigation_timeout = flags.steps.navigation_timeout;
    options.trace = flags.steps.trace;
    let (agent, host) = (agent(&flags.agent)?, url.host(&flags.host).await?);
    check_steps(&host, &agent, &options.settings, Vec::new(), &[], flags)?;
    host.start_browser_for(&agent).await?;
    let conversation = Conversation::create(&host, agent, workspace(&host).await?, options).await?;
    print_line(conversation.thread_id())?;
    converse(conversation, url, flags).await
}

pub async fn resume(url: &StoreUrl, thread: &ThreadId, flags: &ThreadFlags) -> Outcome {
    let host = url.host(&flags.host).await?;
    let (store, read) = (host.store.as_ref(), read_state(host.store.as_ref(), thread, None).await?.strict()?);
    if flags.message.is_empty() {
        archive::check_resumable(store, thread).await?;
    }
    let (agent, options) = prepare(&host, &read, flags).await?;
    let conversation = Conversation::restore(&host, thread, agent, workspace(&host).await?, options).await?;
    let had_ended = flags.message.is_empty() && matches!(conversation.status(), Status::Success | Status::Error);
    let exit = converse(conversation, url, flags).await?;
    if had_ended {
        eprintln!("thread {thread} had already ended, so nothing was run");
    }
    // The thread's outcome stands, whatever the store says now.
    if exit != Exit::Interrupted
        && let Ok(Some(hint)) = rest_of_batch(store, thread).await
    {
        eprintln!("{hint}{}", url.as_flag());
    }
    Ok(exit)
}

/// How to finish the batch of an attempt that has ended, if it has more to run, such as that attempt's restart.
async fn rest_of_batch(store: &dyn Store, thread: &ThreadId) -> Result<Option<String>, StoreError> {
    let Some((batch, unit, attempt)) = thread.as_attempt() else { return Ok(None) };
    let is_open =
        async |thread: &ThreadId| store.thread(thread).await.map(|info| info.is_some_and(|info| info.has_job));
    if is_open(thread).await? || store.status(&batch).await?.is_none_or(|status| status.done) {
        return Ok(None);
    }
    let left = match is_open(&ThreadId::of_attempt(&batch, unit, attempt.saturating_add(1))).await? {
        true => "Its test has another attempt to come, which sends its writes again",
        false => "Its batch has tests left",
    };
    let command = if unserved(store, &batch).await?.is_some() { "run --resume" } else { "wait" };
    Ok(Some(format!("{left}. To go on: troupe {command} {batch}")))
}

pub async fn pause(url: &StoreUrl, thread: &ThreadId) -> Outcome {
    match archive::pause(&url.host(&HostFlags::default()).await?.0, thread).await? {
        true => eprintln!("thread {thread} is paused. To go on: troupe resume {thread}{}", url.as_flag()),
        false => eprintln!("thread {thread} has no steps left or was resumed meanwhile, so it is not paused"),
    }
    Ok(Exit::Passed)
}

pub async fn fork(
    url: &StoreUrl,
    original: &ThreadId,
    at: u64,
    name: Option<ThreadId>,
    flags: &ThreadFlags,
) -> Outcome {
    let host = url.host(&flags.host).await?;
    let (agent, options) =
        prepare(&host, &read_state(host.store.as_ref(), original, Some(at)).await?.strict()?, flags).await?;
    let thread = archive::fork(&host, original, at, name).await?;
    print_line(&thread)?;
    converse(Conversation::restore(&host, &thread, agent, workspace(&host).await?, options).await?, url, flags).await
}

pub async fn stop(url: &StoreUrl, thread: &ThreadId) -> Outcome {
    match archive::stop(&url.host(&HostFlags::default()).await?.0, thread).await? {
        Status::Stopped => eprintln!("thread {thread} is stopped"),
        _ => eprintln!("thread {thread} had already ended"),
    }
    Ok(Exit::Passed)
}

async fn workspace(host: &OwnHost) -> Result<Workspace, Fault> {
    host.new_workspace().await.map_err(Fault::broken)
}

/// The agent and options with which to go on from `state`, once it is clear that they can. `readings` are those of
/// its test's steps.
async fn prepare(
    host: &OwnHost,
    (state, readings): &(ThreadState, Vec<Reading>),
    flags: &ThreadFlags,
) -> Result<(Agent, RestoreOptions), Fault> {
    let mut agent_flags = flags.agent.clone();
    let own_tools = state.agent.tools.iter().filter_map(|tool| ToolName::from_str(tool, false).ok());
    agent_flags.tools = agent_flags.tools.or_else(|| state.started.as_ref().map(|_| own_tools.collect()));
    // Its name alone does not say where the model was served, and a page must not go to a provider by accident.
    agent_flags.model =
        agent_flags.model.or_else(|| state.agent.model.clone().filter(|_| agent_flags.model_url.is_some()));
    let (agent, settings) = (agent(&agent_flags)?, flags.steps.over(state.settings.clone()));

    let mut options = RestoreOptions::default();
    (options.allow_new_tools, options.settings) = (flags.allow_new_tools, Some(settings.clone()));
    options.strict = flags.steps.strict;
    options.navigation_timeout = flags.steps.navigation_timeout;
    options.trace = flags.steps.trace;
    if state.started.is_some() {
        // First, because a missing tool is also what would be wrong with each step that needs it.
        Fault::if_any(
            options.refusal(&state.agent, &agent).map(|why| format!("the thread cannot be restored: {why}")),
        )?;
    }
    let ended = state.steps.iter().filter(|step| step.ended.is_some()).count();
    let readings = state.unfinished_test().and(readings.get(ended..)).unwrap_or_default();
    check_steps(host, &agent, &RunSettings { vars: state.vars(), ..settings }, state.steps_left(), readings, flags)?;
    host.start_browser_for(&agent).await?;
    Ok((agent, options))
}

/// Refuses, before the thread is touched, the steps that are `left` and the messages if they cannot run here.
fn check_steps(
    host: &OwnHost,
    agent: &Agent,
    settings: &RunSettings,
    mut left: Vec<StepSpec>,
    readings: &[Reading],
    flags: &ThreadFlags,
) -> Result<(), Fault> {
    if flags.message.iter().any(|text| text.trim().is_empty()) {
        return Err(Fault::bad_input("a message cannot be empty"));
    }
    left.extend(flags.message.iter().map(|text| StepSpec { text: text.clone(), ..StepSpec::default() }));
    let plan =
        Plan { purpose: Purpose::Run(offers(agent, &flags.host)), secrets: host.secrets.clone(), ..Plan::default() };
    Fault::if_any(plan.problems_as_read(&left, readings, settings).into_iter().map(|(_, cause)| cause))
}

async fn converse(mut conversation: Conversation, url: &StoreUrl, flags: &ThreadFlags) -> Outcome {
    let (mut signals, control) = (Signals::catch()?, conversation.control());
    let mut interrupted = false;
    let talk = async {
        for message in &flags.message {
            conversation.send_message(message).await?;
        }
        conversation.run_steps(flags.steps.max_steps.unwrap_or(usize::MAX)).await
    };
    let hand_over = async {
        signals.next().await;
        interrupted = true;
        control.interrupt(Interruption::HandOver);
        tokio::time::sleep(HAND_OVER).await;
    };
    let talked = tokio::select! {
        talked = talk => talked,
        () = hand_over => return Ok(Exit::Interrupted),
    };
    let (thread, state) = (conversation.thread_id().clone(), conversation.state());
    let closed = signals.unless_stopped(conversation.close()).await;
    let _ = write_thread(&thread, &state, wants_colour(&std::io::stderr()), &mut std::io::stderr().lock());
    if state.status == Status::Running {
        eprintln!("To go on: troupe resume {thread}{}", url.as_flag());
    }
    let Some(closed) = closed.filter(|_| !interrupted) else { return Ok(Exit::Interrupted) };
    Ok(match (talked.and_then(|status| closed.map(|()| status))?, state.endings.last()) {
        (Status::Success, _) => Exit::Passed,
        (Status::Error, Some(ending)) if ending.verdict == Verdict::Failed => Exit::Failed,
        _ => Exit::Unjudged,
    })
}
