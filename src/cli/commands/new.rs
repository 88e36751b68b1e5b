//! `debate new`.

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::commands::threads::ThreadView;
use crate::cli::ui::output;
use crate::error::Result;
use crate::project::Options;
use crate::text::line::printable;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The thread's name, such as cache-redesign
    name: String,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let workspace = global.project(Options::default())?.workspace;
    let thread = ThreadView::of(&workspace.new_thread(&args.name)?, &workspace);
    if global.json {
        output::json(&thread);
    } else {
        output::say(&format!("./{}", thread.readme));
        let is_plain = thread.name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let name = if is_plain { thread.name } else { format!("\"{}\"", printable(&thread.name)) };
        output::progress(&format!("Fill in Problem and Desired State there, then run `debate -t {name}`.\n"));
    }
    Ok(Exit::Done)
}
