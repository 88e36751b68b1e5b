//! A run's events as a live transcript on standard error.

use std::collections::VecDeque;

use anstyle::AnsiColor;

use crate::app::{Event, FramingView, Position, RaisedConcern};
use crate::cli::ui::live::Live;
use crate::cli::ui::output::{self, BOLD, DIM};
use crate::engine::role::Role;
use crate::text::line::{counted, joined, printable};

/// Turns of a wave run at once. The first is shown live, and the others' events wait for their turn.
pub struct Transcript {
    pub live: Live,
    running: VecDeque<Running>,
    round: u32,
    tokens: u64,
    /// Tenths of the download that have been reported in plain output.
    downloaded: u64,
}

struct Running {
    turn: String,
    speaker: String,
    held: Vec<Event>,
}

impl Transcript {
    pub fn new() -> Self {
        Self { live: Live::new(), running: VecDeque::new(), round: 0, tokens: 0, downloaded: 0 }
    }

    pub fn take(&mut self, event: Event) {
        if let Event::TurnStarted { turn, speaker, .. } = &event {
            self.running.push_back(Running { turn: turn.clone(), speaker: speaker.clone(), held: Vec::new() });
        }
        let waits = |running: &&mut Running| Some(running.turn.as_str()) == event.turn();
        match self.running.iter_mut().skip(1).find(waits) {
            Some(running) => running.held.push(event),
            None => self.show(event),
        }
        if !self.running.is_empty() {
            let speakers = joined(self.running.iter().map(|running| &running.speaker));
            self.live.status(format!("· {} tokens · {speakers}", self.tokens));
        }
    }

    fn show(&mut self, event: Event) {
        match event {
            Event::Start { action, models, .. } => {
                self.live.line(&format!("{BOLD}{}{BOLD:#}\nModel: {}", printable(&action), printable(&models)));
            }
            Event::Note { text } => self.live.line(&printable(&text)),
            Event::Warning { text } => self.live.line(&output::warning_line(&text)),
            Event::Download { label, done, total } => self.download(&printable(&label), done, total),
            Event::Framed(framing) => self.framing(&framing),
            Event::TurnStarted { round, speaker, role, position, .. } => self.heading(round, &speaker, role, position),
            Event::Text { text, .. } => self.live.text(&text),
            Event::Tool { name, argument, .. } => self.live.line(&format!("{DIM}  {name} {argument:.100}{DIM:#}")),
            Event::Consulted { speaker, text, .. } => self.live.line(&format!("  {BOLD}{speaker}:{BOLD:#} {text}")),
            Event::Retry { cause, wait_ms, .. } => {
                let when = if wait_ms >= 500 { format!(" in {:.0} s", wait_ms as f64 / 1000.0) } else { String::new() };
                self.live.line(&output::warning_line(&format!("{cause}. Asking again{when}.")));
            }
            Event::TurnFinished { turn, speaker, changes, raised, tokens, elapsed_ms } => {
                self.tokens = self.tokens.saturating_add(tokens);
                let was_shown_live = self.running.pop_front_if(|running| running.turn == turn).is_some();
                if was_shown_live {
                    let effort = format!("{DIM}({:.1} s, {tokens} tokens){DIM:#}", elapsed_ms as f64 / 1000.0);
                    let changes = if changes.is_empty() { "Done." } else { &changes };
                    self.live.line(&format!("{BOLD}→{BOLD:#} {changes} {effort}"));
                } else if !changes.is_empty() {
                    self.live.line(&format!("{speaker}: {changes}"));
                }
                for RaisedConcern { id, severity, title } in raised {
                    self.live.line(&format!("  {BOLD}{id}{BOLD:#} ({severity}) {}", printable(&title)));
                }
                let next = self.running.front_mut().map(|running| std::mem::take(&mut running.held));
                for event in next.unwrap_or_default() {
                    self.show(event);
                }
            }
            Event::Conclusion { markdown } => {
                self.live.line("");
                self.live.clear();
                output::say_markdown(&markdown);
            }
        }
    }

    fn heading(&mut self, round: u32, speaker: &str, role: Role, position: Option<Position>) {
        if std::mem::replace(&mut self.round, round) != round
            && !matches!(role, Role::Moderator | Role::Verifier | Role::Judge)
        {
            self.live.line(&format!("\n{BOLD}── Round {round} ──{BOLD:#}"));
        }
        let colour = match role {
            Role::Proponent | Role::Advocate => AnsiColor::Green,
            Role::Skeptic | Role::Adversary => AnsiColor::Red,
            Role::Specialist => AnsiColor::Cyan,
            Role::Moderator | Role::Verifier | Role::Judge => AnsiColor::Magenta,
        };
        let style = colour.on_default().bold();
        let position = position.map(|Position { number, total }| format!(" {DIM}(turn {number} of {total}){DIM:#}"));
        self.live.line(&format!("\n{style}{speaker}{style:#}{}", position.unwrap_or_default()));
    }

    fn framing(&mut self, framing: &FramingView) {
        self.live.line(&format!("\n{BOLD}{}{BOLD:#}\n{}", framing.title, framing.proposal));
        for side in framing.sides.iter().filter(|side| !side.is_default()) {
            self.live.line(format!("- {}: {}", side.name, side.stance).trim_end_matches([':', ' ']));
        }
        if !framing.specialists.is_empty() {
            self.live.line(&printable(&format!("Specialists: {}", joined(&framing.specialists))));
        }
        let cost = framing.estimated_cost.map_or("unknown".into(), |dollars| format!("about ${dollars:.3}"));
        let calls = counted(framing.calls, "call");
        self.live.line(&format!("This takes about {calls}, and more if speakers research. Estimated cost: {cost}."));
    }

    fn download(&mut self, label: &str, done: u64, total: Option<u64>) {
        let tenths = total.map_or(0, |total| (done * 10 / total.max(1)).min(10));
        let bar = format!("{:-<20}", "#".repeat(tenths as usize * 2));
        let of_total = total.map(|total| format!(" of {}", total >> 20)).unwrap_or_default();
        let status = format!("{label} [{bar}] {}{of_total} MB", done >> 20);
        if self.live.is_animated() {
            self.live.status(status);
        } else if std::mem::replace(&mut self.downloaded, tenths) != tenths {
            self.live.line(&status);
        }
    }
}
