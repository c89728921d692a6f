//! Whether a downloaded file has the content that a check asks for.

use troupe_protocol::{Check, ContentRule, says};

/// The name in a check of a download, in which `*` is any text.
pub(super) fn name_in(check: &Check) -> Option<&str> {
    match check.bare() {
        Check::Download { name, .. } | Check::DownloadContent { name, .. } => Some(name),
        _ => None,
    }
}

/// What is wrong with `content`, for a check of a download. It never quotes the file, which may hold a secret.
pub(super) fn fault_in(content: &str, check: &Check) -> Option<String> {
    let rule = match check.bare() {
        Check::Download { text, .. } => return (!content.contains(text)).then(|| "lacks it".to_owned()),
        Check::DownloadContent { rule, .. } => rule,
        _ => return Some("is not what this check is about".to_owned()),
    };
    let rows: Vec<&str> = content.lines().filter(|line| !line.trim().is_empty()).skip(1).collect();
    match rule {
        // Nothing is found in a PDF or a workbook, whatever it shows.
        _ if content.trim().is_empty() || content.contains('\0') || content.starts_with("%PDF") => {
            Some("is no file of text".to_owned())
        }
        ContentRule::Lacks(text) => content.to_lowercase().contains(&text.to_lowercase()).then(|| "has it".to_owned()),
        ContentRule::EveryRow(_) if rows.is_empty() => Some("has no rows".to_owned()),
        ContentRule::EveryRow(text) => {
            let lacks = |row: &&str| !row.split([',', ';', '\t']).chain([*row]).any(|part| says(part, text));
            rows.iter().position(lacks).map(|place| format!("lacks it in row {}", place + 1))
        }
        ContentRule::Rows(count) => {
            (count.trim().parse() != Ok(rows.len())).then(|| format!("has {} rows", rows.len()))
        }
        _ => Some("cannot be checked so by this Troupe".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use troupe_protocol::BrowserAction;

    use super::*;
    use crate::steps::{parse_current, print_step};

    fn fault(content: &str, step: &str) -> Option<String> {
        let action = parse_current(step).unwrap_or_else(|| panic!("{step}"));
        assert_eq!(parse_current(&print_step(&action)).as_ref(), Some(&action));
        let BrowserAction::Verify(check) = action else { panic!("{step}") };
        fault_in(content, &check)
    }

    #[test]
    fn each_rule_holds_of_the_right_file_and_of_no_other() {
        let (right, wrong) = ("id,genre\r\n1,Poetry\r\n\r\n2,Poetry\r\n", "id,genre\n1,Poetry\n2,novel\n3,Poetry");
        for (step, why) in [
            (r#"Verify the download does not contain "Novel""#, "has it"),
            (r#"Verify every row of the download "a.csv" has "Poetry""#, "lacks it in row 2"),
            ("Verify the download has 2 rows", "has 3 rows"),
        ] {
            assert_eq!((fault(right, step), fault(wrong, step).as_deref()), (None, Some(why)));
            assert!(["", "PK\0\0", "%PDF-1.7"].iter().all(|content| fault(content, step).is_some()));
        }
    }
}
