//! What can be done in a browser. Direct steps, recordings and the model all come down to these.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Assertion, Check, Conditional, PageScript, Qualifiers, Source, Target, WantedEmail};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FormField {
    pub name: String,
    pub value: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ScrollWay {
    Up,
    Down,
    Top,
    Bottom,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TabChoice {
    First,
    Newest,
    /// The one that steps acted on before this one.
    Previous,
    /// By a part of its title or URL.
    Named(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "snake_case")]
#[non_exhaustive]
pub enum BrowserAction {
    GoTo {
        url: String,
    },
    GoBack,
    Reload,
    Click {
        target: Target,
    },
    DoubleClick {
        target: Target,
    },
    RightClick {
        target: Target,
    },
    Hover {
        target: Target,
    },
    Drag {
        target: Target,
        onto: Target,
    },
    Fill {
        target: Target,
        value: String,
    },
    /// Key by key: in place of what the target holds or, with none, wherever the focus is.
    Type {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Target>,
        text: String,
    },
    FillForm {
        fields: Vec<FormField>,
    },
    SubmitForm,
    Select {
        target: Target,
        option: String,
    },
    SetChecked {
        target: Target,
        checked: bool,
    },
    /// Workspace files. With no target, to the file chooser that is open, or else to the page's one file field.
    Upload {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Target>,
        files: Vec<String>,
    },
    Press {
        key: String,
        /// It is given the focus first.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        target: Option<Target>,
    },
    Scroll {
        way: ScrollWay,
    },
    /// Also through a list that draws or loads its items only as it is scrolled.
    ScrollTo {
        target: Target,
    },
    /// Of an `alert`, `confirm` or `prompt`.
    AnswerDialog {
        accept: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },
    SwitchTab {
        to: TabChoice,
    },
    CloseTab,
    /// Later actions are for this user's page, which has a browser context of its own.
    SwitchUser {
        name: String,
    },
    /// Of the current user's cookies or storage.
    ChangeData {
        change: crate::DataChange,
    },
    /// Makes a variable of a text, or of what the pattern's first group (or all of it) matches there.
    Remember {
        name: String,
        source: Source,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pattern: Option<String>,
    },
    Wait {
        ms: u64,
    },
    Verify(Check),
    /// Sent beside the page, with its cookies.
    Request(Box<crate::ApiRequest>),
    GoForward,
    /// By the link of that name on the present page or, if none is open or it has none, on the site's first page.
    GoToPage {
        name: String,
    },
    /// Waits for it, and shows it in place of the present page.
    OpenEmail {
        email: WantedEmail,
    },
    If(Conditional),
    RunScript(PageScript),
    /// Until the page has settled.
    WaitForPage,
    /// Of the viewport, in CSS pixels.
    Resize {
        width: u16,
        height: u16,
    },
    Focus {
        target: Target,
    },
    /// Takes the focus from whatever has it.
    Blur,
    /// The form that the target is, or is in.
    Submit {
        target: Target,
    },
    /// An option of whichever list has it, a radio button or a checkbox.
    Choose {
        target: Target,
    },
    /// Makes the target what later ones of the role [`Target::IT`] mean. Where several fit, those choose by their `nth`.
    Find {
        target: Target,
    },
    /// Changes a mock, the network, the clock or the place.
    Simulate(crate::Simulation),
    /// Another action, which is neither a check nor qualified itself, in a part of the page or with a time limit of its
    /// own.
    Qualified {
        inner: Box<BrowserAction>,
        qualifiers: Qualifiers,
    },
}

impl BrowserAction {
    /// `qualifiers` come after any that it has.
    pub fn qualified(self, mut qualifiers: Qualifiers) -> Self {
        if let Some(own) = self.qualifiers() {
            qualifiers =
                Qualifiers::new([&own.scopes[..], &qualifiers.scopes].concat(), qualifiers.within_ms.or(own.within_ms));
        }
        match self.unqualified() {
            action if qualifiers.is_empty() => action,
            Self::Verify(check) => Self::Verify(Check::Qualified { inner: Box::new(check), qualifiers }),
            action => Self::Qualified { inner: Box::new(action), qualifiers },
        }
    }

    /// Its own, or those of its check.
    pub fn qualifiers(&self) -> Option<&Qualifiers> {
        match self {
            Self::Qualified { qualifiers, .. } | Self::Verify(Check::Qualified { qualifiers, .. }) => Some(qualifiers),
            _ => None,
        }
    }

    /// Without [`BrowserAction::qualifiers`].
    pub fn unqualified(&self) -> Self {
        match self {
            Self::Verify(check) => Self::Verify(check.bare().clone()),
            other => other.bare().clone(),
        }
    }

    /// As [`BrowserAction::unqualified`], but a check keeps its qualifiers.
    pub fn bare(&self) -> &Self {
        match self {
            Self::Qualified { inner, .. } => inner,
            other => other,
        }
    }

    /// As [`BrowserAction::bare`].
    pub fn bare_mut(&mut self) -> &mut Self {
        match self {
            Self::Qualified { inner, .. } => inner,
            other => other,
        }
    }

    /// Whether it changes the page, as opposed to looking at it or waiting.
    pub fn acts(&self) -> bool {
        if matches!(self, Self::If(_)) {
            return false;
        }
        !matches!(self.bare(), Self::Verify(_) | Self::Wait { .. } | Self::WaitForPage | Self::Remember { .. })
    }

    /// Whether it replaces the document, so that nothing on the page before it matters.
    pub fn navigates(&self) -> bool {
        matches!(
            self.bare(),
            Self::GoTo { .. } | Self::GoBack | Self::GoForward | Self::Reload | Self::OpenEmail { .. }
        )
    }

    /// Whether it reads or answers a dialog, which must then be left open for it.
    pub fn is_about_dialog(&self) -> bool {
        match self.bare() {
            Self::Verify(check) => {
                matches!(
                    check.bare(),
                    Check::Dialog { .. } | Check::Holds { claim: Assertion::DialogOpened, negated: false }
                )
            }
            Self::If(conditional) => conditional.as_check().is_about_dialog(),
            other => matches!(other, Self::AnswerDialog { .. }),
        }
    }

    pub fn target(&self) -> Option<&Target> {
        match self.bare() {
            Self::Click { target }
            | Self::Focus { target }
            | Self::Submit { target }
            | Self::Choose { target }
            | Self::Find { target }
            | Self::DoubleClick { target }
            | Self::RightClick { target }
            | Self::Hover { target }
            | Self::Drag { target, .. }
            | Self::Fill { target, .. }
            | Self::Select { target, .. }
            | Self::SetChecked { target, .. }
            | Self::ScrollTo { target } => Some(target),
            Self::Type { target, .. } | Self::Upload { target, .. } | Self::Press { target, .. } => target.as_ref(),
            _ => None,
        }
    }

    /// The one that it opens or checks.
    pub fn email(&self) -> Option<&WantedEmail> {
        match self.bare() {
            Self::OpenEmail { email } => Some(email),
            Self::Verify(check) => {
                if let Check::Email { email, .. } = check.bare() {
                    Some(email)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// Its regular expression, which is among its texts too.
    pub fn pattern(&self) -> Option<&str> {
        match self.bare() {
            Self::Remember { pattern, .. } => pattern.as_deref(),
            Self::If(conditional) => conditional.pattern(),
            Self::Verify(check) => {
                if let Check::Pattern { pattern, .. } = check.bare() {
                    Some(pattern)
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    /// As [`BrowserAction::pattern`].
    pub fn pattern_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Qualified { inner, .. } => inner.pattern_mut(),
            Self::Verify(Check::Qualified { inner, .. }) => {
                if let Check::Pattern { pattern, .. } = inner.as_mut() {
                    Some(pattern)
                } else {
                    None
                }
            }
            Self::Remember { pattern, .. } => pattern.as_mut(),
            Self::If(conditional) => conditional.pattern_mut(),
            Self::Verify(Check::Pattern { pattern, .. }) => Some(pattern),
            _ => None,
        }
    }

    /// Every piece of the author's text, for filling in placeholders after the form of the step is settled.
    pub fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::GoTo { url: text }
            | Self::GoToPage { name: text }
            | Self::SwitchTab { to: TabChoice::Named(text) } => vec![text],
            Self::Qualified { inner, qualifiers } => {
                inner.texts_mut().into_iter().chain(qualifiers.texts_mut()).collect()
            }
            Self::Click { target }
            | Self::Focus { target }
            | Self::Submit { target }
            | Self::Choose { target }
            | Self::Find { target }
            | Self::DoubleClick { target }
            | Self::RightClick { target }
            | Self::Hover { target }
            | Self::ScrollTo { target }
            | Self::SetChecked { target, .. } => target.texts_mut().collect(),
            Self::Drag { target, onto } => target.texts_mut().chain(onto.texts_mut()).collect(),
            Self::Request(request) => request.texts_mut(),
            Self::Fill { target, value } | Self::Select { target, option: value } => {
                target.texts_mut().chain([value]).collect()
            }
            Self::Type { target, text } | Self::Press { target, key: text } => {
                target.iter_mut().flat_map(Target::texts_mut).chain([text]).collect()
            }
            Self::Upload { target, files } => target.iter_mut().flat_map(Target::texts_mut).chain(files).collect(),
            Self::FillForm { fields } => fields.iter_mut().flat_map(|f| [&mut f.name, &mut f.value]).collect(),
            Self::Simulate(simulation) => simulation.texts_mut(),
            Self::AnswerDialog { text, .. } => text.iter_mut().collect(),
            Self::SwitchUser { name } => vec![name],
            Self::ChangeData { change } => change.texts_mut(),
            Self::OpenEmail { email } => email.texts_mut(),
            Self::If(conditional) => conditional.texts_mut(),
            Self::RunScript(script) => vec![&mut script.code],
            Self::Remember { source, pattern, .. } => source.texts_mut().into_iter().chain(pattern).collect(),
            Self::Verify(check) => check.texts_mut(),
            Self::GoBack
            | Self::GoForward
            | Self::WaitForPage
            | Self::Resize { .. }
            | Self::Blur
            | Self::Reload
            | Self::SubmitForm
            | Self::Scroll { .. }
            | Self::SwitchTab { .. }
            | Self::CloseTab
            | Self::Wait { .. } => Vec::new(),
        }
    }
}

impl fmt::Display for BrowserAction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::GoTo { url } => write!(f, "Go to {url}"),
            Self::GoBack => write!(f, "Go back"),
            Self::Reload => write!(f, "Reload"),
            Self::Click { target } => write!(f, "Click {target}"),
            Self::DoubleClick { target } => write!(f, "Double-click {target}"),
            Self::RightClick { target } => write!(f, "Right-click {target}"),
            Self::Hover { target } => write!(f, "Hover {target}"),
            Self::Drag { target, onto } => write!(f, "Drag {target} to {onto}"),
            Self::Fill { target, value } => write!(f, "Fill {target} with \"{value}\""),
            Self::Type { target: None, text } => write!(f, "Type \"{text}\""),
            Self::Type { target: Some(target), text } => write!(f, "Type \"{text}\" into {target} key by key"),
            Self::FillForm { fields } => {
                let pairs: Vec<String> = fields.iter().map(|field| format!("{}={}", field.name, field.value)).collect();
                write!(f, "Fill form: {}", pairs.join(", "))
            }
            Self::SubmitForm => write!(f, "Submit form"),
            Self::Select { target, option } => write!(f, "Select \"{option}\" from {target}"),
            Self::SetChecked { target, checked: true } => write!(f, "Check {target}"),
            Self::SetChecked { target, checked: false } => write!(f, "Uncheck {target}"),
            Self::Upload { target, files } => {
                write!(f, "Upload \"{}\"", files.join("\" and \""))?;
                target.iter().try_for_each(|target| write!(f, " to {target}"))
            }
            Self::Press { key, target: None } => write!(f, "Press {key}"),
            Self::Press { key, target: Some(target) } => write!(f, "Press {key} in {target}"),
            Self::Scroll { way: ScrollWay::Up } => write!(f, "Scroll up"),
            Self::Scroll { way: ScrollWay::Down } => write!(f, "Scroll down"),
            Self::Scroll { way: ScrollWay::Top } => write!(f, "Scroll to the top"),
            Self::Scroll { way: ScrollWay::Bottom } => write!(f, "Scroll to the bottom"),
            Self::ScrollTo { target } => write!(f, "Scroll to {target}"),
            Self::AnswerDialog { accept: false, .. } => write!(f, "Dismiss the dialog"),
            Self::AnswerDialog { text: None, .. } => write!(f, "Accept the dialog"),
            Self::AnswerDialog { text: Some(text), .. } => write!(f, "Answer the prompt with \"{text}\""),
            Self::SwitchTab { to: TabChoice::First } => write!(f, "Switch to the original tab"),
            Self::SwitchTab { to: TabChoice::Newest } => write!(f, "Switch to the new tab"),
            Self::SwitchTab { to: TabChoice::Previous } => write!(f, "Switch to the previous tab"),
            Self::SwitchTab { to: TabChoice::Named(name) } => write!(f, "Switch to the browser tab \"{name}\""),
            Self::CloseTab => write!(f, "Close the tab"),
            Self::SwitchUser { name } => write!(f, "Switch to user \"{name}\""),
            Self::ChangeData { change } => write!(f, "{change}"),
            Self::Remember { name, source, pattern: None } => write!(f, "Remember {source} as {name}"),
            Self::Remember { name, source, pattern: Some(pattern) } => {
                write!(f, "Remember the text matching \"{pattern}\" in {source} as {name}")
            }
            Self::Wait { ms } => write!(f, "Wait {} seconds", *ms as f64 / 1000.0),
            Self::Verify(check) => write!(f, "Verify {check}"),
            Self::Request(request) => write!(f, "{request}"),
            Self::GoForward => write!(f, "Go forward"),
            Self::GoToPage { name } => write!(f, "Go to the \"{name}\" page"),
            Self::OpenEmail { email } => write!(f, "Open the email {email}"),
            Self::If(conditional) => conditional.fmt(f),
            Self::RunScript(script) => script.fmt(f),
            Self::WaitForPage => write!(f, "Wait for the page to settle"),
            Self::Resize { width, height } => write!(f, "Resize the window to {width}x{height}"),
            Self::Focus { target } => write!(f, "Focus {target}"),
            Self::Simulate(simulation) => f.write_str(&simulation.wording(&|text| format!("\"{text}\""))),
            Self::Blur => write!(f, "Blur"),
            Self::Submit { target } => write!(f, "Submit {target}"),
            Self::Choose { target } => write!(f, "Choose {target}"),
            Self::Find { target } => write!(f, "Find {target}"),
            Self::Qualified { inner, qualifiers } => write!(f, "{inner}{qualifiers}"),
        }
    }
}
