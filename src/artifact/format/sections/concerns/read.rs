//! Reading the ledger. Where a Status or Severity line differs from the history, a person changed it.

use std::collections::{HashMap, HashSet};

use super::fields::{self, Fields};
use super::typed;
use crate::artifact::block::{Block, Shape};
use crate::artifact::layout::{Entry, Layout, Placed, leading_id};
use crate::artifact::problem::Problems;
use crate::artifact::section::Section;
use crate::artifact::speakers::Speakers;
use crate::engine::concern::{Act, Concern, ConcernId, MAX_ID, Moment, Phase, Status};
use crate::engine::ledger::{Author, Ledger};
use crate::engine::speaker::Speaker;
use crate::text::line::Line;
use crate::text::prose::Prose;

const STATUSES: &str = "Write `open`, `accepted: REASON`, `resolved: REASON` or `duplicate of C1`.";
const NEW_CONCERN: &str = "A new concern starts with a heading, as in `### Refunds share the queue`.";

/// `written` lists the concerns that the program last wrote, and `round` is the last complete round.
pub fn read(
    text: &str,
    layout: &Layout,
    speakers: &Speakers,
    written: &[ConcernId],
    round: u32,
    problems: &mut Problems<'_>,
) -> Ledger {
    let person = Author { moment: Moment { round, phase: Phase::Edit }, actor: Speaker::Person };
    let entries: Vec<Entry<'_>> = layout.entries(Section::Concerns).collect();
    let given = entries.iter().filter_map(|entry| leading_id(&entry.heading.text, 'C')).map(|(number, _)| number);
    let mut highest = given.chain(written.iter().map(|id| id.0)).max().unwrap_or(0);
    let (mut ledger, mut ids) = (Ledger::default(), HashSet::new());
    for entry in &entries {
        let (number, title) = leading_id(&entry.heading.text, 'C').unwrap_or_else(|| {
            highest += 1;
            (highest, &entry.heading.text)
        });
        let id = ConcernId(number);
        if problems.is_full() {
            return ledger;
        } else if !title.contains(char::is_alphanumeric) && leading_id(&entry.heading.text, 'C').is_none() {
            problems.at(entry.heading.range.start, "this concern has no title", NEW_CONCERN);
        }
        if !ids.insert(id) {
            let hint = "Keep one of the two, or take the id off the other's title and it gets a new one.";
            problems.at(entry.heading.range.start, format!("{id} appears twice"), hint);
        } else if number > MAX_ID {
            problems.at(entry.heading.range.start, format!("ids end at C{MAX_ID}"), "Start another debate with --new.");
        }
        ledger.concerns.push(concern(text, id, title, entry, speakers, &person, problems));
    }
    let loose = layout.get(Section::Concerns).map_or(&[][..], Placed::before_entries);
    if let Some(item) = loose.iter().find(|block| block.shape == Shape::Item) {
        problems.at(item.range.start, "this bullet belongs to no concern", NEW_CONCERN);
    }
    let section_start = layout.get(Section::Concerns).map_or(0, |placed| placed.heading.range.start);
    for id in written.iter().filter(|id| !ids.contains(id)) {
        let hint = "Restore it from git. To set a concern aside, write `accepted: REASON` on its Status line.";
        problems.at(section_start, format!("{id} is missing from the ledger"), hint);
    }
    check_duplicates(&mut ledger, &entries, &person, problems);
    ledger
}

fn concern(
    text: &str,
    id: ConcernId,
    title: &str,
    entry: &Entry<'_>,
    speakers: &Speakers,
    person: &Author,
    problems: &mut Problems<'_>,
) -> Concern {
    let fields = Fields::of(entry.blocks);
    for repeated in [&fields.status, &fields.severity].into_iter().filter_map(|lines| lines.get(1)) {
        problems.at(
            repeated.range.start,
            format!("{id} has this line twice"),
            format!("Keep one of the two. {NEW_CONCERN}"),
        );
    }
    let remarks: Vec<&str> = fields.remarks.iter().map(|block| block.source(text)).collect();
    let mut concern = Concern {
        id,
        title: Line::new(title),
        why: fields.why,
        settled_when: fields.settled_when,
        evidence: fields.evidence,
        remarks: Prose::trusted(&remarks.join("\n\n")),
        history: fields.history,
    };
    for entry in &mut concern.history {
        entry.actor = speakers.in_sentence(&entry.actor.to_string());
    }
    if concern.history.is_empty() {
        let severity = fields.severity.first().and_then(|line| fields::severity(line));
        let severity = severity.or_else(|| Some((typed::severity_in_title(title)?, Line::default())));
        let (severity, reason) = severity.unwrap_or((concern.severity(), Line::default()));
        concern.history.push(person.entry(Act::Raised, Some(severity), reason));
    }
    if let Some(line) = fields.severity.first() {
        take_severity(&mut concern, line, person, problems);
    }
    if let Some(line) = fields.status.first() {
        take_status(&mut concern, line, person, problems);
    }
    concern
}

/// Whether the history lacks these words of a person's. They go there before their line is rewritten.
fn is_new(concern: &Concern, reason: &Line) -> bool {
    !reason.is_empty() && !concern.history.iter().any(|entry| entry.reason == *reason)
}

fn take_severity(concern: &mut Concern, line: &Block, person: &Author, problems: &mut Problems<'_>) {
    let Some((severity, reason)) = fields::severity(line) else {
        let message = format!("{} has no known severity", concern.id);
        return problems.at(line.range.start, message, "Write `blocker`, `major` or `minor`.");
    };
    if concern.history.iter().all(|entry| entry.severity.is_none())
        && let Some(first) = concern.history.first_mut()
    {
        first.severity = Some(severity);
    }
    if severity > concern.severity() && reason.is_empty() {
        let message = format!("{} is downgraded from {} with no reason", concern.id, concern.severity());
        problems.at(line.range.start, message, format!("Write `{severity}: REASON`."));
    } else if severity != concern.severity() || is_new(concern, &reason) {
        concern.history.push(person.entry(Act::Regraded, Some(severity), reason));
    }
}

fn take_status(concern: &mut Concern, line: &Block, person: &Author, problems: &mut Problems<'_>) {
    let Some((status, reason)) = fields::status(line) else {
        return problems.at(line.range.start, format!("{} has no known status", concern.id), STATUSES);
    };
    let graded = typed::after_label(reason.as_str(), "severity").and_then(typed::severity);
    if graded.is_some_and(|(severity, _)| severity != concern.severity()) {
        let message = format!("{} has its severity on its Status line", concern.id);
        return problems.at(line.range.start, message, "Give `Severity:` a line of its own.");
    }
    let changed = status != concern.status();
    if changed && reason.is_empty() && !matches!(status, Status::Open | Status::Duplicate(_)) {
        let message = format!("{} is marked {status} with no reason", concern.id);
        problems.at(line.range.start, message, format!("Write `{status}: REASON`."));
    } else if changed || is_new(concern, &reason) {
        concern.history.push(person.entry(Act::Ruled(status), None, reason));
    }
}

/// The concern at the end of each chain of duplicates, found from that end so that long chains cost no more.
fn originals(ledger: &Ledger) -> HashMap<ConcernId, ConcernId> {
    let (mut copies, mut reached) = (HashMap::<ConcernId, Vec<ConcernId>>::new(), Vec::new());
    for concern in &ledger.concerns {
        match concern.status() {
            Status::Duplicate(named) => copies.entry(named).or_default().push(concern.id),
            _ => reached.push((concern.id, concern.id)),
        }
    }
    let mut originals = HashMap::new();
    while let Some((id, original)) = reached.pop() {
        originals.insert(id, original);
        reached.extend(copies.remove(&id).into_iter().flatten().map(|copy| (copy, original)));
    }
    originals
}

fn check_duplicates(ledger: &mut Ledger, entries: &[Entry<'_>], person: &Author, problems: &mut Problems<'_>) {
    let originals = originals(ledger);
    for (index, entry) in entries.iter().enumerate() {
        let concern = &ledger.concerns[index];
        let Status::Duplicate(named) = concern.status() else { continue };
        let (id, severity) = (concern.id, concern.severity());
        let just_merged = concern.history.len() > Fields::of(entry.blocks).history.len();
        match originals.get(&id).copied() {
            Some(original) if just_merged => ledger.take_severity(person, original, id, severity),
            Some(_) => {}
            None => {
                let message = format!("{id} is a duplicate of {named}, which leads to no concern of its own");
                problems.at(entry.heading.range.start, message, "Name a concern that is not itself a duplicate.");
            }
        }
    }
}
