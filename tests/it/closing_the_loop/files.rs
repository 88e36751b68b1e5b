//! `debate apply` on files as people save them: no byte outside an edit changes, and git accepts the patch.

use serde_json::json;

use super::*;
use crate::support::sandbox::assert_has;

const TEXT: &str = "# Café receipts\n\nThey wait in the cache\nserver until a worker comes.\n\nThe end";
const TWO_OLD_LINES: &str = "the cache\nserver";
const THREE_NEW_LINES: &str = "a Redis of its own,\nwhich never\névicts,";

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[test]
fn every_encoding_and_line_ending_is_kept() {
    type Save = fn(&str) -> Vec<u8>;
    let styles: [(&str, Save); 6] = [
        ("plain", |text| text.into()),
        ("CRLF", |text| text.replace('\n', "\r\n").into()),
        ("BOM", |text| format!("\u{feff}{text}").into()),
        ("mixed", |text| text.replacen('\n', "\r\n", 1).into()),
        ("Windows-1252", |text| latin1(&text.replace('\n', "\r\n"))),
        ("UTF-16", |text| {
            format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
    ];
    let speakers =
        speakers_with(json!({"edits": [edit(PLAN, TWO_OLD_LINES, THREE_NEW_LINES), edit(PLAN, "The end", "Done")]}));
    for (name, save) in styles {
        let expected = save(&TEXT.replace(TWO_OLD_LINES, THREE_NEW_LINES).replace("The end", "Done"));
        let sandbox = repository(&speakers, save(TEXT));
        let bytes = || std::fs::read(sandbox.root.join(PLAN)).unwrap();
        sandbox.run(&["review", PLAN]).exits(0);
        sandbox.write("../revision.patch", sandbox.command(&["apply", "--print"]).output().unwrap().stdout);
        sandbox.git(&["apply", "../revision.patch"]);
        assert_eq!(bytes(), expected, "{name}, patched");
        sandbox.write(PLAN, save(TEXT));
        sandbox.run(&["apply", "--yes"]).exits(0);
        assert_eq!(bytes(), expected, "{name}, written");
    }
}

#[test]
fn text_that_the_encoding_cannot_hold_is_asked_for_again() {
    let speakers = speakers_with(json!({"edits": [edit(PLAN, "The end", "cache → queue")]}));
    let sandbox = repository(&speakers, latin1(TEXT));
    sandbox.run(&["review", PLAN]).exits(0);
    sandbox.run(&["apply", "--yes"]).exits(4);
    assert_has(&speakers.asked().pop().unwrap().prompt, "cannot hold `→`");
    assert_eq!(std::fs::read(sandbox.root.join(PLAN)).unwrap(), latin1(TEXT));
}

#[test]
fn a_folder_is_revised_as_one_even_if_a_run_stopped_between_its_files() {
    let (spec, plan) = ("specs/001 queue/spec.md", "specs/001 queue/plan.md");
    let speakers = speakers_with(json!({"edits": [edit(spec, OLD, NEW), edit(plan, "the cache", "a new server")]}));
    let sandbox = repository(&speakers, "");
    sandbox.write(spec, PLAN_TEXT);
    sandbox.write(plan, "# Plan\n\nUse the cache.\n");
    sandbox.run(&["review", "specs/001 queue"]).exits(0);
    sandbox.write("../revision.patch", sandbox.run(&["apply", "--print"]).exits(0).stdout);
    sandbox.git(&["apply", "--check", "../revision.patch"]);
    sandbox.edit(spec, OLD, NEW);
    sandbox.run(&["apply", "--yes"]).exits(0);
    assert_eq!((sandbox.read(plan).as_str(), speakers.asked().len()), ("# Plan\n\nUse a new server.\n", 3));
}
