//! A context that is opened for a person, and the stream of what they do in it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use tokio::sync::Notify;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;
use troupe_protocol::{BrowserAction, BrowserSettings};

use super::gesture::Observed;
use super::observer::{Input, Observer};
use crate::cdp::person::{PersonEvent, PersonSubscriber};
use crate::input::navigate::open_tab;
use crate::live::Page;
use crate::live::wait::run_browser_work;
use crate::{BrowserError, Browsers, Clock, Miss, SessionOptions, WriteGate, input};

const SCRIPT: &str = concat!(
    include_str!("../page/record/report.js"),
    include_str!("../page/record/words.js"),
    include_str!("../page/record/hover.js"),
    include_str!("../page/record/dropdowns.js"),
    include_str!("../page/record/passwords.js"),
    include_str!("../page/record/keys.js"),
    include_str!("../page/record/sliders.js"),
    include_str!("../page/record/pointer.js"),
    include_str!("../page/record/pointing.js"),
    include_str!("../page/record/listen.js"),
);
const FIRST_PAGE_TIMEOUT: Duration = Duration::from_secs(60);
const LARGEST_DOWNLOAD: u64 = 1 << 30;

/// Its tabs close when it is dropped.
pub struct PersonWatch {
    inputs: UnboundedSender<Input>,
    observed: UnboundedReceiver<Observed>,
    task: JoinHandle<()>,
}

/// Lets every write through, and tells of it.
struct OpenGate(UnboundedSender<Input>);

#[async_trait]
impl WriteGate for OpenGate {
    async fn approve(&self, _method: &str, _url: &str) -> bool {
        let _ = self.0.send(Input::Wrote);
        true
    }
}

impl PersonWatch {
    /// Opens `url` in a context like a test's, with a window of the same size. The inner error is a page that did not
    /// load.
    pub async fn open(browsers: &Browsers, url: &str) -> Result<Result<Self, Miss>, BrowserError> {
        let ((inputs, queue), (tell, observed)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        let options = SessionOptions {
            gate: Arc::new(OpenGate(inputs.clone())),
            safe_requests: Vec::new(),
            clock: Clock::default(),
            alone: false,
            typing_rule: Arc::new(|_: &str, _: &str| None),
            settings: BrowserSettings::default(),
            base_url: None,
            folder: PathBuf::new(),
            largest_download: LARGEST_DOWNLOAD,
        };
        let page = Page::open(browsers.chromium(false).await?, &options, &[]).await?;
        page.hand_to_person();
        let (context, events) = (page.context(), inputs.clone());
        let usual = context.chromium().unsubscribe(context.id()).ok_or(BrowserError::Crashed)?;
        let input_heard = Arc::new(Notify::new());
        let on_input = input_heard.clone();
        let handle = move |event: PersonEvent| {
            if matches!(event, PersonEvent::Message { .. }) {
                on_input.notify_one();
            }
            drop(events.send(Input::Browser(event)));
        };
        let own_world_script = include_str!("../page/main/history.js");
        let connection = context.connection().clone();
        context.subscribe(Arc::new(PersonSubscriber { usual, connection, script: SCRIPT, own_world_script, handle }));
        context.plant_canary().await?;
        run_browser_work(&page, "opening a tab", open_tab(&page)).await?;
        let first = BrowserAction::GoTo { url: url.to_owned() };
        tokio::select! {
            biased;
            // A page that is being used is there, though it may never finish loading.
            () = input_heard.notified() => {}
            loaded = Box::pin(input::perform(&page, &first, FIRST_PAGE_TIMEOUT)) => {
                if let Err(miss) = loaded? {
                    return Ok(Err(miss));
                }
            }
        }
        let task = tokio::spawn(Observer::new(page, inputs.clone(), tell).run(queue));
        Ok(Ok(Self { inputs, observed, task }))
    }

    /// None once the last tab or the browser has closed, or all before [`PersonWatch::stop`] has been given. It is safe
    /// to cancel.
    pub async fn next(&mut self) -> Option<Observed> {
        self.observed.recv().await
    }

    /// [`PersonWatch::next`] gives [`Observed::CaughtUp`] once it has given all that the person has done until now.
    pub fn catch_up(&self) {
        // It may have ended already.
        let _ = self.inputs.send(Input::CatchUp);
    }

    pub fn stop(&self) {
        // It may have ended already.
        let _ = self.inputs.send(Input::Stop);
    }
}

impl Drop for PersonWatch {
    fn drop(&mut self) {
        self.task.abort();
    }
}
