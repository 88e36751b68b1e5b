//! Marks on two branches, merged by real git.

use super::{crowded, type_status};
use crate::support::sandbox::{Sandbox, assert_lacks};

/// Neighbours in the file, concerns that share a fix, folded ones, and each kind of mark.
const MARKS: [(&str, &str); 7] = [
    ("C4", "accepted"),
    ("C3", "resolved"),
    ("C1", "accepted"),
    ("C2", "resolved"),
    ("C7", "accepted"),
    ("C8", "resolved"),
    ("C5", "open"),
];

fn by_hand(sandbox: &Sandbox, id: &str, status: &str) {
    type_status(sandbox, id, &format!("{status}: we discussed {id}"));
    sandbox.run(&["refresh"]).exits(0);
}

/// Merges `branch`, keeping our side of any conflict. Returns the lines that were in conflict.
fn merge(sandbox: &Sandbox, branch: &str) -> Vec<String> {
    let merged = sandbox.try_git(&["merge", "--no-commit", "--no-ff", branch]);
    let (mut kept, mut in_conflict) = (String::new(), Vec::new());
    let mut side = None;
    for line in sandbox.artifact().lines() {
        match line.get(..7) {
            Some("<<<<<<<") => side = Some("ours"),
            Some("=======") => side = Some("theirs"),
            Some(">>>>>>>") => side = None,
            _ => {
                in_conflict.extend(side.map(|_| line.to_owned()));
                if side != Some("theirs") {
                    kept += &format!("{line}\n");
                }
            }
        }
    }
    assert_eq!(merged.code == Some(0), in_conflict.is_empty(), "{}", merged.stderr);
    sandbox.write(&sandbox.artifact_path(), kept);
    in_conflict
}

fn every_pair_merges(mark: fn(&Sandbox, &str, &str)) {
    let sandbox = crowded().in_git();
    for (id, status) in MARKS {
        sandbox.git(&["switch", "--create", id, "main"]);
        mark(&sandbox, id, status);
        let diff = sandbox.git(&["diff", "--unified=0"]);
        assert!(diff.lines().skip(4).filter(|line| line.starts_with(['+', '-'])).count() <= 12, "{diff}");
        assert_lacks(&diff, "\"blocks\"");
        sandbox.commit();
    }
    for (index, ours) in MARKS.iter().enumerate() {
        for theirs in &MARKS[index + 1..] {
            sandbox.git(&["switch", "--force", ours.0]);
            let in_conflict = merge(&sandbox, theirs.0);
            assert!(
                in_conflict.iter().all(|line| line.starts_with("> **")),
                "{ours:?} and {theirs:?}: {in_conflict:#?}"
            );
            sandbox.run(&["refresh"]).exits(0);
            let shown = sandbox.run(&["show", "--json"]).exits(0).json();
            for (id, status) in [ours, theirs] {
                let concern =
                    shown["concerns"].as_array().unwrap().iter().find(|concern| concern["id"] == *id).unwrap();
                assert_eq!(concern["status"], *status);
            }
            assert_lacks(&sandbox.artifact(), "Author's Notes");
            sandbox.git(&["reset", "--hard"]);
        }
    }
}

#[test]
fn marks_by_hand_conflict_at_most_in_the_summary_line() {
    every_pair_merges(by_hand);
}

#[test]
fn marks_by_command_conflict_at_most_in_the_summary_line() {
    every_pair_merges(|sandbox, id, status| drop(sandbox.run(&["mark", id, status, "we discussed it"]).exits(0)));
}
