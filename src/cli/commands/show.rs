//! `debate show`.

mod page;
mod terminal;
mod watch;

use std::path::{Path, PathBuf};

use self::page::{Destination, Found};
use self::watch::Watched;
use crate::app;
use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::error::{Error, Result};
use crate::project::Options;
use crate::report::{Overview, Summary};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact or its proposal [default: the thread's newest debate, or the only one]
    path: Option<PathBuf>,
    /// Write one self-contained web page; - for standard output [default: in your state folder]
    #[arg(long, value_name = "PAGE")]
    html: Option<Option<PathBuf>>,
    /// Write the page, and keep it current until Ctrl-C
    #[arg(long)]
    watch: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let project = global.project(Options::default())?;
    let (screen, thread) = (Screen::new(global.json), global.thread.as_deref());
    let page = args.html.as_ref().and_then(Option::as_deref);
    let piped = page == Some(Path::new("-"));
    if piped && (args.watch || global.json) {
        return Err(Error::input("`--html -` does not go with --watch or --json", "Give the page a file name."));
    }
    let named = page.filter(|_| !piped).map(|path| Destination::named(&project, path)).transpose()?;
    let or_default = |artifact: &Path| named.map_or_else(|| Destination::default_for(&project, artifact), Ok);
    if args.watch {
        let watched = Watched::choose(&project, args.path.as_deref(), thread, &screen)?;
        watch::run(&project, &watched, &or_default(watched.path())?, global.json)?;
        return Ok(Exit::Done);
    }
    let (file, document) = app::locate(&project, args.path.as_deref(), thread, &screen)?;
    let found = Found::new(&project, file, document);
    let Found { file, document, .. } = &found;
    if piped {
        output::say(&page::of(&project.start.join("-"), Some(&found)).render()?);
    } else if args.html.is_some() {
        let thread = if args.path.is_none() { project.thread_containing(file.path())? } else { None };
        let destination = or_default(thread.as_ref().map_or(file.path(), |thread| &thread.dir))?;
        destination.write(&page::of(destination.path(), Some(&found)))?;
        destination.announce(global.json);
    } else if global.json {
        output::json(&Overview::of(document, file.shown()));
    } else {
        output::say_styled(&terminal::view(&Summary::of(document), file.shown()));
    }
    Ok(Exit::Done)
}
