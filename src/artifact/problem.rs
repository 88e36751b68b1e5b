//! Why an artifact cannot be read.

use crate::error::Error;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Problem {
    pub line: usize,
    pub message: String,
    pub hint: String,
}

impl Problem {
    /// One error for all the problems of the file shown as `path`.
    pub fn error(path: &str, problems: &[Problem]) -> Error {
        let lines = problems.iter().map(|problem| format!("{path}:{}: {}", problem.line, problem.message));
        let hint = problems.first().map(|problem| problem.hint.as_str()).unwrap_or_default();
        Error::input(lines.collect::<Vec<_>>().join("\n"), format!("{hint} The file was left as it is."))
    }
}

/// Collects the problems of one text.
pub struct Problems<'a> {
    text: &'a str,
    pub found: Vec<Problem>,
}

impl<'a> Problems<'a> {
    const MAX: usize = 20;

    pub fn of(text: &'a str) -> Self {
        Self { text, found: Vec::new() }
    }

    pub fn is_full(&self) -> bool {
        self.found.len() == Self::MAX
    }

    pub fn at(&mut self, offset: usize, message: impl Into<String>, hint: impl Into<String>) {
        if !self.is_full() {
            let line = crate::text::line_of(self.text, offset);
            self.found.push(Problem { line, message: message.into(), hint: hint.into() });
        }
    }
}
