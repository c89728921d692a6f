//! A test uploads only what lies in its suite's folder, so a file that a person chose elsewhere is copied there.

use std::path::{Path, PathBuf};
use std::{fs, io};

const FOLDER: &str = "uploads";

/// The path of `chosen` from the folder of the suite at `suite`. No other file is overwritten.
pub fn bring_beside(suite: &Path, chosen: &Path) -> io::Result<PathBuf> {
    // The browser gave only its name.
    if chosen.is_relative() {
        return Err(io::ErrorKind::NotFound.into());
    }
    let folder = std::path::absolute(suite)?.with_file_name("");
    fs::create_dir_all(&folder)?;
    if let Ok(inside) = chosen.canonicalize()?.strip_prefix(folder.canonicalize()?) {
        return Ok(inside.to_owned());
    }
    let (content, name) = (fs::read(chosen)?, chosen.file_name().unwrap_or_default());
    let numbered = (2..).map(|number: u32| Path::new(FOLDER).join(number.to_string()).join(name));
    let is_free = |place: &PathBuf| {
        let path = folder.join(place);
        !path.exists() || fs::read(path).is_ok_and(|other| other == content)
    };
    let place = [Path::new(FOLDER).join(name)].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    fs::create_dir_all(folder.join(&place).with_file_name(""))?;
    fs::write(folder.join(&place), content)?;
    Ok(place)
}
