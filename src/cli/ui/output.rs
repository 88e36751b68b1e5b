//! Writing to the two streams. A closed pipe never stops a command: its work must still be saved.

use std::io::{IsTerminal, Write};
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::error::Error;
use crate::text::line::printable;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default().bold();
pub const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// A result, on standard output. Text from files and models is safe to pass.
pub fn say(text: &str) {
    say_styled(&printable(text));
}

/// For text that is printable already, and holds our own styles.
pub fn say_styled(text: &str) {
    let _ = writeln!(anstream::stdout().lock(), "{}", text.trim_end_matches('\n'));
}

/// Markdown: laid out at a terminal, and as it is in a pipe.
pub fn say_markdown(markdown: &str) {
    if std::io::stdout().is_terminal() {
        say_styled(&crate::cli::ui::markdown::for_terminal(markdown, width()));
    } else {
        say(markdown);
    }
}

/// One JSON document, on one line.
pub fn json(value: &impl Serialize) {
    let _ = writeln!(std::io::stdout().lock(), "{}", serde_json::to_string(value).unwrap_or_default());
}

/// Progress, on standard error. The caller has made the text printable.
pub fn progress(text: &str) {
    // A reply comes in hundreds of pieces, too many to ask the terminal about each.
    static COLOUR: LazyLock<ColorChoice> = LazyLock::new(|| AutoStream::choice(&std::io::stderr()));
    let _ = AutoStream::new(std::io::stderr().lock(), *COLOUR).write_all(text.as_bytes());
}

pub fn warning_line(text: &str) -> String {
    format!("{YELLOW}warning:{YELLOW:#} {}", printable(text))
}

pub fn warn(text: &str) {
    progress(&format!("{}\n", warning_line(text)));
}

pub fn error(error: &Error, as_json: bool) {
    let hint = super::hints::next_step(error);
    let causes = error.causes();
    if as_json {
        json(&serde_json::json!({
            "event": "error", "kind": error.kind, "message": error.message, "hint": hint, "causes": causes,
        }));
    }
    progress(&format!("{RED}error:{RED:#} {}\n", printable(&error.message)));
    for cause in &causes {
        progress(&format!("{BOLD}cause:{BOLD:#} {}\n", printable(cause)));
    }
    progress(&format!("{BOLD}next:{BOLD:#} {}\n", printable(hint)));
}

/// The columns that text may fill.
pub fn width() -> usize {
    let columns = dialoguer::console::Term::stderr().size_checked().map_or(80, |(_, columns)| usize::from(columns));
    columns.clamp(20, 110) - 1
}
