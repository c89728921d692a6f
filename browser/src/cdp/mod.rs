//! The Chrome DevTools Protocol. Typed commands go in and typed events come out: the names of methods, events and
//! their fields appear nowhere else.

pub(crate) mod browser;
mod command;
mod connection;
mod cookies;
mod decode;
pub(crate) mod dom;
mod events;
pub(crate) mod fetch;
pub(crate) mod input;
pub(crate) mod keyboard;
pub(crate) mod lasting;
pub(crate) mod lending;
pub(crate) mod network;
pub(crate) mod own_world;
pub(crate) mod person;
pub(crate) mod picture;
mod router;
pub(crate) mod runtime;
pub(crate) mod setup;
pub(crate) mod simulation;
pub(crate) mod tab;
pub(crate) mod wiping;

pub(crate) use command::{Channel, Command};
pub(crate) use connection::Connection;
pub(crate) use decode::subscriber;
pub(crate) use events::{
    Challenge, Dialog, DialogKind, DownloadEvent, DownloadStatus, Event, FileChooser, Navigation, NetworkEvent,
    PageEvent, PausedRequest, RequestStart, ScriptEvent, TargetKind,
};
pub(crate) use router::{Router, Subscriber};

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    fn sources_outside_cdp(path: &Path) -> Vec<PathBuf> {
        match std::fs::read_dir(path) {
            _ if path.ends_with("cdp") || path.ends_with("tests.rs") => Vec::new(),
            Ok(entries) => entries.flat_map(|entry| sources_outside_cdp(&entry.unwrap().path())).collect(),
            Err(_) if path.extension().is_some_and(|extension| extension == "rs") => vec![path.to_owned()],
            Err(_) => Vec::new(),
        }
    }

    #[test]
    fn no_devtools_name_is_written_outside_this_module() {
        let name = regex::Regex::new(r#""[A-Z][A-Za-z]+\.[a-z][A-Za-z]+""#).unwrap();
        assert!(name.is_match(r#"call("Page.navigate")"#));
        let sources = sources_outside_cdp(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        assert!(!sources.is_empty());
        for path in sources {
            let source = std::fs::read_to_string(&path).unwrap();
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            assert_eq!(name.find(code).map(|found| found.as_str()), None, "in {}", path.display());
        }
    }
}
