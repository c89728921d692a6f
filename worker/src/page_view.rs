//! A page as the author of a test needs it: what it says, and the steps that would act on it.

use troupe_browser::{PageControl, PageControls, Want};
use troupe_protocol::{BrowserAction, printable};

use crate::Secrets;
use crate::steps::print_step;
use crate::whole_secrets::WholeSecrets;

const LINE_LENGTH: usize = 500;
const MOST_LINES: usize = 1_000;
/// Stands in a step where its author gives a value.
const VALUE: &str = "...";

/// No text in it has a secret's value or a control character.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct PageView {
    pub url: String,
    pub title: String,
    /// Those that show and are not behind a modal dialog, in order: at most 200, or as many as are named in 3 seconds.
    pub controls: Vec<NamedControl>,
    /// How many more controls there are.
    pub left_out: usize,
    /// The page's readable lines: the first 1,000, each cut at 500 characters.
    pub text: Vec<String>,
}

/// Its words have been tried on the page, and find it with no loose match.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct NamedControl {
    /// As in `button`, `link`, `field`, `checkbox` or `select`.
    pub kind: String,
    /// What the page calls it, which may be nothing.
    pub name: String,
    /// What picks it in a step, as in `"Add to cart" in the row "Copper kettle"`.
    pub words: String,
    /// A direct step that acts on it, with `...` where a value goes.
    pub step: String,
    /// Its value, its options, and whether it is checked or disabled. A password field's value is never given.
    pub state: Option<String>,
}

pub(crate) fn page_view(page: &PageControls, secrets: &Secrets) -> PageView {
    let shown = |text: &str| printable(&secrets.clip(text, LINE_LENGTH));
    // Whole, since a secret may have several lines.
    let text = page.lines.join("\n");
    let names: Vec<&str> = page.controls.iter().map(|control| control.name.as_str()).collect();
    let whole = WholeSecrets::in_text(format!("{text}\n{}", names.join("\n")), secrets);
    let print = |mut action: BrowserAction| {
        for text in action.texts_mut().into_iter().filter(|text| text.as_str() != VALUE) {
            *text = secrets.to_template(whole.around(text));
        }
        printable(&print_step(&action))
    };
    let named = |control: &PageControl| {
        let hover = print(control.naming.action(|target| BrowserAction::Hover { target }));
        NamedControl {
            kind: shown(&control.kind),
            name: shown(whole.around(&control.name)),
            words: hover.split_once(' ').map(|(_verb, words)| words.to_owned()).unwrap_or_default(),
            step: print(usual_action(control)),
            state: (!control.state.is_empty()).then(|| shown(&secrets.without_quoted_pieces(&control.state))),
        }
    };
    PageView {
        url: shown(&page.url),
        title: shown(&page.title),
        controls: page.controls.iter().map(named).collect(),
        left_out: page.left_out,
        text: secrets.scrub(&text).lines().take(MOST_LINES).map(shown).collect(),
    }
}

fn usual_action(control: &PageControl) -> BrowserAction {
    let value = VALUE.to_owned();
    control.naming.action(|target| match control.naming.want {
        Want::Typeable => BrowserAction::Fill { target, value },
        Want::Choice => BrowserAction::Select { target, option: value },
        Want::Checkable => {
            BrowserAction::SetChecked { target, checked: !control.is_checked || control.kind == "radio" }
        }
        Want::File => BrowserAction::Upload { target: Some(target), files: vec![value] },
        Want::Any | Want::Control | Want::Field => BrowserAction::Click { target },
    })
}
