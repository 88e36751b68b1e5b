//! A review: one call that ranks a proposal's concerns.

use crate::app::naming::or_only_debate;
use crate::app::recheck::{check_recheckable, recheck_task};
use crate::app::run::Run;
use crate::engine::turns::{OneOff, ReviewTurn};
use crate::error::Result;
use crate::project::Project;
use crate::run::start::OneOffTarget;
use crate::run::{Frontend, Job};

impl<'a> Run<'a> {
    /// If the proposal has a debate or a review already, its ledger is kept and rechecked.
    pub fn review(project: &'a Project, job: &Job, frontend: &dyn Frontend) -> Result<Self> {
        let job = or_only_debate(project, job)?;
        let target = OneOffTarget::for_proposal(project, &job, frontend)?;
        let shown = target.shown().to_owned();
        let locked = target.start(project, "review", &job, |debate, now| match debate {
            Some(debate) => check_recheckable(&shown, debate).map(|()| recheck_task(Some(debate), now)),
            None => Ok(OneOff::Review(ReviewTurn)),
        })?;
        Ok(Self { project, locked })
    }
}
