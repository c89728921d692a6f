//! Reads the steps that go to a page, wait for it, or work the window around it.

use troupe_protocol::{BrowserAction, Check, Relation, ScrollWay, Subject, TabChoice, Target};

use super::parser::{Form, Parser};
use super::scopes::duration;
use super::things::{found, thing};
use super::values::compare_with_text;
use super::{linking, nouns, unquoted};
use crate::steps::cursor::Cursor;
use crate::steps::sentence::{fixed_phrase, is_url};
use crate::steps::window;

pub(super) const FORMS: &[Form<BrowserAction>] = &[
    |parser| fixed_phrase(parser),
    |parser| window::answer_dialog(parser),
    |parser| window::change_tab(parser),
    history,
    browser_button,
    go_to,
    answer_dialog,
    change_tab,
    wait,
    resize,
    scroll,
];

const HOME: &str = "homepage|home page|site homepage|site home page|front page|frontpage|start page|root page|root url|site root|base url";
const SITE: &str = "site|website|web site|app|application";
/// Words that make a destination something other than a page with that name.
const NO_PAGE: &str = "next|back|end|start|beginning|main|home|landing|index|url|link|page|browser|step";
const ARRIVALS: &str = "on|at|back on|redirected to|directed to|navigated to|taken to|brought to|sent to|returned to";

pub(super) const DIALOG: &str = "alert|alertbox|alert box|confirmbox|confirm box|confirmation|confirmation box|prompt|\
    confirmation alert|confirm alert|prompt alert|browser dialog|browser alert|javascript alert|js alert";

enum Page {
    Address(String),
    Named(String),
}

/// Whether a quoted text is an address, where it could be a page's name.
pub(in crate::steps) fn is_address(text: &str) -> bool {
    let has_marks = text.contains(['/', '?', '#', '=', '$']) && !text.contains(' ');
    let has_scheme = ["data:", "mailto:", "tel:", "sms:", "javascript:"].iter().any(|scheme| text.starts_with(scheme));
    has_marks || has_scheme || text.starts_with(['/', '$']) || text.contains("://") || is_url(text)
}

/// `"Dashboard"` and `"my orders"` are. `"admin"` is a path, as Mink has it.
pub(in crate::steps) fn is_page_name(text: &str) -> bool {
    !is_address(text) && (unquoted::is_capitalised(text) || text.trim().contains(' '))
}

fn go_to(parser: &mut Parser) -> Option<BrowserAction> {
    parser.accept("open the browser and|open a browser and|open browser and|launch the browser and|launch browser and");
    let is_there = parser.has_actor && !parser.context.is_outcome && parser.accept("am on|am at|am viewing");
    // One also opens menus and files, so that verb needs the word "page".
    let opens = !is_there && parser.accept("open|load|launch|access|view");
    if !is_there && !opens {
        parser.expect("go to|goto|visit|navigate to|browse to|am visiting|have navigated to")?;
    }
    let page = parser.whole(|parser| page(parser, opens)).or_else(|| guessed_page(parser, opens))?;
    Some(match page {
        Page::Address(url) => BrowserAction::GoTo { url },
        Page::Named(name) => BrowserAction::GoToPage { name },
    })
}

fn page(parser: &mut Parser, needs_noun: bool) -> Option<Page> {
    if let Some(address) = parser.attempt(named_by_the_team) {
        return Some(Page::Address(address));
    }
    parser.accept("the");
    if parser.accept(HOME) {
        return Some(Page::Address("/".to_owned()));
    }
    if parser.accept("page named|page called") {
        return parser.name().map(Page::Named);
    }
    let is_introduced = parser.accept("url|site|website|path|address|location|page at|location path of");
    let leads = !is_introduced && parser.accept("page");
    let Some(text) = parser.name() else {
        let address = parser.word().filter(|word| is_url(word))?;
        parser.accept("page");
        return Some(Page::Address(address.to_owned()));
    };
    let is_page = leads || parser.accept("page");
    if is_introduced || is_address(&text) {
        Some(Page::Address(text))
    } else if needs_noun && !is_page {
        None
    } else {
        Some(if is_page || is_page_name(&text) { Page::Named(text) } else { Page::Address(text) })
    }
}

/// The rest of the step, but for a time limit, is one of the team's names.
fn named_by_the_team(parser: &mut Parser) -> Option<String> {
    let names = parser.context.names?;
    let mut words = Vec::new();
    while !parser.is_done() && !parser.is_at("within") {
        words.push(parser.quoted().or_else(|| parser.word().map(str::to_owned))?);
    }
    let name = words.join(" ").to_lowercase();
    let name = name.strip_prefix("the ").unwrap_or(&name);
    let spellings = [Some(name), name.strip_suffix(" page"), name.strip_prefix("page "), Some(&format!("{name} page"))]
        .map(|spelling| spelling.and_then(|spelling| names.page(spelling)));
    spellings.into_iter().flatten().next().map(str::to_owned)
}

fn guessed_page(parser: &mut Parser, needs_noun: bool) -> Option<Page> {
    parser.guess()?;
    parser.accept("the");
    if parser.accept(SITE) || parser.accept("home") {
        return Some(Page::Address("/".to_owned()));
    }
    let (name, closing) = unquoted::name(parser, |cursor| cursor.expect("page|screen"))?;
    let is_vague = |word: &str| {
        let is = |phrases| Cursor::new(word).accept(phrases);
        is(NO_PAGE) || is(SITE) || (closing.is_none() && nouns::noun(&mut Cursor::new(word)).is_some())
    };
    let is_page = closing.is_some() || (!needs_noun && name.split(' ').count() <= 2);
    (is_page && !name.split(' ').any(is_vague)).then_some(Page::Named(name))
}

/// `I should be on "/cart"`.
pub(super) fn location(parser: &mut Parser) -> Option<Check> {
    // `I am on` alone may mean to go there.
    let is_claim = !parser.is_at("am on|am at");
    let negated = linking::be(parser).or_else(|| linking::verb(parser, "land|stay|remain|end up"))?;
    parser.expect(ARRIVALS).filter(|()| is_claim && parser.has_actor)?;
    parser.accept("a");
    let Page::Address(address) = page(parser, false)? else { return None };
    let is_whole = address.starts_with(['/', '$']) || address.contains("://");
    // `example.com/a` may begin with a host or with a file.
    let is_file = address.starts_with("./") || (!address.contains('/') && address.ends_with(".html"));
    if !is_whole && is_url(&address) && !is_file {
        return None;
    }
    let address = if is_whole { address } else { format!("/{}", address.trim_start_matches("./")) };
    compare_with_text(Subject::Url, Relation::Is, address, negated)
}

/// `I should see the login page`, where the team has named that page.
pub(super) fn seen_page(parser: &mut Parser) -> Option<Check> {
    let negated = linking::verb(parser, "see").filter(|_| parser.has_actor && parser.rest().ends_with(" page"))?;
    compare_with_text(Subject::Url, Relation::Is, named_by_the_team(parser)?, negated)
}

fn history(parser: &mut Parser) -> Option<BrowserAction> {
    let action = parser.choose(&[
        ("move backward one page|go back one page|go back a page", &BrowserAction::GoBack),
        ("go forward|navigate forward|move forward one page|go forward one page", &BrowserAction::GoForward),
        ("reload the current page|refresh the current page|refresh the browser", &BrowserAction::Reload),
    ])?;
    Some(action.clone())
}

/// `Click the browser's back button`.
fn browser_button(parser: &mut Parser) -> Option<BrowserAction> {
    use BrowserAction::{GoBack, GoForward, Reload};
    parser.expect("click|click on|press|hit|tap|use")?;
    parser.accept("the");
    parser.expect("browser|browser's|browser’s")?;
    let action = parser.choose(&[("back", &GoBack), ("forward", &GoForward), ("refresh|reload", &Reload)])?;
    parser.expect("button").map(|()| action.clone())
}

fn answer_dialog(parser: &mut Parser) -> Option<BrowserAction> {
    // Moodle's "dialogue" is otherwise a part of the page.
    let nouns = if parser.is_at("confirming|dismissing") { "dialog|dialogue" } else { "dialog" };
    let accept = parser.choose(&[
        ("accept|accepting|confirm|confirming", true),
        ("dismiss|dismissing|cancel|reject|decline", false),
    ])?;
    parser.accept("the");
    parser.accept("currently displayed");
    parser.expect(DIALOG).or_else(|| parser.expect(nouns))?;
    parser.accept("dialog");
    let text = if accept && parser.accept("with|with value|with the value") { Some(parser.value()?) } else { None };
    Some(BrowserAction::AnswerDialog { accept, text })
}

fn change_tab(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("focus|switch to")?;
    parser.accept("the");
    let to = if parser.accept("window named|tab named") {
        TabChoice::Named(parser.name()?)
    } else {
        parser.expect("last opened|newly opened|latest")?;
        parser.expect("window|tab").map(|()| TabChoice::Newest)?
    };
    Some(BrowserAction::SwitchTab { to })
}

fn wait(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("wait|pause|sleep")?;
    parser.accept("for|until|till");
    if let Some(ms) = duration(parser) {
        return Some(BrowserAction::Wait { ms });
    }
    parser.accept("the|all");
    if !parser.accept("page load|network idle") {
        parser.expect("page|ajax|ajax request|ajax requests|ajax call|ajax calls|requests|network")?;
        if !parser.is_done() {
            parser.accept("to|to be|is|are|has|have");
            parser.accept("fully|completely");
            parser.expect(
                "load|loads|loaded|reload|settle|settles|settled|finish|finishes|finished|finish loading|\
                 complete|completes|completed|ready|idle|done",
            )?;
            parser.accept("fully|completely");
        }
    }
    Some(BrowserAction::WaitForPage)
}

fn resize(parser: &mut Parser) -> Option<BrowserAction> {
    if !parser.accept("have a screen that is") {
        parser.expect("resize|set|change")?;
        parser.accept("the|my");
        parser.expect("window|browser|browser window|viewport|screen")?;
        parser.accept("size|resolution");
        parser.expect("to")?;
    }
    let size = parser.rest().to_lowercase().replace("pixels", "").replace("px", "").replace(['"', '\'', ' '], "");
    let (width, height) = size.split_once(['x', '×']).or_else(|| size.split_once("by"))?;
    let pixels = |digits: &str| digits.parse().ok().filter(|pixels| *pixels > 0);
    let length = parser.rest().len();
    parser.skip(length);
    Some(BrowserAction::Resize { width: pixels(width)?, height: pixels(height)? })
}

fn scroll(parser: &mut Parser) -> Option<BrowserAction> {
    parser.expect("scroll")?;
    if parser.has_actor && parser.accept("into view") {
        return Some(BrowserAction::ScrollTo { target: found() });
    }
    if parser.accept("window to|the window to") {
        let way = nouns::in_quotes(parser, |end| end.choose(&[("top", ScrollWay::Top), ("bottom", ScrollWay::Bottom)]));
        return way.map(|way| BrowserAction::Scroll { way });
    }
    parser.accept("the page");
    let way = parser.choose(&[("up", ScrollWay::Up), ("down", ScrollWay::Down)]);
    if parser.accept("until page contains|until the page contains") {
        return Some(BrowserAction::ScrollTo { target: Target::named(parser.name()?) });
    }
    if let Some(way) = way.filter(|_| !parser.is_at("to")) {
        parser.accept("the page");
        return Some(BrowserAction::Scroll { way });
    }
    if !parser.accept("to") {
        let target = thing(parser)?.target;
        return parser.expect("into view").map(|()| BrowserAction::ScrollTo { target });
    }
    let ends = [("top|the top", ScrollWay::Top), ("bottom|the bottom|the end", ScrollWay::Bottom)];
    let Some(way) = parser.choose(&ends) else {
        return thing(parser).map(|thing| BrowserAction::ScrollTo { target: thing.target });
    };
    parser.accept("of the page|of page");
    Some(BrowserAction::Scroll { way })
}
