//! Comparing a value of the page with a text, or with another value.

use futures::future::BoxFuture;
use troupe_protocol::{Operand, Relation, Subject, fold_space, says};
use url::{Position, Url};

use super::answer::Answer;
use super::quantity::{compare_quantities, one_number_in};
use super::read::quantity_of;
use super::subjects::value_of;
use crate::find::settling::Finding;
use crate::live::script::call_script;
use crate::live::site_data::shown_value;
use crate::live::{Halt, Page};
use crate::{BrowserError, LooseMatch, Miss};

/// Numbers that are closer than this differ only by rounding.
const TOLERANCE: f64 = 1e-6;

/// What was read for the two sides of a claim.
struct Sides {
    value: String,
    other: String,
    listed: Vec<String>,
    finding: Finding,
}

pub(super) async fn compare(page: &Page, subject: &Subject, relation: Relation, to: &Operand) -> Result<Answer, Halt> {
    use Relation::{AtLeast, AtMost, Greater, Is, Less, SameNumber};
    let either = |test: fn(&Subject) -> bool| test(subject) || matches!(to, Operand::Of(other) if test(other));
    let (is_numeric, is_extreme) = (either(Subject::is_number), either(|side| matches!(side, Subject::Extreme { .. })));
    let is_of_quantities =
        is_numeric || is_extreme || matches!(relation, Greater | Less | AtLeast | AtMost | SameNumber);
    let Sides { value, other, listed, finding } = read_sides(page, subject, to, is_of_quantities).await?;
    let is_so = if relation == SameNumber || (is_numeric && relation == Is) {
        (number_of(&value)? - number_of(&other)?).abs() < TOLERANCE
    } else if is_extreme && relation == Is {
        relates(subject, &value, AtLeast, &other)? && relates(subject, &value, AtMost, &other)?
    } else if relation == Is && matches!(subject, Subject::Url | Subject::Path) {
        is_address(&value, &other) || under_base(page.base_url(), &other).is_some_and(|path| is_address(&value, &path))
    } else {
        relates(subject, &value, relation, &other)?
    };
    // Step libraries match parts of words, so a denial that they would not grant is reported.
    let is_part =
        is_prose(subject) && relation == Relation::Contains && value.to_lowercase().contains(&other.to_lowercase());
    let finding =
        if is_part && !is_so { finding.with_loose(LooseMatch { wanted: other, found: value }) } else { finding };
    Ok(Answer { is_so, listed, finding })
}

pub(super) async fn differs(
    page: &Page,
    subject: &Subject,
    by: &str,
    more: bool,
    than: &Operand,
) -> Result<Answer, Halt> {
    let Sides { value, other, listed, finding } = read_sides(page, subject, than, true).await?;
    let expected = number_of(&other)? + number_of(by)? * if more { 1.0 } else { -1.0 };
    Ok(Answer { is_so: (number_of(&value)? - expected).abs() < TOLERANCE, listed, finding })
}

async fn read_sides(page: &Page, subject: &Subject, to: &Operand, is_of_quantities: bool) -> Result<Sides, Halt> {
    let summed = match (subject, to) {
        (Subject::Sum { column }, _) | (_, Operand::Of(Subject::Sum { column })) => Some(column.as_str()),
        _ => None,
    };
    let read = |subject| read_side(page, subject, is_of_quantities, summed);
    let (value, finding) = read(subject).await?;
    let url = page.tab()?.url;
    let mut listed = vec![in_words("it", subject, &value, &url)];
    let (other, its_finding) = match to {
        Operand::Text(text) => (text.clone(), Finding::default()),
        Operand::Of(other) => {
            let (text, finding) = read(other).await?;
            listed.push(in_words("the other", other, &text, &url));
            (text, finding)
        }
        other => return Err(BrowserError::Failed(format!("this browser cannot compare with {other}")).into()),
    };
    // Any of these may have been so before the last action, and be about to change.
    let doubt: Finding = call_script(page, "held", (false,)).await?;
    Ok(Sides { value, other, listed, finding: Finding::of_all([finding, its_finding, doubt]) })
}

fn read_side<'a>(
    page: &'a Page,
    subject: &'a Subject,
    is_quantity: bool,
    summed_column: Option<&'a str>,
) -> BoxFuture<'a, Result<(String, Finding), Halt>> {
    match subject {
        Subject::Text { target } if is_quantity => Box::pin(quantity_of(page, target, summed_column)),
        _ => value_of(page, subject),
    }
}

fn number_of(text: &str) -> Result<f64, Miss> {
    one_number_in(text).ok_or_else(|| no_quantity(text))
}

/// For a message. A secret in an address would not be recognised by a part of it, so that is given whole.
fn in_words(name: &str, subject: &Subject, value: &str, url: &str) -> String {
    match subject {
        Subject::Path | Subject::Query | Subject::Fragment => format!("the URL is {url}"),
        Subject::Stored { .. } => format!("{name} is {}", shown_value(value)),
        _ => format!("{name} is \"{value}\""),
    }
}

fn is_prose(subject: &Subject) -> bool {
    matches!(subject, Subject::Text { .. } | Subject::Title | Subject::RowWith { .. })
}

fn no_quantity(text: &str) -> Miss {
    Miss::other("no single number, amount or date in", [format!("\"{text}\"")])
}

fn relates(subject: &Subject, value: &str, relation: Relation, other: &str) -> Result<bool, Miss> {
    let comparable = |text: &str| match subject {
        Subject::Text { .. } | Subject::RowWith { .. } => fold_space(text).to_lowercase(),
        Subject::Title => fold_space(text),
        _ => text.to_owned(),
    };
    let order = || {
        let unreadable = if compare_quantities(other, other).is_none() { other } else { value };
        compare_quantities(value, other).ok_or_else(|| no_quantity(unreadable))
    };
    Ok(match relation {
        Relation::Is => comparable(value) == comparable(other),
        Relation::Contains if is_prose(subject) => says(value, other),
        Relation::Contains => value.contains(other),
        Relation::StartsWith => comparable(value).starts_with(&comparable(other)),
        Relation::EndsWith => comparable(value).ends_with(&comparable(other)),
        Relation::HasWord => other.split_whitespace().all(|word| value.split_whitespace().any(|own| own == word)),
        Relation::Greater => order()?.is_gt(),
        Relation::Less => order()?.is_lt(),
        Relation::AtLeast => order()?.is_ge(),
        Relation::AtMost => order()?.is_le(),
        other => return Err(Miss::other(format!("a comparison that this browser does not know: {other}"), [])),
    })
}

/// Where `Go to` would take a path, if the base URL has one of its own.
fn under_base(base: Option<&str>, path: &str) -> Option<String> {
    let base = Url::parse(base?).ok().filter(|_| Url::parse(path).is_err())?;
    Some(format!("{}/{}", base.path().trim_end_matches('/'), path.trim_start_matches('/')))
}

/// A path counts with its query and fragment only if `wanted` has them. A slash at its end makes no difference.
fn is_address(present: &str, wanted: &str) -> bool {
    let any_site = Url::parse("http://site.invalid").ok();
    let Ok(own) = Url::options().base_url(any_site.as_ref()).parse(present) else { return false };
    let Ok(meant) = own.join("/").and_then(|root| root.join(wanted)) else { return present == wanted };
    let is_path = Url::parse(wanted).is_err();
    let place = |url: &Url| url[..Position::AfterPath].trim_end_matches('/').to_owned();
    let fits = |own: Option<&str>, meant: Option<&str>| own == meant || (is_path && meant.is_none());
    place(&own) == place(&meant) && fits(own.query(), meant.query()) && fits(own.fragment(), meant.fragment())
}

#[cfg(test)]
mod tests {
    use super::{Subject, in_words, is_address, under_base};

    #[test]
    fn a_message_never_quotes_a_part_of_an_address_alone() {
        let url = "http://shop.test/reset?token=abc";
        assert_eq!(in_words("the other", &Subject::Query, "?token=abc", url), format!("the URL is {url}"));
        assert_eq!(in_words("it", &Subject::Title, "Reset", url), "it is \"Reset\"");
    }

    #[test]
    fn a_path_is_compared_whole_and_with_only_the_parts_that_the_step_gives() {
        let present = "http://shop.test/orders/?page=2#top";
        for wanted in ["/orders", "orders/", "/orders?page=2", "/orders#top", present] {
            assert!(is_address(present, wanted), "{wanted}");
        }
        for wanted in ["/", "/order", "/orders/2", "/orders?page=3", "http://shop.test/orders/", "//other.test/orders"]
        {
            assert!(!is_address(present, wanted), "{wanted}");
        }
        assert!(is_address("/caf%C3%A9", "/café"));
        assert_eq!(under_base(Some("http://shop.test/app/"), "/login").as_deref(), Some("/app/login"));
    }
}
