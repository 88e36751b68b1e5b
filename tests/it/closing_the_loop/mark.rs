//! `debate mark`.

use super::*;
use crate::support::sandbox::{assert_has, assert_lacks};

#[test]
fn a_mark_settles_or_reopens_a_concern_and_refreshes_the_summary() {
    let sandbox = reviewed(&careful_speakers());
    sandbox.run(&["mark", "C1", "accepted", "We resend <b>lost</b> mail."]).exits(0);
    assert_has(&sandbox.read(ARTIFACT), "accepted: We resend &lt;b>lost&lt;/b> mail.");
    assert_lacks(&sandbox.run(&["check"]).exits(0).stdout, "warning");

    let marked = sandbox.read(ARTIFACT);
    sandbox.run(&["mark", "C1", "accepted", "We resend <b>lost</b> mail.", PLAN]).exits(0);
    assert_eq!(sandbox.read(ARTIFACT), marked);

    let resolved = sandbox.run(&["mark", "c2", "Resolved", "mails", "are", "keyed", "--json"]).exits(0).json();
    assert_eq!(resolved["outcome"], "proceed");
    assert_has(&sandbox.read(ARTIFACT), "mails are keyed");
    sandbox.run(&["mark", "C1", "open", ARTIFACT]).exits(0);
    sandbox.run(&["check"]).exits(1).says("C1 (blocker)");
}

#[test]
fn a_bad_mark_changes_nothing() {
    let sandbox = reviewed(&careful_speakers());
    for (arguments, fault) in [
        (&["C1", "accepted"][..], "without a reason"),
        (&["C1", "resolved", "..."], "without a reason"),
        (&["C1", "accepted", PLAN], "without a reason"),
        (&["C1", "accepted", "We resend it", "docs/qeue.md"], "there is no docs/qeue.md"),
        (&["C7", "open"], "Its concerns are C1, C2"),
        (&["C1", "fixed", "x"], "accepted"),
    ] {
        sandbox.run(&[&["mark"], arguments].concat()).exits(2).says(fault);
    }
    assert_eq!(sandbox.git(&["status", "--short"]), "");
}
