//! `debate show`.

mod terminal;

use std::path::PathBuf;

use super::args::Global;
use super::screen::Screen;
use super::{Exit, output};
use crate::artifact::Overview;
use crate::error::Result;
use crate::run::{self, Options};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The artifact [default: the thread's newest]
    path: Option<PathBuf>,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let site = global.site(Options::default())?;
    let (file, document) =
        run::locate(&site, args.path.as_deref(), global.thread.as_deref(), &Screen::new(global.json))?;
    match global.json {
        true => output::json(&Overview::of(&document.debate, file.shown())),
        false => output::say_styled(&terminal::view(&document.debate, file.shown())),
    }
    Ok(Exit::Done)
}
