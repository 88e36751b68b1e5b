//! From a tool's arguments to a job. The command line trusts a path that the user typed. These come from a model, so
//! each is confined to the workspace and the other roots.

use std::path::{Path, PathBuf};

use super::Setup;
use super::tools::Open;
use super::tools::step::Review;
use crate::app::{self, Given, HostFraming, Job, Which};
use crate::engine::plan::Rounds;
use crate::error::{Error, Result};
use crate::project::Project;

pub fn confined(project: &Project, path: &str) -> Result<PathBuf> {
    Ok(project.workspace.roots.resolve(Path::new(path))?)
}

pub fn framing(open: &Open) -> Result<Option<HostFraming>> {
    match (open.title.clone(), open.summary.clone()) {
        (Some(title), Some(summary)) => Ok(Some(HostFraming { title, summary })),
        (None, None) => Ok(None),
        _ => Err(Error::input("`title` and `summary` go together", "Give both, or neither.")),
    }
}

/// A debate names its proposal and its file as a review does, and adds a format.
pub fn for_open(project: &Project, setup: &Setup, open: Open) -> Result<Job> {
    let conflict = |names: &str| Err(Error::input(format!("{names} cannot both be given"), "Leave one out."));
    let rounds = match (open.rounds, open.auto) {
        (Some(_), true) => return conflict("`rounds` and `auto`"),
        (Some(count), _) => Some(count.to_string().parse().map_err(|why| Error::input(why, "Give another number."))?),
        (None, auto) => auto.then_some(Rounds::Auto),
    };
    if open.new && open.resume {
        return conflict("`new` and `continue`");
    }
    let Open { paths, proposal, file, thread, context, new, output, .. } = open;
    let named = for_review(project, setup, Review { paths, proposal, file, thread, context, new, output })?;
    let job = Job {
        rounds,
        format: open.format,
        sides: open.sides,
        sequential: open.sequential == Some(true),
        new_versus_is_sequential: open.sequential.is_none(),
        fact_check: open.fact_check,
        judge: open.judge,
        specialists: open.specialists,
        which: if open.resume { Which::Continue(None) } else { named.which.clone() },
        yes: open.yes,
        ..named
    };
    Ok(job.with_preset(open.preset))
}

pub fn for_review(project: &Project, setup: &Setup, review: Review) -> Result<Job> {
    let Review { paths, proposal, file, thread, context, new, output } = review;
    let times_named =
        [!paths.is_empty(), proposal.is_some(), file.is_some()].into_iter().filter(|given| *given).count();
    if times_named > 1 {
        return Err(Error::input("only one of `paths`, `proposal` and `file` can be given", "Leave the others out."));
    }
    let output = output.map(|path| confined(project, &path)).transpose()?;
    if output.as_ref().is_some_and(|path| path.extension().is_none_or(|extension| extension != "md")) {
        return Err(Error::input("`output` is not a Markdown file", "Give a path that ends in .md."));
    }
    let file = file.map(|path| confined(project, &path)).transpose()?;
    let job = Job {
        thread: thread.or_else(|| setup.thread.clone().filter(|_| times_named == 0)),
        proposal: proposal.map(Given::Text).or(file.map(Given::File)),
        context: context.map(Given::Text).into_iter().collect(),
        which: if new { Which::New } else { Which::Newest },
        output,
        ..Job::default()
    };
    let paths = paths.iter().map(|path| existing(project, path)).collect::<Result<Vec<_>>>()?;
    app::name_proposal(project, job, &paths, &[])
}

/// On the command line an argument that is no file may be a URL or a typed proposal. Here it may not.
fn existing(project: &Project, path: &str) -> Result<String> {
    let real = confined(project, path)?;
    if !real.exists() {
        return Err(Error::input(format!("there is no {path}"), "Give a path from the root of the workspace."));
    }
    Ok(real.to_string_lossy().into_owned())
}
