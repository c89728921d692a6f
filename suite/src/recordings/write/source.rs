//! A suite file's text as its reader sees it, and edits of that text which leave every other byte as it is.

use std::ops::Range;

use troupe_language::{decode_text, encode_like};

use crate::encoding::decode;
use crate::problem::Fault;

/// Puts `text`, whose lines end in `\n`, in the place of a range of [`Source::text`].
#[derive(Clone, PartialEq)]
pub(crate) struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// One way to replace one step.
pub(super) type Edit = Vec<Splice>;

impl Splice {
    pub fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }
}

pub(crate) struct Source {
    pub bytes: Vec<u8>,
    /// With `\n` line ends and no byte order mark.
    pub text: String,
    /// With the file's own line ends.
    typed: String,
    /// Where each line starts in `text`, and in `typed`.
    starts: Vec<(usize, usize)>,
}

impl Source {
    pub fn new(bytes: Vec<u8>) -> Result<Self, Fault> {
        let (text, typed) = (decode(&bytes)?, decode_text(&bytes).into_owned());
        if encode_like(&bytes, &typed).as_ref() != Some(&bytes) {
            return Err(Fault::in_file("this file's encoding cannot be written back exactly: save it as UTF-8"));
        }
        let mut starts = vec![(0, typed.len() - typed.trim_start_matches('\u{feff}').len())];
        for (end, _) in text.match_indices('\n') {
            let (start, typed_start) = starts[starts.len() - 1];
            let typed_end = typed_start + end - start;
            starts.push((end + 1, typed_end + if typed[typed_end..].starts_with("\r\n") { 2 } else { 1 }));
        }
        Ok(Self { bytes, text, typed, starts })
    }

    /// Where the line of this number starts.
    pub fn line_start(&self, line: u32) -> usize {
        self.starts.get((line as usize).saturating_sub(1)).map_or(self.text.len(), |(start, _)| *start)
    }

    /// The edited file, or why there is none.
    pub fn edited<'a>(&self, splices: impl Iterator<Item = &'a Splice>) -> Result<Vec<u8>, String> {
        let mut splices: Vec<&Splice> = splices.collect();
        splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
        let (mut edited, mut done) = (String::new(), 0);
        for Splice { range, text } in splices {
            let start = self.typed_offset(range.start);
            edited.push_str(self.typed.get(done..start).ok_or("other steps are made from the same text")?);
            edited.push_str(&text.replace('\n', self.line_end_near(range.start)));
            done = self.typed_offset(range.end);
        }
        edited.push_str(&self.typed[done..]);
        let lacking = || "the file's encoding lacks a character of its direct steps: save it as UTF-8".to_owned();
        encode_like(&self.bytes, &edited).ok_or_else(lacking)
    }

    fn line_index(&self, offset: usize) -> usize {
        self.starts.partition_point(|(start, _)| *start <= offset) - 1
    }

    fn typed_offset(&self, offset: usize) -> usize {
        let (start, typed_start) = self.starts[self.line_index(offset)];
        typed_start + offset - start
    }

    /// That of the line at `offset` or, if it is the last and has none, of the line above.
    fn line_end_near(&self, offset: usize) -> &'static str {
        let (_, next) = self.starts[(self.line_index(offset) + 1).min(self.starts.len() - 1)];
        ["\r\n", "\r"].into_iter().find(|end| self.typed[..next].ends_with(end)).unwrap_or("\n")
    }
}

/// Where the line that holds `offset` starts.
pub(super) fn start_of_line(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// The white space that the first line of `text` begins with.
pub(super) fn margin_of(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(|c: char| c != '\n' && c.is_whitespace()).len()]
}
