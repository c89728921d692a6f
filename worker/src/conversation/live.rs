//! Looking at a conversation's page between steps.

use super::Conversation;
use super::halt::Halt;
use crate::page_view::page_view;
use crate::{ConversationError, PageView};

impl Conversation {
    /// What the page says, and the words that pick each of its controls. It opens or rebuilds the page if need be, and
    /// takes no step.
    pub async fn look(&mut self) -> Result<PageView, ConversationError> {
        let secrets = self.driver().holder().secrets().clone();
        let read = async { Ok::<_, Halt>(self.driver().open_page().await?.session().name_controls().await?) };
        match read.await {
            Ok(Some(page)) => Ok(page_view(&page, &secrets)),
            Ok(None) => Err(ConversationError::NoPage("the page does not respond".to_owned())),
            Err(halt) => Err(self.without_page(halt)),
        }
    }

    /// A JPEG of the window, with secrets blanked out. None for a page that hangs or waits behind a dialog.
    pub async fn screenshot_now(&mut self) -> Result<Option<Vec<u8>>, ConversationError> {
        let shot = async { self.driver().open_page().await?.screenshot().await }.await;
        shot.map_err(|halt| self.without_page(halt))
    }

    fn without_page(&mut self, halt: Halt) -> ConversationError {
        let cause = match halt {
            Halt::Store(error) => return error.into(),
            Halt::Step(ended) => ended.reason.unwrap_or_default(),
            Halt::NoBrowser(error) => error.to_string(),
            Halt::Crashed => {
                self.driver().survive_crash();
                "the browser crashed".to_owned()
            }
        };
        ConversationError::NoPage(self.driver().holder().secrets().scrub(&cause))
    }
}
