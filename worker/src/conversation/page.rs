//! The live page: what is known of it, and putting what it says into words fit for the log.

use std::sync::Arc;
use std::time::Duration;

use troupe_browser::{LooseMatch, Miss, MissKind, Session, Snapshot};
use troupe_protocol::{
    Act, BlobId, BrowserAction, ChangedPicture, Details, Fact, Facts, FailedRequest, FailureKind, Fingerprint,
    LooseName, Observation, Origin, PageText, Screenshots, Symptoms,
};

use super::differences::control_digests;
use super::evidence::{Evidence, is_change};
use super::gate::Gate;
use super::halt::Halt;
use super::holder::Holder;
use super::lost_context::needs_what_is_lost;
use super::page_text::page_text;
use super::request_count::RequestCount;
use super::surroundings::{Catching, Surroundings};
use crate::agent::queries::may_be_checked_for_no_change;
use crate::steps::{print_check, print_step, print_target};
use crate::whole_secrets::WholeSecrets;

/// How long a page is given to finish what it is doing, before it is shown to a model or kept for comparing.
pub(super) const LONGEST_SETTLING: Duration = Duration::from_secs(2);
const LINE_LENGTH: usize = 300;
const LISTED_LENGTH: usize = 120;

pub(super) struct Page {
    holder: Holder,
    session: Session,
    gate: Arc<Gate>,
    /// As of the last checkpoint.
    latest: Option<Snapshot>,
    evidence: Evidence,
    surroundings: Surroundings,
    request_count: RequestCount,
    /// Of the present action.
    facts: Facts,
    /// Of the present action's miss.
    symptoms: Option<Symptoms>,
    /// The controls whose digests were last worked out, and those.
    digested: (Vec<String>, String),
    /// The paths of the downloads that have arrived during the present action.
    downloads: Vec<String>,
    /// The id of the email that the present action has opened.
    email: Option<String>,
    /// The one that did not pass during the present action.
    picture: Option<ChangedPicture>,
    /// What an audit last logged of it.
    logged_text: Option<PageText>,
    /// The position in the log of the saved state from which it was rebuilt, if it was.
    rebuilt_from: u64,
}

impl Page {
    pub(super) fn new(holder: Holder, session: Session, gate: Arc<Gate>) -> Self {
        let rebuilt_from = holder.journal().state().restore.anchored_at;
        let facts = session.is_in_kept_tab().then_some(Fact::KeptTab).into_iter().collect();
        Self {
            rebuilt_from,
            surroundings: Surroundings::default(),
            request_count: RequestCount::new(&holder),
            holder,
            session,
            gate,
            latest: None,
            evidence: Evidence::default(),
            facts,
            symptoms: None,
            digested: Default::default(),
            downloads: Vec::new(),
            email: None,
            picture: None,
            logged_text: None,
        }
    }

    pub(super) fn session(&self) -> &Session {
        &self.session
    }

    pub(super) fn into_session(self) -> Session {
        self.session
    }

    /// Whether `action` goes on from one that was done before this page was rebuilt, and not again.
    pub(super) fn lacks_context_for(&self, action: &BrowserAction) -> bool {
        self.rebuilt_from > 0 && needs_what_is_lost(&self.holder.journal().state(), action, self.rebuilt_from)
    }

    pub(super) fn latest(&self) -> Option<&Snapshot> {
        self.latest.as_ref()
    }

    /// Takes a new snapshot, and returns its fingerprint. Secrets are taken out first: a digest of one could be cracked.
    pub(super) async fn refresh(&mut self) -> Result<Option<Fingerprint>, Halt> {
        self.latest = self.session.snapshot().await?;
        let digest = |text: &str| BlobId::of(self.holder.secrets().scrub(text).as_bytes()).as_str()[..16].to_owned();
        Ok(self.latest.as_ref().map(|page| Fingerprint {
            page: digest(&[page.url.clone(), page.controls.join("\n"), page.values.join("\n")].join("\n\n")),
            text: digest(&page.text),
        }))
    }

    /// `piece` was cut from the page's text. If it stands only where it cuts a secret, it is widened to take in all of
    /// that, since a part of one would not be recognised.
    pub(super) fn with_whole_secrets(&self, piece: &str) -> String {
        let secrets = self.holder.secrets();
        let Some(page) = self.latest.as_ref().filter(|_| !piece.is_empty() && !secrets.is_empty()) else {
            return piece.to_owned();
        };
        let text = [&page.text].into_iter().chain(&page.controls).cloned().collect::<Vec<_>>().join("\n");
        WholeSecrets::in_text(text, secrets).around(piece).to_owned()
    }

    /// Gives a new page the mocks, the clock and the place that it is to load with.
    pub(super) async fn with_surroundings(mut self, is_first_visit: bool) -> Result<Self, Halt> {
        Box::pin(self.surroundings.open(&self.holder, &self.session, is_first_visit)).await?;
        Ok(self)
    }

    /// Gives it the mocks, the clock and the place that the log has up to position `up_to`.
    pub(super) async fn catch_up(&mut self, up_to: u64, why: Catching) -> Result<(), Halt> {
        Box::pin(self.surroundings.catch_up(&self.holder, &self.session, up_to, why)).await
    }

    pub(super) fn surroundings(&mut self) -> &mut Surroundings {
        &mut self.surroundings
    }

    pub(super) fn request_count(&self) -> &RequestCount {
        &self.request_count
    }

    /// What it has sent so far only repeats what the lost page did.
    pub(super) fn discount_requests(&mut self) {
        self.request_count.end_rebuild(&self.session);
    }

    pub(super) fn take_tally(&mut self) -> Option<troupe_protocol::RequestTally> {
        self.request_count.take_tally(&self.holder, &self.session)
    }

    pub(super) fn evidence(&mut self) -> &mut Evidence {
        &mut self.evidence
    }

    /// `act` is about to change the page.
    pub(super) async fn before_action(&mut self, act: &Act) -> Result<(), Halt> {
        let (must_be_still, is_first) = {
            let thread = self.holder.journal().state();
            let is_earlier = |other: &Act| other.seq < act.seq && is_change(other) && !other.action.optional;
            let has_acted = thread.current_step().is_some_and(|step| step.acts().any(is_earlier));
            (may_be_checked_for_no_change(&thread, act), !has_acted)
        };
        if must_be_still {
            self.session.let_settle(self.holder.step_timeout().min(LONGEST_SETTLING)).await?;
        }
        // The page may have gone on drawing since its last checkpoint.
        if must_be_still || act.action.origin == Origin::Recording || self.holder.journal().attendance().is_present() {
            self.latest = self.session.snapshot().await?;
        }
        if is_first && act.action.origin == Origin::Model && !act.action.optional {
            self.evidence.keep_copy(self.session.copy().await?);
        }
        self.gate.note_input(act.action.in_browser().is_some_and(|action| action.navigates()));
        self.evidence.before_action(act, self.latest.as_ref());
        Ok(())
    }

    pub(super) fn note(&mut self, fact: Fact) {
        self.facts.insert(fact);
    }

    pub(super) fn note_email(&mut self, id: String) {
        self.email = Some(id);
    }

    pub(super) fn note_download(&mut self, path: String) {
        self.note(Fact::Downloaded);
        self.downloads.push(path);
    }

    pub(super) fn note_picture(&mut self, picture: ChangedPicture) {
        self.picture = Some(picture);
    }

    /// Whether the file at `path` has arrived during the present action.
    pub(super) fn has_just_downloaded(&self, path: &str) -> bool {
        self.downloads.iter().any(|own| own == path)
    }

    /// What goes into the log beside the present action's observation. Its facts come with [`Page::happenings`].
    pub(super) fn take_details(&mut self) -> Details {
        self.facts.extend(self.gate.take_sabotaged().then_some(Fact::Sabotaged));
        let clip = |text: &str| self.holder.secrets().clip(text, LINE_LENGTH);
        let scrubbed = |loose: &LooseMatch| LooseName::new(clip(&loose.wanted), clip(&loose.found));
        let mut details = Details::default();
        details.loose_matches = self.session.take_loose_matches().iter().map(scrubbed).collect();
        details.facts = Some(std::mem::take(&mut self.facts)).filter(|facts| !facts.is_empty());
        details.tally = self.take_tally();
        details.downloads = std::mem::take(&mut self.downloads);
        details.symptoms = self.symptoms.take();
        if let Some(page) = &self.latest {
            if self.digested.0 != page.controls {
                self.digested = (page.controls.clone(), control_digests(page, self.holder.secrets()));
            }
            let now = &self.digested.1;
            details.controls = (now != self.holder.journal().state().controls()).then(|| now.clone());
        }
        details.email = self.email.take();
        details.picture = self.picture.take();
        details.page = self.text_for_audit().filter(|text| self.logged_text.as_ref() != Some(text));
        self.logged_text = details.page.clone().or(self.logged_text.take());
        details
    }

    /// An audit is about to log another user's page, and must log this one again after it.
    pub(super) fn forget_logged_text(&mut self) {
        self.logged_text = None;
    }

    /// Before its sabotage, a run shows nothing that the unbroken one did not.
    fn text_for_audit(&self) -> Option<PageText> {
        let thread = self.holder.journal().state();
        let (extras, step) = (thread.extras(), thread.current_step()?.message.step?);
        let is_wanted = extras.audited && extras.sabotage.as_ref().is_none_or(|sabotage| sabotage.step() <= step);
        let page = self.latest.as_ref().filter(|_| is_wanted)?;
        Some(page_text(page, self.holder.secrets(), &thread.started.as_ref()?.unique))
    }

    /// An observation of what the browser has done and complained of lately.
    pub(super) fn happenings(&mut self) -> Observation {
        let (seen, facts) = self.session.take_happenings_and_facts();
        self.facts.extend(facts);
        let clip = |text: &String| self.holder.secrets().clip(text, LINE_LENGTH);
        let failed = |request: &FailedRequest| FailedRequest {
            method: clip(&request.method),
            url: clip(&request.url),
            cause: clip(&request.cause),
        };
        Observation {
            url: seen.url.as_ref().map(clip),
            history: seen.history.iter().map(clip).collect(),
            console_errors: seen.console_errors.iter().map(clip).collect(),
            failed_requests: seen.failed_requests.iter().map(failed).collect(),
            ..Observation::default()
        }
    }

    pub(super) fn found(&self, miss: &Miss) -> String {
        let secrets = self.holder.secrets();
        let shown = |text: &String| secrets.clip(&secrets.without_quoted_pieces(text), LISTED_LENGTH);
        let listed: Vec<String> = miss.listed.iter().map(shown).collect();
        let found = secrets.scrub(&miss.found);
        if listed.is_empty() { found } else { format!("{found}: {}", listed.join("; ")) }
    }

    fn symptoms_of(&self, miss: &Miss) -> Symptoms {
        let mut symptoms = self.session.take_symptoms();
        symptoms.problem = miss.found.clone();
        if symptoms.kind == FailureKind::Other && miss.kind == MissKind::Target {
            symptoms.kind = FailureKind::Target;
        }
        let secrets = self.holder.secrets();
        symptoms.texts_mut().for_each(|text| *text = secrets.clip(&secrets.without_quoted_pieces(text), LINE_LENGTH));
        symptoms
    }

    /// `action` is as it was filled in.
    pub(super) fn observe(&mut self, action: &BrowserAction, outcome: Result<(), Miss>) -> Observation {
        let happenings = self.happenings();
        self.symptoms = outcome.as_ref().err().map(|miss| self.symptoms_of(miss));
        let scrub = |text: String| self.holder.secrets().scrub(&text);
        let Err(miss) = outcome else {
            return Observation { success: true, content: scrub(print_step(action)), ..happenings };
        };
        let expected = scrub(match (action, action.target()) {
            (BrowserAction::Verify(check), _) => print_check(check),
            (_, Some(target)) => {
                let (target, state) = (print_target(target), "that is visible, still, enabled and not covered");
                match action.target().and_then(|target| target.nth) {
                    Some(_) => format!("{target}, one {state}"),
                    None => format!("one {} {state}", target.strip_prefix("the ").unwrap_or(&target)),
                }
            }
            (action, None) => format!("to be able to: {}", print_step(action)),
        });
        let found = self.found(&miss);
        Observation {
            content: format!("{}: {found}", scrub(print_step(action))),
            expected: Some(expected),
            found: Some(found),
            target_missed: miss.kind == MissKind::Target,
            ..happenings
        }
    }

    /// With secrets blanked out.
    pub(super) async fn screenshot(&self) -> Result<Option<Vec<u8>>, Halt> {
        let is_secret = |text: &str| self.holder.secrets().shows(text);
        Ok(self.session.screenshot(if self.holder.secrets().is_empty() { None } else { Some(&is_secret) }).await?)
    }

    pub(super) async fn stored_screenshot(&self) -> Result<Option<BlobId>, Halt> {
        if self.holder.journal().state().settings.screenshots == Screenshots::Off {
            return Ok(None);
        }
        Ok(self.screenshot().await?.map(|jpeg| self.holder.journal().attach(jpeg)))
    }
}
