//! A page's outline in parts that fit the model's budget, and the ways to the parts that it is not shown.

use serde_json::Value;

use super::calls::Arguments;

/// Bytes of outline in one request. Unlike characters, they come to about the same number of tokens in any script:
/// 3,000 of prose, and 6,000 of a table that is all numbers and references.
pub(crate) const PART_BYTES: usize = 12_000;
/// Left in each part for the line that says where it stands.
const FOOT_BYTES: usize = 150;
const LINES_AROUND: usize = 1;

/// Cut between lines, or else between words, so that no control is parted from its reference.
pub(crate) fn parts(outline: &str) -> Vec<String> {
    let mut parts: Vec<String> = pieces(outline).map(str::to_owned).collect();
    let count = parts.len();
    for (nth, part) in (1..).zip(&mut parts).filter(|_| count > 1) {
        *part += &format!("\n(Part {nth} of {count}. read_more shows another part, or finds a text in all of them.)");
    }
    parts
}

fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    let room = PART_BYTES - FOOT_BYTES;
    std::iter::from_fn(move || {
        let fits = (0..=room.min(rest.len())).rev().find_map(|end| rest.get(..end)).filter(|fits| !fits.is_empty())?;
        let late = |at: &usize| *at > room / 2;
        let seam = ["\n", " [", " "].into_iter().find_map(|seam| fits.rfind(seam).filter(late));
        let piece = &rest[..seam.filter(|_| fits.len() < rest.len()).unwrap_or(fits.len())];
        rest = rest[piece.len()..].trim_start();
        Some(piece)
    })
}

/// The answer to a call of `read_more`.
pub(crate) fn read_more(parts: &[String], input: &Value) -> Result<String, String> {
    let given = Arguments(input);
    if let Some(text) = given.text("find").ok().filter(|text| !text.trim().is_empty()) {
        return find(parts, text.trim());
    }
    let part = given.number("part").ok().and_then(|nth| parts.get(nth.checked_sub(1)? as usize));
    part.cloned().ok_or_else(|| format!("the page has parts 1 to {}", parts.len()))
}

fn find(parts: &[String], text: &str) -> Result<String, String> {
    let (wanted, mut found) = (text.to_lowercase(), Vec::new());
    for (nth, part) in (1..).zip(parts) {
        let lines: Vec<&str> = part.lines().collect();
        let lines = &lines[..lines.len() - usize::from(parts.len() > 1)];
        for (place, _) in lines.iter().enumerate().filter(|(_, line)| line.to_lowercase().contains(&wanted)) {
            let around = &lines[place.saturating_sub(LINES_AROUND)..lines.len().min(place + LINES_AROUND + 1)];
            found.push(format!("In part {nth}:\n{}", around.join("\n")));
        }
    }
    let all = found.join("\n");
    let shown = pieces(&all).next().ok_or_else(|| format!("no line of the page has {text:?}"))?;
    let more = format!("\n(There are {} such lines. Look for a longer text, or read a part.)", found.len());
    Ok(format!("{shown}{}", if shown.len() < all.len() { &more } else { "" }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn rows(word: &str) -> String {
        (1..=5_000).map(|n| format!("{word} {n} | [{n}] button \"Open\"")).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn parts_keep_to_the_budget_in_any_script_and_lose_nothing() {
        for outline in [rows("Row"), rows("注文番号"), rows("Row").replace('\n', " "), "😀".repeat(9_000)] {
            let parts = parts(&outline);
            assert!(parts.iter().all(|part| part.len() <= PART_BYTES));
            let bodies: Vec<&str> = parts.iter().map(|part| part.rsplit_once('\n').unwrap().0).collect();
            assert_eq!(bodies.concat().replace([' ', '\n'], ""), outline.replace([' ', '\n'], ""));
            assert!(bodies.iter().all(|body| body.matches('[').count() == body.matches("] button \"Open\"").count()));
        }
    }

    #[test]
    fn a_text_is_found_in_any_part_and_many_finds_keep_to_the_budget() {
        let parts = parts(&rows("Row"));
        let find = |text| read_more(&parts, &json!({"part": 1, "find": text}));
        let around = [4_989, 4_990, 4_991].map(|n| format!("Row {n} | [{n}] button \"Open\"")).join("\n");
        assert_eq!(find("row 4990 "), Ok(format!("In part {}:\n{around}", parts.len())));
        assert!(find("Open").is_ok_and(|found| found.len() <= PART_BYTES && found.contains("are 5000 such lines")));
        assert_eq!(find("read_more"), Err("no line of the page has \"read_more\"".to_owned()));
        assert_eq!(find(""), Ok(parts[0].clone()));
    }

    #[test]
    fn a_part_may_be_given_as_a_text_and_a_text_as_a_number() {
        let parts = ["Order 7\n(Part 1)", "Order 8\n(Part 2)"].map(str::to_owned);
        assert_eq!(read_more(&parts, &json!({"part": "2"})), Ok(parts[1].clone()));
        assert_eq!(read_more(&parts, &json!({"part": 1, "find": 8})), Ok("In part 2:\nOrder 8".to_owned()));
    }
}
