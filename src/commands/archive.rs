//! `troupe export` and `troupe import`.

use std::io::Write;
use std::path::Path;

use troupe::report::Exit;
use troupe::{ConversationError, ThreadId, archive};

use super::Outcome;
use super::output::{print_line, stdout, write_with_mode};
use super::store_url::StoreUrl;
use crate::cli::{Fault, HostFlags};

pub async fn export(url: &StoreUrl, thread: &ThreadId, file: &Path, with_credentials: bool) -> Outcome {
    let json = archive::export(url.open().await?.as_ref(), thread, with_credentials).await?;
    write_with_mode(file, 0o600, |out| writeln!(out, "{json}")).map(|()| Exit::Passed)
}

pub async fn import(url: &StoreUrl, file: &Path, thread: Option<ThreadId>) -> Outcome {
    let in_file = |cause: &dyn std::fmt::Display| Fault::bad_input(format!("{}: {cause}", file.display()));
    let json = if file == stdout() { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(file) };
    let json = json.map_err(|error| in_file(&error))?;
    match archive::import(&url.host(&HostFlags::default()).await?.0, &json, thread).await {
        Err(ConversationError::BadInput(cause)) => Err(in_file(&cause)),
        imported => print_line(imported?).map(|()| Exit::Passed),
    }
}
