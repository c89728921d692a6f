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

fn read(page: &str) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap()
}

/// Each one's language and text, in their order.
pub fn blocks(page: &str) -> Vec<(String, String)> {
    let text = read(page);
    let blocks = text.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    blocks.map(|(language, code)| (language.to_owned(), format!("{code}\n"))).collect()
}

/// Those that are in `language`, in their order.
pub fn samples(page: &str, language: &str) -> Vec<String> {
    blocks(page).into_iter().filter(|(own, _)| own == language).map(|(_, code)| code).collect()
}

/// The code in the last column of the table in which that column has this heading.
#[track_caller]
pub fn last_column(page: &str, heading: &str) -> Vec<String> {
    let (text, end) = (read(page), format!("| {heading} |\n"));
    let rows = text.split_once(&end).unwrap().1.lines().skip(1).take_while(|line| line.starts_with('|'));
    let cells = rows.map(|row| row.rsplit('|').nth(1).unwrap());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// Fails if the page has more or fewer than `N`, so that a new sample cannot go unrun.
#[track_caller]
pub fn exactly<const N: usize>(page: &str, language: &str) -> [String; N] {
    samples(page, language).try_into().unwrap_or_else(|found| panic!("{page} should have {N} samples: {found:#?}"))
}
