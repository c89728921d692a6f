//! Routing each of a browser's events to the subscriber of the context that it comes from.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use serde_json::value::RawValue;

use super::command::{Channel, text};
use super::connection::{CRASHED, Connection, Listener};
use super::{fetch, setup};

/// Receives the messages of one context, undecoded.
pub(crate) trait Subscriber: Send + Sync {
    /// A new tab, frame or worker, which has not run yet.
    fn attached(&self, session: &str, info: &Value);
    fn detached(&self, session: &str);
    fn event(&self, session: &str, method: &str, params: &RawValue);
    fn crashed(&self);

    /// Whether it answers the requests that the browser itself has paused, which come with an empty session.
    fn answers_browsers_pauses(&self) -> bool {
        true
    }
}

#[derive(Default)]
pub(crate) struct Router {
    by_context: Mutex<HashMap<String, Arc<dyn Subscriber>>>,
    by_session: Mutex<HashMap<String, Arc<dyn Subscriber>>>,
    /// By the id of a frame or a worker. An entry outlasts its frame, as a request can.
    by_frame: Mutex<HashMap<String, Arc<dyn Subscriber>>>,
    /// The frames and workers of earlier tests, each with its context, which is still open.
    retired: Mutex<HashMap<String, String>>,
}

impl Router {
    pub(crate) fn subscribe(&self, context: &str, subscriber: Arc<dyn Subscriber>) {
        self.by_context.lock().insert(context.to_owned(), subscriber);
    }

    pub(crate) fn unsubscribe(&self, context: &str) -> Option<Arc<dyn Subscriber>> {
        self.retired.lock().retain(|_, own| own != context);
        let gone = self.by_context.lock().remove(context)?;
        self.by_frame.lock().retain(|_, subscriber| !Arc::ptr_eq(subscriber, &gone));
        Some(gone)
    }

    /// As [`Router::unsubscribe`], for a context that goes on to another test. Late requests of its inner frames then fail.
    pub(crate) fn retire(&self, context: &str) {
        let Some(gone) = self.by_context.lock().remove(context) else { return };
        let mut by_frame = self.by_frame.lock();
        let frames = by_frame.extract_if(|_, subscriber| Arc::ptr_eq(subscriber, &gone));
        self.retired.lock().extend(frames.map(|(frame, _)| (frame, context.to_owned())));
    }

    fn remember_frame(&self, id: &Value, subscriber: &Arc<dyn Subscriber>) {
        if self.by_context.lock().values().any(|watching| Arc::ptr_eq(watching, subscriber)) {
            self.by_frame.lock().extend(id.as_str().map(|id| (id.to_owned(), subscriber.clone())));
        }
    }

    /// A request of no known frame is from a context that has closed, and whose tunnel is cut.
    fn paused_by_browser(&self, connection: &Connection, method: &str, params: &RawValue) {
        let paused: Value = serde_json::from_str(params.get()).unwrap_or_default();
        let frame = text(&paused["frameId"]);
        let owner = self.by_frame.lock().get(frame).cloned();
        if owner.is_none() && self.retired.lock().contains_key(frame) {
            return connection.send(fetch::abort_by_id(&Channel::default(), text(&paused["requestId"])));
        }
        match owner.filter(|owner| paused["request"]["method"] != "GET" && owner.answers_browsers_pauses()) {
            Some(owner) => owner.event("", method, params),
            None => connection.send(fetch::resume_by_id(&Channel::default(), text(&paused["requestId"]), None)),
        }
    }
}

impl Listener for Router {
    fn event(&self, connection: &Connection, session: &str, method: &str, params: &RawValue) {
        if method.starts_with("Browser.download") {
            let subscribers: Vec<_> = self.by_context.lock().values().cloned().collect();
            return subscribers.iter().for_each(|subscriber| subscriber.event(session, method, params));
        }
        if method == CRASHED {
            let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
            let subscriber = self.unsubscribe(params["context"].as_str().unwrap_or_default());
            return subscriber.into_iter().for_each(|subscriber| subscriber.crashed());
        }
        if method == "Fetch.requestPaused" && session.is_empty() {
            return self.paused_by_browser(connection, method, params);
        }
        let owner = self.by_session.lock().get(session).cloned();
        if let Some(owner) = owner.as_ref().filter(|_| method == "Page.frameAttached") {
            self.remember_frame(&serde_json::from_str::<Value>(params.get()).unwrap_or_default()["frameId"], owner);
        }
        if !matches!(method, "Target.attachedToTarget" | "Target.detachedFromTarget") {
            return owner.into_iter().for_each(|subscriber| subscriber.event(session, method, params));
        }
        let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
        let (subject, info) = (params["sessionId"].as_str().unwrap_or_default(), &params["targetInfo"]);
        if method == "Target.detachedFromTarget" {
            let subscriber = self.by_session.lock().remove(subject);
            subscriber.into_iter().for_each(|subscriber| subscriber.detached(subject));
            connection.abandon(&Channel::new(subject));
        } else if let Some(subscriber) =
            owner.or_else(|| self.by_context.lock().get(info["browserContextId"].as_str()?).cloned())
        {
            self.by_session.lock().insert(subject.to_owned(), subscriber.clone());
            self.remember_frame(&info["targetId"], &subscriber);
            subscriber.attached(subject, info);
        } else {
            connection.send(setup::run(&Channel::new(subject)));
        }
    }

    fn closed(&self) {
        self.by_session.lock().clear();
        self.by_frame.lock().clear();
        self.by_context.lock().drain().for_each(|(_, subscriber)| subscriber.crashed());
    }
}
