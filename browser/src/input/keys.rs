//! Real key input.

use serde::Deserialize;
use troupe_protocol::Target;

use super::paste::prepare_paste;
use super::pointer::send_input;
use crate::cdp::input::InputEvent;
use crate::cdp::keyboard;
use crate::find::aim::{Aim, ControlKind, aim_at, call_on_aimed};
use crate::find::search::{Search, Want};
use crate::find::shadows::adopt_closed_roots;
use crate::find::views::{View, call_in_each, staying_views};
use crate::live::script::{Problem, SearchResult, call_script, call_script_in};
use crate::live::wait::{require, retry};
use crate::live::{Deadline, Halt, Page, unless_stale};
use crate::state::{PageState, Tab};
use crate::{Miss, MissKind};

/// How a field has to be typed into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(tag = "way", rename_all = "snake_case")]
enum Typing {
    Inserted,
    /// It has a mask, or a box for each character.
    Keys,
    /// A code editor, whose selection only its own keys change.
    Editor,
    MacEditor,
}

pub(crate) async fn press_key(page: &Page, tab: &Tab, key: &str) -> Result<(), Halt> {
    let events = keyboard::pressing(key).ok_or_else(|| Miss::other("there is no such key", [key.to_owned()]))?;
    let announce = async {
        let may_submit = key.ends_with("Enter");
        call_in_each::<()>(page, &staying_views(page).await?, "beginKeys", (may_submit,)).await
    };
    unless_stale(announce.await)?;
    prepare_paste(page, key).await?;
    page.begin_input(format!("pressed {key}"));
    send_input(page, tab, events).await
}

pub(crate) async fn press_in(page: &Page, target: Option<&Target>, key: &str, deadline: Deadline) -> Result<(), Halt> {
    let focus = |target| async move {
        let (view, _) = aim_at(page, &Search::new(target, Want::Control), true).await?;
        call_on_aimed(page, &view, "focusAimed", ()).await
    };
    match target {
        Some(target) => retry(page, deadline, || focus(target)).await?,
        None => require(page, deadline, PageState::is_settled).await?,
    }
    // A dialog that is still sliding in does not close yet.
    if key == "Escape" {
        unless_stale(call_script::<()>(page, "afterTransitions", ()).await)?;
    }
    press_key(page, &page.tab()?, key).await
}

/// Gives the aimed field the focus and selects what it holds, as the first part of an action.
async fn prepare_to_type(page: &Page, view: &View, aim: &Aim, text: &str) -> Result<Typing, Halt> {
    let typing = call_script_in::<SearchResult<Typing>>(page, &view.world, "prepareToType", (text,)).await?;
    let typing = typing.into_result()?;
    page.recall().note_typed(text);
    page.begin_input(format!("typed into {}", aim.description));
    match typing {
        Typing::Editor => send_key(page, &view.tab, "Control+A").await?,
        Typing::MacEditor => send_key(page, &view.tab, "Meta+A").await?,
        Typing::Inserted | Typing::Keys => {}
    }
    Ok(typing)
}

async fn send_key(page: &Page, tab: &Tab, key: &str) -> Result<(), Halt> {
    send_input(page, tab, keyboard::pressing(key).unwrap_or_default()).await
}

pub(crate) async fn type_into(page: &Page, view: &View, aim: &Aim, value: &str) -> Result<(), Halt> {
    let (typing, tab, mut letters) = (prepare_to_type(page, view, aim, value).await?, &view.tab, value.chars());
    let Some(last) = letters.next_back() else { return send_key(page, tab, "Delete").await };
    let head = letters.as_str();
    match typing {
        Typing::Keys => return send_each_key(page, tab, value).await,
        Typing::Editor | Typing::MacEditor => {
            let is_pasted: bool = call_script_in(page, &view.world, "pasteIntoAimed", (value,)).await?;
            return send_input(page, tab, (!is_pasted).then(|| InputEvent::insert_text(value))).await;
        }
        // A control character would be a command.
        Typing::Inserted if last.is_control() => {
            send_input(page, tab, [InputEvent::insert_text(value)]).await?;
            return send_key(page, tab, "End").await;
        }
        Typing::Inserted => {}
    }
    if !head.is_empty() {
        send_input(page, tab, [InputEvent::insert_text(head)]).await?;
        let took = || call_script_in::<bool>(page, &view.world, "tookInsertion", (head,));
        if page.is_ready() && unless_stale(took().await)? == Some(false) {
            unless_stale(call_script_in::<()>(page, &view.world, "selectAimed", ()).await)?;
            send_key(page, tab, "Backspace").await?;
            return send_each_key(page, tab, value).await;
        }
    }
    // The last letter is a key press, for pages that listen for keys.
    send_input(page, tab, keyboard::typing(last)).await
}

/// Into each part of a date or time in turn.
pub(crate) async fn type_segments(page: &Page, view: &View, aim: &Aim, value: &str) -> Result<(), Halt> {
    let pieces = call_script_in::<SearchResult<Vec<String>>>(page, &view.world, "splitForSegments", (value,)).await?;
    let pieces = pieces.into_result()?;
    page.recall().note_typed(value);
    page.begin_input(format!("typed into {}", aim.description));
    for (place, piece) in pieces.iter().enumerate() {
        call_on_aimed(page, view, "focusSegment", (place,)).await?;
        match piece.as_str() {
            "" => send_key(page, &view.tab, "Delete").await?,
            piece => send_each_key(page, &view.tab, piece).await?,
        }
    }
    Ok(())
}

pub(crate) async fn type_keys(
    page: &Page,
    target: Option<&Target>,
    text: &str,
    deadline: Deadline,
) -> Result<(), Halt> {
    let focused = || async {
        let views = staying_views(page).await?;
        adopt_closed_roots(page, &views).await?;
        for view in views {
            if call_script_in(page, &view.world, "takesKeys", ()).await? {
                return Ok(view);
            }
        }
        Err(Miss::other("no field has the focus", []).into())
    };
    let Some(target) = target else {
        let view = retry(page, deadline, focused).await?;
        page.check_typing(text, &view.url)?;
        page.recall().note_typed(text);
        return send_keys(page, &view.tab, text).await;
    };
    let focus = || async {
        let (view, aim) = aim_at(page, &Search::new(target, Want::Typeable), true).await?;
        page.check_typing(text, &view.url)?;
        if aim.kind == ControlKind::Segments {
            call_on_aimed(page, &view, "focusAimed", ()).await?;
            page.begin_input(format!("typed into {}", aim.description));
        } else {
            prepare_to_type(page, &view, &aim, text).await?;
        }
        Ok(view)
    };
    let view = retry(page, deadline, focus).await?;
    send_each_key(page, &view.tab, text).await?;
    confirm_typed(page, &view, text, true).await
}

/// As an action of its own.
pub(crate) async fn send_keys(page: &Page, tab: &Tab, text: &str) -> Result<(), Halt> {
    page.begin_input("typed key by key".to_owned());
    send_each_key(page, tab, text).await
}

/// Each after the page has answered the last, as by moving the focus on.
async fn send_each_key(page: &Page, tab: &Tab, text: &str) -> Result<(), Halt> {
    for letter in text.chars() {
        let events = match letter {
            '\n' => keyboard::pressing("Enter").unwrap_or_default(),
            '\t' => keyboard::pressing("Tab").unwrap_or_default(),
            _ => keyboard::typing(letter),
        };
        send_input(page, tab, events).await?;
        unless_stale(call_script::<()>(page, "afterKey", ()).await)?;
    }
    Ok(())
}

/// With `may_reshape`, it is enough that the field did not ignore the text.
pub(crate) async fn confirm_typed(page: &Page, view: &View, value: &str, may_reshape: bool) -> Result<(), Halt> {
    if !page.is_ready() {
        return Ok(());
    }
    let problem =
        unless_stale(call_script_in::<Option<Problem>>(page, &view.world, "checkTyped", (value, may_reshape)).await)?
            .flatten();
    problem.map_or(Ok(()), |problem| Err(problem.into_miss(MissKind::Other).into()))
}
