//! What a check found. This is also its JSON.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::changes::Change;
use crate::engine::concern::{ConcernId, Severity};
use crate::text::line::{Line, counted};

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub passed: bool,
    pub checked: usize,
    pub failed: usize,
    pub skipped: usize,
    pub base: Option<String>,
    pub artifacts: Vec<ArtifactReport>,
    /// About no artifact in the working tree: a deleted one, or the settings.
    pub findings: Vec<Finding>,
}

#[derive(Debug, Serialize)]
pub struct ArtifactReport {
    #[serde(flatten)]
    pub file: FilePath,
    pub state: State,
    /// `None` where there is no ledger to work it out from.
    pub outcome: Option<String>,
    pub title: Line,
    /// The outcome in words, or why there is none.
    pub summary: Line,
    /// The concerns that stand, the most pressing first.
    pub concerns: Vec<StandingConcern>,
    /// Against the base.
    pub changes: Vec<Change>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Failed,
    Passed,
    Skipped,
}

#[derive(Debug, Serialize)]
pub struct StandingConcern {
    pub id: ConcernId,
    pub title: Line,
    pub severity: Severity,
    pub status: &'static str,
    pub line: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct FilePath {
    /// From the working directory.
    pub path: String,
    #[serde(skip)]
    pub absolute: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub file: FilePath,
    pub line: usize,
    pub level: Level,
    pub rule: Rule,
    pub message: Line,
    /// Empty for a note.
    pub next: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Error,
    Warning,
    Note,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Malformed,
    Unfinished,
    Stale,
    Question,
    Concern,
    Duplicate,
    Quote,
    Summary,
    NoLedger,
    Changed,
    Deleted,
    Threshold,
}

impl Report {
    pub(super) fn new(base: Option<String>, artifacts: Vec<ArtifactReport>, findings: Vec<Finding>) -> Self {
        let count = |state| artifacts.iter().filter(|artifact| artifact.state == state).count();
        let (failed, skipped) = (count(State::Failed), count(State::Skipped));
        Self { passed: failed == 0, checked: artifacts.len() - skipped, failed, skipped, base, artifacts, findings }
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.artifacts.iter().flat_map(|artifact| &artifact.findings).chain(&self.findings)
    }

    pub fn is_empty(&self) -> bool {
        self.artifacts.is_empty() && self.findings.is_empty()
    }

    /// "Checked 3 artifacts: 1 failed, 2 passed, 1 warning."
    pub fn tally(&self) -> String {
        let warnings = self.all_findings().filter(|finding| finding.level == Level::Warning).count();
        let states = [(self.failed, "failed"), (self.checked - self.failed, "passed")];
        let mut parts: Vec<String> =
            states.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}")).collect();
        parts.extend((warnings > 0).then(|| counted(warnings, "warning")));
        let results = if parts.is_empty() { String::new() } else { format!(": {}", parts.join(", ")) };
        let skipped = if self.skipped > 0 { format!(" Skipped {}.", self.skipped) } else { String::new() };
        format!("Checked {}{results}.{skipped}", counted(self.checked, "artifact"))
    }
}

impl ArtifactReport {
    /// It has failed if any finding is an error.
    pub(super) fn new(file: FilePath, summary: &str, mut findings: Vec<Finding>) -> Self {
        findings.sort_by_key(|finding| (finding.level, finding.line));
        let failed = findings.iter().any(|finding| finding.level == Level::Error);
        Self {
            file,
            state: if failed { State::Failed } else { State::Passed },
            outcome: None,
            title: Line::default(),
            summary: Line::new(summary),
            concerns: Vec::new(),
            changes: Vec::new(),
            findings,
        }
    }

    pub(super) fn skipped(self) -> Self {
        Self { state: if self.state == State::Failed { State::Failed } else { State::Skipped }, ..self }
    }
}

impl FilePath {
    /// Both paths are absolute.
    pub fn new(start: &Path, path: &Path) -> Self {
        Self { path: relative(start, path), absolute: path.to_owned() }
    }

    /// As GitHub names it.
    pub fn in_repository(&self) -> String {
        let top = crate::workspace::roots::git_root(&self.absolute);
        top.map_or_else(|| self.path.clone(), |top| relative(top, &self.absolute))
    }

    /// The path as one word of a shell command.
    pub fn argument(&self) -> Cow<'_, str> {
        let dot = if self.path.starts_with('-') { "./" } else { "" };
        match dot.is_empty() && self.path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
            true => Cow::Borrowed(&self.path),
            false => Cow::Owned(format!("'{dot}{}'", self.path.replace('\'', r"'\''"))),
        }
    }

    pub(super) fn finding(&self, line: usize, level: Level, rule: Rule, message: &str, next: &str) -> Finding {
        Finding { file: self.clone(), line, level, rule, message: Line::new(message), next: next.to_owned() }
    }
}

/// The path from the folder `from` to `to`, for display: on one line, with forward slashes.
pub fn relative(from: &Path, to: &Path) -> String {
    let path = pathdiff::diff_paths(dunce::simplified(to), dunce::simplified(from)).unwrap_or_else(|| to.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").replace(char::is_control, "?")
}
