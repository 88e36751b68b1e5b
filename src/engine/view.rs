//! What one speaker sees of the debate so far: the transcript and the ledger.

use std::collections::HashMap;
use std::fmt::Write;

use super::concern::{Act, Concern, Entry, Moment, Phase};
use super::debate::{Debate, Speech};
use super::speaker::Speaker;
use super::turn::{Turn, View};
use super::turns::judgement::letter;

/// Ledger entries, by the round and actor of the speech that made them.
type Entries<'a> = HashMap<(u32, &'a Speaker), Vec<(&'a Concern, &'a Entry)>>;

pub struct Seen {
    /// One block for each speech. A block never changes, so prompt caches keep it.
    pub transcript: Vec<String>,
    /// Each concern's standing, with whatever about it the transcript does not hold.
    pub ledger: String,
}

/// Rounds up to `omitted_rounds` give way to the ledger.
pub fn seen(debate: &Debate, turn: &Turn, omitted_rounds: u32) -> Seen {
    let mut entries = Entries::new();
    for concern in &debate.ledger.concerns {
        for entry in concern.history.iter().filter(|entry| entry.moment.phase == Phase::Round) {
            entries.entry((entry.moment.round, &entry.actor)).or_default().push((concern, entry));
        }
    }
    let speeches = visible(debate, turn).into_iter().filter(|(speech, _)| speech.round > omitted_rounds);
    let transcript = speeches.map(|(speech, label)| {
        let made = entries.remove(&(speech.round, &speech.speaker)).unwrap_or_default();
        let block = block(speech, &label, &made);
        anonymised(block, &turn.view)
    });
    let transcript = transcript.collect();
    let in_transcript = |entry: &Entry| {
        entry.moment.phase == Phase::Round && !entries.contains_key(&(entry.moment.round, &entry.actor))
    };
    let ledger = match turn.view {
        View::Blind if turn.kind.is_speech() => found_by_review(debate),
        View::Blind => String::new(),
        _ => debate.ledger.concerns.iter().map(|concern| standing(concern, &in_transcript)).collect(),
    };
    Seen { transcript, ledger }
}

/// A blind specialist is shown what an earlier review found, so that it is not found and paid for again.
fn found_by_review(debate: &Debate) -> String {
    let is_from_review =
        |entry: &Entry| matches!(entry.moment, Moment { round: 0, phase: Phase::Review | Phase::Recheck });
    let known = debate.ledger.concerns.iter().filter(|concern| concern.history.first().is_some_and(is_from_review));
    known
        .map(|concern| {
            format!("- {} is known, so do not raise it again: {} {}\n", concern.id, concern.title, concern.why)
        })
        .collect()
}

fn visible<'a>(debate: &'a Debate, turn: &Turn) -> Vec<(&'a Speech, String)> {
    let named = |speech: &'a Speech| (speech, speech.speaker.to_string());
    let speeches = debate.speeches.iter();
    let order = match &turn.view {
        View::Blind | View::Ledger => return Vec::new(),
        View::Everything => return speeches.map(named).collect(),
        View::EarlierRounds => return speeches.filter(|speech| speech.round < turn.round).map(named).collect(),
        View::Anonymous(order) => order,
    };
    let place = |speech: &Speech| match speech.speaker {
        Speaker::Side { index, .. } => order.iter().position(|side| *side == index),
        _ => None,
    };
    let mut speeches: Vec<&Speech> = speeches.collect();
    speeches.sort_by_key(|speech| (speech.round, place(speech)));
    let label = |speech: &Speech| match (place(speech), &speech.speaker) {
        (Some(place), _) => format!("Side {}", letter(place)),
        // A consultation's full label would name the side that asked.
        (None, Speaker::Specialist { name, .. }) => name.to_string(),
        (None, speaker) => speaker.to_string(),
    };
    speeches.into_iter().map(|speech| (speech, label(speech))).collect()
}

/// Speakers of a `versus` call each other FOR and AGAINST.
fn anonymised(text: String, view: &View) -> String {
    let View::Anonymous(order) = view else { return text };
    let named = |side: usize| format!("Side {}", letter(order.iter().position(|index| *index == side).unwrap_or(0)));
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric());
    let rename = |word: &str| match word.trim_end_matches(|c: char| !c.is_alphanumeric()) {
        "FOR" => word.replacen("FOR", &named(0), 1),
        "AGAINST" => word.replacen("AGAINST", &named(1), 1),
        _ => word.to_owned(),
    };
    if order.len() == 2 { words.map(rename).collect() } else { text }
}

fn block(speech: &Speech, label: &str, entries: &[(&Concern, &Entry)]) -> String {
    let mut text = format!("## Round {}: {label}\n\n{}\n", speech.round, speech.prose.as_str());
    let mut recorded = String::new();
    for (concern, entry) in entries {
        let graded = entry.severity.map(|severity| format!(" as {severity}")).unwrap_or_default();
        let _ = match entry.act {
            Act::Raised => write!(recorded, "- {} raised{graded}: {}\n{}", concern.id, concern.title, details(concern)),
            act => writeln!(recorded, "- {} {}{graded}: {}", concern.id, act.verb().to_lowercase(), entry.reason),
        };
    }
    recorded.extend(speech.changes.iter().map(|change| format!("- Change offered: {change}\n")));
    recorded.extend(speech.evidence.iter().map(|evidence| format!("- Evidence: {evidence}\n")));
    if !recorded.is_empty() {
        let _ = write!(text, "\n### Recorded\n{recorded}");
    }
    text
}

fn details(concern: &Concern) -> String {
    let fields = [("Why", &concern.why), ("Settled when", &concern.settled_when)];
    let fields =
        fields.into_iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("  {name}: {text}\n"));
    fields.chain(concern.evidence.iter().map(|evidence| format!("  Evidence: {evidence}\n"))).collect()
}

fn standing(concern: &Concern, in_transcript: &dyn Fn(&Entry) -> bool) -> String {
    let mut text = format!("- {} [{}, {}]", concern.id, concern.severity(), concern.status());
    let introduced = concern.history.first().is_some_and(in_transcript);
    if concern.stands() || !introduced {
        let _ = write!(text, " {}", concern.title);
    }
    text.push('\n');
    if concern.stands() && !introduced {
        text.push_str(&details(concern));
    }
    if !concern.remarks.is_empty() {
        let _ = writeln!(text, "  A person wrote: {}", concern.remarks.plain());
    }
    let on_offer = if concern.stands() { concern.changes() } else { Vec::new() };
    let matters =
        |entry: &&Entry| entry.by_person() || concern.ruling() == Some(entry) || on_offer.contains(&&entry.reason);
    for entry in concern.history.iter().filter(|entry| !in_transcript(entry)).filter(matters) {
        let _ = writeln!(text, "  {entry}");
    }
    text
}
