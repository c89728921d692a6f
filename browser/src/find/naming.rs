//! The words that pick an element, made to hold in all the frames of its tab. `page/naming.js` finds them in its own.

use serde::{Deserialize, Serialize};
use troupe_protocol::{BrowserAction, Qualifiers, Scope, Target};

use super::search::{Search, Survey, Want};
use super::views::{View, staying_views};
use crate::live::script::call_script_in;
use crate::live::{Halt, Page};

/// Words with which a step finds one element, with no loose match. The texts are the page's, and may hold secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Naming {
    pub target: Target,
    /// From the inside out.
    pub scopes: Vec<Scope>,
    /// The kind of step that they were proved for.
    pub want: Want,
    /// Of its match; lower is better.
    rank: f64,
    /// Among the equal matches in its own frame, from 1.
    place: usize,
}

impl Naming {
    /// The action that `make` makes of the target, within the scopes.
    pub fn action(&self, make: impl FnOnce(Target) -> BrowserAction) -> BrowserAction {
        make(self.target.clone()).qualified(Qualifiers::new(self.scopes.clone(), None))
    }
}

/// Adds its frame or its position to each naming of an element of `own` that another frame has as good a match for.
/// None for one that cannot be told apart so. It asks nothing of `own`, which a click may have replaced by now.
pub(crate) async fn among_frames(
    page: &Page,
    views: &[View],
    own: &View,
    namings: Vec<Naming>,
) -> Result<Vec<Option<Naming>>, Halt> {
    let mut contested = vec![false; namings.len()];
    for other in views.iter().filter(|view| view.frame != own.frame) {
        let answers: Vec<bool> = call_script_in(page, &other.world, "contests", (&namings,)).await?;
        contested.iter_mut().zip(answers).for_each(|(is_contested, answer)| *is_contested |= answer);
    }
    let frames = if contested.contains(&true) { frame_scopes(page, own).await? } else { Vec::new() };
    let mut settled = Vec::new();
    for (mut naming, is_contested) in namings.into_iter().zip(contested) {
        settled.push(match is_contested {
            true => {
                naming.scopes.extend(frames.iter().cloned());
                with_position(page, own, naming).await?
            }
            false => Some(naming),
        });
    }
    Ok(settled)
}

/// The scopes that confine a step to `view`, from the inside out, as far as its frames have names.
async fn frame_scopes(page: &Page, view: &View) -> Result<Vec<Scope>, Halt> {
    let mut scopes = Vec::new();
    for (world, frame) in &view.path {
        scopes.extend(call_script_in::<Option<Scope>>(page, world, "nameFrame", (frame,)).await?);
    }
    Ok(scopes)
}

/// Searches the other frames as a step would, and counts the equal matches that come first.
async fn with_position(page: &Page, own: &View, mut naming: Naming) -> Result<Option<Naming>, Halt> {
    let _confined = page.confine(&naming.scopes);
    let search = Search::new(&naming.target, naming.want);
    let (mut before, mut rivals, mut is_past_own) = (0, 0, false);
    for view in staying_views(page).await? {
        if view.frame == own.frame {
            is_past_own = true;
            continue;
        }
        let survey: Survey = call_script_in(page, &view.world, "survey", (&search,)).await?;
        match survey.rank {
            Some(rank) if rank < naming.rank => return Ok(None),
            Some(rank) if rank == naming.rank => {
                rivals += survey.count;
                before += if is_past_own { 0 } else { survey.count };
            }
            _ => {}
        }
    }
    if rivals > 0 {
        naming.target.nth = i32::try_from(before + naming.place).ok();
    }
    Ok(Some(naming))
}
