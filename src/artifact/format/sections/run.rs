//! The text that follows from the ledger and the run log, and is worked out again at every save.

use super::block::blocks;
use super::section::Section;
use crate::engine::concern::{Concern, Phase, Status};
use crate::engine::conclusion::{Part, or_none};
use crate::engine::debate::Debate;
use crate::engine::run_log::Voice;
use crate::engine::speaker::specialist_label;
use crate::text::line::{Line, counted, joined};
use crate::text::prose::Prose;

const SUMMARY_CONCERNS: usize = 5;

/// The quote under the title. `next_steps` is that section as it will stand, ticks and all.
pub fn summary(debate: &Debate, next_steps: &str) -> String {
    let mut points = Vec::new();
    points.extend(debate.closed.iter().map(|reason| format!("Closed: {reason}")));
    points.extend(debate.log.caveats.iter().map(Line::to_string));
    points.extend(
        debate.waiting_questions().map(|question| format!("{} waits for an answer: {}", question.id(), question.text)),
    );
    if let Some(verdict) = debate.verdict.as_ref().filter(|_| debate.is_finished()) {
        points.extend([verdict.conclusion.to_string(), format!("Would flip it: {}", verdict.would_flip)]);
    }
    let standing: Vec<&Concern> = debate.ledger.ranked().into_iter().filter(|concern| concern.stands()).collect();
    points.extend(standing.iter().take(SUMMARY_CONCERNS).map(|concern| {
        let state = if concern.status() == Status::Addressed { ", change to adopt" } else { "" };
        format!("{} ({}{state}) {}", concern.id, concern.severity(), concern.title)
    }));
    if let Some(rest) = standing.get(SUMMARY_CONCERNS..).filter(|rest| !rest.is_empty()) {
        points.push(format!(
            "Also standing: {}",
            joined(rest.iter().map(|concern| format!("{} ({})", concern.id, concern.severity())))
        ));
    }
    let first_step = blocks(next_steps, 0).into_iter().find(|step| step.ticked == Some(false));
    // Once a revision has settled everything, the old advice would mislead.
    let advice_holds = debate.is_finished() && (!standing.is_empty() || !was_rechecked(debate));
    points.extend(first_step.filter(|_| advice_holds).map(|step| format!("Do first: {}", step.text)));
    if !debate.subject.unseen.is_empty() {
        points.push(format!("Not seen: {}", joined(&debate.subject.unseen)));
    }
    let points: String = points.iter().map(|point| format!("\n> - {}", Line::new(point).markdown())).collect();
    let gap = if points.is_empty() { "" } else { "\n>" };
    format!("> **{}**: {}{gap}{points}", Line::new(&debate.outcome_label()).markdown(), debate.outcome_detail())
}

fn was_rechecked(debate: &Debate) -> bool {
    let mut entries = debate.ledger.concerns.iter().flat_map(|concern| &concern.history);
    entries.any(|entry| entry.moment.phase == Phase::Recheck && entry.moment.round == debate.progress.rounds)
}

/// `None` where the section is not derived, or has no place in this debate yet.
pub fn body(debate: &Debate, section: Section) -> Option<Prose> {
    let synthesised = debate.parts.contains_key(&Part::RefinedProposal);
    let list = match section {
        Section::Run => return Some(run(debate)),
        Section::ResolvedWeaknesses => resolved(debate),
        Section::OpenQuestions => remaining(debate),
        _ => return None,
    };
    match debate.verdict {
        Some(_) => Some(list),
        None => synthesised.then(|| or_none(list)),
    }
}

fn resolved(debate: &Debate) -> Prose {
    let how = |concern: &Concern| {
        let reason = concern.ruling().map(|ruling| ruling.reason.to_string()).unwrap_or_default();
        match concern.status() {
            Status::Open | Status::Accepted | Status::Duplicate(_) => None,
            Status::Resolved => Some(reason),
            Status::Addressed if concern.changes().is_empty() => Some(format!("a change to adopt. {reason}")),
            Status::Addressed => Some("a change to adopt, listed above.".into()),
        }
    };
    let merged = debate.ledger.concerns.iter().filter_map(|concern| match concern.status() {
        Status::Duplicate(original) => Some(format!("{} into {original}", concern.id)),
        _ => None,
    });
    let merged = Some(joined(merged))
        .filter(|merged| !merged.is_empty())
        .map(|merged| format!("Merged as duplicates: {merged}."));
    let met = debate.ledger.ranked().into_iter().filter_map(|concern| Some(point(concern, &how(concern)?)));
    Prose::list(met.chain(merged))
}

fn remaining(debate: &Debate) -> Prose {
    let concerns = debate.ledger.ranked().into_iter().filter_map(|concern| match concern.status() {
        Status::Open if concern.settled_when.is_empty() => Some(point(concern, "open.")),
        Status::Open => Some(point(concern, &format!("open until {}", continued(&concern.settled_when)))),
        Status::Accepted => Some(point(concern, &format!("risk accepted. {}", concern.ruling()?.reason))),
        _ => None,
    });
    let unanswered = debate.questions.iter().filter(|question| !question.is_answered());
    let questions =
        unanswered.map(|question| format!("**{}** (not answered) {}", question.id(), question.text.markdown()));
    Prose::list(concerns.chain(questions))
}

/// "The cache is safe." as the rest of a sentence.
fn continued(sentence: &Line) -> String {
    let text = sentence.as_str();
    match text.split_once(' ') {
        Some((first @ ("A" | "An" | "The" | "Each" | "Every" | "All" | "No"), rest)) => {
            format!("{} {rest}", first.to_lowercase())
        }
        _ => text.to_owned(),
    }
}

fn point(concern: &Concern, text: &str) -> String {
    let rest = Line::new(&format!("{}: {text}", concern.title.as_str().trim_end_matches('.')));
    format!("**{}** ({}) {}", concern.id, concern.severity(), rest.markdown())
}

fn run(debate: &Debate) -> Prose {
    let (plan, spent) = (&debate.plan, &debate.log.spent);
    let options = [(plan.sequential, "sequential"), (plan.fact_check, "fact check"), (plan.judge, "judge")];
    let options = options.into_iter().filter(|(on, _)| *on).map(|(_, name)| name);
    let cached = if spent.cached > 0 { format!(" ({} from cache)", spent.cached) } else { String::new() };
    let calls = counted(spent.calls as usize, "call");
    let tokens = match spent.tokens() {
        0 => format!("not reported, in {calls}"),
        _ => format!("{} in{cached} and {} out, in {calls}", spent.input, spent.output),
    };
    let fields = [
        ("Format", joined([plan.format.name()].into_iter().chain(options))),
        ("Models", models(&debate.log.voices)),
        ("Specialists", joined(plan.reviewers().iter().map(|reviewer| specialist_label(&reviewer.name)))),
        ("Tokens", tokens),
        ("Cost", spent.cost()),
        ("Sources", joined(&debate.subject.sources)),
    ];
    let fields = fields.into_iter().chain(debate.log.notes.iter().map(|note| ("Note", note.to_string())));
    let fields = fields.filter(|(_, value)| !value.is_empty());
    Prose::list(fields.map(|(label, value)| format!("**{label}**: {}", Line::new(&value).markdown())))
}

/// Which model spoke which turns.
fn models(voices: &[Voice]) -> String {
    let mut names: Vec<&Line> = Vec::new();
    for voice in voices {
        if !names.contains(&&voice.model) {
            names.push(&voice.model);
        }
    }
    if let [only] = names[..] {
        return format!("{only} spoke every turn");
    }
    let stretch = |voice: &Voice| match voice.rounds {
        (0, 0) => format!("{} (framing)", voice.role),
        (first, last) if first.max(1) == last => format!("{} (round {last})", voice.role),
        (first, last) => format!("{} (rounds {} to {last})", voice.role, first.max(1)),
    };
    let spoken = |name: &&Line| {
        format!("{name} as {}", joined(voices.iter().filter(|voice| voice.model == **name).map(stretch)))
    };
    names.iter().map(spoken).collect::<Vec<_>>().join("; ")
}
