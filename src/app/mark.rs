//! A person's ruling on a concern: the same as editing its Status line.

use crate::artifact::{ArtifactFile, Document};
use crate::engine::concern::{Act, ConcernId, Moment, Phase, Status};
use crate::engine::debate::Debate;
use crate::engine::ledger::Author;
use crate::engine::speaker::Speaker;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::project::redact::Redactor;
use crate::text::line::{Line, joined};

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum MarkAs {
    /// The risk is known, and taken
    #[value(alias = "accept")]
    Accepted,
    /// It no longer holds, or never did
    #[value(alias = "resolve")]
    Resolved,
    /// It stands after all
    #[value(alias = "reopen")]
    Open,
}

impl MarkAs {
    pub fn status(self) -> Status {
        match self {
            MarkAs::Accepted => Status::Accepted,
            MarkAs::Resolved => Status::Resolved,
            MarkAs::Open => Status::Open,
        }
    }
}

/// Only reopening needs no reason. Marking a concern as it is marked already changes nothing.
pub fn mark(project: &Project, file: &ArtifactFile, id: ConcernId, mark: MarkAs, reason: &str) -> Result<Document> {
    let status = mark.status();
    let reason = Line::new(&Redactor::new(project).clean(reason));
    if mark != MarkAs::Open && !reason.as_str().contains(char::is_alphanumeric) {
        let hint = format!("Say why, for the people who review it: `debate mark {id} {status} \"REASON\"`.");
        return Err(Error::input(format!("{id} cannot be {status} without a reason"), hint));
    }
    let (document, ()) = file.edit(|debate| {
        let concern = debate.ledger.get(id).ok_or_else(|| no_such_concern(file, debate, id))?;
        let has_reason = reason.is_empty() || concern.ruling().is_some_and(|ruling| ruling.reason == reason);
        if concern.status() != status || !has_reason {
            let moment = Moment { round: debate.progress.rounds, phase: Phase::Edit };
            let entry = Author { moment, actor: Speaker::Person }.entry(Act::Ruled(status), None, reason.clone());
            debate.ledger.append(id, entry);
        }
        Ok(())
    })?;
    Ok(document)
}

pub(super) fn no_such_concern(file: &ArtifactFile, debate: &Debate, id: ConcernId) -> Error {
    let hint = if debate.ledger.concerns.is_empty() {
        "It has no concerns. `debate list` shows the other debates.".into()
    } else {
        format!("Its concerns are {}.", joined(debate.ledger.concerns.iter().map(|concern| concern.id)))
    };
    Error::input(format!("{} has no {id}", file.shown()), hint)
}
