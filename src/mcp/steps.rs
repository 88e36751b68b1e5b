//! The tools that take one step: review, apply, mark, recheck, verify and check.

use super::status::Status;
use super::tools::step::{self, Step};
use super::{Setup, job};
use crate::app::{self, Apply, Design, Event, Frontend, Given, Job, Run, Snapshot, Verification};
use crate::artifact::ArtifactFile;
use crate::error::Result;
use crate::gate;
use crate::project::Project;

pub async fn take(project: &Project, setup: &Setup, step: Step, frontend: &dyn Frontend) -> Result<Status> {
    let confined = |path: Option<String>| path.map(|path| job::confined(project, &path)).transpose();
    let or_servers_thread = |thread: Option<String>| thread.or_else(|| setup.thread.clone());
    let locate = |path, thread| -> Result<ArtifactFile> {
        Ok(app::locate(project, confined(path)?.as_deref(), or_servers_thread(thread).as_deref(), frontend)?.0)
    };
    match step {
        Step::Review(review) => {
            let run = Run::review(project, &job::for_review(project, setup, review)?, frontend)?;
            Status::of(project, run.advance(frontend).await?)
        }
        Step::Apply(step::Apply { path, thread, only, new, yes }) => {
            let file = locate(path, thread)?;
            apply(project, &file, &Apply::open(project, &file, &only, new)?, yes, frontend).await
        }
        Step::Mark(step::Mark { concern, status, reason, path, thread }) => {
            let file = locate(path, thread)?;
            let document = app::mark(project, &file, concern, status, &reason)?;
            Ok(Status::of_artifact(&document, file.shown(), "Tell the user what still stands."))
        }
        Step::Recheck(step::Recheck { path, thread, proposal }) => {
            let job = Job { proposal: proposal.map(Given::Text), ..Job::default() };
            Status::of(project, Run::recheck(project, &locate(path, thread)?, &job)?.advance(frontend).await?)
        }
        Step::Verify(step::Verify { path, thread, base }) => {
            let path = confined(path)?;
            let thread = or_servers_thread(thread);
            let verification =
                Verification::prepare(project, path.as_deref(), thread.as_deref(), base.as_deref(), frontend)?;
            Status::of(project, verification.run(&Job::default())?.advance(frontend).await?)
        }
        Step::Check(step::Check { paths, thread, base, fail_on }) => {
            let paths = paths.iter().map(|path| job::confined(project, path)).collect::<Result<_>>()?;
            gate::check(project, &gate::Request { paths, thread, base, fail_on }).map(Status::of_check)
        }
    }
}

/// The result of a call that named a debate. If it has just handed in a revision, the result is that diff.
pub async fn after_relay(project: &Project, snapshot: Snapshot, frontend: &dyn Frontend) -> Result<Status> {
    let (Some(concerns), Some(path)) = (snapshot.revised_concerns(), &snapshot.artifact) else {
        return Status::of(project, snapshot);
    };
    let file = project.named_artifact(&project.workspace.root.join(path))?;
    apply(project, &file, &Apply::open(project, &file, concerns, false)?, false, frontend).await
}

async fn apply(
    project: &Project,
    file: &ArtifactFile,
    apply: &Apply<'_>,
    is_agreed: bool,
    frontend: &dyn Frontend,
) -> Result<Status> {
    if let Some(instead) = apply.advice_against() {
        let text = format!("The debate's advice is not to go ahead, and the revision proposes this instead: {instead}");
        frontend.event(Event::Warning { text });
    }
    // The user cannot have agreed to a diff that this very call designs.
    let may_write = is_agreed && apply.concerns_to_design().is_empty();
    let job = Job::default();
    match apply.design(&job, frontend).await? {
        Design::NothingToFix => {
            Ok(Status::of_artifact(&file.require()?, file.shown(), "Tell the user that no concern is left to fix."))
        }
        Design::Waiting(snapshot) => Status::of(project, *snapshot),
        Design::Ready(revision) if revision.text_to_print().is_none() && (may_write || revision.is_written()) => {
            Status::of(project, apply.adopt(&revision, &job)?.advance(frontend).await?)
        }
        Design::Ready(revision) => Ok(Status::of_revision(&revision, &file.require()?, file.shown())),
    }
}
