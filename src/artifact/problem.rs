//! What is wrong in an artifact: problems, which keep it from being read, and warnings, which do not.

use crate::engine::concern::{ConcernId, Severity};
use crate::error::Error;
use crate::text::line_of;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: usize,
    pub message: String,
    pub hint: String,
}

/// An edit that does not have the effect that its author probably expects.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Warning {
    pub kind: WarningKind,
    pub line: usize,
    pub message: String,
    pub hint: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WarningKind {
    /// A status or severity depends on something, as in `resolved once the fix lands`, so it does not count.
    Conditional(ConcernId),
    /// A concern of this severity lies outside the Concerns section, so the ledger lacks it.
    MisplacedConcern(Severity),
}

impl Problem {
    /// One error for all the problems of the file shown as `path`.
    pub fn error(path: &str, problems: &[Problem]) -> Error {
        let lines = problems.iter().map(|problem| format!("{path}:{}: {}", problem.line, problem.message));
        let hint = problems.first().map(|problem| problem.hint.as_str()).unwrap_or_default();
        Error::input(lines.collect::<Vec<_>>().join("\n"), format!("{hint} The file was left as it is."))
    }
}

/// Collects the problems and warnings of one text.
pub struct Problems<'a> {
    text: &'a str,
    pub found: Vec<Problem>,
    pub warnings: Vec<Warning>,
}

impl<'a> Problems<'a> {
    const MAX: usize = 20;

    pub fn of(text: &'a str) -> Self {
        Self { text, found: Vec::new(), warnings: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() == Self::MAX
    }

    pub fn at(&mut self, offset: usize, message: impl Into<String>, hint: impl Into<String>) {
        if !self.is_full() {
            self.found.push(Problem { line: line_of(self.text, offset), message: message.into(), hint: hint.into() });
        }
    }

    pub fn warn(&mut self, offset: usize, kind: WarningKind, message: String, hint: String) {
        self.warnings.push(Warning { kind, line: line_of(self.text, offset), message, hint });
    }
}
