//! Folding a finished turn into the debate.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::concern::{Act, ConcernId, Entry, Status};
use super::debate::{Debate, Framing, Speech};
use super::evidence::{Citation, Evidence, Mark};
use super::plan::{FRAMED_SPECIALISTS, Reviewer, Side};
use super::question::{Question, asked_in};
use super::record::{FramingRecord, Points, Record, Ruling};
use super::reply::{BadReply, Reply};
use super::turn::{Kind, Turn};
use super::{conclusion, judge, schedule};
use crate::text::line::{Line, capitalised, joined};
use crate::text::prose::Prose;

/// A reply with everything that the driver found out about it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckedReply {
    pub reply: Reply,
    /// What looking up each quote showed.
    pub checked: Vec<(Citation, Evidence)>,
    pub consultations: Vec<Consultation>,
    /// How long each concern's history was when the turn was asked for.
    pub seen: Vec<(ConcernId, usize)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Consultation {
    pub specialist: String,
    pub question: Line,
    pub spoken: CheckedReply,
}

impl CheckedReply {
    pub fn seen(debate: &Debate) -> Vec<(ConcernId, usize)> {
        debate.ledger.concerns.iter().map(|concern| (concern.id, concern.history.len())).collect()
    }

    pub fn evidence(&self, citations: &[Citation]) -> Vec<Evidence> {
        let checked = |citation| self.checked.iter().find(|(known, _)| known == citation);
        citations.iter().filter_map(checked).map(|(_, evidence)| evidence.clone()).collect()
    }
}

/// Returns a line on what changed.
pub fn apply(debate: &mut Debate, turn: &Turn, spoken: &CheckedReply) -> Result<String, BadReply> {
    let mut effects = Vec::new();
    for (index, asked) in spoken.consultations.iter().enumerate() {
        let child = turn.consultation(index + 1, &asked.specialist, asked.question.clone());
        let effect = take(debate, &child, &asked.spoken)?;
        effects.extend((!effect.is_empty()).then(|| format!("{}: {effect}", child.speaker)));
    }
    effects.push(take(debate, turn, spoken)?);
    effects.extend(pass(debate, turn));
    if turn.kind.is_speech() || matches!(turn.kind, Kind::Synthesis | Kind::Recheck) {
        effects.push(match debate.ledger.open_tally() {
            _ if debate.ledger.concerns.is_empty() && (debate.plan.format.has_sides() || turn.kind == Kind::Case) => {
                String::new()
            }
            open if open.is_empty() => "Nothing is open.".into(),
            open => format!("Now {}.", joined(open)),
        });
    }
    Ok(Line::new(&effects.join(" ")).to_string())
}

/// Fixes the framing. `edited` is the user's own summary, if any, after an optional `# Title` line.
pub fn confirm(debate: &mut Debate, edited: &str) {
    let edited = edited.trim();
    let (title, summary) = match edited.strip_prefix("# ") {
        Some(rest) => rest.split_once('\n').unwrap_or((rest, "")),
        // Where there are sides, the title is what they argue about.
        None if debate.plan.format.has_sides() => (edited.lines().next().unwrap_or_default(), edited),
        None => ("", edited),
    };
    let (title, summary) = (Line::new(title), Prose::verbatim(summary));
    if !title.is_empty() {
        debate.title = title;
    }
    if !summary.is_empty() {
        debate.proposal = summary;
    }
    debate.progress.framing = Framing::Confirmed;
}

/// Marks a turn as taken. Returns why the debate stops here, if `auto` says so.
pub fn pass(debate: &mut Debate, turn: &Turn) -> Option<String> {
    match turn.kind {
        Kind::Framing { .. } | Kind::Recheck => return None,
        Kind::Synthesis | Kind::Verdict => {
            debate.progress.concluded = true;
            debate.progress.turns.clear();
            return None;
        }
        _ => debate.progress.turns.push(turn.id.clone()),
    }
    if !turn.kind.is_speech() || !schedule::round_is_complete(debate, turn.round) {
        return None;
    }
    debate.progress.rounds = turn.round;
    debate.progress.turns.clear();
    let why = match debate.plan.auto {
        true if !brought_news(debate, turn.round) => "it brought no new concern or evidence",
        true if turn.round == debate.plan.rounds => "`auto` runs four rounds at most",
        _ => return None,
    };
    let stop = format!("Stopped after round {}: {why}.", turn.round);
    (debate.plan.rounds, debate.plan.auto) = (turn.round, false);
    debate.log.note(&stop);
    Some(stop)
}

fn brought_news(debate: &Debate, round: u32) -> bool {
    let raised_in = |history: &[Entry]| history.first().map(|entry| entry.moment.round);
    let concerns = || debate.ledger.concerns.iter();
    let new_concern = concerns()
        .any(|concern| raised_in(&concern.history) == Some(round) && !matches!(concern.status(), Status::Duplicate(_)));
    let earlier_speeches = debate.speeches.iter().filter(|speech| speech.round < round);
    let known =
        concerns().flat_map(|concern| &concern.evidence).chain(earlier_speeches.flat_map(|speech| &speech.evidence));
    let known: HashSet<&str> = known.map(|evidence| evidence.quote.as_str()).collect();
    let mut cited = debate.speeches.iter().filter(|speech| speech.round == round).flat_map(|speech| &speech.evidence);
    // Openings are news in themselves: no side has answered yet.
    let openings = round == 1 && debate.plan.format.has_sides();
    openings
        || new_concern
        || cited.any(|evidence| evidence.mark != Mark::NotFound && !known.contains(&*evidence.quote))
}

fn take(debate: &mut Debate, turn: &Turn, spoken: &CheckedReply) -> Result<String, BadReply> {
    let mut effect = Effect::default();
    match spoken.reply.record(&turn.kind)? {
        Record::Framing(record) => frame(debate, turn, record),
        Record::Points(points) => make_points(debate, turn, spoken, points, &mut effect),
        Record::FactCheck(record) => {
            let claims = record.claims.into_iter().zip(1..).map(|(claim, number)| {
                let evidence = spoken.evidence(&claim.evidence);
                Claim::new(number, claim, evidence)
            });
            debate.claims = claims.collect();
            debate.claims.sort_by_key(|claim| (claim.finding, claim.number));
            debate.claims.iter().for_each(|claim| effect.add(&claim.finding.to_string(), claim.id()));
        }
        Record::Judgement(record) => judge::apply(debate, &turn.view, &record),
        Record::Synthesis(record) => {
            rule(debate, turn, spoken, &record.rulings, &mut effect);
            conclusion::write_synthesis(debate, record);
        }
        Record::Verdict(record) => {
            rule(debate, turn, spoken, &record.rulings, &mut effect);
            conclusion::write_verdict(debate, record);
        }
    }
    Ok(effect.to_string())
}

fn frame(debate: &mut Debate, turn: &Turn, record: FramingRecord) {
    debate.title = record.title;
    debate.proposal = record.summary;
    if let Some(text) = record.question {
        ask(debate, turn, text);
        debate.progress.framing = Framing::Asked;
        return;
    }
    for Side { name, stance } in record.sides {
        let taken = debate.plan.sides.iter().any(|side| side.name.as_str().eq_ignore_ascii_case(name.as_str()));
        let name = if taken { Line::new(&format!("{name} {}", debate.plan.sides.len() + 1)) } else { name };
        debate.plan.sides.push(Side { name, stance });
    }
    let mut picked = HashSet::new();
    let picks = record.specialists.into_iter().filter(|name| picked.insert(name.clone())).take(FRAMED_SPECIALISTS);
    debate.plan.specialists.get_or_insert(picks.map(|name| Reviewer { name, round: 1 }).collect());
    debate.progress.framing = Framing::Unconfirmed;
}

fn make_points(debate: &mut Debate, turn: &Turn, spoken: &CheckedReply, points: Points, effect: &mut Effect) {
    let author = turn.author();
    rule(debate, turn, spoken, &points.rulings, effect);
    for concern in points.concerns {
        let (severity, evidence) = (concern.severity, spoken.evidence(&concern.evidence));
        let id = debate.ledger.raise(&author, concern, evidence);
        effect.add("raised", format!("{id} ({severity})"));
    }
    let mut changes = Vec::new();
    for change in points.changes {
        let mut met = change.concerns;
        met.sort();
        met.dedup();
        met.retain(|id| debate.ledger.offer_change(&author, *id, &change.change));
        met.iter().for_each(|id| effect.add("changes offered for", id.to_string()));
        changes.extend(met.is_empty().then_some(change.change));
    }
    if !turn.kind.is_speech() {
        return;
    }
    let mut prose = spoken.reply.prose();
    if let Some(text) = points.question.or_else(|| asked_in(&prose)) {
        effect.add("asked", ask(debate, turn, text));
    }
    if let Kind::Consultation { question, .. } = &turn.kind {
        prose = Prose::trusted(&format!("Asked: {}", question.markdown())).then(prose);
    }
    let (effect, evidence) = (Line::new(&effect.to_string()), spoken.evidence(&points.evidence));
    debate.speeches.push(Speech { round: turn.round, speaker: turn.speaker.clone(), prose, effect, changes, evidence });
}

fn rule(debate: &mut Debate, turn: &Turn, spoken: &CheckedReply, rulings: &[Ruling], effect: &mut Effect) {
    for ruling in rulings {
        let seen = spoken.seen.iter().find(|(id, _)| *id == ruling.concern).map_or(0, |(_, length)| *length);
        let Some(concern) = debate.ledger.get(ruling.concern) else { continue };
        // What a person changed while the model was thinking stands.
        if concern.history.iter().skip(seen).any(|entry| entry.by_person() && entry.act != Act::Raised) {
            continue;
        }
        match debate.ledger.rule(&turn.author(), ruling) {
            Some(Status::Duplicate(original)) => effect.add("merged", format!("{} into {original}", ruling.concern)),
            Some(Status::Open) => effect.add("kept open", ruling.concern.to_string()),
            Some(status) => effect.add(status.name(), ruling.concern.to_string()),
            None => {}
        }
    }
}

/// Returns the question's id. The same question is never put twice.
fn ask(debate: &mut Debate, turn: &Turn, text: Line) -> String {
    if let Some(known) = debate.questions.iter().find(|question| question.text == text) {
        return known.id();
    }
    let number = debate.questions.iter().map(|question| question.number).max().unwrap_or(0) + 1;
    let question = Question { number, asker: turn.speaker.clone(), round: turn.round, text, answer: Prose::default() };
    let id = question.id();
    debate.questions.push(question);
    id
}

/// What a turn did, grouped by verb: "Resolved C1, C2. Raised C3 (major)."
#[derive(Default)]
struct Effect(Vec<(String, Vec<String>)>);

impl Effect {
    fn add(&mut self, verb: &str, item: String) {
        match self.0.iter_mut().find(|(known, _)| known == verb) {
            Some((_, items)) if items.contains(&item) => {}
            Some((_, items)) => items.push(item),
            None => self.0.push((verb.to_owned(), vec![item])),
        }
    }
}

impl std::fmt::Display for Effect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let sentences = self.0.iter().map(|(verb, items)| format!("{} {}.", capitalised(verb), joined(items)));
        f.write_str(&sentences.collect::<Vec<_>>().join(" "))
    }
}
