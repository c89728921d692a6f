//! Answering dialogs, which stop their page until they are answered.

use troupe_protocol::BrowserAction;

use crate::Miss;
use crate::cdp::DialogKind;
use crate::live::script::call_script;
use crate::live::wait::wait_for_page_to;
use crate::live::{Deadline, Halt, Page, unless_stale};
use crate::state::PageState;

/// Accepts the dialog that is open, if one is, and holds no other until the next input.
pub(crate) async fn accept_open_dialog(page: &Page) -> Result<(), Halt> {
    if !page.update_with_effect(PageState::accept_open_dialog) {
        return Ok(());
    }
    let reacted = call_script::<()>(page, "afterTasks", ()).await;
    page.end_input();
    unless_stale(reacted).map(drop)
}

/// Runs an action's `work`, which is over once its input has opened a dialog that stays open.
pub(crate) async fn run_until_dialog(
    page: &Page,
    action: &BrowserAction,
    work: impl Future<Output = Result<(), Halt>>,
) -> Result<(), Halt> {
    if !action.is_about_dialog() && !matches!(action, BrowserAction::Wait { .. }) {
        accept_open_dialog(page).await?;
    }
    if !action.acts() {
        return work.await;
    }
    let is_multipart =
        matches!(action, BrowserAction::Fill { .. } | BrowserAction::FillForm { .. } | BrowserAction::Type { .. });
    page.state().dialogs_mut().set_multipart_input(is_multipart);
    let before = page.state().traffic().action();
    let has_opened_dialog =
        |state: &PageState, _| state.traffic().action() > before && state.dialogs().open().is_some();
    let outcome = tokio::select! {
        biased;
        outcome = work => outcome,
        opened = page.wait_until(has_opened_dialog) => Ok(opened?),
    };
    page.state().dialogs_mut().end_action();
    outcome
}

pub(crate) async fn answer_dialog(
    page: &Page,
    accept: bool,
    reply: Option<&str>,
    deadline: Deadline,
) -> Result<(), Halt> {
    wait_for_page_to(page, deadline, |state, _| state.dialogs().of_last_action().next().is_some()).await?;
    let mut state = page.state();
    let Some(dialog) = state.dialogs().open().cloned() else {
        return match state.dialogs_mut().take_accepted() {
            None => Err(Miss::other("no dialog opened", []).into()),
            Some(dialog) if reply.is_some() || (!accept && dialog.kind != DialogKind::Alert) => {
                Err(Miss::other(format!("the {} was already accepted", dialog.kind), [dialog.message]).into())
            }
            Some(_) => Ok(()),
        };
    };
    drop(state);
    if let Some(reply) = reply {
        page.check_typing(reply, &dialog.url)?;
        if dialog.kind != DialogKind::Prompt {
            return Err(Miss::other("a confirm, which takes no text", [dialog.message]).into());
        }
    }
    page.update_with_effect(|state| Some(state.answer_dialog(&dialog, accept, reply)));
    Ok(())
}
