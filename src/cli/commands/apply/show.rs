//! What `debate apply` prints before its recheck, as text or as JSON events.

use std::io::Write;

use anstyle::{AnsiColor, Style};
use serde_json::json;

use crate::app::{Apply, Event, Frontend, Revision, from_working_directory};
use crate::artifact::ArtifactFile;
use crate::cli::Exit;
use crate::cli::ui::ending::for_shell;
use crate::cli::ui::output::{self, BOLD, DIM};
use crate::cli::ui::screen::Screen;
use crate::error::Result;
use crate::project::Project;
use crate::text::line::{joined, printable};

pub fn advice_against(apply: &Apply<'_>, file: &ArtifactFile, screen: &Screen) {
    if let Some(instead) = apply.advice_against() {
        let text = format!(
            "The debate's advice is not to go ahead. Instead: {instead}\n\
             The revision would propose that. To drop the proposal, run `debate close REASON {}`.",
            file.shown()
        );
        screen.event(Event::Warning { text });
    }
}

pub fn nothing_to_fix(file: &ArtifactFile, screen: &Screen) -> Result<Exit> {
    if screen.is_json() {
        return done(file);
    }
    output::say(&format!("No concern stands in {}, so there is nothing to apply.", file.shown()));
    output::progress("Next: build it, then run `debate verify`.\n");
    Ok(Exit::Done)
}

pub fn left_unchanged(why: &str) -> Result<Exit> {
    output::progress(&format!("{why}\n"));
    Ok(Exit::Done)
}

pub fn diff(revision: &Revision, screen: &Screen) {
    if screen.is_json() {
        revision_event(revision, None);
    } else if revision.is_written() {
        output::progress(&printable(&format!("The edits are in {} already.\n", joined(revision.paths()))));
    } else {
        let styled = |line: &str| format!("{0}{line}{0:#}\n", style_of(line));
        output::say_styled(&printable(&revision.diff()).lines().map(styled).collect::<String>());
    }
}

fn style_of(line: &str) -> Style {
    match line.as_bytes() {
        [b'd', ..] | [b'-', b'-', b'-', b' ', b'a', ..] | [b'+', b'+', b'+', b' ', b'b', ..] => BOLD,
        [b'@', ..] => DIM,
        [b'-', ..] => AnsiColor::Red.on_default(),
        [b'+', ..] => AnsiColor::Green.on_default(),
        _ => Style::new(),
    }
}

pub fn patch(project: &Project, revision: &Revision, file: &ArtifactFile, screen: &Screen) -> Result<Exit> {
    if screen.is_json() {
        revision_event(revision, None);
        return done(file);
    }
    // The patch is in the files' own encodings, so it goes out as bytes. A closed pipe is no failure.
    let _ = std::io::stdout().lock().write_all(&revision.patch(project)?);
    if revision.is_written() {
        return left_unchanged("The edits are in the proposal already. Next: `debate apply` rechecks it.");
    }
    left_unchanged("Nothing was written. Next: `debate apply` reuses these edits, whether or not you apply the patch.")
}

pub fn revised_text(revision: &Revision, text: &str, file: &ArtifactFile, screen: &Screen) -> Result<Exit> {
    if screen.is_json() {
        revision_event(revision, Some(text));
        return done(file);
    }
    output::say(text);
    left_unchanged(&printable(&format!(
        "This proposal has no file in the repository, so nothing was written. \
         Next: give the revised text to `debate recheck {} --proposal -`.",
        file.shown()
    )))
}

pub fn waiting_for_yes(
    project: &Project,
    apply: &Apply<'_>,
    revision: &Revision,
    file: &ArtifactFile,
    screen: &Screen,
) -> Exit {
    let only = if apply.leaves_concerns(revision) {
        format!(" --only {}", joined(revision.concerns()).replace(' ', ""))
    } else {
        String::new()
    };
    let command = format!("debate apply {}{only} --yes", for_shell(&from_working_directory(project, file.path())));
    if screen.is_json() {
        output::json(&json!({
            "event": "waiting", "debate_id": null, "artifact": file.shown(), "pending": [], "questions": [],
            "confirm": null, "approve": {"files": revision.paths(), "command": command},
        }));
    } else {
        let next =
            format!("Nothing was written. To write these edits, run `{command}`. They are not paid for again.\n");
        output::progress(&printable(&next));
    }
    Exit::Waiting
}

fn revision_event(revision: &Revision, text: Option<&str>) {
    output::json(&json!({
        "event": "revision", "concerns": revision.concerns(), "notes": revision.notes(), "edits": revision.edits(),
        "diff": revision.diff(), "text": text, "written": revision.is_written(),
    }));
}

fn done(file: &ArtifactFile) -> Result<Exit> {
    let debate = file.require()?.debate;
    output::json(&json!({
        "event": "done", "debate_id": null, "artifact": file.shown(), "outcome": debate.outcome_name(),
        "summary": format!("{}: {}", debate.outcome_label(), debate.outcome_detail()),
        "rounds": debate.progress.rounds, "tokens": debate.log.spent.tokens(), "cost": debate.log.spent.known_dollars(),
    }));
    Ok(Exit::Done)
}
