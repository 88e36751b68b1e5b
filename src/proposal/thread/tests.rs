use std::path::Path;

use super::*;
use crate::workspace::fixture::Fixture;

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

<!-- Doubts that you already have. -->

## Resources

### Artifacts
 - None

---

**Last updated**: 2026-02-03
";

fn brief_in(fixture: &Fixture) -> Result<Brief> {
    let workspace = fixture.workspace();
    let brief = Brief::from_thread(&workspace, &workspace.threads().unwrap()[0])?;
    Ok(Brief { v1_source: None, ..brief.with_checked_references(&workspace.roots) })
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
}

#[test]
fn quick_resume_leads_however_its_heading_is_written() {
    for heading in [
        "## 🎯 QUICK RESUME:",
        "## Quick Résumé",
        "## Quick Re\u{301}sume\u{301}",
        "## 1. Quick-resume",
        "## QuickResume",
        "##Quick Resume",
        "**Quick Résumé:**",
        "*Quick Resume*",
        "Quick Resume:",
        "<h2>Quick Resume</h2>",
    ] {
        let brief = edited(&[("## Quick Resume", heading)]);
        assert!(brief.text.find("Size the index").unwrap() < brief.text.find("## Problem").unwrap(), "{heading}");
        assert_eq!(brief.fingerprint, edited(&[]).fingerprint, "{heading}");
    }
}

#[test]
fn a_heading_in_a_code_fence_is_text() {
    let fence = "```\n## Next steps\n<<<<<<< a\n>>>>>>> b\n```\n\nStill the problem.";
    let brief = edited(&[("nine seconds.", &format!("nine seconds.\n\n{fence}"))]);
    assert!(brief.text.contains(fence));
}

#[test]
fn the_authors_own_short_answers_are_not_filler() {
    for text in [
        "## Rollback\n\nNone",
        "TBD",
        "[1, 2, 4, 8]",
        "- [NEEDS CLARIFICATION: 30 days?]",
        "<!-- This loses data. -->",
        "What exists today has no baseline",
        "- **Owner**:",
        "**Status**: 201",
        "```json\n[]\n```",
    ] {
        let brief = edited(&[("An index.", &format!("An index.\n\n{text}"))]);
        assert!(brief.text.contains(text), "{text}");
        assert_ne!(brief.fingerprint, edited(&[]).fingerprint, "{text}");
    }
}

#[test]
fn link_definitions_and_front_matter_are_part_of_the_proposal() {
    let with = |target: &str, assumption: &str| {
        let links = format!("- See [the guide][g]\n\n[g]: {target}\n\n- And more");
        edited(&[("An index.", &links), ("# Thread:", &format!("---\nassumptions:\n  - {assumption}\n---\n# Thread:"))])
    };
    let brief = with("https://a.test/1", "One region");
    assert!(brief.text.contains("[g]: https://a.test/1") && brief.text.contains("**Assumptions**:\n  - One region"));
    assert_ne!(with("https://a.test/2", "One region").fingerprint, brief.fingerprint);
    assert_ne!(with("https://a.test/1", "Two regions").fingerprint, brief.fingerprint);
}

#[test]
fn design_text_under_status_counts_unless_the_plugin_rewrites_that_section() {
    let fingerprint = |schema: &str, status: &str| {
        let readme = format!("## About\n\nMove search.\n\n## Status\n\n{status}");
        brief_in(&Fixture::with(&[("threads/t/README.md", &readme), ("threads/t/schema-version", schema)]))
            .unwrap()
            .fingerprint
    };
    assert_ne!(fingerprint("1", "Orders expire in a day."), fingerprint("1", "Orders never expire."));
    assert_eq!(fingerprint("1", "Draft"), fingerprint("1", "Accepted"));
    assert_eq!(fingerprint("2", "We met."), fingerprint("2", "We met twice."));
}

#[test]
fn the_fingerprint_follows_only_the_proposal() {
    let same = [
        ("2026-02-0", "2027-03-1"),
        ("Active", "Paused"),
        ("**Status**: Active", "\nStatus: Accepted\n"),
        ("## Notes", "## Changelog\n\n- Reworded\n\n## Links\n\nSee https://a.test\n\n## Notes"),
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

    let blank = "# Thread: [Name]\n\n## Status\n\n**Up next**\n- [ ] Next action 1\n\n## About\n\n[Say why.]\n\nWhat exists today? What's the baseline?";
    assert!(brief_of(blank).unwrap_err().hint.starts_with("Fill in About"));
    assert_eq!(brief_of(&format!("{blank} One server, as a baseline")).unwrap().title, "t");
}

#[test]
fn an_empty_readme_beside_a_decision_gets_a_warning() {
    let files = [("threads/t/README.md", ""), ("threads/t/decisions/1.md", "# Keep\n\n**Status**: Accepted\n")];
    let warnings = brief_in(&Fixture::with(&files)).unwrap().warnings;
    assert_eq!(warnings, ["threads/t/README.md proposes nothing, so only the thread's decisions are debated."]);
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
    fixture.write("threads/t/attachments/survey.pdf", "%PDF-1.7");
    let brief = Brief::from_thread(&wider, &wider.threads().unwrap()[0]).unwrap();
    assert_eq!(brief.with_checked_references(&wider.roots).unseen, ["gone.rs", "gone.md", "survey.pdf"]);
}
