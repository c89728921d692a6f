//! Reading standard input that is no terminal, a step at a time.

use std::io::{BufRead, BufReader, Read};
use std::os::fd::AsFd;

use super::arguments::{begins_argument, fence_of};

const LONGEST_STEP: usize = 1 << 20;
/// More than standard input's own buffer holds, so that it stays empty and hides nothing from `has_argument_waiting`.
const BUFFER: usize = 1 << 16;

pub(super) struct Piped<R> {
    reader: BufReader<R>,
    lines_read: u64,
}

impl<R: Read + AsFd> Piped<R> {
    pub fn new(source: R) -> Self {
        Self { reader: BufReader::with_capacity(BUFFER, source), lines_read: 0 }
    }

    /// A line, with as much of a table or doc string as has begun to arrive: its writer may be waiting for an answer.
    /// Empty at the end.
    pub fn next_lines(&mut self) -> Result<String, String> {
        let (mut text, mut open) = (String::new(), None);
        loop {
            let line = self.line(LONGEST_STEP - text.len())?;
            open = match (open, fence_of(&line)) {
                (None, fence) => fence,
                (open, fence) => open.filter(|_| open != fence),
            };
            text.push_str(&line);
            if line.is_empty() || (open.is_none() && !self.has_argument_waiting()) {
                return Ok(text);
            }
        }
    }

    fn has_argument_waiting(&mut self) -> bool {
        let would_wait =
            self.reader.buffer().is_empty() && rustix::io::ioctl_fionread(self.reader.get_ref()).unwrap_or(0) == 0;
        !would_wait && self.reader.fill_buf().is_ok_and(|next| begins_argument(String::from_utf8_lossy(next).lines()))
    }

    fn line(&mut self, room: usize) -> Result<String, String> {
        self.lines_read += 1;
        let (mut line, number) = (Vec::new(), self.lines_read);
        let unreadable = |cause: &str| format!("standard input:{number}: {cause}");
        match self.reader.by_ref().take(room as u64).read_until(b'\n', &mut line) {
            Ok(length) if length == room => Err(unreadable("this line is over the limit of 1 MiB")),
            Ok(_) => String::from_utf8(line)
                .ok()
                .filter(|line| !line.contains('\0'))
                .ok_or_else(|| unreadable("this line is not UTF-8 text")),
            Err(error) => Err(unreadable(&error.to_string())),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    #[test]
    fn a_step_comes_with_its_table_or_doc_string_and_waits_for_no_other_line() {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let steps = ["A:\n | a |\n | b |\n", "B:\n \"\"\"\n quit\n\n \"\"\"\n", "C\n"];
        writer.write_all(steps.concat().as_bytes()).unwrap();
        let mut piped = super::Piped::new(reader);
        assert_eq!(steps.map(|_| piped.next_lines().unwrap()), steps);
        drop(writer);
        assert_eq!(piped.next_lines().unwrap(), "");
    }
}
