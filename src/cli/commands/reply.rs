//! `debate reply`.

use std::path::{Path, PathBuf};

use crate::app::{self, Confirmation, Event, Frontend, Job, RelayedReply, Snapshot, State};
use crate::cli::args::{Global, read_text, standard_input};
use crate::cli::commands::apply;
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, running};
use crate::error::{Error, Result};

const NOTHING_DELIVERED: &str =
    "Nothing was delivered by a hook. If the pending turns have been spoken, hand in their replies with --wave.";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The id of the pending turn or of the framing; with --wave or --delivered, of the debate
    id: String,
    /// The file that holds the reply, or yes or no for a framing [default: standard input]
    file: Option<PathBuf>,
    /// The text holds several replies, each after a line `=== TURN_ID ===`
    #[arg(long)]
    wave: bool,
    /// Take the replies that a coding agent's hook has delivered, and read no text
    #[arg(long, conflicts_with_all = ["file", "wave"])]
    delivered: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let start = global.start()?;
    let text = match args.file.filter(|path| path != Path::new("-")) {
        Some(path) => read_reply(&start, &path)?,
        None if args.delivered => String::new(),
        None => standard_input()?,
    };
    let project = app::project_of(&args.id, &start)?;
    let replies = if args.delivered {
        app::delivered_replies(&project, &args.id)?
    } else if args.wave {
        split_wave(&args.id, &text)?
    } else {
        vec![RelayedReply { id: args.id.clone(), text }]
    };
    let has_replies = !replies.is_empty();
    let screen = Screen::new(global.json);
    let snapshot = running::watch(&project, &screen, app::hand_in(&project, &args.id, replies, &screen))?;
    if !has_replies && has_pending_turns(&snapshot) {
        screen.event(Event::Warning { text: NOTHING_DELIVERED.into() });
    }
    if let (Some(concerns), Some(artifact)) = (snapshot.revised_concerns(), &snapshot.artifact) {
        return apply::after_reply(&project, artifact, concerns, &screen);
    }
    running::report(&project, &snapshot, &Job::default(), &screen)
}

fn has_pending_turns(snapshot: &Snapshot) -> bool {
    matches!(&snapshot.state, State::Waiting(waiting) if !waiting.pending.is_empty())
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

/// Only a line that names a turn of this debate starts a reply. Any other is part of the reply that it is in.
fn split_wave(id: &str, text: &str) -> Result<Vec<RelayedReply>> {
    let turn_prefix = format!("{}-", id.split('-').next().unwrap_or(id));
    let refuse = |why: String| {
        let hint = "No reply was taken. Put one line `=== TURN_ID ===` before each, with its `id` from `pending`.";
        Err(Error::input(why, hint))
    };
    let mut replies: Vec<RelayedReply> = Vec::new();
    for line in text.split_inclusive('\n') {
        let named = line.trim().strip_prefix("===").and_then(|rest| rest.strip_suffix("===")).map(str::trim);
        if let Some(turn_id) = named.filter(|name| name.starts_with(&turn_prefix)) {
            if replies.iter().any(|reply| reply.id == turn_id) {
                return refuse(format!("there are two replies to {turn_id}"));
            }
            replies.push(RelayedReply { id: turn_id.to_owned(), text: String::new() });
        } else if let Some(reply) = replies.last_mut() {
            reply.text.push_str(line);
        } else if !line.trim().is_empty() {
            return refuse("the text does not start with the id of one of this debate's turns".into());
        }
    }
    if replies.is_empty() { refuse("the text holds no reply".into()) } else { Ok(replies) }
}
