//! From a job and the settings to a plan.

use crate::engine::plan::{AUTO_ROUNDS, DEFAULT_ROUNDS, Format, MAX_ROUNDS, Plan, Reviewer, Rounds, Side};
use crate::engine::speaker::side_label;
use crate::error::{Error, Remedy, Result};
use crate::project::Project;
use crate::run::start::request::Job;
use crate::text::line::Line;
use crate::workspace::agents::Agents;

const MAX_SPECIALISTS: usize = 8;

/// The format that the job names or implies.
pub fn asked_format(job: &Job) -> Option<Format> {
    job.format.or(match job.sides.len() {
        0 => job.sequential.then_some(Format::Versus),
        1 | 2 => Some(Format::Versus),
        _ => Some(Format::Panel),
    })
}

pub fn new_plan(project: &Project, job: &Job, format: Format) -> Result<Plan> {
    let sequential = job.new_versus_is_sequential && format == Format::Versus;
    let plan = Plan { sides: sides(job, format)?, sequential, ..Plan::new(format) };
    let named = job.specialists.as_ref().or(project.settings.specialists.as_ref());
    with_job_applied(project, job, plan, named)
}

/// `plan` with the job's rounds added.
pub fn longer_plan(project: &Project, job: &Job, plan: &Plan) -> Result<Plan> {
    let names = |sides: &[Side]| sides.iter().map(|side| side.name.as_str().to_lowercase()).collect::<Vec<_>>();
    if !job.sides.is_empty() && names(&sides(job, plan.format)?) != names(&plan.sides) {
        let error = Error::input("the debate that would be continued has other sides", "Start another debate.");
        return Err(error.with_remedy(Remedy::DropSides));
    }
    // The first rounds after a review are a new debate as far as the settings go.
    let from_settings = project.settings.specialists.as_ref().filter(|_| plan.rounds == 0);
    with_job_applied(project, job, plan.clone(), job.specialists.as_ref().or(from_settings))
}

fn with_job_applied(project: &Project, job: &Job, mut plan: Plan, specialists: Option<&Vec<String>>) -> Result<Plan> {
    let first = plan.rounds + 1;
    let rounds = job.rounds.or(project.settings.rounds).unwrap_or(Rounds::Fixed(DEFAULT_ROUNDS));
    plan.auto = rounds == Rounds::Auto;
    plan.rounds += if let Rounds::Fixed(count) = rounds { count } else { AUTO_ROUNDS };
    if plan.rounds > MAX_ROUNDS {
        let message = format!("that makes {} rounds, and a debate has at most {MAX_ROUNDS}", plan.rounds);
        return Err(Error::input(message, "Ask for fewer, or start another debate."));
    }
    if job.sequential && !plan.format.has_sides() {
        let error = Error::input("speaking in sequence needs a format with sides", "Choose the versus format.");
        return Err(error.with_remedy(Remedy::DropSequential));
    }
    plan.sequential |= job.sequential;
    plan.fact_check |= job.fact_check;
    plan.judge |= job.judge;
    if let Some(names) = specialists {
        plan.no_specialists = names.is_empty();
        add_specialists(project, names, first, plan.specialists.get_or_insert_default())?;
    }
    Ok(plan)
}

fn add_specialists(project: &Project, names: &[String], round: u32, reviewers: &mut Vec<Reviewer>) -> Result<()> {
    if names.len() > MAX_SPECIALISTS {
        return Err(Error::input(format!("at most {MAX_SPECIALISTS} specialists can review at once"), "Name fewer."));
    }
    if names.is_empty() {
        return Ok(());
    }
    let agents = Agents::discover(&project.workspace, &project.dirs);
    for name in names {
        let added = match Reviewer::described(name, round).filter(|_| agents.find(name).is_none()) {
            Some(described) => described,
            None => Reviewer::named(&agents.choose(name)?.name, round),
        };
        if reviewers.iter().all(|reviewer| reviewer.name != added.name) {
            reviewers.push(added);
        }
    }
    Ok(())
}

fn sides(job: &Job, format: Format) -> Result<Vec<Side>> {
    let sides: Vec<Side> = job.sides.iter().map(|side| side_from(side)).collect();
    let labels: std::collections::HashSet<String> = sides.iter().map(|side| side_label(side).to_lowercase()).collect();
    let refuse = |message: String| Err(Error::input(message, "Give other sides.").with_remedy(Remedy::FixSides));
    if sides.is_empty() {
        return Ok(if format == Format::Versus { [Side::FOR, Side::AGAINST].map(Side::named).into() } else { sides });
    }
    if format.sides().is_none_or(|allowed| !allowed.contains(&sides.len())) {
        return refuse(format!("the `{}` format does not take {} --side", format.name(), sides.len()));
    }
    if labels.len() < sides.len() || sides.iter().any(|side| side.name.is_empty()) {
        return refuse("each side needs a name of its own".into());
    }
    Ok(sides)
}

/// `NAME`, or `NAME: STANCE`.
fn side_from(text: &str) -> Side {
    let (name, stance) = text.split_once(": ").unwrap_or((text, ""));
    Side { name: Line::new(name), stance: Line::new(stance) }
}

/// Whether `plan` has every option that the job asks for, its rounds aside.
pub fn has_options(project: &Project, job: &Job, plan: &Plan) -> Result<bool> {
    let asked =
        with_job_applied(project, job, Plan { format: plan.format, ..Plan::default() }, job.specialists.as_ref())?;
    let present = |asked: &Reviewer| plan.reviewers().iter().any(|present| present.name == asked.name);
    Ok((job.sides.is_empty() || sides(job, plan.format)? == plan.sides)
        && asked.reviewers().iter().all(present)
        && (plan.no_specialists || !asked.no_specialists)
        && (plan.sequential || !asked.sequential)
        && (plan.fact_check || !asked.fact_check)
        && (plan.judge || !asked.judge))
}

/// Whether `plan` is what this job would have begun.
pub fn is_same_job(project: &Project, job: &Job, plan: &Plan) -> Result<bool> {
    let other_rounds = matches!(job.rounds, Some(Rounds::Fixed(count)) if count != plan.rounds);
    Ok(!other_rounds && has_options(project, job, plan)?)
}
