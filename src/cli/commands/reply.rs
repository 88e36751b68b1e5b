//! `debate reply`.

use std::path::{Path, PathBuf};

use crate::app::{self, Confirmation, Job, Run};
use crate::cli::args::{Global, read_text, standard_input};
use crate::cli::commands::apply;
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, running};
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The id of the pending turn, or of the framing
    id: String,
    /// The file that holds the reply, or yes or no for a framing [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let start = global.start()?;
    let text = match args.file.filter(|path| path != Path::new("-")) {
        Some(path) => read_reply(&start, &path)?,
        None => standard_input()?,
    };
    let project = app::project_of(&args.id, &start)?;
    let run = Run::reopen(&project, &args.id)?;
    let screen = Screen::new(global.json);
    let snapshot = running::watch(&project, &screen, run.reply(args.id, text, &screen))?;
    if let (Some(concerns), Some(artifact)) = (snapshot.revised_concerns(), &snapshot.artifact) {
        return apply::after_reply(&project, artifact, concerns, &screen);
    }
    running::report(&project, &snapshot, &Job::default(), &screen)
}

/// The file's text or, in `debate reply ID yes`, the word itself.
fn read_reply(start: &Path, path: &Path) -> Result<String> {
    let name = path.to_string_lossy();
    let is_yes_or_no = matches!(Confirmation::from_text(&name, ""), Ok(Confirmation::Accept | Confirmation::Cancel));
    match std::fs::File::open(start.join(path)) {
        Ok(file) => read_text(file, &name),
        Err(_) if is_yes_or_no => Ok(name.into_owned()),
        Err(cause) => Err(Error {
            hint: "Give a file, or the reply itself on standard input. Only yes and no can be arguments.".into(),
            ..Error::io("read", &name, &cause)
        }),
    }
}
