//! Tells the steps that version 1 misread, which today's grammar reads in its place.

use troupe_protocol::{BrowserAction, By, Check, Target};

use super::cursor::Cursor;
use super::grammar::{is_address, is_foreign_selector, is_page_name, is_selector, is_xpath, surely_undelimited};
use super::names::Names;
use super::reading::has_bad_pattern;
use super::waiting::unquoted_words;

/// What `Go to "Dashboard"` means, where version 1 took the name for a path.
pub(super) fn page_meant(text: &str, action: &BrowserAction, names: &Names) -> Option<BrowserAction> {
    let BrowserAction::GoTo { url: name } = action else { return None };
    if is_address(name) || says(text, "url") {
        return None;
    }
    match names.page(name) {
        Some(address) => Some(BrowserAction::GoTo { url: address.to_owned() }),
        None => is_page_name(name).then(|| BrowserAction::GoToPage { name: name.clone() }),
    }
}

/// Whether `action` has a name that `text` gives as a selector, as in `the "#msg" element`.
pub(super) fn takes_selector_for_name(text: &str, action: &BrowserAction) -> bool {
    let is_misread = |target: &Target| target.by == By::Name && target.role.is_none() && is_selector(&target.text);
    targets(action).iter().any(is_misread) && says(text, "element")
}

/// What `the URL should match "#^/cart#"` means, where version 1 looked for the delimiters too.
pub(super) fn pattern_meant(action: &BrowserAction) -> Option<BrowserAction> {
    let BrowserAction::Verify(Check::Pattern { source, pattern }) = action else { return None };
    let check = Check::Pattern { source: source.clone(), pattern: surely_undelimited(source, pattern)? };
    Some(BrowserAction::Verify(check)).filter(|meant| !has_bad_pattern(meant))
}

/// Whether `text` names a key as Cypress does, where version 1 typed the braces and the name.
pub(super) fn types_key_by_name(text: &str) -> bool {
    const KEYS: &str = "enter esc backspace del selectall uparrow downarrow leftarrow rightarrow home end";
    let mut cursor = Cursor::new(text);
    let typed = cursor.expect("I type").and_then(|()| cursor.quoted()).filter(|_| cursor.is_done());
    let typed = typed.unwrap_or_default().to_lowercase().replace("${", "");
    KEYS.split(' ').any(|key| typed.contains(&format!("{{{key}}}")))
}

/// Whether `action` cannot be what `text` means, even if today's grammar has no other reading.
pub(super) fn is_misread(text: &str, action: &BrowserAction) -> bool {
    let is_path = |target: &Target| match (target.by, &target.role) {
        (By::Name, Some(_)) if is_xpath(&target.text) => true,
        (By::Name, _) => is_foreign_selector(&target.text) && says(text, "element"),
        _ => false,
    };
    takes_grammar_for_name(text, action)
        || takes_description_for_name(text, action)
        || unquoted_names(text, action).iter().any(|name| is_page_of_several(name))
        || targets(action).iter().any(is_path)
        || match action {
            // A row is where the option is, and no list of options.
            BrowserAction::Select { target, .. } => target.role.as_deref() == Some("row") && !says(text, "from"),
            _ => false,
        }
}

/// Whether an unquoted name may as well say where its element is, which of several, or its state, as in `footer privacy
/// link`, `step 2 button` and `active tab`. It may be the page's own too, so the reading stays, as a loose one.
pub(super) fn may_describe(text: &str, action: &BrowserAction) -> bool {
    const PARTS: &str = "pagination|pager|paginator|breadcrumb|breadcrumbs|navigation|nav|navbar|sidebar|header|footer|\
        toolbar|menu|carousel|table|form|modal|popup|banner";
    const STATES: [&str; 9] =
        ["active", "inactive", "current", "selected", "disabled", "enabled", "checked", "unchecked", "invalid"];
    // A loose negative would pass on any wrong guess.
    let can_fail = !matches!(action, BrowserAction::Verify(check) if !check.is_positive());
    // `I should see the bulk edit button` is how a team words a step of its own, which knows the button by its markup.
    let is_seen = Cursor::new(text).accept("I should see|I see");
    let describes = |name: &String| is_seen || name.split(' ').any(is_number) || Cursor::new(name).accept(PARTS);
    let is_state = |target: &Target| STATES.contains(&target.text.as_str()) && !text.contains(['"', '\'', '“', '‘']);
    can_fail && (unquoted_names(text, action).iter().any(describes) || targets(action).iter().any(is_state))
}

/// `pagination page 2` and `results page 2` are what no page calls the link to one.
fn is_page_of_several(name: &str) -> bool {
    let mut cursor = Cursor::new(name);
    cursor.accept("pagination|pager|paginator|paging|result|results|search|list|table|index")
        && cursor.accept("page|number")
        && is_number(cursor.rest())
}

fn is_number(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

/// Those of several words, with no capital to make them the page's own.
fn unquoted_names(text: &str, action: &BrowserAction) -> Vec<String> {
    let is_unquoted = |name: &String| {
        name.contains(' ') && name.starts_with(char::is_lowercase) && unquoted_words(text).contains(name.as_str())
    };
    targets(action).into_iter().map(|target| target.text).filter(is_unquoted).collect()
}

/// Whether unquoted words that count things, give their state or mean the browser became a name.
fn takes_description_for_name(text: &str, action: &BrowserAction) -> bool {
    targets(action).iter().any(|Target { text: name, .. }| {
        let is = |phrases, words: &str| {
            let mut cursor = Cursor::new(words);
            cursor.accept(phrases) && cursor.is_done()
        };
        let (first, rest) = name.split_once(' ').unwrap_or((name, ""));
        // A capital makes it the page's word, unless it begins the sentence.
        let is_own = first.starts_with(char::is_lowercase) || text.trim_start().starts_with(name.as_str());
        let counts = is("no|neither|one|exactly one|just one|more than one", name)
            && !unquoted_words(text).to_lowercase().contains(&format!("the {}", name.to_lowercase()));
        let picks = is("selected|current", name);
        // `the disabled Save button`, but not `the disabled users link`.
        let has_state =
            is("disabled|enabled|selected|checked|unchecked", first) && rest.starts_with(char::is_uppercase);
        let is_browsers = is("browser back|browser forward|browser refresh|browser reload", name);
        let is_open_menu = is("open|open action", name) && matches!(action, BrowserAction::Select { .. });
        let describes = is_own && (has_state || is_open_menu || (!action.acts() && (counts || picks)));
        (describes || is_browsers) && unquoted_words(text).contains(name.as_str())
    })
}

/// Whether a word of the sentence's own, such as "only", became part of an unquoted name.
fn takes_grammar_for_name(text: &str, action: &BrowserAction) -> bool {
    targets(action).iter().any(|Target { text: name, role, .. }| {
        let words: Vec<&str> = name.split(' ').collect();
        // A capital makes it the page's word, as in `Click the Only me button`, unless it begins the sentence.
        let begins = Cursor::new(text).rest().starts_with(name.as_str());
        let first = if begins { words[0].to_lowercase() } else { words[0].to_owned() };
        // `Click no thanks button` has that name.
        let denies = first == "no" && words.len() > 1 && !action.acts();
        let is_place = |word: &&str| ["inside", "outside", "within"].contains(word);
        let is_in_dialog = role.as_deref() == Some("dialog") && action.acts() && words.last() == Some(&"in");
        let is_pronoun = ["found", "focused"].contains(&name.as_str()) && says(text, "element");
        // `the outside dining link` and `the no results heading` have those names.
        let has_article = text.to_lowercase().contains(&format!("the {}", name.to_lowercase()));
        let has_place = words.iter().skip(usize::from(has_article)).any(is_place);
        let has_grammar = is_pronoun || first == "only" || (denies && !has_article) || has_place || is_in_dialog;
        has_grammar && unquoted_words(text).contains(name.as_str())
    })
}

fn says(text: &str, word: &str) -> bool {
    unquoted_words(text).split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

fn targets(action: &BrowserAction) -> Vec<Target> {
    match action {
        BrowserAction::Drag { target, onto } => vec![target.clone(), onto.clone()],
        BrowserAction::Verify(Check::Role { role, name }) => {
            vec![Target { role: Some(role.clone()), ..Target::named(name) }]
        }
        BrowserAction::Verify(
            Check::Value { target, .. }
            | Check::State { target, .. }
            | Check::Text { target, .. }
            | Check::Described { target, .. },
        ) => vec![target.clone()],
        other => other.target().cloned().into_iter().collect(),
    }
}
