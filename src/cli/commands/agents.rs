//! `debate agents`.

use strum::IntoEnumIterator;

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::cli::ui::output::{BOLD, DIM};
use crate::engine::role::Role;
use crate::error::Result;
use crate::project::Options;
use crate::text::line::printable;
use crate::workspace::agents::Agents;

pub fn run(global: &Global) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let agents = Agents::discover(&project.workspace, &project.dirs);
    if global.json {
        output::json(&agents.specialists());
    } else {
        for agent in agents.specialists() {
            let [name, path, summary] =
                [&agent.name, &agent.path, &agent.summary()].map(|text| printable(text).to_string());
            output::say_styled(&format!("{BOLD}{name}{BOLD:#} {DIM}({path}){DIM:#}\n    {summary}"));
        }
    }
    for role in Role::iter() {
        if let Some(agent) = agents.role_override(role) {
            output::progress(&format!("{} replaces the {role}'s instructions.\n", printable(&agent.path)));
        }
    }
    for note in &agents.skipped {
        output::warn(&format!("skipped {note}"));
    }
    Ok(Exit::Done)
}
