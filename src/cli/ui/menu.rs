//! A question at the terminal, answered with the arrow keys or by typing, and then Enter.

use dialoguer::console::{Key, Term, truncate_str};

use crate::cli::ui::output::{self, BOLD, DIM};
use crate::error::{Error, Result};
use crate::text::line::printable;

/// How many options are shown at a time.
const VISIBLE_OPTIONS: usize = 15;
/// Typing one of these, or the start of one, declines.
const DECLINING: [&str; 3] = ["no", "cancel", "quit"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Typed {
    Picks(usize),
    Declines,
    Unclear,
}

/// The index of the option picked. `None` if the user declined them all.
pub fn choose(question: &str, options: &[String], default: usize) -> Result<Option<usize>> {
    let terminal = Term::stderr();
    let failed = |cause| Error::io("ask at", "the terminal", &cause);
    output::progress(&format!("{BOLD}{}{BOLD:#}\n", printable(question)));
    let mut selected = default;
    let mut typed = String::new();
    loop {
        let meaning = if typed.is_empty() { Typed::Picks(selected) } else { meaning_of(&typed, options) };
        let lines = draw(options, meaning, &typed);
        let key = terminal.read_key_raw().map_err(failed)?;
        terminal.clear_last_lines(lines).map_err(failed)?;
        match (key, meaning) {
            (Key::Enter, Typed::Picks(index)) => {
                output::progress(&format!("{}\n", printable(&options[index])));
                return Ok(Some(index));
            }
            (Key::Enter, Typed::Declines) | (Key::Escape | Key::Char('\u{4}'), _) => return Ok(None),
            (Key::Enter, Typed::Unclear) => {
                output::progress(&format!("`{}` is not one of these.\n", printable(&std::mem::take(&mut typed))));
            }
            (Key::CtrlC, _) => return Err(Error::interrupted()),
            (Key::ArrowDown | Key::Tab, _) => {
                selected = (selected + 1) % options.len();
                typed.clear();
            }
            (Key::ArrowUp | Key::BackTab, _) => {
                selected = (selected + options.len() - 1) % options.len();
                typed.clear();
            }
            (Key::Backspace, _) => drop(typed.pop()),
            (Key::Char(character), _) if !character.is_control() => typed.push(character),
            _ => {}
        }
    }
}

fn meaning_of(typed: &str, options: &[String]) -> Typed {
    let typed = typed.trim().to_lowercase();
    let starting_with = |start: &str| options.iter().position(|option| option.to_lowercase().starts_with(start));
    if typed.is_empty() {
        return Typed::Unclear;
    }
    if DECLINING.iter().any(|word| word.starts_with(&typed)) {
        let declining = options.iter().position(|option| DECLINING.contains(&option.to_lowercase().as_str()));
        if let Some(index) = declining.or_else(|| starting_with(&typed).filter(|_| typed != "no")) {
            return Typed::Picks(index);
        }
        return Typed::Declines;
    }
    starting_with(&typed).map_or(Typed::Unclear, Typed::Picks)
}

/// Returns the number of lines drawn.
fn draw(options: &[String], meaning: Typed, typed: &str) -> usize {
    let marked = if let Typed::Picks(index) = meaning { Some(index) } else { None };
    let first = marked.unwrap_or(0).saturating_sub(VISIBLE_OPTIONS - 1);
    let fitted = |text: &str| truncate_str(&printable(text), output::width() - 2, "…").into_owned();
    let visible = options.iter().enumerate().skip(first).take(VISIBLE_OPTIONS);
    let mut lines: Vec<String> = visible
        .map(|(index, option)| format!("{} {}", if marked == Some(index) { '>' } else { ' ' }, fitted(option)))
        .collect();
    if !typed.is_empty() {
        lines.push(format!("{DIM}  {}{DIM:#}", fitted(typed)));
    }
    output::progress(&format!("{}\n", lines.join("\n")));
    lines.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_picks_what_it_says_and_never_the_default() {
        let confirm = ["Yes", "Edit it first", "Cancel"].map(String::from);
        let table = [("y", 0), ("YES", 0), ("e", 1), ("n", 2), ("no", 2), ("c", 2), ("q", 2)];
        for (typed, index) in table {
            assert_eq!(meaning_of(typed, &confirm), Typed::Picks(index), "{typed}");
        }
        assert_eq!(meaning_of("nah", &confirm), Typed::Unclear);
        let changed = ["Continue that debate", "Start a new debate"].map(String::from);
        assert_eq!(meaning_of("n", &changed), Typed::Declines);
        assert_eq!(meaning_of("c", &changed), Typed::Picks(0));
    }
}
