//! The steps about email: waiting for a message, and opening it or saying whether it came.

use std::time::Duration;

use troupe_browser::{Miss, MissKind};
use troupe_protocol::{BrowserAction, Check, Observation, WantedEmail};

use super::halt::Halt;
use super::holder::Holder;
use super::page::Page;
use crate::mail::{Inbox, Mailpit, MailpitError};

const POLL: Duration = Duration::from_millis(150);
const SUBJECT_LENGTH: usize = 120;

/// `action` is the filled-in step that asks for `wanted`.
pub(super) async fn open_email(
    holder: &Holder,
    page: &mut Page,
    action: &BrowserAction,
    wanted: &WantedEmail,
) -> Result<Observation, Halt> {
    let inbox = wait_for(holder, wanted, holder.timeout_of(action)).await?;
    let Some((id, subject)) = inbox.meant() else { return Ok(page.observe(action, Err(none_came(&inbox)))) };
    let html = holder.clock().paused(mailpit(holder)?.page(id)).await.map_err(Halt::error)?;
    let outcome = page.session().show_document(id, html, holder.step_timeout()).await?;
    if outcome.is_ok() {
        page.note_email(id.to_owned());
    }
    let mut observation = page.observe(action, outcome);
    observation.history.insert(0, format!("opened the email \"{}\"", holder.secrets().clip(subject, SUBJECT_LENGTH)));
    Ok(observation)
}

/// That none is `sent` is known only once the whole time limit has passed.
pub(super) async fn check_email(
    holder: &Holder,
    page: &mut Page,
    check: &Check,
    wanted: &WantedEmail,
    sent: bool,
) -> Result<Observation, Halt> {
    let verify = BrowserAction::Verify(check.clone());
    let inbox = wait_for(holder, wanted, holder.timeout_of(&verify)).await?;
    let outcome = match (inbox.meant(), sent) {
        (None, true) => Err(none_came(&inbox)),
        (Some((_, subject)), false) => Err(miss("one has come", vec![format!("\"{subject}\"")])),
        _ => Ok(()),
    };
    Ok(page.observe(&verify, outcome))
}

/// Until the inbox has the message that is meant, or the time is up. If Mailpit failed meanwhile, the site may not have
/// reached it either, and that none came shows nothing.
async fn wait_for<'a>(holder: &Holder, wanted: &'a WantedEmail, timeout: Duration) -> Result<Inbox<'a>, Halt> {
    if let Some(problem) = wanted.problem() {
        return Err(Halt::error(holder.secrets().scrub(&problem)));
    }
    let (mailpit, clock) = (mailpit(holder)?, holder.clock());
    let (began, opened) = holder.journal().read(|thread, events| (events[0].at, thread.opened_emails().clone()));
    let began = clock.paused(mailpit.own_time(began)).await.map_err(Halt::error)?;
    let (mut inbox, mut outage) = (Inbox::new(wanted, began, opened), None::<MailpitError>);
    let deadline = clock.elapsed().saturating_add(timeout);
    loop {
        let is_last = clock.elapsed() >= deadline;
        match mailpit.list(inbox.since()).await {
            Ok(listed) => inbox.add(listed),
            Err(error) => outage = Some(error),
        }
        match outage {
            _ if inbox.meant().is_some() => return Ok(inbox),
            Some(error) if is_last => return Err(Halt::error(error)),
            None if is_last => return Ok(inbox),
            _ => tokio::time::sleep(POLL.min(deadline.saturating_sub(clock.elapsed()))).await,
        }
    }
}

fn mailpit(holder: &Holder) -> Result<&Mailpit, Halt> {
    holder.host().mail.as_ref().ok_or_else(|| Halt::error("this step needs a Mailpit: pass --mail URL"))
}

fn none_came(inbox: &Inbox) -> Miss {
    match inbox.others() {
        none if none.is_empty() => miss("no email has come to this address since the test began", none),
        others => miss("no such email has come, only", others),
    }
}

fn miss(found: &str, listed: Vec<String>) -> Miss {
    Miss { kind: MissKind::Other, found: found.to_owned(), listed }
}
