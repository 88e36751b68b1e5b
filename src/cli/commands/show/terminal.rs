//! A debate on one screen: its outcome, what still stands, and how the code follows it.

use std::io::IsTerminal;

use anstyle::{AnsiColor, Style};

use crate::cli::ui::markdown::take_full_line;
use crate::cli::ui::output::{self, BOLD, DIM, RED, YELLOW};
use crate::engine::concern::{Severity, Status};
use crate::engine::evidence::{Evidence, Mark};
use crate::engine::implementation::{CommitmentState, Implementation};
use crate::engine::outcome::Outcome;
use crate::report::{ConcernSummary, Summary};
use crate::text::line::{Line, counted, joined};

const GREEN: Style = AnsiColor::Green.on_default().bold();
const INDENT: usize = 2;

/// A line, and the indent of its rest where it wraps.
type Row = (String, usize);

pub fn view(summary: &Summary, artifact: &str) -> String {
    let artifact = Line::new(artifact);
    let id_width = summary.standing.iter().map(|concern| concern.id.to_string().len()).max().unwrap_or(0);
    let questions = summary
        .waiting_questions
        .iter()
        .map(|question| (format!("{YELLOW}{} waits:{YELLOW:#} {}", question.id(), question.text), INDENT));
    let warnings = summary.warnings.iter().map(|warning| {
        let text = format!("{artifact}:{}: {}. {}", warning.line, warning.message, warning.hint);
        (output::warning_line(&text), INDENT)
    });
    let next = summary.headline.next.map(|next| (format!("Next: {}", next.in_backticks()), INDENT));
    let groups: [Vec<Row>; 6] = [
        heading(summary),
        summary.standing.iter().flat_map(|concern| concern_rows(concern, id_width)).collect(),
        summary.implementation.iter().flat_map(|found| implementation_rows(found, &summary.broken)).collect(),
        questions.collect(),
        warnings.collect(),
        next.into_iter().chain([(format!("{DIM}{artifact}{DIM:#}"), 0)]).collect(),
    ];
    let width = if std::io::stdout().is_terminal() { output::width() } else { usize::MAX };
    let paragraph = |rows: Vec<Row>| rows.into_iter().map(|row| wrapped(row, width)).collect::<String>();
    groups.into_iter().filter(|rows| !rows.is_empty()).map(paragraph).collect::<Vec<_>>().join("\n")
}

fn heading(summary: &Summary) -> Vec<Row> {
    let headline = &summary.headline;
    let style = match headline.outcome {
        Outcome::Rework => RED,
        Outcome::Revise => YELLOW,
        Outcome::Proceed => GREEN,
        Outcome::Unfinished | Outcome::Verdict(_) => BOLD,
    };
    let mut lines = Vec::new();
    if !summary.title.is_empty() {
        lines.push(format!("{BOLD}{}{BOLD:#}", summary.title));
    }
    let shows_rounds = summary.rounds > 0 && headline.outcome != Outcome::Unfinished;
    let rounds =
        if shows_rounds { format!(" (after {})", counted(summary.rounds as usize, "round")) } else { String::new() };
    lines.push(format!("{style}{}{style:#}: {}{rounds}", headline.label, headline.detail));
    if summary.original_title.is_some() {
        lines.push("The proposal was revised and rechecked.".to_owned());
    }
    if let Some(verdict) = &summary.verdict {
        lines.extend([verdict.conclusion.to_string(), format!("Would flip it: {}", verdict.would_flip)]);
    }
    lines.extend(summary.instead.iter().map(|instead| format!("The advice is not to go ahead. Instead: {instead}")));
    lines.extend(summary.closed.iter().map(|reason| format!("Closed: {reason}")));
    lines.extend(summary.caveats.iter().map(|caveat| output::warning_line(caveat.as_str())));
    if !summary.not_seen.is_empty() {
        lines.push(format!("Not seen: {}", joined(&summary.not_seen)));
    }
    lines.extend(summary.do_first.iter().map(|step| format!("Do first: {step}")));
    lines.into_iter().map(|line| (line, INDENT)).collect()
}

fn concern_rows(concern: &ConcernSummary, id_width: usize) -> Vec<Row> {
    const SEVERITY_WIDTH: usize = "blocker".len();
    let style = match concern.severity {
        Severity::Blocker => RED,
        Severity::Major => YELLOW,
        Severity::Minor => Style::new(),
    };
    let indent = id_width + SEVERITY_WIDTH + 4;
    let (id, severity) = (concern.id.to_string(), concern.severity.name());
    let mut rows =
        vec![(format!("{id:id_width$}  {style}{severity:SEVERITY_WIDTH$}{style:#}  {}", concern.title), indent)];
    let label = if concern.status == Status::Addressed { "Fix" } else { "Fix, not yet ruled on" };
    rows.extend(concern.fixes.iter().map(|fix| detail(label, fix, indent)));
    if concern.fixes.is_empty() && !concern.settled_when.is_empty() {
        rows.push(detail("Settled when", &concern.settled_when, indent));
    }
    rows
}

fn implementation_rows(implementation: &Implementation, broken: &[ConcernSummary]) -> Vec<Row> {
    const DETAIL_INDENT: usize = 4;
    let mut rows = vec![(format!("{BOLD}Implementation{BOLD:#}, compared with {}", implementation.base), INDENT)];
    for commitment in &implementation.commitments {
        let still_broken = broken.iter().find(|concern| concern.id == commitment.concern);
        let (style, remark) = match commitment.state {
            CommitmentState::Broken if still_broken.is_some() => (RED, ""),
            CommitmentState::Broken => (Style::new(), ", risk accepted"),
            CommitmentState::Unconfirmed => (YELLOW, ""),
            CommitmentState::NotStarted => (Style::new(), ""),
            CommitmentState::Kept => (GREEN, ""),
        };
        let state = format!("{style}{}{remark}{style:#}", commitment.state);
        rows.push((
            format!("{}  {state}: {}{}", commitment.concern, commitment.reason, place(&commitment.evidence)),
            DETAIL_INDENT,
        ));
        if let Some(concern) = still_broken {
            rows.push(detail("Concern", &concern.title, DETAIL_INDENT));
            rows.extend(concern.fixes.iter().map(|fix| detail("Fix", fix, DETAIL_INDENT)));
        }
    }
    for departure in &implementation.departures {
        rows.push((
            format!("{YELLOW}Departure:{YELLOW:#} {}{}", departure.reason, place(&departure.evidence)),
            DETAIL_INDENT,
        ));
    }
    rows
}

/// " (src/queue.py:12)", for the first quote that was found.
fn place(evidence: &[Evidence]) -> String {
    let found = evidence.iter().find(|quote| quote.mark == Mark::Found);
    found.map(|quote| format!(" ({})", Line::new(&quote.source.to_string()))).unwrap_or_default()
}

fn detail(label: &str, text: &impl std::fmt::Display, indent: usize) -> Row {
    (format!("{:indent$}{DIM}{label}:{DIM:#} {text}", ""), indent)
}

fn wrapped((mut line, indent): Row, width: usize) -> String {
    let indent = " ".repeat(indent);
    let mut text = String::new();
    while let Some(full) = take_full_line(&mut line, width, &indent) {
        text += &format!("{full}\n");
    }
    format!("{text}{line}\n")
}
