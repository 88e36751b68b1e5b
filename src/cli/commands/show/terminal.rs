//! A debate on one screen: its outcome, and what still stands.

use std::io::IsTerminal;

use anstyle::{AnsiColor, Style};

use crate::artifact::Document;
use crate::cli::ui::markdown::take_full_line;
use crate::cli::ui::output::{self, BOLD, DIM, RED, YELLOW};
use crate::engine::concern::{Concern, Severity, Status};
use crate::engine::outcome::Outcome;
use crate::text::line::{Line, joined};

const GREEN: Style = AnsiColor::Green.on_default().bold();

/// A line, and the indent of its rest where it wraps.
type Row = (String, usize);

pub fn view(document: &Document, artifact: &str) -> String {
    let debate = &document.debate;
    let standing: Vec<&Concern> = debate.ledger.ranked().into_iter().filter(|concern| concern.stands()).collect();
    let id_width = standing.iter().map(|concern| concern.id.to_string().len()).max().unwrap_or(0);
    let concerns = standing.iter().flat_map(|concern| concern_rows(concern, id_width)).collect();
    let questions = debate.waiting_questions().flat_map(|question| {
        let id = question.id();
        [
            (format!("{YELLOW}{id} waits:{YELLOW:#} {}", question.text), 2),
            (format!("  {DIM}debate answer {id} TEXT{DIM:#}"), 2),
        ]
    });
    let place = vec![(format!("{DIM}{}{DIM:#}", Line::new(artifact)), 0)];
    let groups = [heading(document), concerns, questions.collect(), place].into_iter().filter(|rows| !rows.is_empty());
    let width = if std::io::stdout().is_terminal() { output::width() } else { usize::MAX };
    groups
        .map(|rows| rows.into_iter().map(|row| wrapped(row, width)).collect::<String>())
        .collect::<Vec<_>>()
        .join("\n")
}

fn heading(document: &Document) -> Vec<Row> {
    let debate = &document.debate;
    let style = match debate.outcome() {
        Outcome::Rework => RED,
        Outcome::Revise => YELLOW,
        Outcome::Proceed => GREEN,
        Outcome::Unfinished | Outcome::Verdict(_) => BOLD,
    };
    let mut lines = Vec::new();
    lines.extend((!debate.title.is_empty()).then(|| format!("{BOLD}{}{BOLD:#}", debate.title)));
    lines.push(format!("{style}{}{style:#}: {}", debate.outcome_label(), debate.outcome_detail()));
    if let Some(verdict) = debate.verdict.as_ref().filter(|_| debate.is_finished()) {
        lines.extend([verdict.conclusion.to_string(), format!("Would flip it: {}", verdict.would_flip)]);
    }
    lines.extend(debate.closed.iter().map(|reason| format!("Closed: {reason}")));
    lines.extend(document.caveats().iter().map(|caveat| output::warning_line(caveat.as_str())));
    let unseen = &debate.subject.unseen;
    lines.extend((!unseen.is_empty()).then(|| format!("Not seen: {}", joined(unseen))));
    lines.into_iter().map(|line| (line, 2)).collect()
}

fn concern_rows(concern: &Concern, id_width: usize) -> Vec<Row> {
    const SEVERITY_WIDTH: usize = "blocker".len();
    let (id, severity) = (concern.id.to_string(), concern.severity().name());
    let style = match concern.severity() {
        Severity::Blocker => RED,
        Severity::Major => YELLOW,
        Severity::Minor => Style::new(),
    };
    let (label, details) = match concern.status() {
        Status::Addressed if concern.changes().is_empty() => {
            ("Change to adopt", concern.ruling().map(|ruling| &ruling.reason).into_iter().collect())
        }
        Status::Addressed => ("Change to adopt", concern.changes()),
        _ => ("Settled when", vec![&concern.settled_when]),
    };
    let indent = id_width + SEVERITY_WIDTH + 4;
    let title = format!("{id:id_width$}  {style}{severity:SEVERITY_WIDTH$}{style:#}  {}", concern.title);
    let details = details.into_iter().filter(|detail| !detail.is_empty());
    let details = details.map(|detail| format!("{:indent$}{DIM}{label}:{DIM:#} {detail}", ""));
    std::iter::once(title).chain(details).map(|line| (line, indent)).collect()
}

fn wrapped((mut line, indent): Row, width: usize) -> String {
    let (mut text, indent) = (String::new(), " ".repeat(indent));
    while let Some(full) = take_full_line(&mut line, width, &indent) {
        text += &format!("{full}\n");
    }
    format!("{text}{line}\n")
}
