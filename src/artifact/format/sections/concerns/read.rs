//! Reading the ledger. Where a Status or Severity line differs from the history, a person changed it.

use std::collections::{HashMap, HashSet};

use super::fields::{self, Fields};
use super::fixes::WrittenFixes;
use super::typed;
use crate::artifact::format::layout::{Entry, Layout, Placed, leading_id};
use crate::artifact::format::meta::Meta;
use crate::artifact::format::section::Section;
use crate::artifact::format::speakers::Speakers;
use crate::artifact::markdown::block::{Block, Shape};
use crate::artifact::problem::{Problems, WarningKind};
use crate::engine::concern::{Act, Concern, ConcernId, MAX_ID, Moment, Phase, Status};
use crate::engine::ledger::{Author, Ledger};
use crate::engine::speaker::Speaker;
use crate::text::line::Line;
use crate::text::prose::Prose;

const STATUSES: &str = "Write `open`, `accepted: REASON`, `resolved: REASON` or `duplicate of C1`.";
const NEW_CONCERN: &str = "A new concern starts with a heading, as in `### Refunds share the queue`.";

/// The ledger, in the order of its ids, and for each of its concerns the place in the file.
pub fn read(
    text: &str,
    layout: &Layout,
    speakers: &Speakers,
    meta: &Meta,
    problems: &mut Problems<'_>,
) -> (Ledger, Vec<usize>) {
    let person = Author { moment: Moment { round: meta.progress.rounds, phase: Phase::Edit }, actor: Speaker::Person };
    let entries: Vec<Entry<'_>> = layout.entries(Section::Concerns).collect();
    let ids = ids(&entries, &meta.concerns, problems);
    let written: Vec<(ConcernId, Fields<'_>)> =
        ids.iter().copied().zip(entries.iter().map(|entry| Fields::of(entry.blocks))).collect();
    let fixes = WrittenFixes::of(text, &written);
    let mut ledger = Ledger { concerns: Vec::new(), priority: meta.priority.clone() };
    for (entry, (id, fields)) in entries.iter().zip(&written) {
        let mut history = fixes.history(fields, &person);
        for entry in &mut history[..fields.history.len()] {
            entry.actor = speakers.in_sentence(&entry.actor.to_string());
        }
        let remarks: Vec<&str> = fields.remarks.iter().map(|block| block.source(text)).collect();
        let mut concern = Concern {
            id: *id,
            title: Line::new(leading_id(&entry.heading.text, 'C').map_or(&entry.heading.text, |(_, title)| title)),
            why: fields.why.clone(),
            settled_when: fields.settled_when.clone(),
            evidence: fields.evidence.clone(),
            remarks: Prose::trusted(&remarks.join("\n\n")),
            history,
        };
        take_edits(&mut concern, fields, &person, problems);
        ledger.concerns.push(concern);
    }
    let loose = layout.get(Section::Concerns).map_or(&[][..], Placed::before_entries);
    if let Some(item) = loose.iter().find(|block| block.shape == Shape::Item) {
        problems.at(item.range.start, "this bullet belongs to no concern", NEW_CONCERN);
    }
    let section_start = layout.get(Section::Concerns).map_or(0, |placed| placed.heading.range.start);
    let present: HashSet<&ConcernId> = ids.iter().collect();
    for id in meta.concerns.iter().filter(|id| !present.contains(id)) {
        let hint = "Restore it from git. To set a concern aside, write `accepted: REASON` on its Status line.";
        problems.at(section_start, format!("{id} is missing from the ledger"), hint);
    }
    check_duplicates(&mut ledger, &entries, &person, problems);
    let mut places: Vec<usize> = (0..ids.len()).collect();
    places.sort_by_key(|place| ids[*place]);
    ledger.concerns.sort_by_key(|concern| concern.id);
    (ledger, places)
}

/// The id of each entry. One that a person added without an id gets the next that was never `given_out`.
fn ids(entries: &[Entry<'_>], given_out: &[ConcernId], problems: &mut Problems<'_>) -> Vec<ConcernId> {
    let typed_number = |entry: &Entry<'_>| leading_id(&entry.heading.text, 'C').map(|(number, _)| number);
    let mut highest = entries.iter().filter_map(typed_number).chain(given_out.iter().map(|id| id.0)).max().unwrap_or(0);
    let mut seen = HashSet::new();
    let id = |entry: &Entry<'_>| {
        let at = entry.heading.range.start;
        let number = typed_number(entry).unwrap_or_else(|| {
            if !entry.heading.text.contains(char::is_alphanumeric) {
                problems.at(at, "this concern has no title", NEW_CONCERN);
            }
            highest += 1;
            highest
        });
        if !seen.insert(number) {
            let hint = "Keep one of the two, or take the id off the other's title and it gets a new one.";
            problems.at(at, format!("C{number} appears twice"), hint);
        } else if number > MAX_ID {
            problems.at(at, format!("ids end at C{MAX_ID}"), "Start another debate with --new.");
        }
        ConcernId(number)
    };
    entries.iter().map(id).collect()
}

/// Adds to the history whatever a person has changed on the Severity and Status lines.
fn take_edits(concern: &mut Concern, fields: &Fields<'_>, person: &Author, problems: &mut Problems<'_>) {
    for repeated in [&fields.status, &fields.severity].into_iter().filter_map(|lines| lines.get(1)) {
        let message = format!("{} has this line twice", concern.id);
        problems.at(repeated.range.start, message, format!("Keep one of the two. {NEW_CONCERN}"));
    }
    if fields.history.is_empty() {
        let severity = fields.severity.first().and_then(|line| fields::severity(line));
        let severity = severity.or_else(|| Some((typed::severity_in_title(concern.title.as_str())?, Line::default())));
        let (severity, reason) = severity.unwrap_or((concern.severity(), Line::default()));
        concern.history.insert(0, person.entry(Act::Raised, Some(severity), reason));
    }
    if let Some(line) = fields.severity.first() {
        take_severity(concern, line, person, problems);
    }
    if let Some(line) = fields.status.first() {
        take_status(concern, line, person, problems);
    }
}

/// Whether the history lacks these words of a person's. They go there before their line is rewritten.
fn is_new(concern: &Concern, reason: &Line) -> bool {
    !reason.is_empty() && !concern.has_reason(reason)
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
    if severity > concern.severity() && fields::has_conditional_severity(line) {
        let message =
            format!("{} is still {}, because its new severity depends on a condition", concern.id, concern.severity());
        let hint = format!("Once the condition is met, write `{severity}: REASON`.");
        problems.warn(line.range.start, WarningKind::Conditional(concern.id), message, hint);
    } else if severity > concern.severity() && reason.is_empty() {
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
    if let Some(words) = fields::conditional_status(line) {
        let message = format!("{} still stands, because \"{words}\" depends on a condition", concern.id);
        let hint = format!("Once the condition is met, write `{status}: REASON`.");
        problems.warn(line.range.start, WarningKind::Conditional(concern.id), message, hint);
        if !concern.stands() {
            concern.history.push(person.entry(Act::Ruled(Status::Open), None, words));
        }
        return;
    }
    let graded = typed::after_label(reason.as_str(), "severity").and_then(typed::severity);
    if graded.is_some_and(|(severity, _)| severity != concern.severity()) {
        let message = format!("{} has its severity on its Status line", concern.id);
        return problems.at(line.range.start, message, "Give `Severity:` a line of its own.");
    }
    let changed = status != concern.status();
    if changed && reason.is_empty() && !matches!(status, Status::Open | Status::Duplicate(_)) {
        let message = format!("{} is marked {} with no reason", concern.id, status.wording());
        problems.at(line.range.start, message, format!("Write `{}: REASON`.", status.wording()));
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
