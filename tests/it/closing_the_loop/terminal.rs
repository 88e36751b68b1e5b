//! `debate apply` with a person at the terminal.

use super::*;
use crate::support::sandbox::assert_has;
use crate::support::terminal::Terminal;

const WRITE: &str = "Write these edits to docs/queue.md?";

#[test]
fn each_concern_is_put_to_the_user_and_nothing_is_written_without_a_yes() {
    let speakers = careful_speakers();
    let sandbox = reviewed(&speakers);
    let terminal = Terminal::start(&sandbox, &["apply"]).shows("What should happen to C1?").choose("Fix it");
    let terminal = terminal.shows("What should happen to C2?").type_line("a").shows("Why is").type_line("It is rare.");
    terminal.shows("+Checkout puts").shows(WRITE).type_line("").exits(0);
    assert_eq!(sandbox.read(PLAN), PLAN_TEXT);
    assert_has(&sandbox.read(ARTIFACT), "accepted: It is rare.");

    Terminal::start(&sandbox, &["apply"]).shows(WRITE).type_line("y").exits(0);
    assert_eq!((sandbox.read(PLAN), speakers.asked().len()), (PLAN_TEXT.replace(OLD, NEW), 3));
}
