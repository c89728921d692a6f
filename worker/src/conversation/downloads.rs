//! Bringing downloads into the workspace, and checking them there.

use std::time::Duration;

use troupe_browser::{Download, Miss, MissKind};
use troupe_language::decode_text;
use troupe_protocol::{Check, fits_wildcards};

use super::download_content::{fault_in, name_in};
use super::files::Files;
use super::holder::Holder;
use super::page::Page;
use super::stale_downloads::{FOLDER, is_stale};
use crate::{Secrets, Workspace};

const POLL: Duration = Duration::from_millis(25);

/// What became of the downloads that have ended.
#[derive(Default)]
pub(super) struct Arrivals {
    /// A line for each.
    history: Vec<String>,
    /// The lines of those that could not be saved.
    broken: Vec<String>,
}

impl Arrivals {
    /// Takes in those that have ended since the last time. Each replaces an earlier one of the same name.
    pub(super) async fn collect(&mut self, secrets: &Secrets, page: &mut Page, files: &mut Files) {
        for Download { name, content } in page.session().take_downloads().await {
            let path = format!("{FOLDER}{}", secrets.scrub(&name));
            let saved = match content {
                Ok(bytes) => files.add_download(&path, &bytes).await.map_err(|error| error.to_string()),
                Err(why) => Err(why),
            };
            if let Err(why) = saved {
                let line = format!("could not download {path}: {why}");
                self.broken.push(line.clone());
                self.history.push(line);
            } else {
                self.history.push(format!("downloaded {path}"));
                page.note_download(path);
            }
        }
    }

    pub(super) fn into_history(self) -> Vec<String> {
        self.history
    }

    /// Waits for a download of which `check` holds.
    pub(super) async fn wait_for(
        &mut self,
        holder: &Holder,
        page: &mut Page,
        files: &mut Files,
        check: &Check,
        timeout: Duration,
    ) -> Result<(), Miss> {
        let (secrets, deadline) = (holder.secrets(), holder.clock().elapsed() + timeout);
        // With the number of downloads that had arrived. Reading large files again for nothing would be slow.
        let mut judged = None;
        loop {
            // One that is still coming may be about to replace the file.
            let is_busy = page.session().is_downloading();
            self.collect(secrets, page, files).await;
            if !is_busy && judged.as_ref().is_none_or(|(arrived, _)| *arrived != self.history.len()) {
                let Some(objection) = self.objection(holder, page, files.workspace(), check).await else {
                    return Ok(());
                };
                judged = Some((self.history.len(), objection));
            }
            if holder.clock().elapsed() >= deadline {
                let unended = ("a download that has not ended", Vec::new());
                let (found, listed) = judged.filter(|_| !is_busy).map_or(unended, |(_, objection)| objection);
                return Err(Miss { kind: MissKind::Other, found: found.to_owned(), listed });
            }
            tokio::time::sleep(POLL).await;
        }
    }

    async fn objection(
        &self,
        holder: &Holder,
        page: &Page,
        workspace: &Workspace,
        check: &Check,
    ) -> Option<(&'static str, Vec<String>)> {
        let secrets = holder.secrets();
        let name = &secrets.scrub(name_in(check).unwrap_or_default());
        // One file with the text is enough, but a rule must hold of each.
        let (logged_text, is_one_enough) = match check.bare() {
            Check::Download { text, .. } => (secrets.to_template(text), true),
            other => (secrets.to_template(&other.to_string()), false),
        };
        let paths = workspace.list().await.unwrap_or_default();
        let all: Vec<&str> = paths.iter().filter_map(|path| path.strip_prefix(FOLDER)).collect();
        let mut contents = Vec::new();
        let is_old = |file: &&str| {
            !page.has_just_downloaded(&format!("{FOLDER}{file}"))
                && is_stale(&holder.journal().state(), file, name, &logged_text)
        };
        let (stale, named): (Vec<&str>, Vec<&str>) =
            all.iter().copied().filter(|file| fits_wildcards(name, file)).partition(is_old);
        for file in &named {
            let bytes = workspace.read(&format!("{FOLDER}{file}")).await.unwrap_or_default();
            let lead = match fault_in(&decode_text(&bytes), check) {
                None if is_one_enough => return None,
                None => continue,
                Some(_) if is_one_enough => file.to_string(),
                Some(fault) => format!("{file} {fault}: it"),
            };
            contents.push(format!("{lead} holds \"{}\"", decode_text(&secrets.scrub_file(&bytes))));
        }
        if contents.is_empty() && !named.is_empty() {
            return None;
        }
        let broken = self.broken.iter().cloned();
        Some(match (contents.is_empty(), all.is_empty()) {
            (false, _) => ("other content", contents),
            (true, _) if !stale.is_empty() => (
                "no new download, only one that an earlier step accounts for",
                stale.into_iter().map(str::to_owned).chain(broken).collect(),
            ),
            (true, false) => ("only other downloads", all.into_iter().map(str::to_owned).chain(broken).collect()),
            (true, true) => ("no download", broken.collect()),
        })
    }
}
