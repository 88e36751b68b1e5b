//! Changing an artifact with no model: `refresh` and `close`.

use std::path::Path;

use super::report::FilePath;
use crate::artifact::{self, ArtifactFile, Document};
use crate::engine::debate::Debate;
use crate::engine::subject::Origin;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::text::line::{Line, joined};

/// How the run note of `--still-applies` starts.
pub(super) const STILL_APPLIES: &str = "A person ruled that the debate still applies";

pub struct Refresh {
    pub document: Document,
    pub rewritten: bool,
    /// Whether `--still-applies` had a changed proposal to apply to.
    pub waived: bool,
    /// Whether the proposal now differs from the one on record.
    pub stale: bool,
}

/// `moved_to` is the new, absolute place of a proposal that was given as a file.
pub fn refresh(
    project: &Project,
    file: &ArtifactFile,
    still_applies: Option<&str>,
    moved_to: Option<&Path>,
) -> Result<Refresh> {
    let reason =
        still_applies.map(|text| reason(project, text, "debate refresh PATH --still-applies REASON")).transpose()?;
    let before = file.require()?;
    // Its summary would read "Proceed", whatever its text says.
    if !before.has_closing_comment() && before.summary_text().is_empty() && before.debate.ledger.concerns.is_empty() {
        return Err(Error::input(
            format!("{} has no ledger to work a summary out from", file.shown()),
            format!(
                "Run `debate 1 --continue {}` to give it one.",
                FilePath::new(&project.start, file.path()).argument()
            ),
        ));
    }
    let (document, waived) = file.edit(|debate| {
        moved_to.map(|path| follow(project, debate, path)).transpose()?;
        let Some(reason) = &reason else { return Ok(false) };
        let now = project.current_brief(file.path(), debate)?;
        let changed = debate.subject.fingerprint.is_none() || !now.is_debated_text(&debate.subject);
        if changed {
            now.record_in(&mut debate.subject);
            debate.log.note(&format!(
                "{STILL_APPLIES} to the proposal as edited after round {}: {reason}",
                debate.progress.rounds
            ));
        }
        Ok(changed)
    })?;
    let now = project.current_brief(file.path(), &document.debate);
    let stale =
        document.debate.closed.is_none() && now.is_ok_and(|brief| !brief.is_debated_text(&document.debate.subject));
    Ok(Refresh { rewritten: document.text() != before.text(), document, waived, stale })
}

fn follow(project: &Project, debate: &mut Debate, path: &Path) -> Result<()> {
    let Origin::File(old) = &mut debate.subject.origin else {
        return Err(Error::input("this debate's proposal was not given as a file", "Leave out --file."));
    };
    let roots = &project.workspace.roots;
    roots.read(path)?;
    let new = roots.relative(path);
    debate.subject.sources.iter_mut().filter(|source| *source == old).for_each(|source| source.clone_from(&new));
    *old = new;
    Ok(())
}

pub fn close(project: &Project, file: &ArtifactFile, why: &str) -> Result<Document> {
    let reason = reason(project, why, "debate close REASON PATH")?;
    let (document, ()) = file.edit(|debate| match &debate.closed {
        Some(earlier) if *earlier != reason => Err(Error::input(
            format!("{} is closed already: {earlier}", file.shown()),
            "To take the subject up again, run `debate --new`.",
        )),
        _ => {
            debate.closed = Some(reason.clone());
            Ok(())
        }
    })?;
    Ok(document)
}

/// Fails if the thread has other debates that a command with no path could mean.
pub fn only_open(project: &Project, file: &ArtifactFile, usage: &str) -> Result<()> {
    let paths = project.holder(file.path())?.map(|thread| artifact::in_thread(&thread)).unwrap_or_default();
    let is_open = |path: &Path| project.artifact(path).require().is_ok_and(|document| document.debate.closed.is_none());
    let open: Vec<String> =
        paths.iter().filter(|path| is_open(path)).map(|path| FilePath::new(&project.start, path).path).collect();
    match open.len() {
        0 | 1 => Ok(()),
        count => Err(Error::input(
            format!("this thread has {count} open debates: {}", joined(open.iter().take(8))),
            format!("Name one: `{usage}`."),
        )),
    }
}

fn reason(project: &Project, text: &str, usage: &str) -> Result<Line> {
    let hint = format!("Say why in a few words, in quotes: `{usage}`.");
    if !text.contains(char::is_alphanumeric) {
        return Err(Error::input("the reason is empty", hint));
    }
    if text.ends_with(".md") && project.start.join(text).is_file() {
        return Err(Error::input(format!("{text} is a file, not a reason"), hint));
    }
    Ok(Line::new(&Redactor::new(project).clean(text)))
}
