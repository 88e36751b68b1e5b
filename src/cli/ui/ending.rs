//! What a run prints when it stops.

use serde_json::{Value, json};

use crate::app::{NextStep, Snapshot, State, Waiting};
use crate::cli::Exit;
use crate::cli::ui::implementation;
use crate::cli::ui::output::{self, BOLD};
use crate::engine::debate::Debate;
use crate::report::ImplementationView;
use crate::text::line::{Line, printable};

const PAUSED: &str = "This debate is run round by round over MCP, and is now between rounds. \
    Call debate_round or debate_verdict there, or run `debate` to finish it here.";

/// Prints the last event or lines of a run, and returns its exit code.
pub fn report(snapshot: &Snapshot, as_json: bool) -> Exit {
    if as_json {
        output::json(&last_event(snapshot));
    } else {
        match (&snapshot.state, &snapshot.artifact) {
            (State::Done { next, .. }, Some(path)) => {
                if snapshot.is_review() {
                    output::say_markdown(&ranked_concerns(&snapshot.debate));
                }
                if let Some(verified) = snapshot.verified() {
                    implementation::show(&snapshot.debate, verified);
                }
                output::say(&format!("\n{path}"));
                if let Some(next) = next {
                    output::progress(&format!("{BOLD}Next:{BOLD:#} {}\n", printable(&describe_next(next))));
                }
            }
            (State::Done { .. }, None) => {}
            (State::Waiting(waiting), artifact) => output::say(&describe_waiting(waiting, artifact.as_deref())),
            (State::Paused | State::Recalled, _) => output::say(PAUSED),
            (State::Cancelled, _) => output::progress("Cancelled. Nothing was debated.\n"),
        }
    }
    match snapshot.state {
        State::Done { .. } if snapshot.verified().is_some() && !snapshot.debate.broken_commitments().is_empty() => {
            Exit::CheckFailed
        }
        State::Done { .. } | State::Cancelled => Exit::Done,
        State::Waiting(_) | State::Paused | State::Recalled => Exit::Waiting,
    }
}

fn last_event(snapshot: &Snapshot) -> Value {
    let Snapshot { id, artifact, debate, .. } = snapshot;
    let waiting_event = |waiting: &Waiting, paused: bool| {
        json!({
            "event": "waiting", "debate_id": id, "artifact": artifact, "pending": waiting.pending,
            "questions": waiting.questions, "confirm": waiting.confirm, "paused": paused,
        })
    };
    match &snapshot.state {
        State::Done { .. } => {
            let mut done = json!({
                "event": "done", "debate_id": id, "artifact": artifact, "outcome": debate.outcome_name(),
                "summary": snapshot.summary(), "rounds": debate.progress.rounds, "tokens": debate.log.spent.tokens(),
                "cost": debate.log.spent.known_dollars(),
            });
            if let Some(verified) = snapshot.verified() {
                let view = json!(ImplementationView::of(verified));
                for field in ["base", "commitments", "departures"] {
                    done[field] = view[field].clone();
                }
            }
            done
        }
        State::Waiting(waiting) => waiting_event(waiting, false),
        State::Paused | State::Recalled => waiting_event(&Waiting::default(), true),
        State::Cancelled => json!({"event": "cancelled"}),
    }
}

/// A review has no synthesis to show, so its findings are the result.
fn ranked_concerns(debate: &Debate) -> String {
    let mut markdown = String::new();
    for concern in debate.ledger.ranked().into_iter().filter(|concern| concern.stands()) {
        let title = concern.title.markdown();
        let why = concern.why.markdown();
        markdown.push_str(&format!("\n**{} ({}): {title}**\n\n{why}\n\n", concern.id, concern.severity()));
        for evidence in &concern.evidence {
            let citation = Line::new(&format!("{} \"{}\"", evidence.source, evidence.quote)).markdown();
            markdown.push_str(&format!("- {citation} ({})\n", evidence.mark));
        }
    }
    markdown
}

fn describe_next(next: &NextStep) -> String {
    let debate = |arguments: &[String]| {
        format!("`debate {}`", arguments.iter().map(|argument| for_shell(argument)).collect::<Vec<_>>().join(" "))
    };
    let on = |command: &str, artifact: &str| format!("`debate {command} {}`", for_shell(artifact));
    match next {
        NextStep::DebateOrApply { debate_arguments, artifact } => {
            format!(
                "{} pressure-tests fixes.\n  Or: {} revises at once.",
                debate(debate_arguments),
                on("apply", artifact)
            )
        }
        NextStep::Debate { debate_arguments } => format!("{} pressure-tests it.", debate(debate_arguments)),
        NextStep::Apply { artifact } => format!("{} works the fixes into the proposal.", on("apply", artifact)),
        NextStep::Verify { artifact } => format!("build it, then run {}.", on("verify", artifact)),
        NextStep::FixCode { artifact } => format!("fix the code, then run {} again.", on("verify", artifact)),
        NextStep::Check => "commit the artifact. `debate check` holds the code to it in CI.".into(),
        NextStep::Show { artifact } => format!("`debate show {} --html` makes a page to share.", for_shell(artifact)),
    }
}

/// The argument as it can be pasted into a shell.
pub fn for_shell(argument: &str) -> String {
    if argument.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c)) {
        argument.to_owned()
    } else {
        format!("'{}'", argument.replace('\'', r"'\''"))
    }
}

fn describe_waiting(waiting: &Waiting, artifact: Option<&str>) -> String {
    let mut lines = Vec::new();
    if let Some(framing) = &waiting.confirm {
        lines.push(format!(
            "Waiting for the user to confirm this framing:\n\n{}\n{}\n",
            framing.title, framing.proposal
        ));
        lines.push(format!(
            "Run `debate reply {0} yes` or `debate reply {0} no`. \
             To correct it, give `replace:` and the new summary on standard input.",
            framing.id
        ));
    }
    for question in &waiting.questions {
        lines.push(format!("{} from {}: {}", question.id, question.asker, question.text));
    }
    if let Some(first) = waiting.questions.first() {
        let in_file = artifact.map(|path| format!(", or type the answer into {path}")).unwrap_or_default();
        lines.push(format!("\nAnswer with `debate answer {} TEXT`{in_file}. Then run the same command.", first.id));
    }
    if !waiting.pending.is_empty() {
        lines.push(
            "Give each prompt file to a fresh subagent, then hand in its reply with `debate reply ID FILE`:".into(),
        );
        for turn in &waiting.pending {
            lines.push(format!("{}\t{}\t{}", turn.id, turn.speaker, turn.prompt_file.display()));
        }
    }
    lines.join("\n")
}
