//! `debate list`.

use crate::app::{self, ListedDebate};
use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output::{self, BOLD, DIM, YELLOW};
use crate::error::Result;
use crate::project::Options;
use crate::text::line::printable;

pub fn run(global: &Global) -> Result<Exit> {
    let list = app::list(&global.project(Options::default())?, global.thread.as_deref())?;
    for error in &list.unreadable {
        output::warn(&format!("Left out, because it cannot be read: {error}"));
    }
    if global.json {
        output::json(&list.debates);
    } else if list.debates.is_empty() && list.unreadable.is_empty() {
        output::progress("No debates here. Start one with `debate review PROPOSAL` or `debate PROPOSAL`.\n");
    } else {
        for debate in &list.debates {
            output::say_styled(&entry(debate));
        }
    }
    Ok(Exit::Done)
}

fn entry(debate: &ListedDebate) -> String {
    let [date, outcome, title, path] =
        [&debate.date, &debate.outcome_label, &debate.title, &debate.artifact].map(|text| printable(text));
    let state = if debate.closed {
        format!(" {DIM}(closed){DIM:#}")
    } else if debate.stale {
        format!(" {YELLOW}(stale){YELLOW:#}")
    } else {
        String::new()
    };
    format!("{date:10}  {BOLD}{outcome:10}{BOLD:#}  {title}{state}  {DIM}{path}{DIM:#}")
}
