//! Changing an artifact with no model: `refresh` and `close`.

use std::path::Path;

use super::lookup::artifacts_on_same_proposal;
use super::report::FilePath;
use crate::artifact::{ArtifactFile, Document};
use crate::engine::debate::Debate;
use crate::engine::subject::{Origin, Subject};
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::proposal::Brief;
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

/// Rewrites the summary from the ledger, and records where the proposal now is.
/// `moved_to` is the absolute path of a proposal that has moved without its artifact.
pub fn refresh(
    project: &Project,
    file: &ArtifactFile,
    still_applies: Option<&str>,
    moved_to: Option<&Path>,
) -> Result<Refresh> {
    let reason = still_applies
        .map(|text| checked_reason(project, text, "debate refresh PATH --still-applies REASON"))
        .transpose()?;
    let before = file.require()?;
    // A hand-written artifact has no ledger, so a summary of it would read "Proceed" whatever its text says.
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
        let origin = match moved_to {
            Some(path) => origin_at(project, &debate.subject.origin, path)?,
            None => project.current_origin(file.path(), &debate.subject),
        };
        record_move(&mut debate.subject, origin);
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

/// The origin of a proposal that the user says is now at `path`.
fn origin_at(project: &Project, old: &Origin, path: &Path) -> Result<Origin> {
    let roots = &project.workspace.roots;
    match old {
        Origin::File(_) => {
            roots.read(path)?;
            Ok(Origin::File(roots.relative(path)))
        }
        Origin::Folder(_) => {
            Brief::from_folder(roots, path)?;
            Ok(Origin::Folder(roots.relative(path)))
        }
        Origin::Holder | Origin::Thread(_) | Origin::Files(_) | Origin::Typed => {
            Err(Error::input("this debate's proposal was not given as a file or a folder", "Leave out --file."))
        }
    }
}

fn record_move(subject: &mut Subject, new_origin: Origin) {
    let paths = |origin: &Origin| match origin {
        Origin::File(path) | Origin::Folder(path) => vec![path.clone()],
        Origin::Files(paths) => paths.clone(),
        Origin::Holder | Origin::Thread(_) | Origin::Typed => Vec::new(),
    };
    for (old, new) in paths(&subject.origin).into_iter().zip(paths(&new_origin)) {
        for source in subject.sources.iter_mut().filter(|source| Path::new(source).starts_with(&old)) {
            source.replace_range(..old.len(), &new);
        }
    }
    subject.origin = new_origin;
}

pub fn close(project: &Project, file: &ArtifactFile, why: &str) -> Result<Document> {
    let reason = checked_reason(project, why, "debate close REASON PATH")?;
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

/// For a command that was not given an artifact's own path. Fails if the proposal has several open debates.
pub fn refuse_if_ambiguous(project: &Project, file: &ArtifactFile, debate: &Debate, usage: &str) -> Result<()> {
    let mut open = artifacts_on_same_proposal(project, file.path(), debate);
    open.retain(|path| project.artifact(path).require().is_ok_and(|document| document.debate.closed.is_none()));
    if open.len() <= 1 {
        return Ok(());
    }
    let names = joined(open.iter().take(8).map(|path| FilePath::new(&project.start, path).path));
    Err(Error::input(
        format!("this proposal has {} open debates: {names}", open.len()),
        format!("Name one: `{usage}`."),
    ))
}

/// Checks and redacts the reason that the user typed.
fn checked_reason(project: &Project, text: &str, usage: &str) -> Result<Line> {
    let hint = format!("Say why in a few words, in quotes: `{usage}`.");
    if !text.contains(char::is_alphanumeric) {
        return Err(Error::input("the reason is empty", hint));
    }
    if text.ends_with(".md") && project.start.join(text).is_file() {
        return Err(Error::input(format!("{text} is a file, not a reason"), hint));
    }
    Ok(Line::new(&Redactor::new(project).clean(text)))
}
