//! Claims that can be negated. What a claim is about must be there either way: only its answer is turned around.

use serde::Deserialize;
use serde_json::{Value, json};
use troupe_protocol::{Assertion, Target};

use super::absence::whole_page;
use super::answer::{Answer, ask, ask_attribute};
use super::comparison::{compare, differs};
use super::tables::{judge_list_order, judge_table};
use crate::find::search::{Search, Want};
use crate::find::settling::Finding;
use crate::find::views::call_in_each;
use crate::live::script::call_script;
use crate::live::site_data::look_up;
use crate::live::{Halt, Page};
use crate::{BrowserError, Miss};

pub(super) async fn check_claim(page: &Page, claim: &Assertion, negated: bool) -> Result<Finding, Halt> {
    let answer = answer(page, claim, negated).await?;
    if answer.is_so != negated {
        return Ok(answer.finding);
    }
    Err(Miss::other(if negated { "it is so" } else { "it is not so" }, answer.listed).into())
}

async fn answer(page: &Page, claim: &Assertion, negated: bool) -> Result<Answer, Halt> {
    let field = |target: &Target| Search::new(target, Want::Choice);
    match claim {
        Assertion::Compare { subject, relation, to } => compare(page, subject, *relation, to).await,
        Assertion::Differs { subject, by, more, than } => differs(page, subject, by, *more, than).await,
        Assertion::ListSorted { descending } => judge_list_order(page, *descending).await,
        Assertion::StruckOut { target } => ask(page, &Search::new(target, Want::Any), "askStruckOut", &[]).await,
        Assertion::Invalid { target } => ask(page, &Search::new(target, Want::Field), "askInvalid", &[]).await,
        Assertion::Exists { target } => ask_anywhere(page, "askExists", json!([target])).await,
        Assertion::Link { name, address } => ask_anywhere(page, "askLink", json!([name, address])).await,
        Assertion::HasAttribute { target, name } => ask_attribute(page, target, name).await,
        Assertion::Selected { target } => ask(page, &Search::for_choice(target), "askSelected", &[]).await,
        Assertion::Focused { target } => ask(page, &Search::new(target, Want::Any), "askFocused", &[]).await,
        Assertion::HasOption { target, option } => ask(page, &field(target), "askHasOption", &[json!(option)]).await,
        Assertion::HasChosen { target, option } => ask(page, &field(target), "askHasChosen", &[json!(option)]).await,
        Assertion::DialogOpened => {
            let listed: Vec<_> = page.state().dialogs().of_last_action().map(|dialog| dialog.message.clone()).collect();
            Ok(Answer { is_so: !listed.is_empty(), listed, finding: Finding::default() })
        }
        Assertion::Stored { item } => {
            // It may have been so before the last action, and be about to change.
            let (found, finding) = (look_up(page, item).await?, call_script(page, "held", (false,)).await?);
            Ok(Answer { is_so: found.value.is_some(), listed: vec![found.listing()], finding })
        }
        Assertion::Order { texts } => ask_order(page, texts).await,
        Assertion::Sorted { .. } | Assertion::EveryRow { .. } | Assertion::SomeRow { .. } | Assertion::Table { .. } => {
            judge_table(page, claim, negated).await
        }
        other => Err(BrowserError::Failed(format!("this browser cannot check that {other}")).into()),
    }
}

/// It is so if it is in any frame.
async fn ask_anywhere(page: &Page, function: &str, arguments: Value) -> Result<Answer, Halt> {
    let answers: Vec<Answer> = call_in_each(page, &whole_page(page).await?, function, arguments).await?;
    answers.into_iter().rev().max_by_key(|answer| (answer.is_so, answer.listed.len())).ok_or(Halt::Stale)
}

async fn ask_order(page: &Page, texts: &[String]) -> Result<Answer, Halt> {
    #[derive(Deserialize)]
    struct InFrame {
        places: Vec<Option<f64>>,
        finding: Finding,
    }
    let frames: Vec<InFrame> = call_in_each(page, &whole_page(page).await?, "placesOfTexts", (texts,)).await?;
    let fullest = frames.into_iter().rev().max_by_key(|frame| frame.places.iter().flatten().count());
    let InFrame { places, finding } = fullest.ok_or(Halt::Stale)?;
    let mut placed = Vec::new();
    for (text, place) in texts.iter().zip(places) {
        placed.push((place.ok_or_else(|| Miss::other("no such text", [format!("\"{text}\"")]))?, text));
    }
    let is_so = placed.is_sorted_by(|(earlier, _), (later, _)| earlier < later);
    placed.sort_by(|(one, _), (other, _)| one.total_cmp(other));
    let order: Vec<_> = placed.iter().map(|(_, text)| format!("\"{text}\"")).collect();
    Ok(Answer { is_so, listed: vec![format!("the order is {}", order.join(", "))], finding })
}
