//! Printing the check that something looks like its baseline.

use troupe_protocol::{Look, PagePart, Pictured, Target};

use super::print::{print_target, quote};
use super::print_claim::print_scope;

pub(super) fn print_look(look: &Look) -> String {
    let of = match &look.of {
        Pictured::Part(part) => print_part(part),
        Pictured::Screen => "the screen".to_owned(),
        _ => "the page".to_owned(),
    };
    let ignored: Vec<String> = look.ignored.iter().map(print_part).collect();
    let ignoring = if ignored.is_empty() { String::new() } else { format!(" ignoring {}", ignored.join(" and ")) };
    let tolerance = look.tolerance.map(|tolerance| format!(" with a tolerance of {tolerance}")).unwrap_or_default();
    format!("{of} looks like {}{ignoring}{tolerance}", quote(&look.name))
}

fn print_part(part: &PagePart) -> String {
    let (own, outer) = match (&part.target, &part.scopes[..]) {
        (Some(Target { text, role: Some(role), row: None, nth: None, .. }), scopes) if role == "cell" => {
            (format!("the {} column", quote(text)), scopes)
        }
        (Some(target), scopes) => (print_target(target), scopes),
        (None, [first, outer @ ..]) => {
            let role = first.target.role.clone().or(Some("region".to_owned()));
            (print_target(&Target { role, ..first.target.clone() }), outer)
        }
        (None, []) => return String::new(),
    };
    outer.iter().fold(own, |printed, scope| format!("{printed} {}", print_scope(scope, true)))
}
