//! Recording the user's answer to a speaker's question.

use std::path::Path;

use crate::artifact::{self, ArtifactFile};
use crate::engine::concern::numbered;
use crate::engine::debate::Debate;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::session::Session;
use crate::text::line::joined;
use crate::text::prose::Prose;
use crate::workspace::ThreadChoice;

/// Answers in the artifact at `path`, else in the one debate where that question has no answer.
pub fn answer(project: &Project, path: Option<&Path>, thread: Option<&str>, id: &str, text: &str) -> Result<Debate> {
    let number = number_of(id)?;
    let file = path.map_or_else(|| asking(project, thread, number), |path| project.named_artifact(path))?;
    answer_in(project, &file, id, text)
}

pub fn answer_in(project: &Project, file: &ArtifactFile, id: &str, text: &str) -> Result<Debate> {
    let number = number_of(id)?;
    let answer = Prose::verbatim(&Redactor::new(project).clean(text));
    if answer.is_empty() {
        return Err(Error::input(
            "the answer is empty",
            "Give some text. \"I don't know\" lets the debate go on without one.",
        ));
    }
    let (document, ()) = file.edit(|debate| {
        let question = debate.questions.iter_mut().find(|question| question.number == number);
        match question {
            None => {
                Err(Error::input(format!("{} has no Q{number}", file.shown()), "Its Questions section lists them."))
            }
            Some(question) if question.is_answered() && question.answer != answer => Err(Error::input(
                format!("Q{number} has an answer already"),
                format!("To change it, edit {}.", file.shown()),
            )),
            Some(question) => {
                question.answer = answer.clone();
                Ok(())
            }
        }
    })?;
    Ok(document.debate)
}

fn number_of(id: &str) -> Result<u32> {
    let number = numbered(id, 'Q').or_else(|| id.parse().ok());
    number.ok_or_else(|| Error::input(format!("`{id}` is not a question's id"), "Write it like Q1."))
}

fn asking(project: &Project, thread: Option<&str>, number: u32) -> Result<ArtifactFile> {
    let threads = match project.workspace.choose_thread(thread, &project.start)? {
        ThreadChoice::One(thread) => vec![thread],
        ThreadChoice::Several(threads) => threads,
        ThreadChoice::None => Vec::new(),
    };
    let mut files: Vec<ArtifactFile> =
        threads.iter().flat_map(artifact::in_thread).map(|path| project.artifact(&path)).collect();
    let threadless = Session::unfinished(project).into_iter().filter(|_| thread.is_none());
    for file in threadless.filter_map(|session| session.file(project).ok()) {
        let in_a_thread = project.holder(file.path())?.is_some();
        files.extend((!in_a_thread).then_some(file));
    }
    let (mut asked, mut unreadable) = (Vec::new(), None);
    for file in files {
        match file.load() {
            Ok(document) => {
                let open = document.iter().filter(|document| document.debate.closed.is_none());
                let question =
                    open.flat_map(|document| &document.debate.questions).find(|question| question.number == number);
                asked.extend(question.map(|question| ((!question.waits(), question.is_answered()), file)));
            }
            Err(error) => unreadable = unreadable.or(Some(error)),
        }
    }
    // A question that waits comes before one that was passed over, and that before one answered.
    let best = asked.iter().map(|(rank, _)| *rank).min();
    let files: Vec<ArtifactFile> =
        asked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, file)| file).collect();
    match &files[..] {
        [only] => Ok(only.clone()),
        [] => Err(unreadable.unwrap_or_else(|| {
            Error::input(format!("no debate here has a question Q{number}"), "Name the artifact with --artifact PATH.")
        })),
        several => Err(Error::input(
            format!("Q{number} is asked in several debates: {}", joined(several.iter().map(ArtifactFile::shown))),
            "Name one with --thread NAME or --artifact PATH.",
        )),
    }
}
