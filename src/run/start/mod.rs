//! From a command to a locked session. The facts are gathered once, a pure function decides, and this file acts on the
//! decision. Nothing here calls a model.

mod decide;
mod draft;
mod facts;
mod locate;
mod one_off;
mod plan;
pub mod request;
mod target;

use self::decide::{Decision, Question, decide};
use self::facts::Gathered;
pub use self::locate::newest;
pub use self::one_off::{OneOffJob, OneOffTarget, forget_one_off, one_off_session, start_one_off};
use self::request::{Job, Which};
pub use self::target::choose_thread;
use crate::engine::debate::Debate;
use crate::engine::headline::Headline;
use crate::error::Result;
use crate::project::Project;
use crate::run::event::{Event, Frontend};
use crate::run::session::{Consent, LockedSession, Opening, Pace, Task, Work};
use crate::text::line::counted;

const OPTIONS_IGNORED: &str = "An unfinished debate keeps its plan, so the new options are not used. \
    Give them again once it has ended, or start a new debate.";

/// Locks the session that runs a debate's rounds.
pub fn start_debate(project: &Project, job: &Job, frontend: &dyn Frontend) -> Result<LockedSession> {
    let mut gathered = Gathered::for_job(project, job, frontend)?;
    let mut decision = decide(job, &gathered.facts(frontend.is_interactive()));
    if let Decision::Ask(question) = decision {
        decision = ask(project, question, job, &gathered, frontend)?;
    }
    match decision {
        Decision::Refuse(refusal) => return Err(refusal.error(gathered.shown(), gathered.format)),
        Decision::Start if gathered.existing.is_some() => {
            // A debate beside its proposal is locked by its own path, so a new file needs a new lock.
            if let Some(path) = target::new_path_beside_proposal(project, job) {
                drop(gathered);
                return start_debate(project, &Job { output: Some(path), which: Which::New, ..job.clone() }, frontend);
            }
            gathered.existing = None;
            gathered.assembled = project.assemble(&job.subject(gathered.thread.as_ref(), None))?;
        }
        Decision::AdoptDraft => gathered.adopt_draft()?,
        _ => {}
    }
    let storage = gathered.storage();
    let Gathered { format, thread, slot, existing, assembled, .. } = gathered;
    let earlier = existing.as_ref().map(|existing| &existing.document.debate);
    let (task, plan) = match earlier {
        None => (Task::Begin { forced: job.which == Which::New }, plan::new_plan(project, job, format)?),
        Some(debate) if decision == Decision::Extend => {
            (Task::Extend { from_round: debate.progress.rounds }, plan::longer_plan(project, job, &debate.plan)?)
        }
        Some(debate) => (Task::Resume, debate.plan.clone()),
    };
    let mut warnings = assembled.brief.warnings.clone();
    if task == Task::Resume && !plan::has_options(project, job, &plan)? {
        warnings.push(OPTIONS_IGNORED.into());
    }
    let work = Work {
        task,
        storage,
        thread_dir: thread.map(|thread| thread.dir),
        brief: assembled.brief.text.clone(),
        opening: Opening::of(project, assembled, plan),
        consent: Consent::given_if(job.yes),
    };
    let session = slot.start(project, work, earlier.map(|debate| debate.log.spent).unwrap_or_default(), warnings)?;
    if decision == Decision::ConcludeNow { session.with_pace(Pace::ConcludeNow) } else { Ok(session) }
}

/// Puts a question to the user, and returns the decision that follows from the answer.
fn ask(
    project: &Project,
    question: Question,
    job: &Job,
    gathered: &Gathered,
    frontend: &dyn Frontend,
) -> Result<Decision> {
    let shown = gathered.shown();
    match question {
        Question::ProposalChanged { may_start_new } => {
            let mut options = vec!["Continue that debate with the new text".to_owned()];
            options.extend(may_start_new.then(|| "Start a new debate".to_owned()));
            let question = format!("The proposal has changed since it was debated in {shown}.");
            Ok(match frontend.choose(&question, &options)? {
                Some(0) => decide(&Job { which: Which::Continue(None), ..job.clone() }, &gathered.facts(false)),
                Some(_) => Decision::Start,
                None => Decision::Refuse(decide::Refusal::ProposalChanged),
            })
        }
        Question::AddRounds => {
            let Some(existing) = &gathered.existing else { return Ok(Decision::Start) };
            let debate = &existing.document.debate;
            frontend.event(Event::Note { text: outcome(shown, debate) });
            let added = plan::longer_plan(project, job, &debate.plan)?.rounds - debate.plan.rounds;
            let add = frontend.agrees(&format!("Add {}?", counted(added as usize, "more round")), false)?;
            Ok(if add { Decision::Extend } else { Decision::ShowConclusion })
        }
    }
}

fn outcome(shown: &str, debate: &Debate) -> String {
    let Headline { label, detail, .. } = Headline::of(debate);
    format!("{shown} is finished. {label}: {detail}.")
}
