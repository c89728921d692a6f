//! Things that a step picks by their markup: selectors, ids, classes and other attributes.

use troupe_protocol::{By, Target};

use super::nouns::{Noun, noun};
use super::parser::Parser;
use crate::steps::cursor::Cursor;

const TAGS: &str = "a article aside blockquote body button canvas caption code dd details dialog div dl dt em \
    fieldset figure footer form h1 h2 h3 h4 h5 h6 head header html iframe img input label legend li \
    link main meta nav ol option p pre script section select span strong summary svg table tbody td \
    textarea tfoot th thead title tr ul video";

/// What the text after `the link with …` is.
#[derive(Clone, Copy)]
enum Property {
    Name,
    Css,
    /// A selector, unless it cannot be one: aloe calls a drop-down a "selector".
    Selector,
    TestId,
    Id,
    Class,
    Role,
    Attribute(&'static str),
}

const SELECTORS: &[(&str, Property)] = &[
    ("css|css selector|css locator|locator", Property::Css),
    ("selector", Property::Selector),
    ("test id|test-id|testid|data-testid", Property::TestId),
];

const PROPERTIES: &[(&str, Property)] = &[
    ("text|label|label text|caption", Property::Name),
    ("id", Property::Id),
    ("class|css class|class name", Property::Class),
    ("role", Property::Role),
    ("name", Property::Attribute("name")),
    ("title|tooltip", Property::Attribute("title")),
    ("placeholder|placeholder text", Property::Attribute("placeholder")),
    ("alt|alt text", Property::Attribute("alt")),
    ("href|url", Property::Attribute("href")),
    ("action", Property::Attribute("action")),
];

/// Whether a text can hardly be anything but a CSS selector: `#a`, `.a b`, `ul > li`, `input[name=a]`.
pub(in crate::steps) fn is_selector(text: &str) -> bool {
    let starts_name = |rest: &str| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "_-".contains(c));
    let is_marked = |part: &str| {
        let (tag, rest) = part.split_at(part.find(['#', '.', '[', ':']).unwrap_or(part.len()));
        let is_attribute =
            rest.starts_with('[') && text.contains(']') && (!tag.is_empty() || text.contains(['=', '-']));
        (tag.is_empty() || is_tag(tag)) && (is_attribute || rest.get(1..).is_some_and(starts_name))
    };
    let mut parts = text.split([' ', '>', '+', '~', ',']).filter(|part| !part.is_empty());
    match parts.find(|part| !is_tag(part)) {
        Some(part) => is_marked(part),
        None => text.contains('>') && text.contains(char::is_alphabetic),
    }
}

/// Where a step library would give a selector, tag names alone are one too.
pub(super) fn is_selector_or_tag(text: &str) -> bool {
    is_selector(text) || text.split(' ').all(is_tag)
}

/// XPath and jQuery's additions to CSS cannot be run, and must not be taken for a name.
pub(in crate::steps) fn is_foreign_selector(text: &str) -> bool {
    ["//", "(//", ".//", "/html"].iter().any(|start| text.starts_with(start))
        || (is_selector(text) && needs_jquery(text))
}

/// Where the noun is not "element", only what has an element's name after its slashes is sure to be XPath.
pub(in crate::steps) fn is_xpath(text: &str) -> bool {
    is_foreign_selector(text)
        && text
            .trim_start_matches(['(', '.', '/'])
            .split(['/', '['])
            .next()
            .is_some_and(|name| name == "*" || is_tag(name) || text.contains("[@"))
}

/// A `:contains()` that ends a single selector is run.
fn needs_jquery(selector: &str) -> bool {
    const ADDITIONS: &str = "contains eq gt lt first last even odd visible hidden selected input text button checkbox radio submit parent header";
    let is_last = |(before, text): &(&str, &str)| !before.contains(',') && text.find(')') == text.len().checked_sub(1);
    let rest = selector.rsplit_once(":contains(").filter(is_last).map_or(selector, |(before, _)| before);
    // An attribute's value, and the name of a class with an escaped colon, may have any of the words.
    let outside: String = rest.replace("\\:", "-").split(['[', ']']).step_by(2).collect();
    let mut names = outside
        .split(':')
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next());
    names.any(|name| ADDITIONS.split(' ').any(|addition| addition == name))
}

/// Whether what a selector fits is never drawn, so that to "see" it can only mean that it exists.
pub(super) fn is_never_drawn(selector: &str) -> bool {
    let is_undrawn = |part: &str| {
        let tag = part.split(['#', '.', '[', ':']).next().unwrap_or(part);
        ["head", "title", "meta", "link", "script", "style", "base", "noscript"].contains(&tag)
    };
    selector.split([' ', '>', ',']).any(is_undrawn) || selector.replace(['"', '\''], "").contains("[type=hidden]")
}

/// Whether the text more likely names a tag than words on the page. "title" and "summary" more likely do not.
pub(super) fn is_likelier_a_tag(text: &str) -> bool {
    "button div form h1 h2 h3 h4 h5 h6 iframe img input li nav ol select span svg table td textarea th tr ul"
        .split(' ')
        .any(|tag| tag == text)
}

fn is_tag(word: &str) -> bool {
    TAGS.split(' ').any(|tag| tag == word)
}

pub(super) fn css(selector: impl Into<String>) -> Target {
    Target { by: By::Css, ..Target::named(selector) }
}

pub(super) fn with_attribute(name: &str, value: &str) -> String {
    format!("[{name}=\"{}\"]", value.replace('\\', "\\\\").replace('"', "\\\""))
}

/// `css "a"`, `$("a")`, `the element with id "a"` or `input by label text "A"`.
pub(super) fn by_property(parser: &mut Parser) -> Option<Target> {
    let kind = if parser.is_at("css|selector") { None } else { plural(parser).or_else(|| noun(parser)) };
    let is_joined = kind.is_some() && parser.accept("with|by|having|that has|matching");
    if let Some(selector) = parser.attempt(jquery) {
        return Some(css(selector));
    }
    if is_joined {
        parser.accept("the|a|an");
    }
    let property = match parser.choose(SELECTORS) {
        Some(property) => property,
        None if kind == Some(Noun::Role("form")) && parser.accept("that goes to") => Property::Attribute("action"),
        None if is_joined => parser.choose(PROPERTIES)?,
        None => parser.expect("role").filter(|()| kind.is_none()).map(|()| Property::Role)?,
    };
    parser.accept("of");
    target_of(kind, property, parser.name()?)
}

fn target_of(kind: Option<Noun>, property: Property, text: String) -> Option<Target> {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    let role = kind.and_then(Noun::role);
    let selector = match property {
        Property::Name => return Some(Target { role, ..Target::named(text) }),
        // Of a dialog or a card, these are what it shows.
        Property::Attribute("title" | "name") if role.as_deref().is_some_and(is_titled) => {
            return Some(Target { role, ..Target::named(text) });
        }
        Property::Selector if kind.is_none() && !is_selector_or_tag(&text) => return Some(Target::named(text)),
        Property::TestId => return Some(Target { by: By::TestId, ..Target::named(text) }),
        Property::Css | Property::Selector => return (!is_foreign_selector(&text)).then(|| css(text)),
        Property::Role => {
            let mut word = Cursor::new(&text);
            match noun(&mut word).and_then(Noun::role).filter(|role| *role == text && role != "tab") {
                Some(role) => return Some(Target { role: Some(role), ..Target::default() }),
                None => with_attribute("role", &text),
            }
        }
        Property::Id if is_word => format!("#{text}"),
        Property::Id => with_attribute("id", &text),
        Property::Class if is_word => format!(".{text}"),
        Property::Class => text.split_whitespace().map(|class| with_attribute("class~", class)).collect(),
        Property::Attribute(name) => with_attribute(name, &text),
    };
    Some(match role.as_deref() {
        Some(tag @ ("form" | "table")) => css(format!("{tag}{selector}")),
        Some("button" | "link" | "checkbox" | "radio" | "img" | "heading" | "field") => {
            Target { role, ..css(selector) }
        }
        _ => css(selector),
    })
}

fn is_titled(role: &str) -> bool {
    ["dialog", "section", "card", "panel", "tab", "heading", "button", "link"].contains(&role)
}

fn plural(parser: &mut Parser) -> Option<Noun> {
    parser.choose(&[
        ("elements", Noun::Element),
        ("buttons", Noun::Role("button")),
        ("links", Noun::Role("link")),
        ("headings", Noun::Role("heading")),
        ("images", Noun::Role("img")),
        ("inputs|textareas|fields", Noun::Role("field")),
    ])
}

fn jquery(parser: &mut Parser) -> Option<String> {
    parser.symbol('$')?;
    parser.symbol('(')?;
    let selector = parser.text()?;
    parser.symbol(')').map(|()| selector)
}
