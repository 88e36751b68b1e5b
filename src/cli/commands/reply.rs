//! `debate reply`.

use std::path::{Path, PathBuf};

use crate::cli::Exit;
use crate::cli::args::{Global, read_text, standard_input};
use crate::cli::commands::debate;
use crate::cli::ui::screen::Screen;
use crate::error::{Error, Result};
use crate::run::{Job, RelayedReply, Session};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The id of the pending turn
    id: String,
    /// The file that holds the reply [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let start = global.start()?;
    let text = match args.file.filter(|path| path != Path::new("-")) {
        Some(path) => {
            let file =
                std::fs::File::open(start.join(&path)).map_err(|cause| Error::io("read", path.display(), &cause))?;
            read_text(file, &path.to_string_lossy())?
        }
        None => standard_input()?,
    };
    let (project, mut ready) = Session::reopen(&args.id, &start)?;
    let screen = Screen::new(global.json);
    let exit = debate::drive(&project, &mut ready, Some(RelayedReply { id: args.id, text }), &screen, global.json)?;
    debate::offer_saving(&project, &ready, &Job::default(), &screen)?;
    Ok(exit)
}
