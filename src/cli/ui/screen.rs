//! The front end of a run: events as a live transcript or as JSON lines, and prompts at a terminal.

use std::cell::{Cell, RefCell};
use std::io::IsTerminal;

use dialoguer::console::Term;
use dialoguer::{Editor, Input};

use crate::app::{Confirmation, Event, FramingView, Frontend, QuestionView};
use crate::cli::ui::output::{self, BOLD, DIM};
use crate::cli::ui::transcript::Transcript;
use crate::error::{Error, Result};

pub struct Screen {
    json: bool,
    terse: Cell<bool>,
    transcript: RefCell<Transcript>,
}

impl Screen {
    pub fn new(json: bool) -> Self {
        Self { json, terse: Cell::new(false), transcript: Transcript::new().into() }
    }

    /// Whether JSON leaves out the events that come in a flood, which would fill a coding agent's context.
    pub fn set_terse(&self, terse: bool) {
        self.terse.set(terse);
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Takes the status line away.
    pub fn clear(&self) {
        self.transcript.borrow_mut().live.clear();
    }

    pub fn read_line(&self, question: &str) -> Result<String> {
        self.clear();
        Input::<String>::new().with_prompt(question).allow_empty(true).interact_text().map_err(prompt_failed)
    }

    fn edit(&self, framing: &FramingView) -> Result<Confirmation> {
        let has_editor = ["VISUAL", "EDITOR"].iter().any(|name| std::env::var_os(name).is_some());
        let text = if has_editor {
            Editor::default().extension(".md").edit(&format!("# {}\n\n{}\n", framing.title, framing.proposal))
        } else {
            let field = |name: &str, text: &str| {
                Input::<String>::new().with_prompt(name).with_initial_text(text).interact_text()
            };
            field("Title", &framing.title).and_then(|title| {
                field("Summary", &framing.proposal).map(|summary| Some(format!("# {title}\n\n{summary}")))
            })
        };
        text.map_err(prompt_failed)?.map_or_else(|| self.confirm(framing), |text| Ok(Confirmation::Replace(text)))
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
        super::menu::choose(question, options, 0)
    }

    fn agrees(&self, question: &str, default: bool) -> Result<bool> {
        self.clear();
        Ok(super::menu::choose(question, &["Yes".into(), "No".into()], usize::from(!default))? == Some(0))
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
            "{DIM}\"I don't know\" continues without an answer. An empty line stops here for now.{DIM:#}"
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
