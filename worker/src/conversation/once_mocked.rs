//! A rebuilt page sets its timers anew, and may send by itself a write that a mock answered in the lost page. The mock
//! may have ended since, and the write must still not reach the site.

use std::collections::BTreeMap;

use troupe_browser::{Cause, HeldWrite, fits_request};
use troupe_protocol::{MockAnswer, RequestPattern, Simulation};

use crate::Secrets;
use crate::template::fill_all;
use crate::thread::Thread;

/// The requests that mocks may have answered in the lost page.
#[derive(Debug, Default)]
pub(super) struct OnceMocked(Vec<RequestPattern>);

impl OnceMocked {
    /// For a page that is opened now.
    pub(super) fn of(thread: &Thread, secrets: &Secrets) -> Self {
        let mocks = thread.simulations().mocks().filter(|_| !thread.resumes.is_empty());
        let patterns = mocks.filter_map(|entry| match &entry.simulation {
            Simulation::Mock(mock) if mock.answer != MockAnswer::Site => {
                let url = fill_all(&mock.request.url, &BTreeMap::new(), secrets).ok()?;
                Some(RequestPattern::new(mock.request.method.clone(), url))
            }
            _ => None,
        });
        Self(patterns.collect())
    }

    /// A step has gone to another page, whose timers are its own.
    pub(super) fn forget(&mut self) {
        self.0.clear();
    }

    pub(super) fn refuses(&self, write: &HeldWrite) -> bool {
        write.cause != Cause::Step && self.0.iter().any(|pattern| fits_request(pattern, &write.method, &write.url))
    }
}
