//! The words that say what kind of thing a name belongs to.

use super::parser::Parser;
use crate::steps::cursor::Cursor;
use crate::steps::target::ROLES;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Noun {
    Role(&'static str),
    /// A drop-down, which may have any of several roles.
    List,
    /// After which step libraries give a selector.
    Element,
    Text,
    /// It stands for several roles, each of which shows its name, as "label" does.
    Caption,
    /// It stands for several roles, which need not show their name, as "icon" does.
    Vague,
    /// Moodle's, by which the name is a selector.
    Css,
}

/// The words for each of the protocol's `REGION_ROLES`. The first is the one that is printed.
const REGIONS: &[(&str, &str)] = &[
    ("dialog|modal|modal dialog|modal window|dialog box|dialogue|popup|pop-up", "dialog"),
    ("menu|context menu|dropdown menu", "menu"),
    ("form", "form"),
    ("section|fieldset", "section"),
    ("card|tile", "card"),
    ("table|grid", "table"),
    ("frame|iframe", "frame"),
    ("list", "list"),
    ("header|page header", "header"),
    ("footer|page footer", "footer"),
    ("navigation|nav|navbar|nav bar|navigation bar|navigation menu", "navigation"),
    ("sidebar|side bar", "sidebar"),
    ("toolbar|tool bar", "toolbar"),
    ("panel|pane|tab panel", "panel"),
    ("tree", "tree"),
    ("breadcrumb|breadcrumbs", "breadcrumb"),
    ("alert|toast|flash|flash message|toast message|notification|snackbar", "alert"),
    ("main|main content|main area", "main"),
];

/// Beside those of version 1, which they override.
const NOUNS: &[(&str, Noun)] = &[
    ("btn", Noun::Role("button")),
    ("hyperlink", Noun::Role("link")),
    ("inputfield|form field|text input|edit box", Noun::Role("field")),
    ("radiobutton|radio option", Noun::Role("radio")),
    ("menu option|menu entry", Noun::Role("menuitem")),
    ("table row", Noun::Role("row")),
    ("picture", Noun::Role("img")),
    ("select|singleselect|select box|select list|select field|selectbox|dropdown|drop-down|drop down", Noun::List),
    ("dropdown list|drop-down list|drop down list|dropdown menu|drop-down menu|drop down menu", Noun::List),
    ("element", Noun::Element),
    ("text|message|content|visible text|word|words", Noun::Text),
    // A header with a name is a heading, a column's or the page's.
    ("label|header|column header|table header|link or button|button or link", Noun::Caption),
    ("menu", Noun::Vague),
];

/// Moodle gives the kind as a second quoted text: `"Save" "button"`.
const QUOTED: &[(&str, Noun)] =
    &[("css_element", Noun::Css), ("link_or_button", Noun::Caption), ("table_row|list_item", Noun::Role("row"))];

pub(super) fn noun(cursor: &mut Cursor) -> Option<Noun> {
    if cursor.is_done() || cursor.is_at_quote() {
        return None;
    }
    let readers: [fn(&mut Cursor) -> Option<Noun>; 3] = [
        |cursor| cursor.choose(NOUNS),
        |cursor| cursor.choose(ROLES).map(|role| role.map_or(Noun::Vague, Noun::Role)),
        |cursor| region_role(cursor).map(Noun::Role),
    ];
    let readings = readers.iter().filter_map(|read| {
        let mut after = *cursor;
        read(&mut after).map(|noun| (after, noun))
    });
    let (after, noun) = readings.min_by_key(|(after, _)| after.rest().len())?;
    *cursor = after;
    Some(noun)
}

pub(super) fn region_role(cursor: &mut Cursor) -> Option<&'static str> {
    cursor.choose(REGIONS)
}

/// The noun after a name, bare or in quotes.
pub(super) fn noun_after_name(parser: &mut Parser) -> Option<Noun> {
    noun(parser).or_else(|| in_quotes(parser, |cursor| cursor.choose(QUOTED).or_else(|| noun(cursor))))
}

/// What `read` makes of the whole of the next quoted text.
pub(super) fn in_quotes<T>(parser: &mut Parser, read: impl FnOnce(&mut Cursor) -> Option<T>) -> Option<T> {
    parser.attempt(|parser| {
        let text = parser.quoted()?;
        let mut inside = Cursor::new(&text);
        read(&mut inside).filter(|_| inside.is_done())
    })
}

impl Noun {
    pub fn role(self) -> Option<String> {
        if let Self::Role(role) = self { Some(role.to_owned()) } else { None }
    }
}

/// `the "Price" column`, or `column "Price"`.
pub(super) fn column(parser: &mut Parser) -> Option<String> {
    parser.attempt(|parser| {
        parser.accept("the");
        let leads = parser.accept("column");
        parser.name().filter(|_| leads || parser.accept("column"))
    })
}
