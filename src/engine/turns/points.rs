//! The parts of a record that several kinds of turn share: concerns, rulings, evidence and a question.

use std::collections::BTreeSet;

use serde::Deserialize;
use strum::IntoEnumIterator;

use crate::engine::concern::{Act, Concern, ConcernId, Severity, Status};
use crate::engine::debate::{Debate, Speech};
use crate::engine::effect::Effect;
use crate::engine::evidence::Citation;
use crate::engine::ledger::NewConcern;
use crate::engine::plan::Format;
use crate::engine::question::{Question, asked_in};
use crate::engine::reply::{BadReply, CheckedReply, Reply};
use crate::engine::rulings::Ruling;
use crate::engine::schema::{Field, List, TextKind};
use crate::engine::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

type Named = (&'static str, Field);

/// The record of a speech. The turn's schema decides which of these it may fill.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Points {
    rulings: Vec<Ruling>,
    concerns: Vec<NewConcern>,
    changes: Vec<Change>,
    evidence: Vec<Citation>,
    question: Option<Line>,
}

/// A change to the proposal, and the concerns that it fixes.
#[derive(Debug, Deserialize)]
struct Change {
    #[serde(default)]
    concerns: Vec<ConcernId>,
    change: Line,
    /// The concerns whose earlier changes give way to it.
    #[serde(default)]
    replaces: Vec<ConcernId>,
}

pub fn evidence() -> Named {
    let citation = Field::object([("source", Field::Text(TextKind::Source)), ("quote", Field::VERBATIM)]);
    ("evidence", Field::List(List::of(citation).or_missing()))
}

pub fn question() -> Named {
    ("question", Field::Text(TextKind::Question).optional())
}

pub fn concerns() -> Named {
    let concern = Field::object([
        ("title", Field::TITLE),
        ("why", Field::LINE),
        evidence(),
        ("severity", Field::one_of(Severity::iter())),
        ("settled_when", Field::LINE),
    ]);
    ("concerns", Field::list(concern))
}

/// A choice among the ids of `concerns`, or `None` if there are none.
pub fn concern_id<'a>(concerns: impl IntoIterator<Item = &'a Concern>) -> Option<Field> {
    Field::one_of_any(concerns.into_iter().map(|concern| concern.id))
}

/// The fields of a ruling on one of `concerns`, or `None` if there are none.
pub fn ruling_fields<'a>(debate: &Debate, concerns: impl IntoIterator<Item = &'a Concern>) -> Option<Vec<Named>> {
    let statuses = match debate.plan.format {
        Format::Pressure => &["open", "addressed", "resolved", "duplicate"][..],
        // Nobody offers fixes in these formats.
        Format::RedTeam | Format::Versus | Format::Panel => &["open", "resolved", "duplicate"],
    };
    let originals = debate.ledger.concerns.iter().filter(|concern| !matches!(concern.status(), Status::Duplicate(_)));
    Some(vec![
        ("concern", concern_id(concerns)?),
        evidence(),
        ("reason", Field::LINE),
        ("status", Field::one_of(statuses)),
        ("duplicate_of", concern_id(originals)?.optional()),
        ("severity", Field::one_of(Severity::iter()).optional()),
    ])
}

pub fn rulings<'a>(debate: &Debate, concerns: impl IntoIterator<Item = &'a Concern>) -> Option<Named> {
    Some(("rulings", Field::list(Field::object(ruling_fields(debate, concerns)?))))
}

/// The concerns that a speech raises.
pub fn concerns_raised_in(reply: &Reply) -> Vec<NewConcern> {
    reply.record::<Points>().unwrap_or_default().concerns
}

/// Applies the record of a speech, and adds the speech to the transcript.
pub fn speak(debate: &mut Debate, turn: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
    let points: Points = reply.reply.record()?;
    let mut effect = Effect::default();
    rule(debate, turn, reply, &points.rulings, &mut effect);
    raise(debate, turn, reply, points.concerns, &mut effect);
    let changes = offer(debate, turn, points.changes, &mut effect);
    let prose = reply.reply.prose();
    if let Some(text) = points.question.or_else(|| asked_in(&prose)) {
        effect.add("asked", ask(debate, turn, text));
    }
    debate.speeches.push(Speech {
        round: turn.round,
        speaker: turn.speaker.clone(),
        prose,
        effect: Line::new(&effect.to_string()),
        changes,
        evidence: reply.evidence(&points.evidence),
    });
    Ok(effect)
}

/// Returns the ids that the concerns were given.
pub fn raise(
    debate: &mut Debate,
    turn: &Turn,
    reply: &CheckedReply,
    concerns: Vec<NewConcern>,
    effect: &mut Effect,
) -> Vec<ConcernId> {
    let mut ids = Vec::new();
    for concern in concerns {
        let severity = concern.severity;
        let evidence = reply.evidence(&concern.evidence);
        let id = debate.ledger.raise(&turn.author(), concern, evidence);
        effect.add("raised", format!("{id} ({severity})"));
        ids.push(id);
    }
    ids
}

/// Files each change under the concerns that it fixes. Returns the changes that fix none.
fn offer(debate: &mut Debate, turn: &Turn, changes: Vec<Change>, effect: &mut Effect) -> Vec<Line> {
    let mut unattached = Vec::new();
    // Only a concern's first change in this turn replaces, so that the turn's own changes are all kept.
    let mut to_replace: BTreeSet<ConcernId> = changes.iter().flat_map(|change| change.replaces.clone()).collect();
    for Change { mut concerns, change, .. } in changes {
        concerns.sort();
        concerns.dedup();
        concerns.retain(|id| debate.ledger.offer_change(&turn.author(), *id, &change, to_replace.remove(id)));
        for id in &concerns {
            effect.add("changes offered for", id);
        }
        if concerns.is_empty() {
            unattached.push(change);
        }
    }
    unattached
}

pub fn rule(debate: &mut Debate, turn: &Turn, reply: &CheckedReply, rulings: &[Ruling], effect: &mut Effect) {
    for ruling in rulings {
        if was_edited_meanwhile(debate, reply, ruling.concern) {
            continue;
        }
        match debate.ledger.rule(&turn.author(), ruling, reply.evidence(&ruling.evidence)) {
            Some(Status::Duplicate(original)) => effect.add("merged", format!("{} into {original}", ruling.concern)),
            Some(Status::Open) => effect.add("kept open", ruling.concern),
            Some(status) => effect.add(status.name(), ruling.concern),
            None => {}
        }
    }
}

/// Whether a person changed the concern while the model was thinking. Their change wins.
fn was_edited_meanwhile(debate: &Debate, reply: &CheckedReply, id: ConcernId) -> bool {
    let seen = reply.seen.iter().find(|(known, _)| *known == id).map_or(0, |(_, length)| *length);
    let mut unseen = debate.ledger.get(id).into_iter().flat_map(|concern| concern.history.iter().skip(seen));
    unseen.any(|entry| entry.by_person() && entry.act != Act::Raised)
}

/// Returns the question's id. The same question is never put twice.
pub fn ask(debate: &mut Debate, turn: &Turn, text: Line) -> String {
    if let Some(known) = debate.questions.iter().find(|question| question.text == text) {
        return known.id();
    }
    let number = debate.questions.iter().map(|question| question.number).max().unwrap_or(0) + 1;
    let question = Question { number, asker: turn.speaker.clone(), round: turn.round, text, answer: Prose::default() };
    let id = question.id();
    debate.questions.push(question);
    id
}
