//! Going through the standing concerns at a terminal: fix it, accept the risk, or leave it.

use crate::app::{self, Apply, Frontend, MarkAs};
use crate::artifact::ArtifactFile;
use crate::cli::ui::markdown::for_terminal;
use crate::cli::ui::output;
use crate::cli::ui::screen::Screen;
use crate::engine::concern::{Concern, ConcernId};
use crate::error::Result;
use crate::project::Project;

/// An accepted risk is saved at once. Declining any question chooses nothing.
pub fn concerns_to_fix(
    project: &Project,
    file: &ArtifactFile,
    apply: &Apply<'_>,
    screen: &Screen,
) -> Result<Vec<ConcernId>> {
    if apply.advice_against().is_some() && !screen.agrees("Rewrite the proposal along those lines?", false)? {
        return Ok(Vec::new());
    }
    let options = ["Fix it", "Accept the risk", "Leave it"].map(String::from);
    let mut chosen = Vec::new();
    for concern in apply.concerns_to_design() {
        output::progress(&format!("\n{}", for_terminal(&describe(concern), output::width())));
        loop {
            match screen.choose(&format!("What should happen to {}?", concern.id), &options)? {
                Some(0) => chosen.push(concern.id),
                Some(1) => {
                    let reason = screen.read_line("Why is the risk acceptable?")?;
                    if !reason.contains(char::is_alphanumeric) {
                        output::progress("Accepting a risk takes a reason.\n");
                        continue;
                    }
                    app::mark(project, file, concern.id, MarkAs::Accepted, &reason)?;
                }
                Some(_) => {}
                None => return Ok(Vec::new()),
            }
            break;
        }
    }
    Ok(chosen)
}

fn describe(concern: &Concern) -> String {
    let mut text = format!("**{} ({})**: {}\n\n", concern.id, concern.severity(), concern.title.markdown());
    let fixes = concern.changes().into_iter().map(|fix| ("Fix", fix));
    for (label, line) in [("Why", &concern.why)].into_iter().chain(fixes).filter(|(_, line)| !line.is_empty()) {
        text.push_str(&format!("- {label}: {}\n", line.markdown()));
    }
    text
}
