//! The error that reaches the user: what went wrong, what to do next, and the exit code.

use std::fmt::Display;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// Bad usage or input, or a file that cannot be read or written.
    Input,
    /// The model failed or the budget ran out. The run can go on.
    Model,
    Interrupted,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error, serde::Serialize)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// The user's next step.
    pub hint: String,
}

impl Error {
    pub fn input(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into(), hint: hint.into() }
    }

    pub fn model(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Model, message: message.into(), hint: hint.into() }
    }

    pub fn interrupted() -> Self {
        Self {
            kind: ErrorKind::Interrupted,
            message: "interrupted".into(),
            hint: "Finished turns are kept. Run the same command to go on.".into(),
        }
    }

    /// `action` is a verb, such as "read" or "write".
    pub fn io(action: &str, path: impl Display, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let hint = match cause.kind() {
            NotFound => "Check the path.",
            PermissionDenied | ReadOnlyFilesystem => "Check the permissions there, then run the same command.",
            StorageFull | QuotaExceeded | FileTooLarge => "Free some space, then run the same command.",
            _ => "Mend that, then run the same command.",
        };
        Self::input(format!("cannot {action} {path}: {cause}"), hint)
    }
}
