//! How a debate differs from the same debate at the base.

use serde::Serialize;

use super::commitments;
use super::pairing::{Pairing, plain_title};
use super::report::{FilePath, Finding, Level, Rule};
use super::update::STILL_APPLIES;
use crate::artifact::Lines;
use crate::engine::concern::{Act, Concern, ConcernId, Entry, Status};
use crate::engine::debate::Debate;
use crate::text::line::{Line, counted, joined};

#[derive(Debug, Serialize)]
pub struct Change {
    pub concern: Option<ConcernId>,
    pub text: Line,
    pub by_hand: bool,
    /// Whether the check shows it to the reviewer. Other changes are only in the comment and the JSON.
    #[serde(skip)]
    is_finding: bool,
    /// Set for a change that fails the check: how to put it right.
    #[serde(skip)]
    remedy: Option<String>,
}

impl Change {
    /// A change that the program or a model made.
    pub fn routine(text: &str) -> Self {
        Self { concern: None, text: Line::new(text), by_hand: false, is_finding: false, remedy: None }
    }

    pub fn noteworthy(text: &str) -> Self {
        Self { is_finding: true, ..Self::routine(text) }
    }

    pub fn by_hand(text: &str) -> Self {
        Self { by_hand: true, ..Self::noteworthy(text) }
    }

    pub fn forbidden(text: &str, remedy: &str) -> Self {
        Self { remedy: Some(remedy.to_owned()), ..Self::by_hand(text) }
    }

    pub fn about(self, concern: ConcernId) -> Self {
        Self { concern: Some(concern), ..self }
    }

    pub fn finding(&self, file: &FilePath, lines: &Lines<'_>) -> Option<Finding> {
        if !self.is_finding {
            return None;
        }
        let line = self.concern.map_or_else(|| lines.summary(), |id| lines.concern(id));
        let level = if self.remedy.is_some() { Level::Error } else { Level::Note };
        Some(file.finding(line, level, Rule::Changed, self.text.as_str(), self.remedy.as_deref().unwrap_or_default()))
    }
}

/// `before` is `None` for a debate that the branch added.
pub fn between(before: Option<&Debate>, now: &Debate) -> Vec<Change> {
    let mut changes = Vec::new();
    if let Some(before) = before {
        changes.extend(to_the_whole(before, now));
        changes.extend(to_the_ledger(before, now));
    } else {
        changes.extend(now.ledger.concerns.iter().flat_map(hand_edits_in_a_new_debate));
    }
    let is_new = |note: &&Line| before.is_none_or(|before| !before.log.notes.contains(note));
    let waivers = now.log.notes.iter().filter(|note| note.as_str().starts_with(STILL_APPLIES)).filter(is_new);
    changes.extend(waivers.map(|note| Change::by_hand(note.as_str())));
    if let Some(reason) = &now.closed
        && before.is_none_or(|before| before.closed.is_none())
    {
        changes.push(Change::by_hand(&format!("The debate was closed{}: {reason}", with_standing(now))));
    }
    changes
}

/// ", with C1 (blocker) standing", or nothing.
pub fn with_standing(debate: &Debate) -> String {
    let standing = debate.ledger.ranked().into_iter().filter(|concern| concern.stands());
    let broken = commitments::broken(debate).map(|(concern, _)| concern).filter(|concern| !concern.stands());
    let names = joined(standing.chain(broken).map(name));
    if names.is_empty() { names } else { format!(", with {names} standing") }
}

/// "C1 (blocker)".
pub fn name(concern: &Concern) -> String {
    format!("{} ({})", concern.id, concern.severity())
}

fn to_the_whole(before: &Debate, now: &Debate) -> Vec<Change> {
    let mut changes = Vec::new();
    if before.outcome_label() != now.outcome_label() {
        let text = format!("The outcome went from {} to {}", before.outcome_label(), now.outcome_label());
        changes.push(Change::routine(&text));
    }
    if let Some(added @ 1..) = now.progress.rounds.checked_sub(before.progress.rounds) {
        changes.push(Change::routine(&format!("{} added", counted(added as usize, "round"))));
    }
    if before.subject.fingerprint.is_some() && now.subject.fingerprint.is_none() {
        changes.push(Change::forbidden(
            "The record of which text was debated is gone",
            "Restore the closing comment from the base.",
        ));
    } else if before.subject.has_changed_to(&now.subject) {
        changes.push(Change::routine("It now covers a revised proposal"));
    }
    changes
}

fn to_the_ledger(before: &Debate, now: &Debate) -> Vec<Change> {
    let Pairing { earlier, lost } = Pairing::of(&before.ledger, &now.ledger);
    let mut changes: Vec<Change> = lost.into_iter().map(|concern| missing(concern, now)).collect();
    for concern in &now.ledger.concerns {
        let found = match earlier.get(&concern.id) {
            Some(earlier) => to_one_concern(earlier, concern),
            None => raised(concern).into_iter().chain(since_entry(concern, 1)).collect(),
        };
        changes.extend(found.into_iter().map(|change| change.about(concern.id)));
    }
    changes
}

fn missing(lost: &Concern, now: &Debate) -> Change {
    let text = format!("{} is missing from the ledger: {}", name(lost), lost.title);
    let change = if now.ledger.get(lost.id).is_some() {
        let remedy = format!(
            "Copy it back from the base, and take the id off the other {}'s title so that it gets a new one. \
             If you only reworded the title, restore it.",
            lost.id
        );
        Change::forbidden(&format!("{text}. That concern of the base is gone, and another has its id"), &remedy)
    } else {
        let remedy = "Restore it from the base. To set a concern aside, write `accepted: REASON` on its Status line.";
        Change::forbidden(&text, remedy)
    };
    change.about(lost.id)
}

fn to_one_concern(before: &Concern, now: &Concern) -> Vec<Change> {
    let is_new = |entry: &&Entry| !before.history.contains(entry);
    let mut changes = Vec::new();
    if before.id != now.id {
        changes.push(Change::by_hand(&format!("{} was renumbered, and is now {}", before.id, now.id)));
    }
    if plain_title(before) != plain_title(now) {
        changes.push(Change::by_hand(&format!("{} was retitled by hand. It was: {}", now.id, before.title)));
    }
    if before.status() != now.status() {
        let what = format!("{} went from {} to {}", name(now), before.status(), now.status());
        changes.push(explained(&what, now.ruling().filter(is_new), now.status() != Status::Open));
    }
    if before.severity() != now.severity() {
        let grading = now.history.iter().rfind(|entry| entry.severity.is_some()).filter(is_new);
        let grading = grading.filter(|entry| entry.act != Act::Raised || !entry.reason.is_empty());
        let what = format!("{} went from {} to {}", now.id, before.severity(), now.severity());
        changes.push(explained(&what, grading, now.severity() > before.severity()));
    }
    changes
}

/// `cause` is the new history entry behind the change. If there is none, someone rewrote the old entries.
fn explained(what: &str, cause: Option<&Entry>, eases_the_check: bool) -> Change {
    let Some(entry) = cause else {
        if eases_the_check {
            let remedy = "Restore its history from the base, then give a reason on its Status or Severity line.";
            return Change::forbidden(&format!("{what} by hand, with no reason"), remedy);
        }
        return Change::by_hand(&format!("{what} by hand"));
    };
    let reason = if entry.reason.is_empty() { String::new() } else { format!(": {}", entry.reason) };
    if entry.by_person() {
        Change::by_hand(&format!("{what} by hand{reason}"))
    } else {
        Change::routine(&format!("{what}, by {}{reason}", entry.actor.in_sentence()))
    }
}

fn raised(concern: &Concern) -> Option<Change> {
    let first = concern.history.first()?;
    let name = format!("{} ({})", concern.id, first.severity.unwrap_or(concern.severity()));
    Some(if first.by_person() {
        Change::by_hand(&format!("{name} was added by hand: {}", concern.title))
    } else {
        Change::routine(&format!("{name} was raised by {}: {}", first.actor.in_sentence(), concern.title))
    })
}

/// What happened to the concern after the first `count` entries of its history.
fn since_entry(concern: &Concern, count: usize) -> Vec<Change> {
    let history = concern.history.iter().take(count).cloned().collect();
    to_one_concern(&Concern { history, ..concern.clone() }, concern)
}

/// When the whole debate is new, listing all that the models did would only repeat it.
fn hand_edits_in_a_new_debate(concern: &Concern) -> Vec<Change> {
    let first_edit = concern.history.iter().position(Entry::by_person).unwrap_or(concern.history.len());
    let changes = raised(concern).into_iter().chain(since_entry(concern, first_edit.max(1)));
    changes.filter(|change| change.by_hand).map(|change| change.about(concern.id)).collect()
}
