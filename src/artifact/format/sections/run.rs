//! The Run section: the models, what they cost, and anything that was left out.

use super::lists::bullets;
use crate::artifact::format::fold::Fold;
use crate::engine::debate::Debate;
use crate::engine::run_log::Voice;
use crate::engine::speaker::specialist_label;
use crate::text::line::{Line, counted, joined};

pub fn markdown(debate: &Debate) -> String {
    let plan = &debate.plan;
    let spent = &debate.log.spent;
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
        ("Rounds", debate.progress.rounds.to_string()),
        ("Models", models(&debate.log.voices)),
        ("Specialists", joined(plan.reviewers().iter().map(|reviewer| specialist_label(&reviewer.name)))),
        ("Tokens", tokens),
        ("Cost", spent.cost()),
        ("Sources", joined(&debate.subject.sources)),
    ];
    let fields = fields.into_iter().chain(debate.log.notes.iter().map(|note| ("Note", note.to_string())));
    let fields = fields.filter(|(_, value)| !value.is_empty());
    Fold::Run.around(&bullets(fields.map(|(label, value)| format!("**{label}**: {}", Line::new(&value).markdown()))))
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
