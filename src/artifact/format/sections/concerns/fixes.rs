//! Writing each fix out once.
//!
//! A fix that is on offer has a `**Fix**` line, and its history entry leaves the words out. A fix that was turned down
//! or replaced is in the history only. Where several concerns share a fix, the first has its words and the others
//! say "Same as **C4**."

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::fields::Fields;
use crate::artifact::markdown::block::Block;
use crate::engine::concern::{Act, Concern, ConcernId, Entry};
use crate::engine::ledger::Author;
use crate::text::line::{Line, pattern};

/// Where a fix is written out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct Place {
    concern: ConcernId,
    in_history: bool,
    /// From 1, among the concern's Fix lines or among the fixes in its history.
    number: usize,
}

/// A fix as it is to be written.
pub struct Wording {
    pub words: Line,
    pub markdown: String,
}

/// What is written for one concern's fixes.
#[derive(Default)]
pub struct Fixes {
    pub on_offer: Vec<Wording>,
    /// By the index of the history entry.
    pub in_history: HashMap<usize, Wording>,
}

/// The fixes of each of `concerns`, which are in the order of the file.
pub fn word(concerns: &[&Concern]) -> Vec<Fixes> {
    let mut all: Vec<Fixes> = concerns.iter().map(|_| Fixes::default()).collect();
    // For each fix that is written out: where, and whether it is the only one there.
    let mut written: HashMap<&Line, (Place, bool)> = HashMap::new();
    for in_history in [false, true] {
        for (concern, fixes) in concerns.iter().zip(&mut all) {
            let on_offer = concern.fixes();
            let offers = concern
                .history
                .iter()
                .enumerate()
                .filter(|(_, entry)| entry.act.names_fix() && !entry.reason.is_empty());
            let is_on_offer = |entry: &Entry| on_offer.iter().any(|fix| std::ptr::eq(*fix, &entry.reason));
            let offers: Vec<(usize, &Entry)> = offers.filter(|(_, entry)| is_on_offer(entry) != in_history).collect();
            for (&(index, entry), number) in offers.iter().zip(1..) {
                let here = Place { concern: concern.id, in_history, number };
                let (place, is_alone) = *written.entry(&entry.reason).or_insert((here, offers.len() == 1));
                let wording = if place == here {
                    Wording { words: entry.reason.clone(), markdown: entry.reason.markdown() }
                } else {
                    reference(place, is_alone)
                };
                if in_history {
                    fixes.in_history.insert(index, wording);
                } else {
                    fixes.on_offer.push(wording);
                }
            }
        }
    }
    all
}

fn reference(place: Place, is_alone: bool) -> Wording {
    let which = match (place.in_history, is_alone) {
        (false, true) => String::new(),
        (false, false) => format!("fix {} of ", place.number),
        (true, _) => format!("earlier fix {} of ", place.number),
    };
    let markdown = format!("Same as {which}**{}**.", place.concern);
    Wording { words: Line::new(&markdown.replace('*', "")), markdown }
}

/// The place that `words`, which are in `block`, refer to. A model cannot forge the bold id.
fn referred_place(text: &str, block: &Block, words: &Line) -> Option<Place> {
    static REFERENCE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^Same as (?:(earlier )?fix ([0-9]+) of )?(C[0-9]+)\.$"));
    let parts = REFERENCE.captures(words.as_str())?;
    let id = parts.get(3)?.as_str();
    if !["**", "__"].iter().any(|bold| block.source(text).contains(&format!("{bold}{id}{bold}"))) {
        return None;
    }
    let number = parts.get(2).map_or(Some(1), |number| number.as_str().parse().ok())?;
    Some(Place { concern: id.parse().ok()?, in_history: parts.get(1).is_some(), number })
}

/// Every fix in the file, by its place.
pub struct WrittenFixes<'a> {
    text: &'a str,
    words: HashMap<Place, Line>,
}

impl<'a> WrittenFixes<'a> {
    pub fn of(text: &'a str, concerns: &[(ConcernId, Fields<'_>)]) -> Self {
        let mut words = HashMap::new();
        for (concern, fields) in concerns {
            let place = |in_history, number| Place { concern: *concern, in_history, number };
            words.extend(
                fields.fixes.iter().zip(1..).map(|(line, number)| (place(false, number), Line::new(&line.value()))),
            );
            let earlier = fields.history.iter().filter(|(_, entry)| entry.act.names_fix() && !entry.reason.is_empty());
            words.extend(earlier.zip(1..).map(|((_, entry), number)| (place(true, number), entry.reason.clone())));
        }
        Self { text, words }
    }

    /// A concern's history with the words of each fix filled in. A Fix line that no entry offered is `person`'s.
    pub fn history(&self, fields: &Fields<'_>, person: &Author) -> Vec<Entry> {
        let mut lines = fields.fixes.iter().map(|line| self.resolved(line, Line::new(&line.value())));
        let left_out =
            fields.history.iter().filter(|(_, entry)| entry.act.names_fix() && entry.reason.is_empty()).count();
        // If a person deleted a Fix line, the lines that are left belong to the latest offers.
        let mut deleted = left_out.saturating_sub(fields.fixes.len());
        let mut history = Vec::new();
        for (block, entry) in &fields.history {
            let mut entry = entry.clone();
            if entry.act.names_fix() && !entry.reason.is_empty() {
                entry.reason = self.resolved(block, entry.reason);
            } else if entry.act.names_fix() && deleted > 0 {
                deleted -= 1;
            } else if entry.act.names_fix() {
                entry.reason = lines.next().unwrap_or_default();
            }
            history.push(entry);
        }
        history.extend(lines.map(|fix| person.entry(Act::ChangeOffered, None, fix)));
        history
    }

    fn resolved(&self, block: &Block, words: Line) -> Line {
        referred_place(self.text, block, &words).and_then(|place| self.words.get(&place).cloned()).unwrap_or(words)
    }
}
