//! Chromium over DevTools: finding, waiting, acting, gating writes and saving state. It knows nothing of threads.

mod attach;
mod browsers;
mod capture;
mod cdp;
mod check;
mod chromium;
mod clipboard;
mod clock;
mod context;
mod cookie_jar;
mod crowding;
mod error;
mod executable;
mod find;
mod hosts;
mod input;
mod link;
mod live;
mod loan;
mod network;
mod process;
mod record;
mod reuse;
mod session;
mod simulator;
mod snap;
pub mod socket;
mod state;
mod trace;

pub use browsers::Browsers;
pub use capture::{
    Described, MOST_NAMED_CONTROLS, PageControl, PageControls, PageCopy, Picture, Restored, SavedState, Snapshot,
};
pub use clock::Clock;
pub use cookie_jar::CookieJar;
pub use error::{BrowserError, Miss, MissKind};
pub use executable::find_executable;
pub use find::{LooseMatch, Naming, Want};
pub use hosts::{BadHostPattern, HostPattern};
pub use link::Link;
pub use live::{SessionOptions, TypingRule};
pub use loan::Loan;
pub use network::{Cause, HeldWrite, MockReply, MockRule, WriteGate, fits_request, is_write};
pub use process::LaunchOptions;
pub use record::{Candidate, CandidateKind, Deed, Gesture, Observed, PageWords, PersonWatch};
pub use session::{Download, Session};
pub use simulator::{Change, Simulator};
pub use state::{Activity, Happenings};
pub use trace::{DocumentCopy, LARGEST_RESOURCE, Load, PageReading, SheetCopy, TraceReader};
pub use troupe_protocol::compile_pattern;
// For the tests of isolation, and no part of the interface.
#[doc(hidden)]
pub use {reuse::Safeguards, reuse::Wipe, state::Objection};
