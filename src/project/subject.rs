//! Putting together what is debated: the proposal from its origin, and any context.

use std::path::Path;

use crate::engine::debate::Debate;
use crate::engine::subject::{Input, InputKind, Origin, Subject};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::start::request::{Given, Job};
use crate::text::line::{Line, printable};
use crate::proposal::Brief;
use crate::workspace::text::without_paste_marks;
use crate::workspace::{Thread, ThreadChoice};

pub struct Assembled {
    pub brief: Brief,
    pub subject: Subject,
    pub inputs: Vec<Input>,
}

/// The proposal as it stands now, wherever the artifact at `path` took it from.
pub fn current_brief(project: &Project, path: &Path, debate: &Debate) -> Result<Brief> {
    proposal(project, project.holder(path)?.as_ref(), &debate.subject.origin, &debate.inputs)
}

/// `earlier` is the debate that goes on, whose origin holds unless the job gives another.
pub fn assemble(project: &Project, job: &Job, thread: Option<&Thread>, earlier: Option<&Debate>) -> Result<Assembled> {
    let mut subject = earlier.map(|debate| debate.subject.clone()).unwrap_or_default();
    let mut inputs = earlier.map(|debate| debate.inputs.clone()).unwrap_or_default();
    let mut keep = |kind, given: &Given| -> Result<Option<String>> {
        let text = match given {
            Given::File(path) if project.workspace.roots.resolve(path).is_ok() => {
                project.workspace.roots.read(path)?;
                return Ok(Some(project.workspace.roots.relative(path)));
            }
            // No clone has a file from outside the repository, so its text is kept like typed text.
            Given::File(path) => project.workspace.roots.with_file(path).read(path)?.text,
            Given::Text(text) => text.replace("\r\n", "\n"),
        };
        let text = Redactor::new(project).clean(&without_paste_marks(&text));
        let input = Input { kind, text: printable(&text).trim_end().to_owned() };
        let known = match kind {
            InputKind::Proposal => inputs.iter().rfind(|known| known.kind == kind) == Some(&input),
            InputKind::Context => input.text.is_empty() || inputs.contains(&input),
        };
        inputs.extend((!known).then_some(input));
        Ok(None)
    };
    match (&job.proposal, thread) {
        (Some(given), _) => subject.origin = keep(InputKind::Proposal, given)?.map_or(Origin::Typed, Origin::File),
        (None, Some(thread)) if job.output.is_some() && subject.origin == Origin::Holder => {
            subject.origin = Origin::Thread(thread.name.clone());
        }
        _ => {}
    }
    for given in &job.context {
        let file = keep(InputKind::Context, given)?.filter(|file| !subject.context.contains(file));
        subject.context.extend(file);
    }
    let brief = proposal(project, thread, &subject.origin, &inputs)?;
    let brief = with_context(project, brief, thread, &subject, &inputs)?;
    let redactor = Redactor::new(project);
    subject.fingerprint = Some(brief.fingerprint.clone());
    subject.sources = brief.sources.clone();
    subject.unseen = brief.unseen.iter().map(|name| Line::new(&redactor.clean(name))).collect();
    Ok(Assembled { brief, subject, inputs })
}

fn proposal(project: &Project, holder: Option<&Thread>, origin: &Origin, inputs: &[Input]) -> Result<Brief> {
    let workspace = &project.workspace;
    let nothing = |message: &str| {
        Error::input(message, "Give it with --proposal TEXT or --file PATH, or start a thread with `debate new NAME`.")
    };
    match origin {
        Origin::Holder => Brief::from_thread(
            workspace,
            holder.ok_or_else(|| nothing("there is no proposal to debate: no thread was found"))?,
        ),
        Origin::Thread(name) => match workspace.choose_thread(Some(name), &workspace.root)? {
            ThreadChoice::One(thread) => Brief::from_thread(workspace, &thread),
            _ => Err(nothing(&format!("the thread {name} is gone"))),
        },
        Origin::File(path) => Brief::from_file(&workspace.roots, &workspace.root.join(path)),
        Origin::Typed => {
            let typed = inputs.iter().rfind(|input| input.kind == InputKind::Proposal);
            Brief::from_text(&typed.ok_or_else(|| nothing("the proposal is missing from the artifact's Inputs"))?.text)
        }
    }
}

fn with_context(
    project: &Project,
    mut brief: Brief,
    thread: Option<&Thread>,
    subject: &Subject,
    inputs: &[Input],
) -> Result<Brief> {
    let from_elsewhere = matches!(subject.origin, Origin::File(_) | Origin::Typed);
    // A thread that is still an empty template has no context to give.
    if let Some(Ok(background)) =
        thread.filter(|_| from_elsewhere).map(|thread| Brief::from_thread(&project.workspace, thread))
    {
        brief = brief.with_context("the thread", &background.text)?;
        brief.sources.extend(background.sources);
    }
    for path in &subject.context {
        match project.workspace.roots.read(Path::new(path)) {
            Ok(file) => {
                brief = brief.with_context(path, &file.text)?;
                brief.sources.push(path.clone());
            }
            Err(refusal) => {
                brief.warnings.push(format!("Context is left out: {refusal}."));
                brief.unseen.push(path.clone());
            }
        }
    }
    let mut typed = inputs.iter().filter(|input| input.kind == InputKind::Context);
    typed.try_fold(brief, |brief, input| brief.with_context("the user", &input.text))
}
