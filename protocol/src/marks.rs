//! Skipping and quarantining a test. Both are tags, which every format has and every copy of a test keeps.

/// Tags that begin so are Troupe's own. A team's `@skip` or `@wip` means nothing to it.
const PREFIX: &str = "troupe:";
const NO_REASON: &str = "no reason is given";

/// What the tag `troupe:NAME` or `troupe:NAME=REASON` does to a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TestMark {
    /// It is not run.
    Skip,
    /// It is run and reported, and its verdict does not count.
    Quarantine,
}

impl TestMark {
    pub const ALL: [Self; 2] = [Self::Skip, Self::Quarantine];
    pub const MAX_REASON_CHARS: usize = 300;

    /// Also its key in a suite file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Quarantine => "quarantine",
        }
    }

    /// `reason` may be empty.
    pub fn tag(self, reason: &str) -> String {
        format!("{PREFIX}{}{}{reason}", self.name(), if reason.is_empty() { "" } else { "=" })
    }

    /// Whether `tag` is among Troupe's own, though it may be no mark.
    pub fn is_reserved(tag: &str) -> bool {
        tag.trim_start_matches('@').starts_with(PREFIX)
    }

    /// The mark and its reason, which may be empty.
    pub fn of_tag(tag: &str) -> Option<(Self, &str)> {
        let rest = tag.trim_start_matches('@').strip_prefix(PREFIX)?;
        let (name, reason) = rest.split_once('=').unwrap_or((rest, ""));
        Some((Self::ALL.into_iter().find(|mark| mark.name() == name)?, reason))
    }

    /// `tag` itself, unless it is a mark with a reason.
    pub fn without_reason(tag: &str) -> &str {
        Self::of_tag(tag).and(tag.split_once('=')).map_or(tag, |(head, _)| head)
    }

    /// None where `tags` lack this mark. A test's own tags follow those that it inherits, so the last one is taken.
    pub fn reason_in(self, tags: &[String]) -> Option<&str> {
        let (_, reason) = tags.iter().filter_map(|tag| Self::of_tag(tag)).rfind(|(mark, _)| *mark == self)?;
        Some(if reason.is_empty() { NO_REASON } else { reason })
    }

    pub fn is_in(self, tags: &[String]) -> bool {
        self.reason_in(tags).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_troupes_own_tags_mark_a_test() {
        let reason = |tags: &[&str]| {
            let tags: Vec<String> = tags.iter().map(|tag| (*tag).to_owned()).collect();
            TestMark::Skip.reason_in(&tags).map(str::to_owned)
        };
        assert_eq!(reason(&["@skip", "skip=x", "@ignore", "troupe:skipped", "troupe:quarantine"]), None);
        assert_eq!(reason(&["@troupe:skip"]).unwrap(), NO_REASON);
        assert_eq!(reason(&["troupe:skip=all", "@troupe:skip=a=b"]).unwrap(), "a=b");
        assert_eq!(["@troupe:skip=a=b", "os=mac"].map(TestMark::without_reason), ["@troupe:skip", "os=mac"]);
    }
}
