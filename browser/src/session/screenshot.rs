//! Screenshots, with whatever shows a secret blanked out.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::Session;
use super::script::World;
use super::wait::Halt;
use super::watcher::text;
use crate::BrowserError;

type IsSecret<'a> = &'a (dyn Fn(&str) -> bool + Sync);

#[derive(Deserialize)]
struct Maskable {
    text: Option<String>,
    parent: isize,
}

/// Takes the masks off when it is dropped, so that a capture that is given up leaves nothing invisible to later steps.
struct Masks<'a> {
    session: &'a Session,
    world: &'a World,
}

impl Drop for Masks<'_> {
    fn drop(&mut self) {
        let unmask = json!({"expression": "unmask()", "uniqueContextId": self.world.id});
        self.session.chromium.devtools.tell(&self.world.target, "Runtime.evaluate", unmask);
    }
}

impl Session {
    /// A JPEG of the viewport. With `is_secret`, elements and frames that show a text which it picks are blanked out.
    pub async fn screenshot(&self, is_secret: Option<IsSecret<'_>>) -> Result<Option<Vec<u8>>, BrowserError> {
        let capture = || async {
            let (tab, masked) = (self.tab()?, self.to_mask(is_secret).await?);
            let masks = tab.world.as_ref().filter(|_| !masked.is_empty()).map(|world| Masks { session: self, world });
            if !masked.is_empty() {
                self.script_in::<()>(tab.world.as_ref().ok_or(Halt::Stale)?, "mask", (&masked,)).await?;
            }
            let format = json!({"format": "jpeg", "quality": 70});
            let shot = self.command(&tab.target, "Page.captureScreenshot", format).await;
            drop(masks);
            // A secret that came up meanwhile would be in the picture.
            if self.to_mask(is_secret).await? != masked || self.tab()?.world != tab.world {
                return Err(Halt::Stale);
            }
            BASE64_STANDARD.decode(text(&shot?["data"])).map_err(|_| Halt::Stale)
        };
        self.look(capture).await
    }

    /// In the main frame. Another frame is blanked whole, since its process may draw a mask of its own too late.
    async fn to_mask(&self, is_secret: Option<IsSecret<'_>>) -> Result<Vec<usize>, Halt> {
        let Some(is_secret) = is_secret else { return Ok(Vec::new()) };
        let views = self.views().await?;
        self.uncover_off_the_clock(&views).await?;
        let (mut clear, mut places) = (Vec::new(), Vec::new());
        for view in views.iter().rev() {
            let texts: Vec<Maskable> = self.script_in(&view.world, "maskableTexts", (&clear,)).await?;
            places = innermost_secrets(&texts, is_secret);
            clear.extend(places.is_empty().then(|| view.frame.clone()));
        }
        Ok(places)
    }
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
