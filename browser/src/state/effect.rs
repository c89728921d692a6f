//! What the fold asks to have done.

use crate::cdp::runtime::World;
use crate::cdp::{Challenge, Channel, PausedRequest, TargetKind};
use crate::clipboard::{Contents, Read};
use crate::network::Ruling;

/// An answer to an event. A page waits for most of these, so they are carried out at once.
#[derive(Debug)]
pub(crate) enum PageEffect {
    /// Set up a new tab, frame or worker, and let it run.
    SetUp(Channel, TargetKind),
    /// Fail the calls that a dead process will never answer.
    AbandonCalls(Channel),
    AnswerDialog {
        channel: Channel,
        accept: bool,
        reply: String,
    },
    AnswerRequest(Ruling),
    /// Only a request's first challenge is given a password.
    AnswerChallenge {
        challenge: Challenge,
        is_first: bool,
    },
    AnswerClipboardRead(World, Read, Contents),
    CancelDownload(String),
    /// None for one that the session does not have.
    ServeDocument(PausedRequest, Option<String>),
    CloseTab(String),
}
