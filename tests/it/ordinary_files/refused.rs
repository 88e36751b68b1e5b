//! An artifact that is damaged or could mean two things is named by file, line and cause, and left alone.

use super::{OPEN, debated, edited};

/// The text to change, what it becomes, how the line at fault starts, and the cause.
#[rustfmt::skip]
const CASES: &[(&str, &str, &str, &str)] = &[
    (OPEN, "<<<<<<< HEAD\n- **Status**: open\n=======\n- **Status**: accepted: fine\n>>>>>>> main", "<<<<<<<", "a merge conflict marker"),
    ("\"progress\":", "<<<<<<< HEAD\n\"progress\":", "<<<<<<<", "a merge conflict marker"),
    ("## Proposal", "### C1: Again\n\n## Proposal", "### C1: Again", "C1 appears twice"),
    ("## Run", "### q1 again\n\n## Run", "### q1", "Q1 appears twice"),
    ("## Refined Proposal", "### ROUND 1\n\n## Refined Proposal", "### ROUND", "round 1 appears twice"),
    ("## Refined Proposal", "### Round 101\n\n## Refined Proposal", "### Round 101", "a debate has at most 100 rounds"),
    ("## Run", "## concerns\n\n## Run", "## concerns", "a second \"Concerns\" section"),
    ("\"version\":2", "\"version\":3", "<!-- debate", "the artifact has format version 3"),
    ("\"progress\":", "\"progress\"", "<!-- debate", "the closing comment is damaged"),
    ("### Round 1", "", "<!-- debate", "the closing comment counts 1"),
    ("### C1: ", "### C7: ", "## Concerns", "C1 is missing from the ledger"),
    ("## Run", "```sh\nmake\n\n## Run", "```sh", "this code fence is never closed"),
    ("\n-->\n", "\n-->\n\n```sh\nmake\n", "```sh", "this code fence is never closed"),
    ("## Run", "<!-- later\n\n## Run", "<!-- later", "this HTML block or comment is never closed"),
    ("## Concerns", "## Concerns\n\n- Refunds share it", "- Refunds", "this bullet belongs to no concern"),
    ("## Proposal", "**Refunds share it**\n\n- Severity: blocker\n\n## Proposal", "- Severity", "C3 has this line twice"),
    ("## Proposal", "### Refunds\n\nStatus: open, severity: blocker\n\n## Proposal", "Status", "C4 has its severity on its Status line"),
    (OPEN, "- **Status**: accepted", "- **Status**: accepted", "C1 is marked accepted with no reason"),
    (OPEN, "- **Status**: accepted: ...", "- **Status**: accepted", "C1 is marked accepted with no reason"),
    (OPEN, "- **Status**: won't fix", "- **Status**: won't", "C1 has no known status"),
    (OPEN, "- **Status**: resolved? ask ops", "- **Status**: resolved?", "C1 has no known status"),
    (OPEN, "- **Status**: open accepted: fine", "- **Status**: open accepted", "C1 has no known status"),
    (OPEN, "- **Status**: duplicate of C1", "### C1", "C1 is a duplicate of C1"),
    ("**Severity**: blocker", "**Severity**:  minor", "- **Severity**:  minor", "C1 is downgraded from blocker with no reason"),
    ("**Severity**: blocker", "**Severity**: high", "- **Severity**: high", "C1 has no known severity"),
];

#[test]
fn each_is_named_and_left_alone() {
    let (speakers, sandbox) = debated();
    let (path, calls) = (sandbox.artifact_path(), speakers.turns().len());
    for (from, to, at_fault, cause) in CASES {
        let clone = edited(&sandbox, from, to);
        let text = clone.artifact();
        let line = 1 + text.lines().position(|line| line.starts_with(at_fault)).unwrap();
        clone.run(&["1"]).exits(2).says(&format!("./{path}:{line}: {cause}")).says("The file was left as it is.");
        assert_eq!(clone.artifact(), text);
    }
    assert_eq!(speakers.turns().len(), calls);
}

#[test]
fn an_empty_or_cut_artifact_is_not_written_over() {
    let (_, sandbox) = debated();
    let (path, whole) = (sandbox.artifact_path(), sandbox.artifact());
    for text in ["", &whole[..whole.len() - 40]] {
        sandbox.write(&path, text);
        sandbox.run(&["1"]).exits(2).says(&path);
        assert_eq!(sandbox.artifact(), text);
    }
}
