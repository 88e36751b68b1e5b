//! The front end of a run: events as a live transcript or as JSON lines, and prompts at a terminal.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::io::IsTerminal;

use anstyle::AnsiColor;
use dialoguer::console::Term;
use dialoguer::{Editor, Input, Select};

use crate::cli::ui::live::Live;
use crate::cli::ui::output::{self, BOLD, DIM};
use crate::engine::role::Role;
use crate::error::{Error, Result};
use crate::run::{Confirmation, Event, FramingView, Frontend, QuestionView};
use crate::text::line::{joined, printable};

pub struct Screen {
    json: bool,
    terse: Cell<bool>,
    transcript: RefCell<Transcript>,
}

/// Turns of a wave run at once. The first is shown live, and the others' events wait for their turn.
struct Transcript {
    live: Live,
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

impl Screen {
    pub fn new(json: bool) -> Self {
        let transcript = Transcript { live: Live::new(), running: VecDeque::new(), round: 0, tokens: 0, downloaded: 0 };
        Self { json, terse: Cell::new(false), transcript: transcript.into() }
    }

    /// Whether JSON leaves out the events that come in a flood, which would fill a coding agent's context.
    pub fn set_terse(&self, terse: bool) {
        self.terse.set(terse);
    }

    /// Takes the status line away.
    pub fn clear(&self) {
        self.transcript.borrow_mut().live.clear();
    }

    fn edit(&self, framing: &FramingView) -> Result<Confirmation> {
        let text = match ["VISUAL", "EDITOR"].iter().any(|name| std::env::var_os(name).is_some()) {
            true => Editor::default().extension(".md").edit(&format!("# {}\n\n{}\n", framing.title, framing.proposal)),
            false => {
                let field = |name: &str, text: &str| {
                    Input::<String>::new().with_prompt(name).with_initial_text(text).interact_text()
                };
                field("Title", &framing.title).and_then(|title| {
                    field("Summary", &framing.proposal).map(|summary| Some(format!("# {title}\n\n{summary}")))
                })
            }
        };
        text.map_err(prompt_failed)?.map_or_else(|| self.confirm(framing), |text| Ok(Confirmation::Edit(text)))
    }
}

impl Frontend for Screen {
    fn event(&self, event: Event) {
        match event {
            _ if !self.json => self.transcript.borrow_mut().take(event),
            Event::Text { .. } | Event::Tool { .. } | Event::Download { .. } if self.terse.get() => {}
            _ => output::json(&event),
        }
    }

    fn is_interactive(&self) -> bool {
        !self.json && std::io::stdin().is_terminal() && std::io::stderr().is_terminal()
    }

    fn choose(&self, question: &str, options: &[String]) -> Result<Option<usize>> {
        self.clear();
        output::progress(&format!("{BOLD}{}{BOLD:#}\n", printable(question)));
        Select::new().items(options).default(0).max_length(15).interact_opt().map_err(prompt_failed)
    }

    fn confirm(&self, framing: &FramingView) -> Result<Confirmation> {
        match self.choose("Debate this?", &["Yes", "Edit it first", "Cancel"].map(String::from))? {
            Some(0) => Ok(Confirmation::Accept),
            Some(1) => self.edit(framing),
            _ => Ok(Confirmation::Cancel),
        }
    }

    fn ask(&self, question: &QuestionView) -> Result<Option<String>> {
        let mut transcript = self.transcript.borrow_mut();
        transcript.live.line(&format!("\n{BOLD}{} asks ({}):{BOLD:#} {}", question.asker, question.id, question.text));
        transcript.live.line(&format!(
            "{DIM}\"I don't know\" goes on without an answer. An empty line stops here for now.{DIM:#}"
        ));
        transcript.live.clear();
        Input::<String>::new().with_prompt("Answer").allow_empty(true).interact_text().map(Some).map_err(prompt_failed)
    }
}

fn prompt_failed(dialoguer::Error::IO(cause): dialoguer::Error) -> Error {
    let _ = Term::stderr().show_cursor();
    if cause.kind() == std::io::ErrorKind::Interrupted {
        Error::interrupted()
    } else {
        Error::io("ask at", "the terminal", &cause)
    }
}

impl Transcript {
    fn take(&mut self, event: Event) {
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
            Event::TurnStarted { round, speaker, role, .. } => self.heading(round, &speaker, role),
            Event::Text { text, .. } => self.live.text(&text),
            Event::Tool { name, argument, .. } => self.live.line(&format!("{DIM}  {name} {argument:.100}{DIM:#}")),
            Event::Consulted { speaker, text, .. } => self.live.line(&format!("  {BOLD}{speaker}:{BOLD:#} {text}")),
            Event::Retry { cause, wait_ms, .. } => {
                let when = if wait_ms >= 500 { format!(" in {:.0} s", wait_ms as f64 / 1000.0) } else { String::new() };
                self.live.line(&output::warning_line(&format!("{cause}. Asking again{when}.")));
            }
            Event::TurnFinished { turn, speaker, changes, tokens, elapsed_ms } => {
                self.tokens = self.tokens.saturating_add(tokens);
                match self.running.pop_front_if(|running| running.turn == turn) {
                    Some(_) => {
                        let effort = format!("{DIM}({:.1} s, {tokens} tokens){DIM:#}", elapsed_ms as f64 / 1000.0);
                        self.live.line(
                            format!("{BOLD}→{BOLD:#} {} {effort}", if changes.is_empty() { "Done." } else { &changes })
                                .as_str(),
                        );
                        let next = self.running.front_mut().map(|running| std::mem::take(&mut running.held));
                        next.into_iter().flatten().for_each(|event| self.show(event));
                    }
                    None if changes.is_empty() => {}
                    None => self.live.line(&format!("{speaker}: {changes}")),
                }
            }
            Event::Conclusion { markdown } => {
                self.live.line("");
                self.live.clear();
                output::say_markdown(&markdown);
            }
        }
    }

    fn heading(&mut self, round: u32, speaker: &str, role: Role) {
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
        self.live.line(&format!("\n{style}{speaker}{style:#}"));
    }

    fn framing(&mut self, framing: &FramingView) {
        self.live.line(&format!("\n{BOLD}{}{BOLD:#}\n{}", framing.title, framing.proposal));
        for side in framing.sides.iter().filter(|side| !side.is_default()) {
            self.live.line(format!("- {}: {}", side.name, side.stance).trim_end_matches([':', ' ']));
        }
        if !framing.specialists.is_empty() {
            self.live.line(&printable(&format!("Specialists: {}", joined(&framing.specialists))));
        }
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
