//! Lending contexts of this machine's browser to one `Link`.
//!
//! A context's tunnel is here, so pages reach what this machine reaches. It is cut before the context closes, so a
//! lost link lets no paused write go.

use std::sync::{Arc, Weak};

use futures::future::BoxFuture;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::mpsc;

use crate::cdp::lending::{Call, ContextRequest, OpenedContext, Relay, Reply};
use crate::context::Context;
use crate::{BrowserError, Browsers};

/// One for each user of a test, and one for a copy of a page.
const MOST_CONTEXTS: usize = troupe_protocol::MOST_USERS + 1;

/// The contexts of one test, all in one browser. They close when this is dropped.
pub struct Loan {
    browsers: Browsers,
    outgoing: mpsc::UnboundedSender<String>,
    lent: Arc<Lent>,
}

type Lent = Mutex<Vec<Arc<Context>>>;
type Answer = BoxFuture<'static, Result<Value, String>>;

impl Loan {
    /// The context's events go to `outgoing`.
    pub fn new(browsers: Browsers, outgoing: mpsc::UnboundedSender<String>) -> Self {
        Self { browsers, outgoing, lent: Arc::default() }
    }

    /// A call to the browser is sent at once, so that calls keep their order.
    pub fn call(&self, session: &str, method: &str, params: Value) -> Answer {
        let (browsers, all) = (self.browsers.clone(), self.lent.lock().clone());
        let reply = |reply: Reply| Box::pin(std::future::ready(reply.encode())) as Answer;
        let fail = |cause: String| reply(Reply::Failed(BrowserError::Failed(cause)));
        match (Call::read(session, method, params), all.last().cloned()) {
            (Call::Ping, _) => {
                reply(Reply::Pong { shortage: all.iter().find_map(|context| context.last_failure().shortage()) })
            }
            (Call::StartBrowser, _) => {
                Box::pin(async move { browsers.start().await.map_or_else(Reply::Failed, Reply::Product).encode() })
            }
            (Call::OpenContext(Err(error)), _) => fail(error.to_string()),
            (Call::OpenContext(Ok(request)), _) => {
                let (outgoing, lent) = (self.outgoing.clone(), Arc::downgrade(&self.lent));
                Box::pin(async move { open(browsers, request, outgoing, lent).await.encode() })
            }
            (Call::CloseContext(id), _) => {
                self.lent.lock().retain(|context| context.id() != id);
                reply(Reply::Done)
            }
            (_, None) => reply(Reply::Failed(BrowserError::Crashed)),
            (Call::KillBrowser, Some(context)) => {
                context.chromium().kill();
                reply(Reply::Done)
            }
            (Call::TakeDownload(id), Some(_)) => Box::pin(async move {
                let mut taken = Err(String::new());
                for context in &all {
                    if taken.is_err() {
                        taken = context.take_download(&id).await;
                    }
                }
                Reply::Download(taken?).encode()
            }),
            (Call::Forward(call), Some(context)) => match call.map_files(|files| context.readable_files(files)) {
                Ok(call) => Box::pin(call.send(context.connection(), context.last_failure())),
                Err(error) => fail(error.to_string()),
            },
        }
    }
}

async fn open(
    browsers: Browsers,
    request: ContextRequest,
    outgoing: mpsc::UnboundedSender<String>,
    lent: Weak<Lent>,
) -> Reply {
    let ContextRequest { alone, answers_browsers_pauses, .. } = request;
    // A forwarded call names no browser, so a further context joins the first.
    let running = lent.upgrade().and_then(|lent| {
        let mut lent = lent.lock();
        lent.retain(|context| !context.connection().is_closed());
        lent.first().map(|context| context.chromium().clone())
    });
    let chromium = match if let Some(running) = running { Ok(running) } else { browsers.chromium(alone).await } {
        Ok(chromium) => chromium,
        Err(error) => return Reply::LaunchFailed(error),
    };
    let context = match Context::open(chromium, request).await {
        Ok(context) => context,
        Err(error) => return Reply::Failed(error),
    };
    let (id, user_agent) = (context.id().to_owned(), context.user_agent().to_owned());
    context.subscribe(Arc::new(Relay::new(id.clone(), outgoing, context.last_failure(), answers_browsers_pauses)));
    let Some(lent) = lent.upgrade() else { return Reply::Failed(BrowserError::Failed("the link is lost".to_owned())) };
    let mut lent = lent.lock();
    if lent.len() == MOST_CONTEXTS {
        return Reply::Failed(BrowserError::Failed(format!("a link is lent at most {MOST_CONTEXTS} contexts")));
    }
    lent.push(Arc::new(context));
    Reply::Opened(OpenedContext { context: id, user_agent })
}
