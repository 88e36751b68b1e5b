//! Reviewing a coding agent's plan before its user sees it. Nothing is written in the repository.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::app::run::{Run, block_on};
use crate::app::snapshot::State;
use crate::engine::concern::{Concern, Severity};
use crate::error::{Error, Result};
use crate::hosts::hook::{PLAN_REVIEW_TIMEOUT, PresentedPlan};
use crate::project::{Options, Project};
use crate::run::{Event, Frontend, Given, Job, Pending, state};
use crate::workspace::Workspace;
use crate::workspace::settings::UserDirs;

const FINDINGS: &str = include_str!("../../templates/hosts/plan-findings.md");
const RELAY_REQUEST: &str = include_str!("../../templates/hosts/plan-relay.md");
/// We give up this long before the agent would, so that we can still say why.
const TIME_TO_ANSWER: Duration = Duration::from_secs(30);

pub enum PlanReview {
    /// The plan goes on to the user, who still has to approve it.
    Pass,
    SendBack {
        feedback: String,
    },
}

/// The last plan that a conversation presented.
#[derive(Serialize, Deserialize)]
struct SeenPlan {
    first_line: String,
    words: BTreeSet<String>,
    sent_back: bool,
}

/// A plan gets one review, and its revisions get none.
pub fn review_plan(start: &Path, plan: &PresentedPlan) -> Result<PlanReview> {
    // Starting at the root keeps the review out of any thread that the agent happens to be in.
    let root = Workspace::find(start, &[])?.root;
    let folder = state::folder(&UserDirs::from_env(), &root)?.join("plans");
    let record = folder.join(format!("{}.json", state::digest(&plan.series, 16)));
    let remember =
        |seen: &SeenPlan| state::store(&record, seen).map_err(|cause| Error::io("write", folder.display(), &cause));

    let seen = SeenPlan::of(&plan.text);
    let earlier: Option<SeenPlan> = state::load(&record);
    remember(&seen)?;
    if plan.was_sent_back || earlier.is_some_and(|earlier| earlier.sent_back || earlier.resembles(&seen)) {
        return Ok(PlanReview::Pass);
    }
    let review = review(&open_project(&root, &folder, plan)?, &plan.text)?;
    if matches!(review, PlanReview::SendBack { .. }) {
        // If this cannot be recorded the plan passes, since otherwise its revision could be sent back too.
        remember(&SeenPlan { sent_back: true, ..seen })?;
    }
    Ok(review)
}

impl SeenPlan {
    fn of(text: &str) -> Self {
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() >= 4);
        Self {
            first_line: text.trim().lines().next().unwrap_or_default().to_owned(),
            words: words.map(str::to_lowercase).collect(),
            sent_back: false,
        }
    }

    /// Whether they have the same title, or the longer has half of the shorter one's words.
    fn resembles(&self, other: &Self) -> bool {
        let shared = self.words.intersection(&other.words).count();
        self.first_line == other.first_line || shared * 2 >= self.words.len().min(other.words.len())
    }
}

fn open_project(root: &Path, plans_folder: &Path, plan: &PresentedPlan) -> Result<Project> {
    let mut project = Project::open(root, Options { hosted: true, ..Options::default() })?;
    let roots = &project.workspace.roots;
    let readable = plan.readable_folder.as_deref().filter(|folder| roots.resolve(folder).is_err());
    project.options.prompts_in = Some(readable.unwrap_or(plans_folder).to_owned());
    // The agent may have to run `debate reply`, which must be able to write to the session.
    if let Some(in_temp) = state::folders(&project.dirs, root).last().filter(|_| plan.is_sandboxed) {
        project.dirs.state = in_temp;
    }
    Ok(project)
}

fn review(project: &Project, text: &str) -> Result<PlanReview> {
    // Typed text with no output file is kept as a draft in the state folder.
    let job = Job { proposal: Some(Given::Text(text.to_owned())), ..Job::default() };
    let warnings = Warnings::default();
    let run = Run::review(project, &job, &warnings)?;
    let snapshot = block_on(async {
        let in_time = tokio::time::timeout(PLAN_REVIEW_TIMEOUT - TIME_TO_ANSWER, run.advance(&warnings)).await;
        in_time.map_err(|_| Error::model("the review took too long", "Set a faster model in DEBATE_MODEL."))?
    })?;
    if let State::Waiting(waiting) = &snapshot.state
        && let Some(Pending { id, prompt_file, .. }) = waiting.pending.first()
    {
        let feedback = RELAY_REQUEST.replace("{id}", id).replace("{prompt_file}", &prompt_file.to_string_lossy());
        return Ok(PlanReview::SendBack { feedback });
    }
    let ranked = snapshot.debate.ledger.ranked().into_iter();
    let serious = ranked.filter(|concern| concern.stands() && concern.severity() != Severity::Minor);
    let findings: String = serious.map(describe).collect();
    if findings.is_empty() {
        return Ok(PlanReview::Pass);
    }
    let notes: String = warnings.0.take().iter().map(|text| format!("\nNote: {text}")).collect();
    Ok(PlanReview::SendBack { feedback: format!("{FINDINGS}{findings}{notes}") })
}

fn describe(concern: &Concern) -> String {
    let Concern { id, title, why, settled_when, evidence, .. } = concern;
    let mut text = format!("\n{id} ({}): {title}\n  Why: {why}\n", concern.severity());
    for quote in evidence {
        text.push_str(&format!("  Evidence: {quote}\n"));
    }
    if !settled_when.is_empty() {
        text.push_str(&format!("  Settled when: {settled_when}\n"));
    }
    text
}

/// Keeps what the review had to leave out. A hook has no screen to show progress on.
#[derive(Default)]
struct Warnings(RefCell<Vec<String>>);

impl Frontend for Warnings {
    fn event(&self, event: Event) {
        if let Event::Warning { text } = event {
            self.0.borrow_mut().push(text);
        }
    }
}
