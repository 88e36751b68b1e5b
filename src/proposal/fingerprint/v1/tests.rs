//! Every hash here was printed by `debate brief --json` of release 0.1.0.

use std::path::Path;

use crate::engine::subject::Subject;
use crate::proposal::Brief;
use crate::workspace::fixture::Fixture;

const README: &str = "\
# Thread: Search

**Status**: Active

## Quick Resume

> Keep this BRIEF and CURRENT.

**Current focus**: Size it

Next steps:
- [ ] Load test

---

**Problem:** It scans *every* row.

[1, 2, 4]

## Quick Résumé

- [Debate](artifacts/debate-20260307.md)
- **Systems**:
- See [the guide][g]

[g]: https://a.test

## Rollback

TBD

```js
f('a', 2*3); // # note
```

## Status

Reads go to the replica.

## Resources

### Decisions
- Two
";
const DECISIONS: [(&str, &str); 3] = [
    ("threads/t/decisions/0.md", "---\ntitle: No JVM\nstatus: locked\nsummary: Too big\n---\n# Why `not`\n"),
    ("threads/t/decisions/1.md", "# Old\n\n## Status\n\nAccepted\n\nSuperceded by 3\n"),
    ("threads/t/decisions/2.md", "Status: Rejected\n"),
];

fn of_thread(readme: &str, others: &[(&str, &str)]) -> Brief {
    let fixture = Fixture::with(&[&[("threads/t/README.md", readme)], others].concat());
    let workspace = fixture.workspace();
    Brief::from_thread(&workspace, &workspace.threads().unwrap()[0]).unwrap()
}

fn of_file(name: &str) -> Brief {
    let fixture = Fixture::with(&[(name, README)]);
    Brief::from_file(&fixture.workspace().roots, Path::new(name)).unwrap()
}

fn debated(fingerprint: &str) -> Subject {
    Subject { fingerprint: Some(fingerprint.into()), ..Subject::default() }
}

#[test]
fn a_released_fingerprint_still_matches_its_text() {
    let cases = [
        (of_thread(README, &[]), "37a380782580"),
        (of_thread(README, &DECISIONS), "db82c97bf868"),
        (of_thread("## Problem\n\nSlow.\n\n**Current focus**: Use SQLite\n", &[]), "0003df356b51"),
        (of_thread("## Status\n\nWe met.\n", &[]), "5f99c1257273"),
        (of_file("a.md"), "5e70742c30ed"),
        (of_file("a.rst"), "b3168103fe6e"),
        (Brief::from_text("Use *2*3 workers").unwrap(), "4d218d98b2a0"),
    ];
    for (brief, released) in cases {
        assert!(brief.is_debated_text(&debated(released)), "{released}");
        let mut now = Subject::default();
        brief.record_in(&mut now);
        assert!(!debated(released).has_changed_to(&now) && brief.is_debated_text(&now), "{released}");
    }
}

#[test]
fn a_debate_that_was_stale_stays_stale() {
    assert!(!of_thread(&README.replace("every", "one"), &[]).is_debated_text(&debated("37a380782580")));
}
