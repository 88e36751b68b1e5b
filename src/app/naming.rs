//! Which proposal a job is about, when it is named by arguments or not at all.

use crate::app::locate::current_debates;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::naming::Named;
use crate::run::{Job, Which};
use crate::workspace::ThreadChoice;
use crate::workspace::debate_file::{has_debate_name, is_debate_file};

/// Points `job` at the proposal that `arguments` name. A stray word is compared with `commands` for a suggestion.
pub fn name_proposal(project: &Project, mut job: Job, arguments: &[String], commands: &[&str]) -> Result<Job> {
    let mut arguments = arguments.to_vec();
    // In `debate --continue docs/plan.md` the path is the proposal, although the flag took it as its value.
    if let Which::Continue(Some(path)) = &job.which
        && path.exists()
        && (path.is_dir() || !has_debate_name(path) && !is_debate_file(&project.workspace.roots.with_file(path), path))
    {
        arguments.insert(0, path.to_string_lossy().into_owned());
        job.which = Which::Continue(None);
    }
    if arguments.is_empty() {
        return Ok(job);
    }
    let named = project.name_proposal(&arguments, commands)?;
    if job.proposal.is_some() {
        let hint = "Name it once. To give the speakers more to read, use --context PATH.";
        return Err(Error::input("the proposal is named twice, by an argument and by a flag", hint));
    }
    Ok(match named {
        Named::Thread(thread) => Job { thread: Some(thread.name), ..job },
        Named::Proposal(given) => Job { proposal: Some(given), saves_beside_proposal: true, ..job },
    })
}

/// A job that names nothing, where no single thread is meant, takes the proposal folder that the user is in.
pub(super) fn or_enclosing_folder(project: &Project, job: &Job) -> Result<Job> {
    let mut job = job.clone();
    if names_nothing(&job) && !matches!(project.workspace.choose_thread(None, &project.start)?, ThreadChoice::One(_)) {
        job.proposal = project.enclosing_proposal();
        job.saves_beside_proposal = job.proposal.is_some();
    }
    Ok(job)
}

/// Like [`or_enclosing_folder`]. Failing that, in a workspace with no threads, it continues the only debate.
pub(super) fn or_only_debate(project: &Project, job: &Job) -> Result<Job> {
    let mut job = or_enclosing_folder(project, job)?;
    if names_nothing(&job)
        && job.output.is_none()
        && job.which != Which::New
        && matches!(project.workspace.choose_thread(None, &project.start)?, ThreadChoice::None)
        && let [only] = &current_debates(project)?[..]
    {
        job.output = Some(only.clone());
    }
    Ok(job)
}

fn names_nothing(job: &Job) -> bool {
    let names_artifact =
        matches!(job.which, Which::Continue(Some(_))) || job.output.as_ref().is_some_and(|path| path.exists());
    job.proposal.is_none() && job.thread.is_none() && !names_artifact
}
