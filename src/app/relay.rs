//! Relaying with fewer commands: the host's own framing, and a whole wave of replies at once.

use std::path::Path;

use serde_json::json;

use crate::app::run::Run;
use crate::app::snapshot::{Snapshot, State};
use crate::error::{Error, ErrorKind, Result};
use crate::project::Project;
use crate::run::turn::RelayedReply;
use crate::run::{Event, Frontend, Session};

/// What the host says that the debate is about.
#[derive(Debug, Clone, PartialEq)]
pub struct HostFraming {
    pub title: String,
    pub summary: String,
}

impl Run<'_> {
    /// Like [`Run::advance`]. If the framing turn would be relayed, `framing` is its reply.
    pub async fn advance_framed(self, framing: Option<HostFraming>, frontend: &dyn Frontend) -> Result<Snapshot> {
        let project = self.project;
        let snapshot = self.advance(frontend).await?;
        let id = format!("{}-framing", snapshot.id);
        let Some(HostFraming { title, summary }) = framing.filter(|_| is_pending(&snapshot, &id)) else {
            return Ok(snapshot);
        };
        let record = json!({"title": title, "summary": summary, "specialists": [], "question": null});
        let reply = format!("Framed by the host.\n\n```json\n{record}\n```");
        match Run::reopen(project, &id)?.reply(id, reply, frontend).await {
            // A panel with no sides, for one, needs more than a title and a summary.
            Err(error) if error.kind == ErrorKind::Input => {
                frontend.event(Event::Warning { text: format!("The title and summary were not used: {error}.") });
                Run::reopen(project, &snapshot.id)?.advance(frontend).await
            }
            framed => framed,
        }
    }
}

fn is_pending(snapshot: &Snapshot, id: &str) -> bool {
    matches!(&snapshot.state, State::Waiting(waiting) if waiting.pending.iter().any(|turn| turn.id == id))
}

/// Hands in each reply, and advances the debate. One that is refused does not hold up the others.
/// `debate_id` may also be the id of one of the debate's turns.
pub async fn hand_in(
    project: &Project,
    debate_id: &str,
    replies: Vec<RelayedReply>,
    frontend: &dyn Frontend,
) -> Result<Snapshot> {
    let session = Session::find(debate_id, &project.start)?;
    let mut latest = None;
    let mut refusals: Vec<Error> = Vec::new();
    // Each reply moves the debate on. So that text in one cannot pose as the reply to a later turn, or as the user's
    // confirmation, only the turns that are pending now are taken.
    let before = if replies.len() > 1 { Some(Run::reopen(project, debate_id)?.advance(frontend).await?) } else { None };
    for RelayedReply { id, text } in replies {
        let result = if before.as_ref().is_none_or(|snapshot| is_pending(snapshot, &id)) {
            Run::reopen(project, debate_id)?.reply(id.clone(), text, frontend).await
        } else {
            Err(Error::input(format!("{id} is not pending"), "Hand in only the turns that `pending` lists."))
        };
        match result {
            Ok(snapshot) => latest = Some(snapshot),
            Err(error) if error.kind == ErrorKind::Input => refusals.push(error),
            Err(error) => return Err(error),
        }
        session.forget_delivered(&id);
    }
    let messages: Vec<String> = refusals.iter().map(|error| error.message.clone()).collect();
    if let Some(mut error) = refusals.into_iter().next() {
        error.message = messages.join("; ");
        if latest.is_some() {
            error.hint.push_str(" The other replies were taken.");
        }
        return Err(error);
    }
    match latest {
        Some(snapshot) => Ok(snapshot),
        None => Run::reopen(project, debate_id)?.advance(frontend).await,
    }
}

/// Keeps a speaker's reply until the host hands it in. It calls no model and changes no debate, so it suits a hook.
pub fn deliver_reply(start: &Path, turn_id: &str, text: &str) -> Result<()> {
    let session = Session::find(turn_id, start)?;
    if turn_id == session.confirmation_id() {
        return Err(Error::input("a speaker cannot confirm the framing", "Ask the user."));
    }
    session.deliver(turn_id, text)
}

/// The replies that [`deliver_reply`] has kept for this debate.
pub fn delivered_replies(project: &Project, debate_id: &str) -> Result<Vec<RelayedReply>> {
    Ok(Session::find(debate_id, &project.start)?.delivered())
}
