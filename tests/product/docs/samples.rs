//! Finds the code blocks of the manual.

use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// From the root of the repository.
pub fn pages() -> Vec<String> {
    let names = Path::new(ROOT).join("docs").read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    let manual = names.map(|name| format!("docs/{}", name.display())).filter(|name| name.ends_with(".md"));
    let mut pages: Vec<String> = manual.chain(["README.md".to_owned()]).collect();
    pages.sort();
    pages
}

/// Those that are in `language`, in their order.
pub fn samples(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let blocks = text.split("\n```").skip(1).step_by(2);
    blocks.filter_map(|block| Some(format!("{}\n", block.strip_prefix(language)?.strip_prefix('\n')?))).collect()
}

/// Fails if the page has more or fewer than `N`, so that a new sample cannot go unrun.
#[track_caller]
pub fn exactly<const N: usize>(page: &str, language: &str) -> [String; N] {
    samples(page, language).try_into().unwrap_or_else(|found| panic!("{page} should have {N} samples: {found:#?}"))
}
