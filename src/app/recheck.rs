//! Ruling on a finished debate's concerns against the proposal as it is now.

use crate::app::run::Run;
use crate::artifact::ArtifactFile;
use crate::engine::debate::Debate;
use crate::engine::turns::{OneOff, RecheckTurn};
use crate::error::{Error, Remedy, Result};
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::Job;
use crate::run::start::OneOffJob;

impl<'a> Run<'a> {
    /// `job.proposal` replaces a proposal that was typed.
    pub fn recheck(project: &'a Project, file: &ArtifactFile, job: &Job) -> Result<Self> {
        check_recheckable(file.shown(), &file.require()?.debate)?;
        Self::one_off(project, OneOffJob { command: "recheck", file, job }, |debate, now| Ok(recheck_task(debate, now)))
    }
}

pub(super) fn recheck_task(debate: Option<&Debate>, now: &Assembled) -> OneOff {
    let proposal_changed = debate.is_some_and(|debate| debate.subject.has_changed_to(&now.subject));
    OneOff::Recheck(RecheckTurn { proposal_changed })
}

pub(super) fn check_recheckable(shown: &str, debate: &Debate) -> Result<()> {
    if !debate.is_finished() {
        let hint =
            format!("Finish it with `debate --continue {shown}`, or conclude it with `debate 0 --continue {shown}`.");
        return Err(Error::input(format!("{shown} is unfinished"), hint));
    }
    if debate.closed.is_some() {
        return Err(
            Error::input(format!("{shown} is closed"), "Start another debate.").with_remedy(Remedy::StartNewDebate)
        );
    }
    if debate.plan.format.has_sides() {
        let hint = "Add a round with `debate 1 --continue PATH`, or use `debate refresh --still-applies REASON`.";
        return Err(Error::input("a recheck rules on concerns, and cannot renew a verdict", hint));
    }
    Ok(())
}
