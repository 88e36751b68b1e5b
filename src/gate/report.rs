//! The result of a check. Serialised, it is the JSON of `debate check --json`.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::changes::Change;
use crate::engine::concern::{ConcernId, Severity};
use crate::engine::headline::Headline;
use crate::engine::implementation::CommitmentState;
use crate::text::line::{Line, counted, joined};
use crate::workspace::roots::git_root;

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub passed: bool,
    pub checked: usize,
    pub failed: usize,
    pub skipped: usize,
    pub base: Option<String>,
    pub artifacts: Vec<ArtifactReport>,
    /// Findings that belong to no artifact in the working tree: a deleted one, an undebated proposal, or the settings.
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
    /// What the proposal now says, in short.
    pub proposal: Line,
    /// Whether the proposal was revised after the debate.
    #[serde(rename = "revised")]
    pub is_revised: bool,
    /// Reasons not to rely on the outcome.
    pub caveats: Vec<Line>,
    /// The outcome as the artifact's first line words it. `None` where there is no outcome.
    #[serde(skip)]
    pub headline: Option<Headline>,
    /// The files that the proposal is in. Empty if the debate does not record which text it saw.
    #[serde(skip)]
    pub proposal_files: Vec<PathBuf>,
    /// By severity. `rank` gives the order in which to show them.
    pub concerns: Vec<StandingConcern>,
    /// What `debate verify` last found, the worst first.
    pub commitments: Vec<VerifiedCommitment>,
    /// How the debate differs from the base.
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

/// A concern that is open, or whose fix the proposal does not have yet.
#[derive(Debug, Serialize)]
pub struct StandingConcern {
    pub id: ConcernId,
    pub title: Line,
    pub severity: Severity,
    pub status: &'static str,
    /// In the artifact.
    pub line: usize,
    /// 1 for the most pressing.
    pub rank: usize,
    pub fixes: Vec<Line>,
    /// Set if a more pressing concern has the same fixes, so that they need to be shown only once.
    #[serde(skip)]
    pub same_fixes_as: Option<ConcernId>,
}

#[derive(Debug, Serialize)]
pub struct VerifiedCommitment {
    pub concern: ConcernId,
    pub title: Line,
    pub severity: Severity,
    pub state: CommitmentState,
    pub reason: Line,
    /// In the artifact.
    pub line: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct FilePath {
    /// From the working directory.
    pub path: String,
    #[serde(skip)]
    pub absolute: PathBuf,
}

/// Displayed as `PATH:LINE`.
#[derive(Debug, Clone, Serialize)]
pub struct Location {
    #[serde(flatten)]
    pub file: FilePath,
    pub line: usize,
}

#[derive(Debug, Serialize)]
pub struct Finding {
    #[serde(flatten)]
    pub location: Location,
    pub level: Level,
    pub rule: Rule,
    pub message: Line,
    /// What to do about it. Empty for a note.
    pub next: String,
    /// The line of the proposal that a concern quotes, or the line of code that breaks a commitment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quoted: Option<Location>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display, strum::EnumIter)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    Error,
    Warning,
    Note,
}

/// Each is described in docs/ci.md.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Malformed,
    Unfinished,
    Stale,
    Question,
    Concern,
    Duplicate,
    Edit,
    Commitment,
    Departure,
    Quote,
    Summary,
    NoLedger,
    Changed,
    Deleted,
    Required,
    Threshold,
    Git,
}

impl Report {
    pub(super) fn new(base: Option<String>, artifacts: Vec<ArtifactReport>, findings: Vec<Finding>) -> Self {
        let count = |state| artifacts.iter().filter(|artifact| artifact.state == state).count();
        let failed = count(State::Failed);
        let skipped = count(State::Skipped);
        let passed = failed == 0 && !has_error(&findings);
        Self { passed, checked: artifacts.len() - skipped, failed, skipped, base, artifacts, findings }
    }

    pub fn all_findings(&self) -> impl Iterator<Item = &Finding> {
        self.artifacts.iter().flat_map(|artifact| &artifact.findings).chain(&self.findings)
    }

    pub fn is_empty(&self) -> bool {
        self.artifacts.is_empty() && self.findings.is_empty()
    }

    /// "Checked 3 artifacts: 1 failed, 2 passed, 1 warning."
    pub fn tally(&self) -> String {
        let states = [(self.failed, "failed"), (self.checked - self.failed, "passed")];
        let mut results: Vec<String> =
            states.iter().filter(|(count, _)| *count > 0).map(|(count, state)| format!("{count} {state}")).collect();
        let warnings = self.all_findings().filter(|finding| finding.level == Level::Warning).count();
        if warnings > 0 {
            results.push(counted(warnings, "warning"));
        }
        let mut tally = format!("Checked {}", counted(self.checked, "artifact"));
        if !results.is_empty() {
            tally += &format!(": {}", joined(results));
        }
        tally.push('.');
        if self.skipped > 0 {
            tally += &format!(" Skipped {}.", self.skipped);
        }
        if let undebated @ 1.. = self.findings.iter().filter(|finding| finding.rule == Rule::Required).count() {
            tally += &format!(" Found {} without a debate.", counted(undebated, "proposal"));
        }
        tally
    }
}

impl ArtifactReport {
    /// The artifact has failed if any finding is an error.
    pub(super) fn new(file: FilePath, summary: &str, mut findings: Vec<Finding>) -> Self {
        findings.sort_by_key(|finding| (finding.level, finding.location.line));
        Self {
            file,
            state: if has_error(&findings) { State::Failed } else { State::Passed },
            outcome: None,
            title: Line::default(),
            summary: Line::new(summary),
            proposal: Line::default(),
            is_revised: false,
            caveats: Vec::new(),
            headline: None,
            proposal_files: Vec::new(),
            concerns: Vec::new(),
            commitments: Vec::new(),
            changes: Vec::new(),
            findings,
        }
    }

    /// Skipping never hides an error, such as a concern that the branch removed before it closed the debate.
    pub(super) fn skipped(self) -> Self {
        Self { state: if self.state == State::Failed { State::Failed } else { State::Skipped }, ..self }
    }
}

fn has_error(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.level == Level::Error)
}

impl FilePath {
    /// Both paths are absolute.
    pub fn new(working_directory: &Path, path: &Path) -> Self {
        Self { path: relative(working_directory, path), absolute: path.to_owned() }
    }

    /// From the top of the repository, as GitHub names it.
    pub fn in_repository(&self) -> String {
        git_root(&self.absolute).map_or_else(|| self.path.clone(), |top| relative(top, &self.absolute))
    }

    /// The path as one word of a shell command.
    pub fn argument(&self) -> Cow<'_, str> {
        if self.path.is_empty() {
            return ".".into();
        }
        let looks_like_a_flag = self.path.starts_with('-');
        if !looks_like_a_flag && self.path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
            return Cow::Borrowed(&self.path);
        }
        let prefix = if looks_like_a_flag { "./" } else { "" };
        format!("'{prefix}{}'", self.path.replace('\'', r"'\''")).into()
    }

    pub(super) fn at(&self, line: usize) -> Location {
        Location { file: self.clone(), line }
    }

    pub(super) fn finding(&self, line: usize, level: Level, rule: Rule, message: &str, next: &str) -> Finding {
        let message = Line::new(message);
        Finding { location: self.at(line), level, rule, message, next: next.to_owned(), quoted: None }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.path, self.line)
    }
}

/// The path from the folder `from` to `to`, for display: on one line, with forward slashes.
pub fn relative(from: &Path, to: &Path) -> String {
    let path = pathdiff::diff_paths(dunce::simplified(to), dunce::simplified(from)).unwrap_or_else(|| to.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/").replace(char::is_control, "?")
}
