use std::path::Path;

use crate::proposal::Brief;
use crate::workspace::fixture::Fixture;

const DESIGN: &str = "\
---
title: Orders
summary: One table
date: 2026-01-02
status: draft
---

# Orders

**Status**: Draft
**Last updated**: 2026-01-02

## Status

Proposed

Reads go to the replica.

## Design

Keep 2*3*4 copies of src/*.c and lib/*.h, as [the guide][guide] says, when a < b. Run `rm /tmp/*`.

**Status**: 201

| Plan | Free | Paid |
|---|---|---|
| Export | x | |

- [ ] Build it

```python
# rm -rf /data/tmp
if late:
    retry(2*3)
    log()
```

[guide]: https://a.test/v1

### Links

- Each order links to one invoice

## Implementation History

- 2026-01-02: Drafted

## Changelog

The changelog is a table in the database.

## Links

- [Old design](old.md)
";

const PEP: &str = "\
PEP: 7
Title: Drop v1
Status: Draft

Abstract
========

Use 2*3 workers, named _a_::

    if late:
        retry()

Changelog
=========

* 2026-01-02: Drafted

Costs
=====

* Two servers
";

fn of_file(fixture: &Fixture, name: &str, text: &str) -> String {
    fixture.write(name, text);
    Brief::from_file(&fixture.workspace().roots, Path::new(name)).unwrap().fingerprint
}

fn assert_edits(name: &str, text: &str, counts: bool, edits: &[(&str, &str)]) {
    let fixture = Fixture::with(&[]);
    let before = of_file(&fixture, name, text);
    for (old, new) in edits {
        assert!(text.contains(old), "{old}");
        let after = of_file(&fixture, name, &text.replace(old, new));
        assert_eq!(after != before, counts, "{old:?} to {new:?}");
    }
}

#[test]
fn edits_to_a_markdown_design_count() {
    let edits = [
        ("# rm -rf", "rm -rf"),
        ("/data/tmp", "/data/tmp/*"),
        ("(2*3)", "(23)"),
        ("    log()", "log()"),
        ("```python", "```ruby"),
        ("2*3*4", "234"),
        ("src/*.c and lib/*.h", "src/.c and lib/.h"),
        ("a < b", "a > b"),
        ("rm /tmp/*", "rm /tmp/ *"),
        ("title: Orders", "title: Invoices"),
        ("One table", "Two tables"),
        ("status: draft", "status: draft\nassumptions:\n  - One region"),
        ("201", "202"),
        ("the replica", "the primary"),
        ("a.test/v1", "a.test/v2"),
        ("| x | |", "| | x |"),
        ("one invoice", "many invoices"),
        ("a table in", "a file beside"),
        ("Drafted", "Drafted\n\n  ```sh\n  make\n  ```"),
        ("**Status**: Draft", "**Status**: Draft, and only for Europe"),
        ("## Design\n", "## Design\n\n<!-- It loses data. -->\n"),
    ];
    assert_edits("a.md", DESIGN, true, &edits);
}

#[test]
fn status_history_and_formatting_do_not_count() {
    let edits = [
        ("**Status**: Draft", "**Status**: ✅ Accepted (2026-02-03)"),
        ("**Status**: Draft\n", "Status: In review "),
        ("status: draft", "status: accepted"),
        ("2026-01-02", "2027-03-04"),
        ("Proposed", "Accepted on March 7, 2026 by the platform team"),
        ("Drafted", "Drafted\n- Merged\n\nShipped at last."),
        ("in the database.", "in the database.\n\n### v1.1\n\n2026-02-03: Reworded."),
        ("(old.md)", "(old.md)\n- Refined by ADR 5"),
        ("\n## Links\n\n- [Old design](old.md)\n", ""),
        ("- [ ] Build", "* [x] Build"),
        ("go to the replica", "go to\nthe **replica**"),
        ("|---|---|---|", "| ---- | :-: | --- |"),
        ("[the guide][guide]", "[the guide](https://a.test/v1)"),
        ("\n", "\r\n"),
    ];
    assert_edits("a.md", DESIGN, false, &edits);
    assert_edits("a.md", "Use *_id, 2 * 3 times.\n", false, &[("2 * 3", "2* 3")]);
    let table = "# Orders\n\n| Status | Owner |\n|---|---|\n| Draft | Kim |\n\n## Design\n\nOne table.\n";
    assert_edits("a.md", table, false, &[("Draft", "Accepted")]);
}

#[test]
fn other_text_is_exact_apart_from_its_status_and_history() {
    let edits =
        [("2*3", "23"), ("_a_", "a"), ("        retry", "    retry"), ("2*3 workers", "2*3  workers"), ("Two", "Six")];
    assert_edits("a.rst", PEP, true, &edits);
    assert_edits(
        "a.rst",
        PEP,
        false,
        &[("Status: Draft", "Status: Final"), ("Drafted", "Drafted\n* Merged,\n  at last")],
    );
    let asciidoc = "= Drop v1\n:status: draft\n\n== Design\n\nStatus: open\n";
    assert_edits("a.adoc", asciidoc, false, &[("draft", "accepted")]);
    assert_edits("a.adoc", asciidoc, true, &[("open", "closed")]);
    assert_edits("a.yaml", "status: open\n", true, &[("open", "closed")]);
    let typed = |text| Brief::from_text(text).unwrap().fingerprint;
    assert_ne!(typed("Use 2*3 workers"), typed("Use 23 workers"));
}

#[test]
fn any_change_to_a_token_in_a_code_block_counts() {
    const TOKENS: [&str; 24] = [
        "#", "*", "_", "\\", "$", "\"", "'", ";", ",", "(", ")", "~~", "|", "-", "+", ">", "[x]", "a", "A", "2", "東",
        "Status:", "Draft", "None",
    ];
    const LANGUAGES: [&str; 6] = ["", "js", "json", "md", "sh", "python"];
    const PLACES: [&str; 7] =
        ["", "## Design", "## Status", "## Changelog", "## Links", "## Next steps", "## Resources\n\n### Sessions"];
    let fixture = Fixture::with(&[]);
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
        let before: Vec<&str> = (0..6).map(|_| pick(&TOKENS)).collect();
        let replacement = pick(&TOKENS);
        let language = pick(&LANGUAGES);
        let place = pick(&PLACES);
        let separator = pick(&["", " ", "\n"]);
        // The text before the block, and the start of each of its lines.
        let (lead, indent) = [("", ""), ("- Run:\n\n", "  "), ("", "> "), ("Run:\n\n", "    ")][random.usize(..4)];
        let mut after = before.clone();
        let position = random.usize(..after.len());
        if random.bool() && after[position] != replacement {
            after[position] = replacement;
        } else {
            after.remove(position);
        }
        let fingerprints = |tokens: &[&str]| {
            let block = format!("```{language}\n{}\n```", tokens.join(separator));
            let block: Vec<String> = block.lines().map(|line| format!("{indent}{line}")).collect();
            let text = format!("# Plan\n\nDo it.\n\n{place}\n\n{lead}{}\n", block.join("\n"));
            fixture.write("threads/t/README.md", &text);
            let workspace = fixture.workspace();
            let thread = Brief::from_thread(&workspace, &workspace.threads().unwrap()[0]).unwrap();
            [of_file(&fixture, "a.md", &text), thread.fingerprint, Brief::from_text(&text).unwrap().fingerprint]
        };
        for (kind, (old, new)) in fingerprints(&before).iter().zip(fingerprints(&after)).enumerate() {
            assert_ne!(*old, new, "seed {seed}, source {kind}: {before:?} to {after:?} under {place:?}");
        }
    }
}
