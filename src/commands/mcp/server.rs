//! The server's life: it takes one call at a time, until its input ends or a signal comes.

use std::pin::pin;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use troupe::report::Exit;

use super::calls::{Call, Cancelled, GUIDE};
use super::confine::WorkingFolder;
use super::drafting::Drafting;
use super::protocol::{Connection, Request, connect};
use super::reply::Reply;
use super::suite_tools::SuiteTools;
use crate::cli::{Fault, McpFlags};
use crate::commands::Outcome;
use crate::commands::app::App;
use crate::commands::assemble::{OwnHost, agent};
use crate::commands::signals::Signals;
use crate::commands::store_url::StoreUrl;

/// For a running call to stop and its batch to be cancelled. Clients kill a server soon after they signal it.
const WIND_DOWN: Duration = Duration::from_millis(1800);

pub async fn serve(url: &StoreUrl, flags: &McpFlags) -> Outcome {
    let (agent, folder) = (agent(&flags.agent)?, WorkingFolder::current()?);
    let (host, mut signals) = (url.host(&flags.host).await?, Signals::catch()?);
    let Connection { requests, ended } = connect()?;
    let mut server = Server {
        host: &host,
        flags,
        drafting: Drafting::new(&host, flags, &folder),
        suites: SuiteTools::new(&host, &agent, flags, &folder, url.as_flag()),
        app: None,
    };
    let mut ending = pin!(async {
        tokio::select! {
            stop = signals.next() => Ok(stop.exit_of_service()),
            ended = ended => ended.map_err(Fault::broken)?.map(|()| Exit::Passed),
        }
    });
    let (end, is_ending) = watch::channel(());
    let mut answering = Box::pin(server.answer_all(requests, is_ending));
    tokio::select! {
        outcome = &mut ending => {
            drop(end);
            let _ = tokio::time::timeout(WIND_DOWN, &mut answering).await;
            outcome
        }
        () = &mut answering => ending.await,
    }
}

struct Server<'a> {
    host: &'a OwnHost,
    flags: &'a McpFlags,
    drafting: Drafting<'a>,
    suites: SuiteTools<'a>,
    /// Started by the first call that needs it. A client starts its servers whether or not it will use them.
    app: Option<App>,
}

impl Server<'_> {
    /// `is_ending` is closed when the server is to end.
    async fn answer_all(&mut self, mut requests: mpsc::UnboundedReceiver<Request>, mut is_ending: watch::Receiver<()>) {
        loop {
            let next = tokio::select! {
                biased;
                _ = is_ending.changed() => None,
                next = requests.recv() => next,
            };
            let Some(Request { tool, arguments, mut answer }) = next else { break };
            if answer.is_closed() {
                continue;
            }
            let reply = {
                let cancelled = pin!(async {
                    tokio::select! {
                        () = answer.closed() => {}
                        _ = is_ending.changed() => {}
                    }
                });
                match Call::read(&tool, arguments) {
                    Ok(call) => self.call(call, cancelled).await.unwrap_or_else(|fault| Some(fault.into())),
                    Err(cause) => Some(Reply::refusal(cause)),
                }
            };
            let is_answered = reply.is_some_and(|reply| answer.send(reply.into_result(&self.host.secrets)).is_ok());
            // Only the page of a test that is being written is worth a browser after a cancellation.
            if !is_answered && self.drafting.is_empty() {
                self.drafting.close().await;
                self.host.browsers.kill();
            }
        }
        self.drafting.close().await;
    }

    /// None if it was cancelled.
    async fn call(&mut self, call: Call, mut cancelled: Cancelled<'_>) -> Result<Option<Reply>, Fault> {
        let needs_app = matches!(call, Call::Step { .. } | Call::Look { .. } | Call::Run(_) | Call::Audit(_));
        if needs_app && !self.start_app(cancelled.as_mut()).await? {
            return Ok(None);
        }
        match call {
            Call::Guide {} => Ok(Some(Reply::fixed(GUIDE))),
            Call::Step { text } => self.drafting.step(&text, cancelled).await,
            Call::Look { screenshot } => self.drafting.look(screenshot.unwrap_or_default()).await.map(Some),
            Call::Undo {} => self.drafting.undo().await.map(Some),
            Call::Restart {} => Ok(Some(self.drafting.restart().await)),
            Call::Save { path, name } => self.drafting.save(&path, name).map(Some),
            Call::List(choice) => self.suites.list(choice).map(Some),
            Call::Run(choice) => self.suites.run(choice, cancelled).await,
            Call::Failure { test } => self.suites.failure(test.as_deref()).await.map(Some),
            Call::Audit(choice) => self.suites.audit(choice, cancelled).await,
        }
    }

    /// False if the call was cancelled first.
    async fn start_app(&mut self, cancelled: Cancelled<'_>) -> Result<bool, Fault> {
        if self.app.is_none() {
            self.app = tokio::select! {
                app = App::start(&self.flags.app) => app?,
                () = cancelled => return Ok(false),
            };
        }
        Ok(true)
    }
}
