//! Doing what a step says, within its time.

use std::time::Duration;

use troupe_protocol::{BrowserAction, Target, Viewport};

use super::arrival::{await_arrival, is_awaited};
use super::attention::{blur, find, focus, resize};
use super::dialogs::{answer_dialog, run_until_dialog};
use super::fields::{choose, set_field, submit};
use super::keys::{press_in, type_keys};
use super::navigate::{close_tab, go_back, go_forward, go_to, go_to_page, reload, switch_tab};
use super::pointer::{Gesture, click, drag};
use super::script::run_script;
use super::scroll::{scroll, scroll_to};
use super::uploads::upload;
use crate::check::explain::with_pages_words;
use crate::check::verify::verify;
use crate::find::scopes::require_scopes;
use crate::find::search::Want;
use crate::find::settling::require_settled;
use crate::live::site_data::change_data;
use crate::live::wait::{await_writes, retry, run_step, settle, wait_for};
use crate::live::{Halt, Page};
use crate::{BrowserError, Miss};

/// `action` has its placeholders filled in and an absolute URL. The inner error is the page's fault.
pub(crate) async fn perform(
    page: &Page,
    action: &BrowserAction,
    timeout: Duration,
) -> Result<Result<(), Miss>, BrowserError> {
    let qualifiers = action.qualifiers().cloned().unwrap_or_default();
    let action = &page.recall().in_context(action.unqualified());
    let timeout = qualifiers.within_ms.map_or(timeout, Duration::from_millis);
    page.recall().begin_step(timeout);
    page.recall().set_has_own_limit(qualifiers.within_ms.is_some());
    let load_limit = page.recall().load_limit();
    let arrival = page.deadline(load_limit);
    let inputs = match action {
        BrowserAction::FillForm { fields } => fields.len() as u32,
        BrowserAction::Type { text, .. } => 1 + text.len() as u32 / 50,
        _ => 1,
    };
    let limit = match action {
        BrowserAction::Wait { ms } => Duration::from_millis(*ms),
        BrowserAction::Verify(_) => timeout,
        _ if action.navigates() => load_limit,
        BrowserAction::GoToPage { .. } => load_limit.saturating_add(timeout).saturating_mul(2),
        _ => timeout.saturating_mul(inputs + 1),
    };
    page.search_memory().begin_step(timeout);
    // On the heap, here and where work is tried again: each wrapper would copy it on a debug build's stack.
    let work = run_until_dialog(page, action, Box::pin(dispatch(page, action, timeout)));
    let confined = page.confine(&qualifiers.scopes);
    let outcome = run_step(page, limit, work).await?;
    drop(confined);
    let is_input = action.acts() && !action.navigates() && !matches!(action, BrowserAction::GoToPage { .. });
    let outcome = match outcome {
        Ok(()) if is_input && is_awaited(page) => await_arrival(page, arrival, timeout).await?,
        other => other,
    };
    with_pages_words(page, outcome).await
}

async fn dispatch(page: &Page, action: &BrowserAction, timeout: Duration) -> Result<(), Halt> {
    let limit = if action.navigates() { page.recall().load_limit() } else { timeout };
    let mut deadline = page.deadline(limit);
    match action {
        BrowserAction::Verify(check) => return verify(page, check, deadline).await,
        BrowserAction::Wait { ms } => {
            return Ok(wait_for(page, page.deadline(Duration::from_millis(*ms)), |_, _| false).await.map(drop)?);
        }
        BrowserAction::GoTo { url } => {
            page.check_typing(url, url)?;
            return go_to(page, url, deadline).await;
        }
        BrowserAction::GoBack => return go_back(page, deadline).await,
        BrowserAction::GoForward => return go_forward(page, deadline).await,
        BrowserAction::GoToPage { name } => return go_to_page(page, name, timeout).await,
        BrowserAction::WaitForPage => return require_settled(page, deadline).await,
        BrowserAction::Find { target } => return retry(page, deadline, || find(page, target)).await,
        BrowserAction::Reload => return reload(page, deadline).await,
        BrowserAction::Click { target } => click(page, target, Gesture::Click, deadline).await?,
        BrowserAction::DoubleClick { target } => click(page, target, Gesture::DoubleClick, deadline).await?,
        BrowserAction::RightClick { target } => click(page, target, Gesture::RightClick, deadline).await?,
        BrowserAction::Hover { target } => click(page, target, Gesture::Hover, deadline).await?,
        BrowserAction::Drag { target, onto } => drag(page, target, onto, deadline).await?,
        BrowserAction::Fill { target, value } => set_field(page, target, Want::Typeable, value, deadline).await?,
        BrowserAction::Type { target, text } => type_keys(page, target.as_ref(), text, deadline).await?,
        BrowserAction::Select { target, option } => set_field(page, target, Want::Choice, option, deadline).await?,
        BrowserAction::SetChecked { target, checked } => {
            set_field(page, target, Want::Checkable, &checked.to_string(), deadline).await?
        }
        BrowserAction::FillForm { fields } => {
            for field in fields {
                deadline = page.deadline(timeout);
                let named = |miss: Miss| Miss { found: format!("for \"{}\", {}", field.name, miss.found), ..miss };
                match set_field(page, &Target::named(&field.name), Want::Field, &field.value, deadline).await {
                    Err(Halt::Miss(miss)) => return Err(named(miss).into()),
                    other => other?,
                }
            }
        }
        BrowserAction::SubmitForm => submit(page, None, deadline).await?,
        BrowserAction::Submit { target } => submit(page, Some(target), deadline).await?,
        BrowserAction::Choose { target } => choose(page, target, deadline).await?,
        BrowserAction::Focus { target } => retry(page, deadline, || focus(page, target)).await?,
        BrowserAction::Blur => retry(page, deadline, || blur(page)).await?,
        BrowserAction::Resize { width, height } => {
            retry(page, deadline, || resize(page, Viewport { width: *width, height: *height })).await?
        }
        BrowserAction::Upload { target, files } => upload(page, target.as_ref(), files, deadline).await?,
        BrowserAction::Press { key, target } => press_in(page, target.as_ref(), key, deadline).await?,
        BrowserAction::Scroll { way } => {
            retry(page, deadline, || require_scopes(page)).await?;
            retry(page, deadline, || scroll(page, *way)).await?
        }
        BrowserAction::ScrollTo { target } => retry(page, deadline, || scroll_to(page, target)).await?,
        BrowserAction::AnswerDialog { accept, text } => answer_dialog(page, *accept, text.as_deref(), deadline).await?,
        BrowserAction::RunScript(script) => {
            run_script(page, script, timeout).await?;
            deadline = page.deadline(timeout);
        }
        BrowserAction::SwitchTab { to } => retry(page, deadline, || switch_tab(page, to)).await?,
        BrowserAction::ChangeData { change } => retry(page, deadline, || change_data(page, change)).await?,
        BrowserAction::CloseTab => retry(page, deadline, || close_tab(page)).await?,
        other => return Err(BrowserError::Failed(format!("this browser cannot do: {other}")).into()),
    }
    settle(page, deadline).await?;
    if is_awaited(page) {
        return Ok(());
    }
    await_writes(page, timeout).await
}
