//! A debate with no file is kept as a draft in the state folder, until `--output` gives it one.

use crate::artifact::ArtifactFile;
use crate::engine::plan::Format;
use crate::error::Result;
use crate::project::Project;
use crate::project::subject::{Assembled, assemble};
use crate::run::session::Session;
use crate::run::start::plan;
use crate::run::start::request::Job;
use crate::run::state;

/// A draft is known by its workspace and its proposal.
pub fn place(project: &Project, assembled: &Assembled) -> String {
    format!("{} {}", project.workspace.root.display(), assembled.brief.fingerprint)
}

/// Moves the draft that this same job began to `file`, if there is one and `file` is new.
pub fn adopt(project: &Project, job: &Job, format: Format, file: &ArtifactFile) -> Result<bool> {
    if job.proposal.is_none() || file.path().exists() {
        return Ok(false);
    }
    let asked = assemble(project, job, None, None)?;
    let key = Session::key(&place(project, &asked), format.name());
    let Some(session) = Session::at(state::folder(&project.dirs, &project.start)?.join("runs").join(key)) else {
        return Ok(false);
    };
    let Some(debate) = session.file(project)?.load()?.map(|document| document.debate) else { return Ok(false) };
    if debate.inputs != asked.inputs
        || debate.subject != asked.subject
        || !plan::is_same_job(project, job, &debate.plan)?
    {
        return Ok(false);
    }
    file.change(&file.preview(&debate)?, |_| Ok(()), |_, _| {})?;
    let _ = std::fs::remove_dir_all(&session.folder);
    Ok(true)
}
