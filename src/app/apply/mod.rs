//! Revising a proposal's own files so that its standing concerns no longer hold.
//!
//! It takes two calls. The first designs a [`Revision`], which is kept in the state folder. Once the user agrees, the
//! files are written and the second call rechecks them. Each step can be repeated without paying again.

mod revision;

pub use self::revision::Revision;
use self::revision::{OnDisk, source_files};
use crate::app::estimate::Estimate;
use crate::app::mark::no_such_concern;
use crate::app::recheck::{check_recheckable, recheck_task};
use crate::app::run::Run;
use crate::app::snapshot::Snapshot;
use crate::artifact::ArtifactFile;
use crate::engine::concern::{Concern, ConcernId};
use crate::engine::debate::Debate;
use crate::engine::turns::{OneOff, RecheckTurn, RevisionTurn};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::run::start::{self, OneOffJob};
use crate::run::{Frontend, Job, OneOffResult, Session};
use crate::text::line::Line;

/// The names of the two sessions.
const DESIGN: &str = "apply";
const RECHECK: &str = "apply-recheck";

pub struct Apply<'a> {
    project: &'a Project,
    file: ArtifactFile,
    debate: Debate,
    progress: Progress,
}

enum Progress {
    /// With the concerns to fix, the most pressing first.
    NotDesigned(Vec<ConcernId>),
    Designed(Box<Revision>),
}

/// What [`Apply::design`] came to.
pub enum Design {
    NothingToFix,
    /// A relayed reply is pending.
    Waiting(Box<Snapshot>),
    Ready(Box<Revision>),
}

impl<'a> Apply<'a> {
    /// An empty `only` means every standing concern. `redo` sets aside edits that were designed but not written.
    pub fn open(project: &'a Project, file: &ArtifactFile, only: &[ConcernId], redo: bool) -> Result<Self> {
        let debate = file.require()?.debate;
        if debate.plan.format.has_sides() {
            let message = format!("{} ends in a verdict, and has no fixes to apply", file.shown());
            return Err(Error::input(message, "Write up the winning side, then run `debate review` on it."));
        }
        check_recheckable(file.shown(), &debate)?;
        let is_stale = !project.current_brief(file.path(), &debate)?.is_debated_text(&debate.subject);
        let earlier = Run::earlier_result(project, file, DESIGN)?;
        let earlier = earlier.and_then(|result| Some((Revision::of(project, &result)?, result)));
        let designed = |revision| Progress::Designed(Box::new(revision));
        let progress = match earlier {
            Some((revision, result)) if is_under_way(project, file, &debate, &revision, &result, is_stale)? => {
                designed(revision)
            }
            _ if is_stale => return Err(stale(file)),
            earlier => {
                let concerns = select(file, &debate, only)?;
                let fits = |(revision, result): &(Revision, OneOffResult)| {
                    let is_wanted =
                        if only.is_empty() { covers_all(revision, &concerns) } else { revision.concerns() == concerns };
                    !redo
                        && is_wanted
                        && revision.on_disk() == OnDisk::Original
                        && is_current(revision, result, &debate)
                };
                earlier.filter(fits).map_or(Progress::NotDesigned(concerns.clone()), |(revision, _)| designed(revision))
            }
        };
        Ok(Self { project, file: file.clone(), debate, progress })
    }

    /// The concerns that a new design would fix. Empty if there are none, or if the design exists already.
    pub fn concerns_to_design(&self) -> Vec<&Concern> {
        match &self.progress {
            Progress::NotDesigned(ids) => ids.iter().filter_map(|id| self.debate.ledger.get(*id)).collect(),
            Progress::Designed(_) => Vec::new(),
        }
    }

    /// If the debate advises against the proposal, what it says to do instead.
    pub fn advice_against(&self) -> Option<&Line> {
        self.debate.advice_against().filter(|_| !self.concerns_to_design().is_empty())
    }

    /// Whether concerns stand that the revision does not fix.
    pub fn leaves_concerns(&self, revision: &Revision) -> bool {
        self.debate.ledger.standing().any(|concern| !revision.concerns().contains(&concern.id))
    }

    /// The calls that are still to be made. `job` is a dry run.
    pub async fn estimate(&self, job: &Job) -> Result<Option<Estimate>> {
        let recheck = OneOff::Recheck(RecheckTurn { proposal_changed: true });
        let recheck = Run::one_off(self.project, self.job(RECHECK, job), |_, _| Ok(recheck))?.estimate().await?;
        Ok(match &self.progress {
            Progress::NotDesigned(concerns) if concerns.is_empty() => None,
            Progress::NotDesigned(concerns) => Some(self.design_run(concerns, job)?.estimate().await?.then(recheck)),
            Progress::Designed(_) => Some(recheck),
        })
    }

    /// Has the revision designed, unless that was done before. It changes no file of the workspace.
    pub async fn design(&self, job: &Job, frontend: &dyn Frontend) -> Result<Design> {
        let concerns = match &self.progress {
            Progress::Designed(revision) => return Ok(Design::Ready(revision.clone())),
            Progress::NotDesigned(concerns) if concerns.is_empty() => return Ok(Design::NothingToFix),
            Progress::NotDesigned(concerns) => concerns,
        };
        let run = self.design_run(concerns, job)?;
        // From here on, a recheck's session can only be that of this design.
        start::forget_one_off(self.project, &self.file, RECHECK)?;
        let snapshot = run.advance(frontend).await?;
        Ok(match snapshot.one_off().and_then(|result| Revision::of(self.project, result)) {
            Some(revision) => Design::Ready(Box::new(revision)),
            None => Design::Waiting(Box::new(snapshot)),
        })
    }

    /// Writes the revision into the author's files, and returns the recheck. Call it only once the user has agreed.
    pub fn adopt(&self, revision: &Revision, job: &Job) -> Result<Run<'a>> {
        self.file.check_writable()?;
        if revision.on_disk() == OnDisk::Original {
            // A file that the revision leaves alone may have changed while the user was reading the diff.
            let debate = self.file.require()?.debate;
            if !self.project.current_brief(self.file.path(), &debate)?.is_debated_text(&debate.subject) {
                return Err(stale(&self.file));
            }
        }
        if !revision.write(self.project)? {
            return Err(stale(&self.file));
        }
        let run = Run::one_off(self.project, self.job(RECHECK, job), |debate, now| Ok(recheck_task(debate, now)))?;
        run.locked.session.count_earlier_calls(revision.spent());
        Ok(run)
    }

    fn design_run(&self, concerns: &[ConcernId], job: &Job) -> Result<Run<'a>> {
        Run::one_off(self.project, self.job(DESIGN, job), |debate, now| {
            if debate.is_some_and(|debate| debate.subject.has_changed_to(&now.subject)) {
                return Err(stale(&self.file));
            }
            let files = source_files(self.project, now)?;
            Ok(OneOff::Revision(RevisionTurn { files, concerns: concerns.to_vec() }))
        })
    }

    fn job<'job>(&'job self, command: &'static str, job: &'job Job) -> OneOffJob<'job> {
        OneOffJob { command, file: &self.file, job }
    }
}

/// Whether the revision is in the files, wholly or in part, and its recheck has yet to end.
fn is_under_way(
    project: &Project,
    file: &ArtifactFile,
    debate: &Debate,
    revision: &Revision,
    result: &OneOffResult,
    is_stale: bool,
) -> Result<bool> {
    let recheck = start::one_off_session(project, file, RECHECK)?;
    let is_unchecked = !debate.subject.has_changed_to(&result.subject);
    Ok(match (revision.on_disk(), recheck.as_ref().map(Session::is_finished)) {
        (OnDisk::Original | OnDisk::Edited, _) => false,
        (OnDisk::PartlyRevised, _) | (OnDisk::Revised, None) => is_unchecked,
        (OnDisk::Revised, Some(false)) => true,
        (OnDisk::Revised, Some(true)) => is_unchecked && is_stale,
    })
}

fn covers_all(revision: &Revision, concerns: &[ConcernId]) -> bool {
    !concerns.is_empty() && concerns.iter().all(|id| revision.concerns().contains(id))
}

/// Whether nobody has added to the history of its concerns since the revision was designed.
fn is_current(revision: &Revision, result: &OneOffResult, debate: &Debate) -> bool {
    let seen = &result.completed.spoken.seen;
    let is_as_seen = |concern: &Concern| seen.contains(&(concern.id, concern.history.len()));
    revision.concerns().iter().all(|id| debate.ledger.get(*id).is_some_and(is_as_seen))
}

fn select(file: &ArtifactFile, debate: &Debate, only: &[ConcernId]) -> Result<Vec<ConcernId>> {
    for id in only {
        let concern = debate.ledger.get(*id).ok_or_else(|| no_such_concern(file, debate, *id))?;
        if !concern.stands() {
            let hint = format!("Leave it out, or reopen it with `debate mark {id} open`.");
            return Err(Error::input(format!("{id} needs no fix: its status is {}", concern.status()), hint));
        }
    }
    let standing = debate.ledger.ranked().into_iter().filter(|concern| concern.stands());
    Ok(standing.map(|concern| concern.id).filter(|id| only.is_empty() || only.contains(id)).collect())
}

fn stale(file: &ArtifactFile) -> Error {
    let shown = file.shown();
    Error::input(
        format!("the proposal has changed since it was debated in {shown}, so it was left alone"),
        format!("Run `debate recheck {shown}` to see which concerns still stand, then `debate apply` again."),
    )
}
