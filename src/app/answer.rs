//! Recording the user's answer to a speaker's question.

use std::path::Path;

use crate::artifact::{self, ArtifactFile};
use crate::engine::concern::numbered;
use crate::engine::debate::Debate;
use crate::error::{Error, Result};
use crate::gate;
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::run::Session;
use crate::text::line::joined;
use crate::text::prose::Prose;
use crate::workspace::ThreadChoice;

/// Answers in the artifact at `path`, else in the one debate where that question has no answer.
pub fn answer(project: &Project, path: Option<&Path>, thread: Option<&str>, id: &str, text: &str) -> Result<Debate> {
    let file = match path {
        Some(path) => project.named_artifact(path)?,
        None => debate_that_asks(project, thread, question_number(id)?)?,
    };
    answer_in(project, &file, id, text)
}

pub(super) fn answer_in(project: &Project, file: &ArtifactFile, id: &str, text: &str) -> Result<Debate> {
    let number = question_number(id)?;
    let answer = Prose::verbatim(&Redactor::new(project).clean(text));
    if answer.is_empty() {
        let hint = "Give some text. \"I don't know\" lets the debate continue without an answer.";
        return Err(Error::input("the answer is empty", hint));
    }
    let (document, ()) = file.edit(|debate| {
        let Some(question) = debate.questions.iter_mut().find(|question| question.number == number) else {
            return Err(Error::input(
                format!("{} has no Q{number}", file.shown()),
                "Its Questions section lists them.",
            ));
        };
        if question.is_answered() && question.answer != answer {
            let hint = format!("To change it, edit {}.", file.shown());
            return Err(Error::input(format!("Q{number} has an answer already"), hint));
        }
        question.answer = answer.clone();
        Ok(())
    })?;
    Ok(document.debate)
}

fn question_number(id: &str) -> Result<u32> {
    let number = numbered(id, 'Q').or_else(|| id.parse().ok());
    number.ok_or_else(|| Error::input(format!("`{id}` is not a question's id"), "Write it like Q1."))
}

/// When several debates have the question, the one earliest in this order is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum QuestionState {
    Waiting,
    PassedOver,
    Answered,
}

fn question_state(debate: &Debate, number: u32) -> Option<QuestionState> {
    let question = debate.questions.iter().find(|question| question.number == number)?;
    if debate.closed.is_some() {
        None
    } else if question.waits() {
        Some(QuestionState::Waiting)
    } else if question.is_answered() {
        Some(QuestionState::Answered)
    } else {
        Some(QuestionState::PassedOver)
    }
}

fn debate_that_asks(project: &Project, thread: Option<&str>, number: u32) -> Result<ArtifactFile> {
    let mut asking = Vec::new();
    let mut unreadable = None;
    for file in candidates(project, thread)? {
        match file.load() {
            Ok(Some(document)) => asking.extend(question_state(&document.debate, number).map(|state| (state, file))),
            Ok(None) => {}
            Err(error) => unreadable = unreadable.or(Some(error)),
        }
    }
    let earliest = asking.iter().map(|(state, _)| *state).min();
    asking.retain(|(state, _)| Some(*state) == earliest);
    match &asking[..] {
        [(_, only)] => Ok(only.clone()),
        [] => Err(unreadable.unwrap_or_else(|| {
            Error::input(format!("no debate here has a question Q{number}"), "Name the artifact with --artifact PATH.")
        })),
        several => Err(Error::input(
            format!("Q{number} is asked in several debates: {}", joined(several.iter().map(|(_, file)| file.shown()))),
            "Name one with --thread NAME or --artifact PATH.",
        )),
    }
}

/// The debates of the threads in reach and, unless a thread is named, those that are in no thread.
fn candidates(project: &Project, thread: Option<&str>) -> Result<Vec<ArtifactFile>> {
    let threads = match project.workspace.choose_thread(thread, &project.start)? {
        ThreadChoice::One(thread) => vec![thread],
        ThreadChoice::Several(threads) => threads,
        ThreadChoice::None => Vec::new(),
    };
    let mut files: Vec<_> = threads.iter().flat_map(artifact::in_thread).map(|path| project.artifact(&path)).collect();
    if thread.is_none() {
        let saved = gate::all_artifacts(project)?.into_iter().map(|path| project.artifact(&path));
        let in_progress = Session::unfinished(project).into_iter().filter_map(|session| session.file(project).ok());
        for file in saved.chain(in_progress) {
            if project.thread_containing(file.path())?.is_none()
                && files.iter().all(|known| known.path() != file.path())
            {
                files.push(file);
            }
        }
    }
    Ok(files)
}
