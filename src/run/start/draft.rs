//! A debate with no file is kept as a draft in the state folder, until `--output` gives it one.

use crate::engine::debate::Debate;
use crate::error::Result;
use crate::project::Project;
use crate::project::subject::Assembled;
use crate::run::session::{Session, SessionSlot};
use crate::run::start::plan;
use crate::run::start::request::{Job, Which};

/// A draft has no path, so its slot goes by its workspace and its proposal.
pub fn place(project: &Project, assembled: &Assembled) -> String {
    // Drafts begun by release 0.1.0 are filed under the older fingerprint.
    let fingerprint = assembled.subject.fingerprint_v1.as_ref().unwrap_or(&assembled.brief.fingerprint);
    format!("{} {fingerprint}", project.workspace.root.display())
}

/// The draft that this same job began when it was run without `--output`. `kind` names its slot.
pub fn begun_by(project: &Project, job: &Job, kind: &str) -> Result<Option<(Session, Debate)>> {
    if job.proposal.is_none() || job.which != Which::Newest || job.dry_run {
        return Ok(None);
    }
    let asked = project.assemble(&job.subject(None, None))?;
    let slot = SessionSlot::new(project, None, &place(project, &asked), kind)?;
    let Some(session) = slot.occupant() else { return Ok(None) };
    let Some(document) = session.file(project)?.load()? else { return Ok(None) };
    let debate = document.debate;
    let is_same = debate.inputs == asked.inputs
        && debate.subject.sources == asked.subject.sources
        && !debate.subject.has_changed_to(&asked.subject)
        && plan::is_same_job(project, job, &debate.plan)?;
    Ok(is_same.then_some((session, debate)))
}
