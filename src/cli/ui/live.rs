//! Text that arrives in pieces, above a status line that stays at the bottom of a terminal.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use dialoguer::console::truncate_str;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::ui::markdown::take_full_line;
use crate::cli::ui::output;

pub struct Live {
    /// False in a pipe and under NO_COLOR, where the cursor never moves back.
    animated: bool,
    started: Instant,
    bar: Option<ProgressBar>,
    /// The line that is still growing.
    partial: String,
}

impl Live {
    pub fn new() -> Self {
        let plain = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        Self {
            animated: std::io::stderr().is_terminal() && !plain,
            started: Instant::now(),
            bar: None,
            partial: String::new(),
        }
    }

    pub fn is_animated(&self) -> bool {
        self.animated
    }

    pub fn text(&mut self, piece: &str) {
        for part in piece.split_inclusive('\n') {
            self.partial.push_str(part.trim_end_matches('\n'));
            if !self.animated {
                output::progress(part);
            }
            let indent = if self.partial.starts_with(['-', ' ']) { "  " } else { "" };
            while self.animated
                && let Some(full) = take_full_line(&mut self.partial, output::width(), indent)
            {
                self.print(&full);
            }
            if part.ends_with('\n') {
                let line = std::mem::take(&mut self.partial);
                if self.animated {
                    self.print(&line);
                }
            }
        }
        self.show_partial();
    }

    /// A whole line, after whatever text is in progress.
    pub fn line(&mut self, line: &str) {
        self.end_text();
        self.text(&format!("{line}\n"));
    }

    pub fn status(&mut self, status: String) {
        if self.animated {
            // Short of the edge, so that an echoed ^C cannot wrap the line.
            let status = truncate_str(&status, output::width() - 12, "…").into_owned();
            let started = self.started;
            self.bar.get_or_insert_with(|| spinner(started)).set_message(status);
        }
    }

    /// Before a prompt, or anything on standard output.
    pub fn clear(&mut self) {
        self.end_text();
        if let Some(bar) = self.bar.take() {
            bar.finish_and_clear();
        }
    }

    fn end_text(&mut self) {
        if !self.partial.is_empty() {
            self.text("\n");
        }
    }

    fn print(&self, line: &str) {
        self.show_partial();
        let print = || output::progress(&format!("{line}\n"));
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }

    fn show_partial(&self) {
        if let Some(bar) = &self.bar {
            bar.set_prefix(self.partial.clone());
        }
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.clear();
    }
}

fn spinner(started: Instant) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix}\n{spinner:.cyan} {elapsed:.dim} {msg:.dim}");
    let bar = ProgressBar::new_spinner().with_elapsed(started.elapsed());
    bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
