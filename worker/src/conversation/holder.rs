//! What every part of a conversation reads and none changes: its host, its journal and its control.

use std::sync::Arc;
use std::time::Duration;

use troupe_browser::{Clock, SavedState};
use troupe_protocol::{BrowserAction, BrowserSettings, Viewport};

use super::empty_text::objection_to_empty_text;
use super::halt::Halt;
use crate::journal::Journal;
use crate::template::{fill_all, fill_pattern, fill_script};
use crate::{Control, ConversationError, Host, Secrets, resolve_address};

const NAVIGATION_TIMEOUT: Duration = Duration::from_secs(30);

/// Clones share all three.
#[derive(Clone)]
pub(super) struct Holder {
    host: Arc<Host>,
    journal: Arc<Journal>,
    control: Control,
}

impl Holder {
    pub(super) fn new(host: &Host, journal: Journal, control: Control) -> Self {
        Self { host: Arc::new(host.clone()), journal: Arc::new(journal), control }
    }

    pub(super) fn host(&self) -> &Host {
        &self.host
    }

    pub(super) fn journal(&self) -> &Arc<Journal> {
        &self.journal
    }

    pub(super) fn control(&self) -> &Control {
        &self.control
    }

    pub(super) fn clock(&self) -> &Clock {
        &self.control.clock
    }

    /// What is kept of a value that a step remembers for a request or a script, where letter case counts.
    pub(super) fn exact_template(&self, value: &str) -> Result<String, Halt> {
        match self.secrets().in_other_case(value) {
            Some(name) => Err(Halt::error(format!(
                "the value has the secret {name} in other letter case, and would be remembered changed: \
                 set a second secret to that spelling"
            ))),
            None => Ok(self.secrets().to_template(value)),
        }
    }

    pub(super) fn secrets(&self) -> &Secrets {
        &self.host.secrets
    }

    /// Its own time limit, if it has one.
    pub(super) fn timeout_of(&self, action: &BrowserAction) -> Duration {
        action.qualifiers().and_then(|own| own.within_ms).map_or_else(|| self.step_timeout(), Duration::from_millis)
    }

    pub(super) fn step_timeout(&self) -> Duration {
        Duration::from_millis(self.journal.state().settings.step_timeout_ms)
    }

    /// Unless it is set, a page has no less time than any step.
    pub(super) fn navigation_timeout(&self) -> Duration {
        let given = self.journal.state().extras().navigation_timeout_ms;
        given.map_or_else(|| NAVIGATION_TIMEOUT.max(self.step_timeout()), Duration::from_millis)
    }

    /// None where there is no anchor, or the thread was imported without its cookies and storage.
    pub(super) async fn saved_state(&self) -> Result<Option<SavedState>, ConversationError> {
        let Some(anchor) = self.journal.state().restore.anchor.clone() else { return Ok(None) };
        let blob = self.journal.blob(&anchor.state).await?;
        Ok(blob.map(|blob| self.host.vault.open(&blob, &self.host.secrets)).transpose()?)
    }

    /// With their placeholders filled in, and the base URL too. A secret that is limited to some hosts is so here too.
    pub(super) fn browser_settings(&self) -> Result<(BrowserSettings, Option<String>), Halt> {
        let state = self.journal.state();
        let (vars, mut settings) = (state.vars(), state.settings.browser.clone());
        // What was done after the last saved page is done again by the rebuild.
        let done = state.acts_of_user().filter(|act| act.seq <= state.restore.anchored_at && act.succeeded());
        for action in done.filter_map(|act| act.action.in_browser()) {
            if let BrowserAction::Resize { width, height } = *action.bare() {
                settings.viewport = Some(Viewport { width, height });
            }
        }
        let fill = |text: &str| fill_all(text, &vars, &self.host.secrets).map_err(Halt::error);
        for text in settings.texts_mut() {
            *text = fill(text)?;
        }
        let base_url = state.settings.base_url.as_deref().map(fill).transpose()?;
        let (rule, proxy) = (self.host.typing_rule(), settings.proxy.take());
        let at_site = settings.texts_mut().find_map(|text| rule(text, base_url.as_deref().unwrap_or_default()));
        match at_site.or_else(|| proxy.as_ref().and_then(|proxy| rule(proxy, proxy))) {
            Some(why) => Err(Halt::error(format!("in the browser's settings, {why}"))),
            None => Ok((BrowserSettings { proxy, ..settings }, base_url)),
        }
    }

    /// `action` as the page must get it: with the values of variables and secrets, and a whole URL.
    pub(super) fn fill(&self, action: &BrowserAction) -> Result<BrowserAction, Halt> {
        let (state, mut filled) = (self.journal.state(), action.clone());
        if let BrowserAction::RunScript(script) = filled.bare_mut() {
            script.filled = Some(fill_script(&script.code, &state.vars(), &self.host.secrets).map_err(Halt::error)?);
            return Ok(filled);
        }
        let (vars, pattern) = (state.vars(), filled.pattern_mut().map(std::mem::take));
        let fill = |text: &str| fill_all(text, &vars, &self.host.secrets).map_err(Halt::error);
        for text in filled.texts_mut() {
            *text = fill(text)?;
        }
        if let Some((place, pattern)) = filled.pattern_mut().zip(pattern) {
            *place = fill_pattern(&pattern, &vars).map_err(Halt::error)?;
        }
        if let Some(objection) = objection_to_empty_text(action, &filled) {
            return Err(Halt::error(objection));
        }
        if let BrowserAction::GoTo { url } = filled.bare_mut() {
            let base = state.settings.base_url.as_deref().map(fill).transpose()?;
            *url = resolve_address(url, base.as_deref()).map_err(Halt::error)?;
        }
        Ok(filled)
    }
}
