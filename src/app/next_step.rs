//! The command that follows a run, in the loop of review, debate, apply, verify and check.

use std::path::Path;

use crate::engine::debate::Debate;
use crate::engine::headline::{Headline, NextCommand};
use crate::engine::subject::Origin;
use crate::project::Project;

/// Paths are relative to the working directory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum NextStep {
    /// A review has found concerns. `debate_arguments` make `debate` continue it.
    DebateOrApply {
        debate_arguments: Vec<String>,
        artifact: String,
    },
    /// A review has found nothing that needs a revision.
    Debate {
        debate_arguments: Vec<String>,
    },
    /// Concerns stand, so the proposal needs revising.
    Apply {
        artifact: String,
    },
    /// Nothing stands against the proposal, so the code can be held to it.
    Verify {
        artifact: String,
    },
    /// The code breaks a commitment.
    FixCode {
        artifact: String,
    },
    Check,
    /// No other command follows, as after a verdict.
    Show {
        artifact: String,
    },
}

impl NextStep {
    /// The step that the artifact's headline names, with the paths for the finished debate at `path`.
    pub(super) fn after(project: &Project, path: &Path, debate: &Debate) -> Self {
        let artifact = from_working_directory(project, path);
        match Headline::of(debate).next {
            Some(NextCommand::DebateOrApply) => {
                Self::DebateOrApply { debate_arguments: debate_arguments(project, path, debate), artifact }
            }
            Some(NextCommand::Debate) => Self::Debate { debate_arguments: debate_arguments(project, path, debate) },
            Some(NextCommand::Apply) => Self::Apply { artifact },
            Some(NextCommand::Verify) if debate.broken_commitments().is_empty() => Self::Verify { artifact },
            Some(NextCommand::Verify) => Self::FixCode { artifact },
            Some(NextCommand::Check) => Self::Check,
            Some(NextCommand::Answer(_)) | None => Self::Show { artifact },
        }
    }
}

/// The proposal, if naming it leads back to this artifact. Otherwise the artifact itself.
fn debate_arguments(project: &Project, path: &Path, debate: &Debate) -> Vec<String> {
    if let Origin::File(source) | Origin::Folder(source) = &debate.subject.origin {
        let source = project.workspace.root.join(source);
        if project.debates_covering(&source).first().is_some_and(|newest| newest == path) {
            return vec![from_working_directory(project, &source)];
        }
    }
    vec!["--continue".into(), from_working_directory(project, path)]
}

pub fn from_working_directory(project: &Project, path: &Path) -> String {
    let relative = pathdiff::diff_paths(path, &project.start).unwrap_or_else(|| path.to_owned());
    if relative.as_os_str().is_empty() { ".".into() } else { relative.display().to_string() }
}
