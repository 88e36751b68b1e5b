//! Any encoding and any style of heading reads the same, and is written back as it was.

use super::{debated, shown};
use crate::support::sandbox::{PROPOSAL, Sandbox, assert_has, assert_in_order, assert_lacks};
use crate::support::speakers::Speakers;

const ANOTHER_ROUND: [&str; 3] = ["1", "--no-questions", "--fact-check"];

fn with_headings(text: &str, style: fn(usize, &str) -> String) -> String {
    let restyled = |line: &str| match line.split_once(' ').filter(|(marks, _)| ["#", "##", "###"].contains(marks)) {
        Some((marks, title)) => style(marks.len(), title) + "\n",
        None => format!("{line}\n"),
    };
    text.lines().map(restyled).collect()
}

fn hashes(level: usize, title: &str) -> String {
    format!("{} {title}", "#".repeat(level))
}

/// A clone whose artifact is `restyle`d, after another round. It must read as `plain` does at both points.
fn continued(before: &Sandbox, after: &Sandbox, restyle: impl Fn(&str) -> Vec<u8>) -> Vec<u8> {
    let (clone, path) = (before.fresh_clone(), before.artifact_path());
    clone.write(&path, restyle(&before.artifact()));
    assert_eq!(shown(&clone), shown(before));
    clone.run(&ANOTHER_ROUND).exits(0);
    assert_eq!(shown(&clone), shown(after));
    std::fs::read(clone.root.join(path)).unwrap()
}

fn before_and_after() -> (Sandbox, Sandbox) {
    let (_, before) = debated();
    let after = before.fresh_clone();
    after.run(&ANOTHER_ROUND).exits(0);
    (before, after)
}

#[test]
fn each_encoding_is_written_back_to_the_byte() {
    let styles: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| encoding_rs::WINDOWS_1252.encode(&text.replace('\n', "\r\n")).0.into(),
        |text| format!("---\ntitle: Ours\n# Run\ntags: [debate]\n---\n\n{text}").into(),
    ];
    let (before, after) = before_and_after();
    for (index, style) in styles.into_iter().enumerate() {
        assert!(continued(&before, &after, style) == style(&after.artifact()), "style {index}");
    }
}

#[test]
fn new_headings_follow_the_level_and_style_of_the_old() {
    let styles: [fn(usize, &str) -> String; 5] = [
        |level, title| hashes(level + 1, title),
        |level, title| hashes(level + 3, title),
        |level, title| hashes((level - 1).max(1), title),
        |level, title| match level {
            3 => hashes(level, title),
            _ => format!("{title}\n{}", ["=", "-"][level - 1].repeat(title.chars().count())),
        },
        |_, title| format!("**{title}**"),
    ];
    let (before, after) = before_and_after();
    for style in styles {
        let written = continued(&before, &after, |text| with_headings(text, style).into());
        assert_eq!(String::from_utf8(written).unwrap(), with_headings(&after.artifact(), style));
    }
}

#[test]
fn decorated_headings_are_known_and_kept() {
    let styles: [fn(usize, &str) -> String; 6] = [
        |level, title| hashes(level, &if title.contains(':') { title.into() } else { title.to_uppercase() }),
        |level, title| hashes(level, &if title.contains(':') { title.into() } else { format!("{title}:") }),
        |level, title| hashes(level, &format!("🎯 {title}")),
        |level, title| hashes(level, &format!("**{title}**")),
        |level, title| hashes(level, &format!("{title} {}", "#".repeat(level))),
        |level, title| if level == 1 { hashes(level, title) } else { hashes(level, title).replacen(' ', "", 1) },
    ];
    let (before, after) = before_and_after();
    for style in styles {
        let written = String::from_utf8(continued(&before, &after, |text| with_headings(text, style).into())).unwrap();
        assert_has(&written, &format!("\n{}\n", style(2, "Key Strengths")));
        assert_has(&written, &format!("\n{}\n", style(3, "Round 1")));
        assert_lacks(&written, "Author's Notes");
    }
}

#[test]
fn a_heading_in_a_fence_is_no_heading() {
    let (_, sandbox) = debated();
    let ours = "## Ours\n\n~~~\n## Concerns\n\n### Round 9\n<<<<<<< HEAD\n~~~\n\n";
    sandbox.edit(&sandbox.artifact_path(), "## Run", &format!("{ours}## Run"));
    sandbox.run(&ANOTHER_ROUND).exits(0).says("2 rounds");
    assert_has(&sandbox.artifact(), ours);
}

#[test]
fn a_title_that_is_only_the_word_debate_is_a_title() {
    let speakers = Speakers::agreeable();
    let sandbox = Sandbox::new().with(&speakers);
    let rounds = "## Proposal\n\nQueue it.\n\n## Debate\n\n### Round 1\n\n**Skeptic:** It is lossy.\n";
    sandbox.write(
        "threads/queue/artifacts/debate-20260101.md",
        format!("# Debate\n\n{rounds}\n## Refined Proposal\n\nDo.\n"),
    );
    sandbox.run(&["1"]).exits(0);
    assert_in_order(
        &sandbox.artifact(),
        &["## Debate\n", "### Round 1\n\n**Skeptic:** It is lossy.\n", "### Round 2\n"],
    );
    assert_has(&speakers.request("Skeptic, round 2").prompt, "It is lossy.");
}

#[test]
fn a_thread_may_have_any_name() {
    let sandbox = Sandbox::new().with(&Speakers::typical());
    for name in ["Mail Queue (v2)", "通知の分離", "очередь & ß 😀"] {
        sandbox.write(&format!("threads/{name}/readme.md"), PROPOSAL);
        sandbox.run(&["1", "--thread", name]).exits(0);
        let ran = sandbox.run(&["1", "-C", &format!("threads/{name}")]).exits(0).on_stderr("Adding 1 round");
        let path = ran.stdout.lines().last().unwrap();
        assert!(path.starts_with(&format!("./threads/{name}/artifacts/debate-")), "{path}");
        assert_has(&sandbox.read(path), "(../../../cache.conf#L3)");
    }
}
