//! Routing each of a browser's events to whoever watches the context that it comes from.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::devtools::{CRASHED, DevTools, Listener};

/// Hears of one context.
pub(crate) trait Audience: Send + Sync {
    /// A new tab, frame or worker, which has not run yet.
    fn attached(&self, target: &str, info: &Value);
    fn detached(&self, target: &str);
    fn event(&self, target: &str, method: &str, params: &RawValue);
    fn crashed(&self);
}

#[derive(Default)]
pub(crate) struct Router {
    pub(crate) by_context: Mutex<HashMap<String, Arc<dyn Audience>>>,
    by_target: Mutex<HashMap<String, Arc<dyn Audience>>>,
}

impl Listener for Router {
    fn event(&self, devtools: &DevTools, target: &str, method: &str, params: &RawValue) {
        if method.starts_with("Browser.download") {
            let audiences: Vec<_> = self.by_context.lock().values().cloned().collect();
            return audiences.iter().for_each(|audience| audience.event(target, method, params));
        }
        if method == CRASHED {
            let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
            let audience = self.by_context.lock().remove(params["context"].as_str().unwrap_or_default());
            return audience.into_iter().for_each(|audience| audience.crashed());
        }
        let owner = self.by_target.lock().get(target).cloned();
        if !matches!(method, "Target.attachedToTarget" | "Target.detachedFromTarget") {
            return owner.into_iter().for_each(|audience| audience.event(target, method, params));
        }
        let params: Value = serde_json::from_str(params.get()).unwrap_or_default();
        let (subject, info) = (params["sessionId"].as_str().unwrap_or_default(), &params["targetInfo"]);
        if method == "Target.detachedFromTarget" {
            let audience = self.by_target.lock().remove(subject);
            audience.into_iter().for_each(|audience| audience.detached(subject));
            devtools.abandon(subject);
        } else if let Some(audience) =
            owner.or_else(|| self.by_context.lock().get(info["browserContextId"].as_str()?).cloned())
        {
            self.by_target.lock().insert(subject.to_owned(), audience.clone());
            audience.attached(subject, info);
        } else {
            devtools.tell(subject, "Runtime.runIfWaitingForDebugger", json!({}));
        }
    }

    fn closed(&self) {
        self.by_target.lock().clear();
        self.by_context.lock().drain().for_each(|(_, audience)| audience.crashed());
    }
}
