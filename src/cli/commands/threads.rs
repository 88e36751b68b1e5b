//! `debate threads`.

use serde::Serialize;

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::error::Result;
use crate::project::Options;
use crate::text::one_line;
use crate::workspace::{Schema, Thread, Workspace};

#[derive(Serialize)]
pub struct ThreadView {
    pub name: String,
    /// From the workspace, as is `readme`.
    path: String,
    pub readme: String,
    /// Null for one that this version cannot read.
    schema: Option<u8>,
}

impl ThreadView {
    pub fn of(thread: &Thread, workspace: &Workspace) -> Self {
        Self {
            name: thread.name.clone(),
            path: workspace.roots.relative(&thread.dir),
            readme: workspace.roots.relative(&thread.readme),
            schema: match thread.schema {
                Schema::One => Some(1),
                Schema::Two => Some(2),
                Schema::Unknown => None,
            },
        }
    }
}

pub fn run(global: &Global) -> Result<Exit> {
    let workspace = global.project(Options::default())?.workspace;
    let threads: Vec<_> = workspace.threads()?.iter().map(|thread| ThreadView::of(thread, &workspace)).collect();
    if global.json {
        output::json(&threads);
    } else if threads.is_empty() {
        output::progress("No threads here. Start one with `debate new NAME`, or name the workspace with -C DIR.\n");
    } else {
        for thread in &threads {
            output::say(&one_line(&thread.name));
        }
    }
    Ok(Exit::Done)
}
