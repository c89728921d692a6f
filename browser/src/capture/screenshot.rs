//! Screenshots, with whatever shows a secret blanked out.

use serde::Deserialize;

use crate::BrowserError;
use crate::cdp::runtime::World;
use crate::cdp::{Channel, Command, runtime, tab};
use crate::find::shadows::adopt_closed_roots_untimed;
use crate::find::views::all_views;
use crate::live::script::call_script_in;
use crate::live::wait::read_when_ready;
use crate::live::{Halt, Page};

pub(crate) type IsSecret<'a> = &'a (dyn Fn(&str) -> bool + Sync);

#[derive(Deserialize)]
struct Maskable {
    text: Option<String>,
    parent: isize,
}

/// Takes the masks off when it is dropped, so that a capture that is given up leaves nothing invisible to later steps.
struct Masks<'a> {
    page: &'a Page,
    world: &'a World,
}

impl Drop for Masks<'_> {
    fn drop(&mut self) {
        self.page.send(runtime::run(self.world, "unmask()"));
    }
}

/// A JPEG of the viewport. With `is_secret`, elements and frames that show a text which it picks are blanked out.
pub(crate) async fn screenshot(page: &Page, is_secret: Option<IsSecret<'_>>) -> Result<Option<Vec<u8>>, BrowserError> {
    read_when_ready(page, || without_secrets(page, is_secret, tab::screenshot)).await
}

/// Takes a picture by `shoot`, while whatever shows a secret is blanked out.
pub(super) async fn without_secrets(
    page: &Page,
    is_secret: Option<IsSecret<'_>>,
    shoot: impl FnOnce(&Channel) -> Command<Option<Vec<u8>>>,
) -> Result<Vec<u8>, Halt> {
    let (tab, masked) = (page.tab()?, elements_to_mask(page, is_secret).await?);
    let masks = tab.world.as_ref().filter(|_| !masked.is_empty()).map(|world| Masks { page, world });
    if !masked.is_empty() {
        call_script_in::<()>(page, tab.world.as_ref().ok_or(Halt::Stale)?, "mask", (&masked,)).await?;
    }
    let shot = page.call(shoot(&tab.channel)).await;
    drop(masks);
    // A secret that came up meanwhile would be in the picture.
    if elements_to_mask(page, is_secret).await? != masked || page.tab()?.world != tab.world {
        return Err(Halt::Stale);
    }
    shot?.ok_or(Halt::Stale)
}

/// In the main frame. Another frame is blanked whole, since its process may draw a mask of its own too late.
async fn elements_to_mask(page: &Page, is_secret: Option<IsSecret<'_>>) -> Result<Vec<usize>, Halt> {
    let Some(is_secret) = is_secret else { return Ok(Vec::new()) };
    let views = all_views(page).await?;
    adopt_closed_roots_untimed(page, &views).await?;
    let (mut clear, mut places) = (Vec::new(), Vec::new());
    for view in views.iter().rev() {
        let texts: Vec<Maskable> = call_script_in(page, &view.world, "maskableTexts", (&clear,)).await?;
        places = innermost_secrets(&texts, is_secret);
        clear.extend(places.is_empty().then(|| view.frame.clone()));
    }
    Ok(places)
}

/// The places of the elements to mask. A block is spared where the secret lies wholly in its children.
fn innermost_secrets(elements: &[Maskable], is_secret: IsSecret<'_>) -> Vec<usize> {
    let shows = |element: &Maskable| element.text.as_deref().is_none_or(is_secret);
    let showing: Vec<usize> = (0..elements.len()).filter(|place| shows(&elements[*place])).collect();
    let shows_its_own = |place: &usize| {
        let children = showing.iter().map(|child| &elements[*child]).filter(|child| child.parent == *place as isize);
        let own = elements[*place].text.clone();
        let rest = own.map(|own| {
            children.filter_map(|child| child.text.as_deref()).fold(own, |own, part| own.replacen(part, "\n", 1))
        });
        rest.as_deref().is_none_or(is_secret)
    };
    showing.iter().copied().filter(shows_its_own).collect()
}
