//! Feeds a session's events to its [`PageState`], carries out the effects, and wakes whoever waits for a change.

use std::sync::{Arc, Weak};
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::futures::Notified;
use tokio::sync::{Notify, mpsc};

use super::emulation::Emulation;
use super::options::{SessionOptions, TypingRule};
use super::stand_in::{answer, send_after};
use super::surroundings::Surroundings;
use crate::cdp::setup::{self, TargetSettings};
use crate::cdp::{self, Connection, Event, NetworkEvent, browser, fetch, runtime, tab};
use crate::context::Context;
use crate::network::{Approver, Decision, LastFailure, PendingWrite, Resumption, Ruling};
use crate::state::{PageEffect, PageState};

pub(super) struct Watcher {
    connection: Connection,
    context: String,
    emulation: Emulation,
    target_settings: TargetSettings,
    typing_rule: TypingRule,
    last_failure: LastFailure,
    pending_writes: mpsc::UnboundedSender<PendingWrite>,
    state: Mutex<PageState>,
    /// The state is never locked while this is.
    surroundings: Mutex<Surroundings>,
    changed: Notify,
}

impl Watcher {
    pub(super) fn start(context: &Context, options: &SessionOptions, emulation: Emulation) -> Arc<Self> {
        let (pending_writes, queue) = mpsc::unbounded_channel();
        let watcher = Arc::new(Self {
            connection: context.connection().clone(),
            context: context.id().to_owned(),
            target_settings: emulation.target_settings(context.user_agent()),
            emulation,
            typing_rule: options.typing_rule.clone(),
            last_failure: context.last_failure(),
            pending_writes,
            state: Mutex::new(PageState::new(options.safe_requests.clone(), options.largest_download)),
            surroundings: Mutex::default(),
            changed: Notify::new(),
        });
        tokio::spawn(decide_writes(Arc::downgrade(&watcher), Approver::new(options.gate.clone()), queue));
        let subscribed = watcher.clone();
        context.subscribe(cdp::subscriber(move |event| subscribed.handle(event)));
        watcher
    }

    pub(super) fn state(&self) -> MutexGuard<'_, PageState> {
        self.state.lock()
    }

    pub(super) fn surroundings(&self) -> MutexGuard<'_, Surroundings> {
        self.surroundings.lock()
    }

    pub(super) fn hand_to_person(&self) {
        self.target_settings.is_for_person.store(true, std::sync::atomic::Ordering::Relaxed);
    }

    pub(super) fn changed(&self) -> Notified<'_> {
        self.changed.notified()
    }

    /// Returns whether the change had an effect. That is sent under the lock, so that no step can see the new state
    /// and get a command in first.
    pub(super) fn update(&self, change: impl FnOnce(&mut PageState) -> Option<PageEffect>) -> bool {
        let mut state = self.state();
        let had_effect = change(&mut state).map(|effect| self.carry_out(effect)).is_some();
        drop(state);
        self.changed.notify_waiters();
        had_effect
    }

    fn handle(&self, mut event: Event) {
        if let Event::Network { event: NetworkEvent::Failed { error, .. }, .. } = &mut event {
            *error = self.last_failure.explain(error);
        }
        if let Event::Detached(channel) = &event {
            self.surroundings().detached(channel);
        }
        // No step waits for one of these, so nobody is woken.
        if matches!(event, Event::Lasting(_)) {
            self.state().apply(event, Instant::now());
            return;
        }
        self.update(|state| state.apply(event, Instant::now()));
    }

    fn carry_out(&self, effect: PageEffect) {
        let send = |command| self.connection.send::<()>(command);
        match effect {
            PageEffect::SetUp(channel, kind) => {
                let (mut commands, mut surroundings) =
                    (setup::commands(&channel, kind, &self.target_settings), self.surroundings());
                let run = commands.pop();
                commands.into_iter().chain(surroundings.attached(&channel, kind)).chain(run).for_each(send)
            }
            PageEffect::AbandonCalls(channel) => self.connection.abandon(&channel),
            PageEffect::AnswerDialog { channel, accept, reply } => send(tab::answer_dialog(&channel, accept, &reply)),
            PageEffect::AnswerRequest(Ruling::Resume(resumption)) => self.resume(&resumption),
            PageEffect::AnswerRequest(Ruling::AnswerBlank(request)) => send(fetch::answer_with_blank_page(&request)),
            PageEffect::AnswerRequest(Ruling::Hold(write)) => drop(self.pending_writes.send(*write)),
            PageEffect::AnswerRequest(Ruling::StandIn(request, stand_in, delay)) => {
                send_after(&self.connection, delay, answer(&request, &stand_in, &self.typing_rule))
            }
            PageEffect::AnswerChallenge { challenge, is_first } => {
                let credentials = self.emulation.credentials_for(&challenge).filter(|_| is_first);
                send(fetch::answer_challenge(&challenge, credentials));
            }
            PageEffect::AnswerClipboardRead(world, read, contents) => {
                send(runtime::run(&world, &read.answer(&contents, &*self.typing_rule)))
            }
            PageEffect::CancelDownload(id) => send(browser::cancel_download(&self.context, &id)),
            PageEffect::ServeDocument(request, html) => send(fetch::answer_with_document(&request, html.as_deref())),
            PageEffect::CloseTab(id) => send(browser::close_tab(&id)),
        }
    }

    fn resume(&self, Resumption { request, is_first_pause, delay }: &Resumption) {
        let headers = is_first_pause.then(|| self.emulation.headers_for(request)).flatten();
        send_after(&self.connection, *delay, fetch::resume(request, headers));
    }
}

/// One at a time, so that writes reach the site in the order in which the page sent them.
async fn decide_writes(
    watcher: Weak<Watcher>,
    mut approver: Approver,
    mut queue: mpsc::UnboundedReceiver<PendingWrite>,
) {
    while let Some(write) = queue.recv().await.filter(|_| watcher.strong_count() > 0) {
        let decision = approver.decide(&write).await;
        let Some(watcher) = watcher.upgrade() else { return };
        watcher.state().write_decided(&write, decision == Decision::Send);
        watcher.changed.notify_waiters();
        match decision {
            Decision::Send => watcher.resume(&write.resumption),
            Decision::Abort => watcher.connection.send(fetch::abort(&write.resumption.request)),
            Decision::AnswerWithError => watcher.connection.send(fetch::answer_with_error(&write.resumption.request)),
        }
    }
}
