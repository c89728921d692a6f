//! When the browsers of a process are too crowded, and another is started.

use std::num::NonZeroUsize;

/// A fifth of a test's work is on the one main thread of its browser.
const CORES_A_BROWSER: usize = 4;
/// Fewer contexts than this do not fill those cores, and are not worth the memory of a second browser.
const CROWD: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crowding {
    most_browsers: usize,
    /// The number of contexts in each browser at which another is started.
    crowd: usize,
}

impl Crowding {
    /// As many browsers as were `asked` for are started as soon as there is a context for each.
    pub(crate) fn new(asked: Option<NonZeroUsize>, cores: usize) -> Self {
        match asked {
            Some(asked) => Self { most_browsers: asked.get(), crowd: 1 },
            None => Self { most_browsers: cores.div_ceil(CORES_A_BROWSER), crowd: CROWD },
        }
    }

    /// `contexts` has the number in each browser that runs.
    pub(crate) fn wants_another(self, contexts: &[usize]) -> bool {
        contexts.len() < self.most_browsers && contexts.iter().all(|open| *open >= self.crowd)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_browser_starts_when_all_are_crowded_and_there_are_cores_for_it() {
        let wants = |cores, contexts: &[usize]| Crowding::new(None, cores).wants_another(contexts);
        assert!(wants(16, &[8]) && wants(16, &[9, 8, 8]) && wants(6, &[8]));
        assert!(!wants(4, &[100]) && !wants(16, &[8, 7]) && !wants(16, &[12; 4]));
        let asked = Crowding::new(NonZeroUsize::new(2), 1);
        assert!(asked.wants_another(&[1]) && !asked.wants_another(&[0]) && !asked.wants_another(&[5, 5]));
    }
}
