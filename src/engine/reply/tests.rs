use serde_json::{Value, json};

use super::{Reply, split, without_thinking};
use crate::engine::testing::{next_turn, ruling, with_concerns};
use crate::engine::turns::{ChallengeTurn, Kind};

const BLOCKER: &str = r#"{"title": "T", "why": "W", "severity": "blocker", "settled_when": "S", "evidence": []}"#;
const NOTHING: &str = r#"{"rulings": [], "concerns": []}"#;

/// Reads `text` as the reply of a skeptic who may rule on C1.
fn read(text: &str) -> Result<Value, String> {
    let debate = with_concerns(&["major"]);
    let mut turn = next_turn(&debate);
    turn.kind = Kind::Challenge(ChallengeTurn);
    let reply = Reply::parse(text, &turn.kind, &turn.schema(&debate, &[]), &str::to_owned);
    reply.map(|reply| reply.record).map_err(|fault| fault.to_string())
}

fn fenced(record: impl std::fmt::Display) -> String {
    format!("Prose.\n```json\n{record}\n```\n")
}

#[test]
fn a_bad_reply_is_refused_with_what_to_fix() {
    let cases = [
        (" \n".to_owned(), "it is empty"),
        ("Looks good to me!".into(), "does not end with a record"),
        ("Prose.\n```json\n{\"concerns\": [".into(), "cut off"),
        (fenced("{concerns}"), "not valid JSON"),
        (fenced("{}"), "lacks `rulings`"),
        (
            fenced(json!({"rulings": [ruling("C7", "open")], "concerns": []})),
            "`record.rulings[0].concern` must be one of \"C1\"",
        ),
        (fenced(json!({"rulings": [ruling("C1", "accepted")], "concerns": []})), "status` must be one of"),
        (NOTHING.into(), "no prose"),
    ];
    for (text, fault) in cases {
        let error = read(&text).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_reply_that_could_lose_a_blocker_is_asked_for_again() {
    let raised = format!(r#"{{"rulings": [], "concerns": [{BLOCKER}]}}"#);
    let with_extra = |extra: &str| fenced(format!(r#"{{"rulings": [], "concerns": [], {extra}}}"#));
    let cases = [
        format!("{}{}", fenced(&raised), fenced(NOTHING)),
        format!("Prose.\n~~~json\n{raised}\n~~~\n{}", fenced(NOTHING)),
        format!("{}One more:\n```js\n{BLOCKER}\n```", fenced(NOTHING)),
        format!("{}And also {BLOCKER}", fenced(NOTHING)),
        fenced(format!("{NOTHING}\n{raised}")),
        fenced(format!("{raised}, {NOTHING}")),
        fenced(format!(r#"{{"rulings": [], "concerns": [{BLOCKER}], "concerns": []}}"#)),
        fenced(raised.replace(r#""evidence""#, r#""severity": "minor", "evidence""#)),
        with_extra(&format!(r#""additional": [{BLOCKER}]"#)),
        with_extra(&format!(r#""Concerns": [{BLOCKER}]"#)),
        with_extra(&format!(r#""notes": {{"late": [{BLOCKER}]}}"#)),
        with_extra(r#""blockers": ["It drops mail"]"#),
        format!(r#"{{"prose": "P", "record": {NOTHING}, "concerns": [{BLOCKER}]}}"#),
    ];
    for text in cases {
        assert!(read(&text).is_err(), "{text}");
    }
}

#[test]
fn small_slips_are_read_as_meant() {
    let expected = read(&fenced(NOTHING)).unwrap();
    let cases = [
        fenced(r#"{"rulings": [], "concerns": [],}"#),
        fenced("{\n// none\n\"rulings\": [], /* none */ \"concerns\": []}"),
        format!("Prose.\n```jsonc\n{NOTHING}\n```"),
        format!("Prose.\n```json\n{NOTHING}```"),
        format!("Prose.\r\n```JSON\r\n{NOTHING}\r\n```\r\n"),
        format!("Prose.\n```json\n{NOTHING}"),
        fenced(r#"{"rulings": [], "concerns": [], "question": "None."}"#),
        fenced(r#"{"rulings": [], "concerns": [], "question": "N/A", "confidence": "high", "risks": []}"#),
        format!("The alert is:\n```json\n{{\"severity\": \"page\"}}\n```\n{}", fenced(NOTHING)),
    ];
    for text in cases {
        assert_eq!(read(&text), Ok(expected.clone()), "{text}");
    }
}

#[test]
fn the_record_is_the_last_fence() {
    let text = "See:\n```json\n{\"a\": 1}\n```\nSo.\n```JSON\r\n{\"b\": \"```json\\n{}```\"}\r\n```\nDone.";
    let (prose, record) = split(text).unwrap();
    assert_eq!(prose, "See:\n```json\n{\"a\": 1}\n```\nSo.\n\n\n\nDone.");
    assert_eq!(record, json!({"b": "```json\n{}```"}));
}

#[test]
fn thinking_is_removed_however_it_is_marked() {
    for thinking in [
        "<think>hm</think>",
        "<thinking>\nhm\n</thinking>\n",
        "<Thought>hm</Thought> <think>so</think>",
        "Let me see.\n</think>\n\n",
        "Let me see.</think>",
        "A draft:\n```json\n{\"concerns\": []}\n```\n</think>\n",
    ] {
        assert_eq!(without_thinking(&format!("{thinking}It holds.")), "It holds.", "{thinking}");
    }
}

#[test]
fn an_answer_may_mention_a_thinking_tag() {
    for answer in [
        "The parser cuts at `</think>` only.",
        "The parser cuts at </think> only.",
        "It wraps <think>text</think> in tags.",
        "See:\n```\n</think>\n```",
        r#"{"prose": "It ends in</think>", "record": {}}"#,
    ] {
        assert_eq!(without_thinking(answer), answer);
    }
}
