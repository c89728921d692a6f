//! From a model's call to an action that can be logged, run and recorded: one that names no reference, holds
//! placeholders for the values of variables, and stays within what the model is allowed.

use serde_json::{Value, json};
use troupe_browser::Want;
use troupe_protocol::{Act, Action, BrowserAction, Origin, Step, ToolCall};

use super::allowance::Allowance;
use super::halt::Halt;
use super::holder::Holder;
use super::page_slot::PageSlot;
use crate::Agent;
use crate::agent::calls::{FAIL, FINISH, Finish, REJECTED, is_runners};
use crate::agent::intent::{Intent, intent};
use crate::json::map_texts;
use crate::requests::has_written;

pub(super) async fn prepare(
    holder: &Holder,
    agent: &Agent,
    page: &mut PageSlot,
    call: &ToolCall,
) -> Result<Action, Halt> {
    let allowance = Allowance::of(&holder.journal().state());
    let allowance = allowance.ok_or_else(|| Halt::error("there is no step in progress"))?;
    let prepared = match intent(agent, call) {
        Ok(Intent::Browser(action, reference)) => {
            let input = browser_input(holder, &allowance, page, action, reference).await?;
            input.and_then(|(input, optional)| match repeats_replayed_write(holder, &input) {
                true => Err("the recording has done that already, and it sent a write: go on from there".to_owned()),
                false => Ok((Action::BROWSER, input, optional)),
            })
        }
        Ok(Intent::Finish(checks)) => {
            allowance.last_checks(checks).map(|checks| (FINISH, json!(Finish { checks }), false))
        }
        Ok(Intent::GiveUp(why)) => Ok((FAIL, json!(why), false)),
        Ok(Intent::AsGiven) if is_runners(&call.name) => Ok((call.name.as_str(), call.arguments.clone(), false)),
        Ok(Intent::AsGiven) => map_texts(call.arguments.clone(), &|text| allowance.template(text, false))
            .map(|input| (call.name.as_str(), input, false)),
        Err(why) => Err(why),
    };
    let (tool, input, optional) =
        prepared.unwrap_or_else(|why| (REJECTED, json!({"call": call.name, "why": why}), false));
    Ok(Action { tool: tool.to_owned(), input, origin: Origin::Model, call: Some(call.id.clone()), optional })
}

/// Whether a repair would do again, on the same page, what its step's recording has done to the site. The role word may
/// differ.
fn repeats_replayed_write(holder: &Holder, input: &Value) -> bool {
    const PARTS: [&str; 6] = ["/do", "/key", "/value", "/option", "/target/text", "/target/row"];
    let repeated: Vec<Act> = {
        let thread = holder.journal().state();
        let url_before = |seq: u64| {
            thread.acts().rev().filter(|act| act.seq < seq).find_map(|act| act.observation.as_ref()?.url.as_ref())
        };
        let is_repeated = |act: &&Act| {
            act.action.origin == Origin::Recording
                && PARTS.iter().all(|part| act.action.input.pointer(part) == input.pointer(part))
                && url_before(act.seq) == url_before(u64::MAX)
        };
        thread.current_step().into_iter().flat_map(Step::acts).filter(is_repeated).cloned().collect()
    };
    repeated.iter().any(|act| has_written(&holder.journal().events(), act))
}

/// With whether the action only dismisses something. The inner error is for the model to read.
async fn browser_input(
    holder: &Holder,
    allowance: &Allowance,
    page: &mut PageSlot,
    action: BrowserAction,
    reference: Option<(u64, Want)>,
) -> Result<Result<(Value, bool), String>, Halt> {
    let present = page.live().and_then(|page| page.latest()).map(|page| page.url.as_str());
    let (action, (reference, want)) = match (allowance.action(action, present), reference) {
        (Ok(action), Some(reference)) => (action, reference),
        (other, _) => return Ok(other.map(|action| (json!(action), false))),
    };
    let page = page.open().await?;
    let found = page.session().describe(reference, want, &allowance.own_words()).await?;
    page.refresh().await?;
    Ok(found.map_err(|miss| page.found(&miss)).map(|mut found| {
        found.target.texts_mut().for_each(|text| *text = page.with_whole_secrets(text));
        let optional = found.overlay && allowance.is_dismissal(&action, &found.target);
        let mut input = json!(action);
        input["target"] = json!(allowance.target(found.target, holder.secrets()));
        (input, optional)
    }))
}
