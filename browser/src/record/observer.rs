//! The task that turns a context's events into what a person did, in order.

use std::time::{Duration, Instant};

use serde::Deserialize;
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};
use tokio::time::timeout;

use super::gesture::{Deed, Gesture, Observed};
use super::tabs::OpenTabs;
use crate::Naming;
use crate::cdp::Channel;
use crate::cdp::person::{PersonEvent, path_of_file};
use crate::cdp::runtime::{self, World};
use crate::find::naming::among_frames;
use crate::find::shadows::adopt_closed_roots;
use crate::find::views::all_views;
use crate::live::script::{call_script, handle_of};
use crate::live::{Halt, Page};

/// After this long with no event, the page is asked whether it has come to rest.
const PAUSE: Duration = Duration::from_millis(250);
/// A page that never comes to rest is read anyway after this many pauses.
const MOST_PAUSES: u32 = 12;
/// A page answers nothing while it waits for its next document, or behind a dialog.
const LONGEST_QUESTION: Duration = Duration::from_secs(3);

pub(super) enum Input {
    Browser(PersonEvent),
    Wrote,
    /// Wait for the page to report the input that it has had so far.
    CatchUp,
    /// Those reports are ahead of this in the queue.
    CaughtUp,
    Stop,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Remark {
    Finished,
    Traversed,
}

pub(super) struct Observer {
    page: Page,
    /// The end of its own queue.
    later: UnboundedSender<Input>,
    observed: UnboundedSender<Observed>,
    tabs: OpenTabs,
    /// Whether the one that is open is a prompt, and what it says.
    dialog: Option<(bool, String)>,
    /// Since the last event. None once the page has been read at rest.
    pauses: Option<u32>,
    /// The last gesture's id, and its words in the whole tab. Each key typed into a field repeats that gesture.
    last_named: Option<(String, Option<Naming>)>,
}

impl Observer {
    pub(super) fn new(page: Page, later: UnboundedSender<Input>, observed: UnboundedSender<Observed>) -> Self {
        Self { page, later, observed, tabs: OpenTabs::default(), dialog: None, pauses: Some(0), last_named: None }
    }

    /// Until it is stopped, or the last tab has closed.
    pub(super) async fn run(mut self, mut inputs: UnboundedReceiver<Input>) {
        while !self.tabs.are_all_closed() {
            match timeout(PAUSE, inputs.recv()).await {
                Err(_) => self.pause().await,
                Ok(None | Some(Input::Browser(PersonEvent::BrowserEnded))) => return,
                Ok(Some(Input::Stop)) => return self.finish(inputs).await,
                Ok(Some(input)) => self.take(input).await,
            }
        }
    }

    /// A page answers in order, so it has then reported the input that it had before.
    async fn await_reports(&self) {
        let _ = timeout(LONGEST_QUESTION, call_script::<()>(&self.page, "afterTasks", ())).await;
    }

    async fn finish(mut self, mut inputs: UnboundedReceiver<Input>) {
        self.await_reports().await;
        inputs.close();
        while let Ok(input) = inputs.try_recv() {
            self.take(input).await;
        }
        let last_look = async {
            while self.pauses.is_some() && self.dialog.is_none() && !self.page.state().has_crashed() {
                self.pause().await;
                tokio::time::sleep(PAUSE / 5).await;
            }
        };
        let _ = timeout(LONGEST_QUESTION, last_look).await;
    }

    fn tell(&self, observed: Observed) {
        // Nobody listens once the watch has been dropped, which also ends this task.
        let _ = self.observed.send(observed);
    }

    async fn take(&mut self, input: Input) {
        self.pauses = Some(0);
        let event = match input {
            Input::Browser(event) => event,
            Input::Wrote => return self.tell(Observed::Wrote),
            Input::CatchUp => {
                self.await_reports().await;
                // The queue is closed once the watch has been stopped.
                return drop(self.later.send(Input::CaughtUp));
            }
            Input::CaughtUp => return self.tell(Observed::CaughtUp),
            Input::Stop => return,
        };
        match event {
            PersonEvent::Message { channel, world, json } => self.message(&channel, world, &json).await,
            PersonEvent::Tab(channel, event) => {
                let steps = self.tabs.apply(&channel, event, Instant::now());
                steps.into_iter().for_each(|step| self.tell(Observed::InBrowser(Box::new(step))));
            }
            PersonEvent::NewDocument { is_rewritten } => {
                let worlds = self.page.state().worlds();
                let listen = format!("listenToPerson({is_rewritten})");
                worlds.iter().for_each(|world| self.page.send(runtime::run(world, &listen)));
            }
            PersonEvent::DialogOpened { is_prompt, message } => self.dialog = Some((is_prompt, message)),
            PersonEvent::DialogClosed { is_accepted, reply } => {
                if let Some((is_prompt, question)) = self.dialog.take() {
                    let reply = (is_prompt && is_accepted).then_some(reply);
                    self.tell(Observed::DialogAnswered { accept: is_accepted, reply, question });
                }
            }
            PersonEvent::LeavingQuestioned | PersonEvent::BrowserEnded => {}
        }
    }

    async fn message(&mut self, channel: &Channel, world: i64, json: &str) {
        let mut gesture: Box<Gesture> = match (serde_json::from_str(json), serde_json::from_str(json)) {
            (Ok(Remark::Finished), _) => return self.tell(Observed::TypingFinished),
            (Ok(Remark::Traversed), _) => return self.tabs.note_traversal(channel),
            (_, Ok(gesture)) => gesture,
            // The error may quote what was typed.
            (Err(_), Err(_)) => return tracing::warn!("the page's report of an input cannot be read"),
        };
        if let Some(switch) = self.tabs.note_input(channel, Instant::now()) {
            self.tell(Observed::InBrowser(Box::new(switch)));
        }
        let tab = self.page.state().tabs().all().iter().find(|tab| tab.channel == *channel).cloned();
        tab.iter().for_each(|tab| self.page.state().switch_to(tab));
        let worlds = self.page.state().worlds();
        if let Some((_, naming)) = self.last_named.take_if(|(id, _)| *id == gesture.id) {
            gesture.naming = naming;
        } else if let Some(world) = worlds.iter().find(|one| one.channel == *channel && one.number == world) {
            let _ = timeout(LONGEST_QUESTION, complete(&self.page, world, &mut gesture)).await;
        }
        self.last_named = Some((gesture.id.clone(), gesture.naming.clone()));
        self.tell(Observed::Gesture(gesture));
    }

    async fn pause(&mut self) {
        let Some(pauses) = self.pauses.filter(|_| self.dialog.is_none() && self.page.is_ready()) else { return };
        let page = &self.page;
        let read = async {
            let is_answered = !page.state().has_unanswered_write(Instant::now());
            if pauses < MOST_PAUSES && !(is_answered && call_script::<bool>(page, "hasComeToRest", ()).await?) {
                return Err(Halt::Stale);
            }
            let words = call_script(page, "pageWords", ()).await?;
            // For the next gesture, whose event does not tell where in a closed root it landed.
            adopt_closed_roots(page, &all_views(page).await?).await?;
            Ok(words)
        };
        self.pauses = match timeout(LONGEST_QUESTION, read).await {
            Ok(Ok(words)) => {
                self.tell(Observed::AtRest(words));
                None
            }
            _ => (pauses < 2 * MOST_PAUSES).then_some(pauses + 1),
        };
    }
}

/// Adds what the gesture's own document cannot know, as far as the page is still there to tell.
async fn complete(page: &Page, world: &World, gesture: &mut Gesture) -> Result<(), Halt> {
    if let Deed::Upload { files } = &mut gesture.deed {
        for (place, file) in files.iter_mut().enumerate() {
            let handle = handle_of(page, world, &format!("chosenFiles[{place}]")).await?;
            *file = Some(page.call(path_of_file(world, &handle)).await?)
                .filter(|path| !path.is_empty())
                .ok_or(Halt::Stale)?;
        }
    }
    if let Some(naming) = gesture.naming.clone().filter(|_| !page.state().frames().is_empty()) {
        gesture.naming = in_whole_tab(page, world, naming).await?;
    }
    Ok(())
}

async fn in_whole_tab(page: &Page, world: &World, naming: Naming) -> Result<Option<Naming>, Halt> {
    let views = all_views(page).await?;
    let own = views.iter().find(|view| view.world == *world).ok_or(Halt::Stale)?;
    Ok(among_frames(page, &views, own, vec![naming]).await?.pop().flatten())
}
