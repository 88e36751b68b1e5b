//! Why a file is not handed over.

use std::io;

use super::MAX_FILE_BYTES;
use crate::error::Error;

/// Each variant holds the path as it is shown to people.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0} does not exist")]
    NotFound(String),
    #[error("{0} is outside the folders that debate may use")]
    Outside(String),
    #[error("{0} is inside .git")]
    GitFolder(String),
    #[error("{0} looks like a secret file")]
    Secret(String),
    #[error("{0} holds a private key")]
    PrivateKey(String),
    #[error("{0} is not a regular file")]
    NotAFile(String),
    #[error("{0} is larger than the limit of {limit} MB", limit = MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{0} is not a text file: it holds NUL bytes or other binary data, or is UTF-16 with no byte-order mark")]
    NotText(String),
    #[error("cannot open {0}: {1}")]
    Io(String, io::Error),
}

impl Refusal {
    pub(super) fn from_io(path: String, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Refusal::NotFound(path),
            _ => Refusal::Io(path, cause),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        let hint = match &refusal {
            Refusal::NotFound(_) => "Check the path.",
            Refusal::Outside(_) => "If you trust it, allow its folder (for a symlink, the target's) with --root DIR.",
            Refusal::GitFolder(_) => "Use a file in the working tree.",
            Refusal::Secret(_) | Refusal::PrivateKey(_) => {
                "Secrets are never sent to a model. Use a file without them, under an ordinary name."
            }
            Refusal::NotAFile(_) => "Name a file, not a folder, pipe or device.",
            Refusal::TooLarge(_) => "Use a smaller file.",
            Refusal::NotText(_) => "Save it as plain text or Markdown, in UTF-8.",
            Refusal::Io(path, cause) => return Error::io("open", path, cause),
        };
        Error::input(refusal.to_string(), hint)
    }
}
