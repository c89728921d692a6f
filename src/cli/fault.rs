//! A command that cannot do its job: what it says, and its exit code.

use std::fmt::Display;
use std::io::IsTerminal;

use troupe::api::{RemoteError, ServerError};
use troupe::report::{Exit, printable};
use troupe::store::StoreError;
use troupe::suite::Problem;
use troupe::{BrowserError, ConversationError, Secrets, SupervisorError};

use super::excerpt::excerpts;

#[derive(Debug)]
pub struct Fault {
    exit: Exit,
    causes: Vec<String>,
    /// What to show under the cause at the same position. It is already fit for a terminal.
    excerpts: Vec<Option<String>>,
}

impl Fault {
    fn new(exit: Exit, causes: Vec<String>) -> Self {
        Self { exit, causes, excerpts: Vec::new() }
    }

    pub fn bad_input(cause: impl Display) -> Self {
        Self::new(Exit::BadInput, vec![cause.to_string()])
    }

    /// The machine or a service is at fault, and not the user's input.
    pub fn broken(cause: impl Display) -> Self {
        Self::new(Exit::Unjudged, vec![cause.to_string()])
    }

    /// `excerpt` is shown under the first cause, as it is.
    pub fn with_excerpt(self, excerpt: String) -> Self {
        Self { excerpts: vec![Some(excerpt)], ..self }
    }

    /// Bad input, unless there are no `causes`.
    pub fn if_any(causes: impl IntoIterator<Item = impl Display>) -> Result<(), Self> {
        let causes: Vec<String> = causes.into_iter().map(|cause| cause.to_string()).collect();
        if causes.is_empty() { Ok(()) } else { Err(Self::new(Exit::BadInput, causes)) }
    }

    /// As [`Fault::if_any`], with each problem's line of its suite file shown under it. Only a terminal gets
    /// those: a program that reads standard error counts on one line for each problem.
    pub fn if_any_in_files(problems: &[Problem], secrets: &Secrets) -> Result<(), Self> {
        let is_forced = std::env::var_os("CLICOLOR_FORCE").is_some_and(|value| !value.is_empty() && value != "0");
        let shown = if is_forced || std::io::stderr().is_terminal() { problems } else { &[] };
        Self::if_any(problems).map_err(|fault| Self { excerpts: excerpts(shown, secrets), ..fault })
    }

    /// The causes, and then the excerpts. Secrets have not been taken out.
    pub fn causes(&self) -> Vec<&str> {
        self.causes.iter().chain(self.excerpts.iter().flatten()).map(String::as_str).collect()
    }

    pub fn report(self) -> Exit {
        let secrets = Secrets::from_env();
        let mut excerpts = self.excerpts.into_iter();
        for cause in &self.causes {
            eprintln!("error: {}", printable(&secrets.scrub_authored(cause)));
            if let Some(excerpt) = excerpts.next().flatten() {
                eprintln!("{excerpt}");
            }
        }
        self.exit
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.causes.join("; "))
    }
}

impl From<StoreError> for Fault {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::BadUrl(_) | StoreError::BadOption(_) | StoreError::Unreadable { .. } => Self::bad_input(error),
            _ => Self::broken(error),
        }
    }
}

impl From<RemoteError> for Fault {
    fn from(error: RemoteError) -> Self {
        match error {
            RemoteError::Refused(causes) => Self::new(Exit::BadInput, causes),
            RemoteError::Unauthorized(_) | RemoteError::NotFound(_) => Self::bad_input(error),
            _ => Self::broken(error),
        }
    }
}

impl From<ServerError> for Fault {
    fn from(error: ServerError) -> Self {
        match error {
            ServerError::Exposed(_) => Self::bad_input(error),
            _ => Self::broken(error),
        }
    }
}

impl From<SupervisorError> for Fault {
    fn from(error: SupervisorError) -> Self {
        Self::broken(error)
    }
}

impl From<BrowserError> for Fault {
    fn from(error: BrowserError) -> Self {
        Self::broken(error)
    }
}

impl From<ConversationError> for Fault {
    fn from(error: ConversationError) -> Self {
        match error {
            ConversationError::Store(error) => error.into(),
            ConversationError::Workspace(error) => Self::broken(error),
            _ => Self::bad_input(error),
        }
    }
}
