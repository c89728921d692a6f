//! The command for a picture that loses nothing, of any part of a tab's document.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::command::{Channel, Command, text};

/// In the document's CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub(crate) struct Area {
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) width: f64,
    pub(crate) height: f64,
}

impl Area {
    fn holds(&self, inner: &Self) -> bool {
        (self.x <= inner.x && inner.x + inner.width <= self.x + self.width)
            && (self.y <= inner.y && inner.y + inner.height <= self.y + self.height)
    }
}

/// A PNG of `area`, or none if the answer cannot be decoded. `view` is the part of the document that is in view.
pub(crate) fn png(channel: &Channel, area: Area, view: Area) -> Command<Option<Vec<u8>>> {
    let mut params = json!({"format": "png"});
    if area != view {
        params["clip"] = json!({"x": area.x, "y": area.y, "width": area.width, "height": area.height, "scale": 1});
        // Only where it is needed, since the page may take it for a resize.
        params["captureBeyondViewport"] = (!view.holds(&area)).into();
    }
    Command::new(channel, "Page.captureScreenshot", params)
        .reading(|shot| BASE64_STANDARD.decode(text(&shot["data"])).ok())
}
