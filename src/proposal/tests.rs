use crate::workspace::fixture::Fixture;
use super::*;

const README: &str = "\
# Thread: Search index

**Started**: 2026-02-01
**Status**: Active
**Parent Thread**: None

## Problem

Search scans every row,
and takes nine seconds.

## Quick Resume

> Keep this BRIEF and CURRENT.

**Current focus**: Size the index

**Next steps**:
- [ ] Load test

**Parked**:
- None

**Recent progress**: Picked an engine.

---

## Existing Infrastructure

- **Systems**:
- **Constraints**: One small server

## Desired State

An index.

## Notes

<!-- anything else -->

## Resources

### Artifacts
 - None

---

**Last updated**: 2026-02-03
";

fn brief_in(fixture: &Fixture) -> Result<Brief> {
    let workspace = fixture.workspace();
    Brief::from_thread(&workspace, &workspace.threads().unwrap()[0])
}

fn brief_of(readme: &str) -> Result<Brief> {
    brief_in(&Fixture::with(&[("threads/t/README.md", readme)]))
}

fn edited(edits: &[(&str, &str)]) -> Brief {
    let apply = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replace(old, new)
    };
    brief_of(&edits.iter().fold(README.to_owned(), apply)).unwrap()
}

#[test]
fn quick_resume_leads_and_filler_is_gone() {
    let brief = edited(&[]);
    let expected = "# Search index\n\n## Quick Resume\n\n**Current focus**: Size the index\n\n**Next steps**:\n\n\
        - [ ] Load test\n\n**Recent progress**: Picked an engine.\n\n## Problem\n\nSearch scans every row,\n\
        and takes nine seconds.\n\n## Existing Infrastructure\n\n- **Constraints**: One small server\n\n\
        ## Desired State\n\nAn index.\n";
    assert_eq!((brief.title.as_str(), brief.text.as_str()), ("Search index", expected));
    assert_eq!(brief.sources, ["threads/t/README.md"]);
}

#[test]
fn heading_styles_give_the_same_brief() {
    let styles: [&[(&str, &str)]; 7] = [
        &[("## ", "##\u{a0}"), ("nine", "\u{1b}[1;32mnine\u{1b}[0m")],
        &[("\n## ", "\n# ")],
        &[("\n## ", "\n#### ")],
        &[("## Quick Resume", "Quick Resume\n---"), ("## Problem", "Problem\n===")],
        &[
            ("## Quick Resume", "**Quick Resume**"),
            ("## Problem\n", "**Problem:**"),
            ("## Existing Infrastructure", "__Existing Infrastructure__"),
        ],
        &[("engine.\n\n---", "engine.\n---"), ("\n", "\r\n")],
        &[("# Thread:", "\u{feff}---\ntags: [a]\n---\n# Thread:")],
    ];
    for style in styles {
        assert_eq!(edited(style), edited(&[]), "{style:?}");
    }
    assert!(
        edited(&[("Quick Resume", "🎯 QUICK RESUME:")]).text.starts_with("# Search index\n\n## 🎯 QUICK RESUME:\n")
    );
}

#[test]
fn a_heading_in_a_code_fence_is_text() {
    let fence = "```\n## Next steps\n<<<<<<< a\n>>>>>>> b\n```\n\nStill the problem.";
    let brief = edited(&[("nine seconds.", &format!("nine seconds.\n\n{fence}"))]);
    assert!(brief.text.contains(fence));
}

#[test]
fn the_authors_own_short_answers_are_not_filler() {
    let section = "## Rollback\n\nTBD\n\n```json\n[1, 2]\n```";
    assert!(edited(&[("## Notes", section)]).text.contains(section));
}

#[test]
fn the_fingerprint_follows_only_the_proposal() {
    let same = [
        ("2026-02-0", "2027-03-1"),
        ("Active", "Paused"),
        ("\n**Status**", " **Status**"),
        ("Size the index", "Ship it"),
        ("- [ ] Load test", "* [x] Load test\n* [ ] Tell support"),
        ("Picked an engine.", "Picked an engine.\n- Ran it"),
        ("**Recent progress**:", "Recent progress:"),
        ("row,\nand", "row, and"),
        ("## Problem", "### 🔥 PROBLEM:"),
        (" - None", " - [Plan](./artifacts/plan.md) -- draft"),
    ];
    for edit in same {
        assert_eq!(edited(&[edit]).fingerprint, edited(&[]).fingerprint, "{edit:?}");
    }
    let changed = [
        ("nine", "ten"),
        ("One small", "Two large"),
        ("engine.\n", "engine.\n\nWe will also drop the old table.\n"),
        ("## Notes", "## Drop the old table\n\n## Notes"),
    ];
    for edit in changed {
        assert_ne!(edited(&[edit]).fingerprint, edited(&[]).fingerprint, "{edit:?}");
    }
    let only_focus = |focus| {
        brief_of(&format!("## Problem\nSlow.\n## Quick Resume\n**Current focus**: {focus}")).unwrap().fingerprint
    };
    assert_ne!(only_focus("Use SQLite"), only_focus("Use Postgres"));
}

#[test]
fn saving_a_debate_changes_nothing() {
    let fixture = Fixture::with(&[("threads/t/README.md", README), ("threads/t/attachments/load.csv", "")]);
    let before = brief_in(&fixture).unwrap();
    assert!(before.text.ends_with("## Other files in this thread\n\n- threads/t/attachments/load.csv\n"));
    for name in [
        "artifacts/debate-20260307-2.md",
        "artifacts/20260307-debate-x.md",
        "out.md",
        "artifacts-index.md",
        ".DS_Store",
        "prod.env",
    ] {
        fixture.write(&format!("threads/t/{name}"), "# Debate: Search\n\n## Proposal\n\n## Debate\n");
    }
    fixture.write(
        "threads/t/README.md",
        README.replace(" - None", " - [Debate](./artifacts/debate-20260307-2.md) -- done"),
    );
    assert_eq!(brief_in(&fixture).unwrap(), before);
}

#[test]
fn an_untouched_template_is_refused() {
    let fixture = Fixture::with(&[]);
    fixture.workspace().new_thread("t").unwrap();
    let error = brief_in(&fixture).unwrap_err();
    assert_eq!(error.message, "threads/t/README.md has no proposal yet");
    assert!(error.hint.starts_with("Fill in Problem and Desired State"));
    assert!(Brief::from_file(&fixture.workspace().roots, Path::new("threads/t/README.md")).is_err());

    let blank = "# Thread: [Name]\n\n## Status\n\n**Up next**\n- [ ] Next action 1\n\n## About\n\n[Say why.]\n\nWhat exists today? A baseline?";
    assert!(brief_of(blank).unwrap_err().hint.starts_with("Fill in About"));
    assert_eq!(brief_of(&format!("{blank} One server, as a baseline")).unwrap().title, "t");
}

#[test]
fn retired_decisions_are_listed_but_not_included() {
    let brief = brief_in(&Fixture::with(&[
        ("threads/t/README.md", README),
        ("threads/t/decisions/1.md", "# Keep\n\n**Date**: today\n**Status**: Accepted (replaced 0)\n"),
        ("threads/t/decisions/2.md", "---\ntitle: Rule: no JVM\nstatus: locked\nsummary: Too big\n---\n"),
        ("threads/t/decisions/3.md", "**Date**: today **Status**: Superseded by 1"),
        ("threads/t/decisions/4.md", "---\nstate: withdrawn\n---\nNo."),
        ("threads/t/decisions/5.md", "# Old\n## Status\nRejected"),
        ("threads/t/decisions/._1.md", "\0"),
    ]))
    .unwrap();
    assert_eq!(brief.sources[1..], ["threads/t/decisions/1.md", "threads/t/decisions/2.md"]);
    assert!(brief.text.contains("#### Keep\n") && brief.text.contains("**Title**: Rule: no JVM\n"));
    assert!(brief.text.ends_with("- threads/t/decisions/5.md\n"));
    assert_ne!(brief.fingerprint, edited(&[]).fingerprint);
}

#[test]
fn in_schema_two_the_index_says_which_decisions_apply() {
    let indexes = [
        ("decisions-index.md", "- 1-a:locked [1-a](./decisions/a%20b.md) -- why\n"),
        ("decisions-index.json", r#"{"entries": [{"id": "1-a", "title": "1-a", "link": "./decisions/a b.md"}]}"#),
    ];
    for (name, index) in indexes {
        let fixture = Fixture::with(&[
            (
                "threads/t/README.md",
                "## Status\n\n**Recently**\n- Met\n\n## About\n\nMove search.\n\n---\n**Indexes**: [x](./gone.md)",
            ),
            ("threads/t/schema-version", "2\n"),
            ("threads/t/memory.md", "We are two people."),
            ("threads/t/decisions/a b.md", "Live."),
            ("threads/t/decisions/old.md", "Retired."),
            (&format!("threads/t/{name}"), index),
        ]);
        let brief = brief_in(&fixture).unwrap();
        assert_eq!(brief.sources[1..], ["threads/t/memory.md", "threads/t/decisions/a b.md"]);
        assert_eq!(brief.warnings, [""; 0]);

        fixture.write("threads/t/decisions-index.json", "");
        assert!(brief_in(&fixture).unwrap_err().message.starts_with("threads/t/decisions-index.json:1: "));
        fixture.write("threads/t/schema-version", "3");
        assert!(brief_in(&fixture).unwrap_err().message.starts_with("threads/t/schema-version:1: "));
    }
}

#[test]
fn what_cannot_be_read_is_reported() {
    let readme = "## Problem\n\nSee [a](here.md#top), [b](gone.md), [c](https://example.com/x), <me@example.com>, \
        `src/main.rs:3`, `lib/gone.rs`, `/api/users` and ~/billing-api.";
    let fixture = Fixture::with(&[
        ("threads/t/README.md", readme),
        ("threads/t/here.md", ""),
        ("src/main.rs", ""),
        ("../billing-api/x", ""),
    ]);
    let brief = brief_in(&fixture).unwrap();
    assert_eq!(brief.unseen, ["billing-api", "gone.rs", "gone.md"]);
    assert_eq!(brief.warnings[0], "Links that lead nowhere: threads/t/gone.md.");
    assert!(brief.warnings[1].contains("~/billing-api") && brief.warnings[1].contains("--root"));

    let wider = Workspace::find(&fixture.path(""), &[fixture.path("../billing-api")]).unwrap();
    assert_eq!(Brief::from_thread(&wider, &wider.threads().unwrap()[0]).unwrap().unseen, ["gone.rs", "gone.md"]);
}

#[test]
fn files_and_typed_text_are_kept_whole() {
    let fixture = Fixture::with(&[]);
    let from_file = |name: &str, text: &str| {
        fixture.write(name, text);
        Brief::from_file(&fixture.workspace().roots, Path::new(name)).unwrap()
    };
    let adr = "# Use queues\n\n## Status\n\nProposed\n\n## Context\n\nCalls time out.\n";
    let brief = from_file("adr.md", adr);
    assert_eq!((brief.title.as_str(), brief.text.as_str()), ("Use queues", adr));
    assert_eq!(from_file("adr.md", &adr.replace("Proposed", "Accepted")).fingerprint, brief.fingerprint);
    assert_ne!(from_file("adr.md", &adr.replace("queues", "RPC")).fingerprint, brief.fingerprint);
    assert_eq!(from_file("rfc.rst", "RFC: 7\nTitle: Drop v1\n\nAbstract\n========\n").title, "Drop v1");

    let typed = Brief::from_text("Drop v1. Nobody calls it.").unwrap();
    let with_context = typed.clone().with_context("chat.txt", "Two clients\r\ndo.").unwrap();
    assert_eq!(with_context.text, "Drop v1. Nobody calls it.\n\n## Context from chat.txt\n\nTwo clients\ndo.\n");
    assert_eq!((with_context.title.as_str(), with_context.fingerprint), ("Drop v1", typed.fingerprint));
}

#[test]
fn unusable_text_is_refused_with_the_cause() {
    let message = |text: &str| Brief::from_text(text).unwrap_err().message;
    assert_eq!(message(" \n"), "the proposal is empty");
    assert_eq!(message("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n"), "the proposal:2: a merge conflict starts here");
    assert!(message(&format!("{}deep", "> ".repeat(5000))).contains("nested past the limit"));
    assert_eq!(message(&"a".repeat(MAX_BRIEF_BYTES + 1)), "the proposal is 1025 KB, over the limit of 1024 KB");
}
