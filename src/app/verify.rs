//! Checking a branch's code against the commitments of a debate.

use std::path::Path;

use crate::app::locate;
use crate::app::recheck::check_recheckable;
use crate::app::run::Run;
use crate::artifact::ArtifactFile;
use crate::engine::debate::Debate;
use crate::engine::evidence::Source;
use crate::engine::turns::{OneOff, VerificationTurn};
use crate::error::{Error, Result};
use crate::gate;
use crate::project::{Options, Project};
use crate::research::Changes;
use crate::run::start::OneOffJob;
use crate::run::{Frontend, Job};
use crate::text::line::joined;

/// A larger diff is listed by file, and the speaker reads it through a tool.
const MAX_DIFF_BYTES: usize = 60_000;

/// A debate, and the changes that are to be held to it.
pub struct Verification {
    /// With the diff's base among its options, so that a resumed turn has the `diff` tool too.
    project: Project,
    file: ArtifactFile,
    changes: Changes,
}

impl Verification {
    /// Finds every fault that needs no model call. With no `path`, the debate is the one that the branch touches.
    pub fn prepare(
        project: &Project,
        path: Option<&Path>,
        thread: Option<&str>,
        base: Option<&str>,
        frontend: &dyn Frontend,
    ) -> Result<Self> {
        let changes = Changes::since(&project.workspace.roots, base)?;
        let touched = if path.is_none() && thread.is_none() { touched_debate(project, &changes)? } else { None };
        let file = match touched {
            Some(file) => file,
            None => locate(project, path, thread, frontend)?.0,
        };
        let options = Options { diff_base: Some(changes.base.clone()), ..project.options.clone() };
        Ok(Self { project: Project::open(&project.start, options)?, file, changes })
    }

    pub fn run(&self, job: &Job) -> Result<Run<'_>> {
        let shown = self.file.shown();
        Run::one_off(&self.project, OneOffJob { command: "verify", file: &self.file, job }, |debate, now| {
            let debate = debate.ok_or_else(|| Error::input(format!("there is no {shown}"), "Check the path."))?;
            check_verifiable(shown, debate)?;
            if debate.subject.has_changed_to(&now.subject) {
                return Err(Error::input(
                    format!("the proposal has changed since it was debated in {shown}, so its commitments are stale"),
                    format!("Run `debate recheck {shown}` first."),
                ));
            }
            // With a broken commitment on record, a branch that has taken its code back must be able to clear it.
            let has_code = self.changes.files().iter().any(|file| !now.brief.files.contains(&file.path));
            if !has_code && debate.broken_commitments().is_empty() {
                return Err(Error::input(
                    format!(
                        "no code has changed since {}: the diff is empty apart from the proposal",
                        self.changes.base
                    ),
                    "Run it on the branch that builds the proposal, or name an earlier --base.",
                ));
            }
            let changes = self.changes.for_prompt(MAX_DIFF_BYTES);
            Ok(OneOff::Verification(VerificationTurn { base: self.changes.base.clone(), changes }))
        })
    }
}

fn check_verifiable(shown: &str, debate: &Debate) -> Result<()> {
    if debate.plan.format.has_sides() {
        let message = format!("{shown} ends in a verdict, and makes no commitments");
        return Err(Error::input(message, "Write up the winning side, then run `debate review` on it."));
    }
    check_recheckable(shown, debate)
}

/// The one open debate whose proposal or cited files the branch touches. `None` if it touches none.
fn touched_debate(project: &Project, changes: &Changes) -> Result<Option<ArtifactFile>> {
    let mut touched = Vec::new();
    for file in gate::all_artifacts(project)?.iter().map(|path| project.artifact(path)) {
        // `debate check` reports the artifacts that cannot be read.
        let Ok(Some(document)) = file.load() else { continue };
        let debate = &document.debate;
        let cited = debate.evidence().filter_map(|evidence| match &evidence.source {
            Source::File { path, .. } => Some(path),
            Source::Page { .. } | Source::Named(_) => None,
        });
        let can_be_verified = debate.closed.is_none() && !debate.plan.format.has_sides();
        if can_be_verified && debate.subject.sources.iter().chain(cited).any(|path| changes.touches(path)) {
            touched.push(file);
        }
    }
    if touched.len() > 1 {
        let names = joined(touched.iter().map(ArtifactFile::shown));
        return Err(Error::input(format!("this branch touches several debates: {names}"), "Name the one to verify."));
    }
    Ok(touched.pop())
}
