//! Writing to a file, or to standard output where the file is `-`, and keeping text harmless there.

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use crate::cli::Fault;

pub fn stdout() -> &'static Path {
    Path::new("-")
}

pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn open(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    path.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
    options.write(true).create(true).open(path)
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("cannot write {}: {error}", path.display())
}

/// Finds out before a night's run, and not after it. An earlier report there is left as it is.
pub fn check_writable(path: &Path) -> Result<(), Fault> {
    if path == stdout() {
        return Ok(());
    }
    let existed = path.exists();
    let checked =
        open(path, &mut OpenOptions::new()).and_then(|_| if existed { Ok(()) } else { std::fs::remove_file(path) });
    checked.map_err(|error| Fault::bad_input(cannot_write(path, &error)))
}

pub fn write_to(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
) -> Result<(), Fault> {
    write_with_mode(path, 0o666, write)
}

pub fn write_with_mode(
    path: &Path,
    mode: u32,
    write: impl FnOnce(&mut BufWriter<Box<dyn Write>>) -> io::Result<()>,
) -> Result<(), Fault> {
    let written = (|| {
        let target: Box<dyn Write> = if path == stdout() {
            Box::new(io::stdout())
        } else {
            Box::new(open(path, OpenOptions::new().truncate(true).mode(mode))?)
        };
        let mut out = BufWriter::new(target);
        write(&mut out).and_then(|()| out.flush())
    })();
    match written {
        // As under `| head`, whose reader has what it wanted.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Fault::broken(cannot_write(path, &error))),
        _ => Ok(()),
    }
}

pub fn print_line(line: impl std::fmt::Display) -> Result<(), Fault> {
    write_to(stdout(), |out| writeln!(out, "{line}"))
}

/// JSON leaves these as they are, and a terminal may obey them.
pub fn escape_terminal_codes(json: &str) -> String {
    let is_code = |c: char| matches!(c, '\u{7f}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    json.chars().map(|c| if is_code(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() }).collect()
}

pub fn shell_word(text: String) -> String {
    match text.chars().all(|c| c.is_alphanumeric() || ":/._-".contains(c)) {
        true => text,
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}

/// The fields of two JSON objects, as one.
pub fn merged(mut one: serde_json::Value, other: serde_json::Value) -> serde_json::Value {
    if let (Some(fields), serde_json::Value::Object(more)) = (one.as_object_mut(), other) {
        fields.extend(more);
    }
    one
}
