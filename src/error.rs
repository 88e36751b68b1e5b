//! The error that reaches the user: what went wrong, why, and what to do next.

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Decides the exit code, and is the `kind` of an error in JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// Bad usage or input, or a file that cannot be read or written.
    Input,
    /// The model failed or the budget ran out. The run can be resumed.
    Model,
    Interrupted,
}

#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The user's next step.
    pub hint: String,
    /// When set, a front end shows its own wording of this step in place of `hint`.
    #[serde(skip)]
    pub remedy: Option<Remedy>,
    #[serde(skip)]
    pub cause: Option<Cause>,
}

/// A next step that is a flag on the command line and an argument or a tool over MCP.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    /// Repeat the request, which resumes the debate.
    Resume,
    /// Repeat the request to see what the debate is waiting for.
    ListPending,
    StartNewDebate,
    /// The proposal has changed: continue with the new text, start again or recheck.
    ContinueOrStartNew,
    DropContinue,
    ChooseOtherOutput,
    DropFormat,
    DropSides,
    FixSides,
    DropSequential,
    NameThread,
    /// Say in so many words whether the framing is accepted, cancelled or replaced.
    ConfirmClearly,
}

/// The lower-level error behind an [`Error`].
#[derive(Debug, Clone)]
pub struct Cause(Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for Cause {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for Cause {}

impl Error {
    fn new(kind: ErrorKind, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: hint.into(), remedy: None, cause: None }
    }

    pub fn input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, message, hint)
    }

    pub fn model(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::new(ErrorKind::Model, message, hint)
    }

    pub fn interrupted() -> Self {
        Self::new(ErrorKind::Interrupted, "interrupted", "Finished turns are kept.").with_remedy(Remedy::Resume)
    }

    /// `action` is a verb, such as "read" or "write".
    pub fn io(action: &str, path: impl Display, cause: &io::Error) -> Self {
        use io::ErrorKind::*;
        let hint = match cause.kind() {
            NotFound => "Check the path.",
            PermissionDenied | ReadOnlyFilesystem => "Check the permissions there, then run the same command.",
            StorageFull | QuotaExceeded | FileTooLarge => "Free some space, then run the same command.",
            _ => "Fix that, then run the same command.",
        };
        let copy = io::Error::new(cause.kind(), cause.to_string());
        Self::input(format!("cannot {action} {path}: {cause}"), hint).caused_by(copy)
    }

    pub fn with_remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    pub fn caused_by(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self { cause: Some(Cause(Arc::new(cause))), ..self }
    }

    /// What each error behind this one says, leaving out what the message already tells.
    pub fn causes(&self) -> Vec<String> {
        let chain = std::iter::successors(std::error::Error::source(self), |cause| cause.source());
        chain.map(ToString::to_string).filter(|text| !self.message.contains(text)).collect()
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.cause.as_ref().map(|cause| &*cause.0 as _)
    }
}

#[cfg(test)]
mod tests {
    use std::error::Error as _;

    use super::*;

    #[test]
    fn an_error_keeps_its_cause_and_lists_only_what_the_message_omits() {
        let full = Error::io("write", "a.md", &io::Error::new(io::ErrorKind::StorageFull, "disk full"));
        assert_eq!(full.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::StorageFull);
        assert!(full.causes().is_empty());
        let outer = Error::input("cannot save the debate", "Try again.").caused_by(full);
        assert_eq!(outer.causes(), ["cannot write a.md: disk full", "disk full"]);
    }
}
