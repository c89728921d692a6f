//! `troupe approve`: making baselines of the pictures that wait.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf, absolute};

use troupe::protocol::{BlobId, Look};
use troupe::report::{Exit, printable};

use super::Outcome;
use super::candidates::{Candidate, Waiting, digest_of};
use super::output::print_line;
use crate::cli::Fault;

/// Each of `chosen` is a picture's name, or a path. With none, all are chosen.
pub fn approve(chosen: &[String]) -> Outcome {
    let mut all = Waiting::all();
    let fits_none = |word: &&String| {
        !all.iter().any(|waiting| waiting.candidates.iter().any(|candidate| fits(word, waiting, candidate)))
    };
    Fault::if_any(chosen.iter().filter(fits_none).map(|word| format!("no picture that waits fits \"{word}\"")))?;
    if all.is_empty() {
        eprintln!("No picture waits to be approved. `troupe run`, `wait` and `report` save those that failed a test.");
    }
    let (mut approved, mut refusals) = (HashMap::new(), Vec::new());
    // Where several are for one baseline, the latest wins.
    for waiting in all.iter_mut().rev() {
        for candidate in std::mem::take(&mut waiting.candidates) {
            let is_chosen = chosen.is_empty() || chosen.iter().any(|word| fits(word, waiting, &candidate));
            match is_chosen.then(|| accept(waiting, &candidate, &mut approved)) {
                Some(Ok(told)) => told.iter().try_for_each(|told| print_line(printable(told)))?,
                Some(Err(cause)) => {
                    let baseline = waiting.baseline_of(&candidate.file);
                    refusals.push(format!("{} was not approved: {cause}", baseline.display()));
                    waiting.candidates.push(candidate);
                }
                None => waiting.candidates.push(candidate),
            }
        }
        waiting.store()?;
    }
    Fault::if_any(refusals).map(|()| Exit::Passed)
}

/// Whether `word` is its name, its suite, its baseline or its new picture, or a folder that holds one of those.
fn fits(word: &str, waiting: &Waiting, Candidate { file, .. }: &Candidate) -> bool {
    let paths = [PathBuf::from(&waiting.suite), waiting.baseline_of(file), waiting.picture_of(file, "new")];
    let holds =
        |path: &PathBuf| absolute(path).is_ok_and(|path| absolute(word).is_ok_and(|word| path.starts_with(word)));
    Look::name_in(file) == Some(word) || paths.iter().any(holds)
}

/// Returns what to tell the user. `approved` has the digest of each baseline that this command has written.
fn accept(
    waiting: &Waiting,
    candidate: &Candidate,
    approved: &mut HashMap<PathBuf, BlobId>,
) -> io::Result<Option<String>> {
    let baseline = waiting.baseline_of(&candidate.file);
    let png = fs::read(waiting.picture_of(&candidate.file, "new"))?;
    let (digest, whole_path) = (BlobId::of(&png), absolute(&baseline)?);
    if let Some(written) = approved.get(&whole_path) {
        if *written != digest {
            let warning = format!("warning: tests took different pictures for {}", baseline.display());
            eprintln!("{}; if they are meant to differ, give each a name of its own", printable(&warning));
        }
        return Ok(None);
    }
    let present = digest_of(&baseline);
    if !Path::new(&waiting.suite).is_file() {
        return Err(io::Error::other(format!("its suite {} is not here", waiting.suite)));
    } else if !png.starts_with(Look::PNG_SIGNATURE) {
        return Err(io::Error::other("its new picture is not a PNG"));
    } else if present != candidate.replaces && present.as_ref() != Some(&digest) {
        return Err(io::Error::other("it has changed since the picture was taken, so run the test again"));
    }
    replace(Path::new(&Look::folder_of(&waiting.suite)), &baseline, &png)?;
    approved.insert(whole_path, digest);
    Ok(Some(format!("{} {}", if present.is_some() { "changed" } else { "new" }, baseline.display())))
}

/// Whole or not at all, and never through a link.
fn replace(folder: &Path, baseline: &Path, png: &[u8]) -> io::Result<()> {
    if folder.is_symlink() {
        return Err(io::Error::other("its folder is a link"));
    }
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
    file.write_all(png)?;
    file.persist(baseline).map(drop).map_err(|error| error.error)
}
