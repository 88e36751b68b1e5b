use serde_json::{Value, json};

use super::apply::{CheckedReply, apply, confirm};
use super::concern::{Act, ConcernId, Moment, PERSON, Phase, Severity, Status};
use super::debate::Debate;
use super::ledger::Author;
use super::outcome::Outcome;
use super::plan::{Plan, Reviewer};
use super::question::asked_in;
use super::reply::Reply;
use super::schedule::{self, Step};
use super::schema;
use super::turn::{Kind, Turn};
use crate::text::line::Line;
use crate::text::prose::Prose;

fn framed(rounds: u32) -> Debate {
    let mut debate = Debate { plan: Plan { rounds, ..Plan::default() }, ..Debate::default() };
    confirm(&mut debate, "");
    debate
}

fn next_turn(debate: &Debate) -> Turn {
    match schedule::next(debate) {
        Step::Wave(mut wave) => wave.remove(0),
        step => panic!("{step:?}"),
    }
}

fn spoken(debate: &Debate, turn: &Turn, fields: Value) -> CheckedReply {
    let mut record = json!({"changes": [], "concerns": [], "rulings": [], "priority": [], "refined_proposal": "R", "strengths": [], "next_steps": []});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let text = format!("Prose.\n```json\n{record}\n```");
    let reply = Reply::parse(&text, &turn.kind, &schema::record(debate, turn, &[]), &str::to_owned).unwrap();
    CheckedReply { reply, checked: Vec::new(), consultations: Vec::new(), seen: CheckedReply::seen(debate) }
}

fn speak(debate: &mut Debate, fields: Value) -> String {
    let turn = next_turn(debate);
    let spoken = spoken(debate, &turn, fields);
    apply(debate, &turn, &spoken).unwrap()
}

/// One round in which the skeptic raises these, up to the synthesis.
fn with_concerns(severities: &[&str]) -> Debate {
    let mut debate = framed(1);
    let concern = |severity| json!({"title": "T", "why": "W", "severity": severity, "settled_when": "S"});
    speak(&mut debate, json!({}));
    speak(&mut debate, json!({"concerns": severities.iter().map(concern).collect::<Vec<_>>()}));
    speak(&mut debate, json!({"changes": [{"concerns": ["C1"], "change": "Do it otherwise."}]}));
    debate
}

fn ruling(id: &str, status: &str, duplicate_of: Option<&str>) -> Value {
    json!({"concern": id, "status": status, "reason": "Because.", "duplicate_of": duplicate_of})
}

#[test]
fn specialists_add_no_wave() {
    for rounds in 1..5 {
        let specialists = Some(["a", "b", "c"].map(|name| Reviewer { name: name.into(), round: 1 }).into());
        let waves =
            schedule::remaining(&Debate { plan: Plan { rounds, specialists, ..Plan::default() }, ..Debate::default() });
        assert_eq!((waves.len() as u32, waves[1].len()), (3 * rounds + 2, 4));
    }
}

#[test]
fn the_outcome_follows_the_ledger() {
    let cases = [
        ("blocker", "open", Outcome::Rework),
        ("major", "open", Outcome::Revise),
        ("minor", "addressed", Outcome::Revise),
        ("minor", "open", Outcome::Proceed),
        ("blocker", "resolved", Outcome::Proceed),
    ];
    for (severity, status, outcome) in cases {
        let mut debate = with_concerns(&[severity]);
        assert_eq!(debate.outcome(), Outcome::Unfinished);
        speak(&mut debate, json!({"rulings": [ruling("C1", status, None)]}));
        assert_eq!(debate.outcome(), outcome, "{severity} {status}");
    }
}

#[test]
fn duplicates_keep_the_higher_severity_and_cannot_cancel_out() {
    let mut debate = with_concerns(&["blocker", "minor", "major"]);
    let rulings =
        [ruling("C1", "duplicate", Some("C2")), ruling("C2", "duplicate", Some("C1")), ruling("C3", "duplicate", None)];
    let said = speak(&mut debate, json!({"rulings": rulings}));
    assert_eq!(said, "Merged C1 into C2. Kept open C2, C3. Now 1 blocker open, 1 major concern open.");
    assert_eq!(debate.ledger.concerns[1].severity(), Severity::Blocker);
}

#[test]
fn what_a_person_changes_during_a_turn_stands() {
    for status in [Status::Accepted, Status::Open] {
        let mut debate = with_concerns(&["blocker"]);
        let turn = next_turn(&debate);
        let late = spoken(&debate, &turn, json!({"rulings": [ruling("C1", "resolved", None)]}));
        let person = Author { moment: Moment { round: 1, phase: Phase::Edit }, actor: PERSON.into() };
        debate.ledger.concerns[0].history.push(person.entry(Act::Ruled(status), None, Line::new("Ours to say.")));
        apply(&mut debate, &turn, &late).unwrap();
        assert_eq!(debate.ledger.get(ConcernId(1)).unwrap().status(), status);
    }
}

#[test]
fn a_bad_reply_is_refused_with_what_to_mend() {
    let debate = with_concerns(&["major"]);
    let turn = Turn { kind: Kind::Challenge, ..next_turn(&debate) };
    let schema = schema::record(&debate, &turn, &[]);
    let record = |fields: Value| format!("Prose.\n```json\n{fields}\n```");
    let cases = [
        (" \n".to_owned(), "it is empty"),
        ("Looks good to me!".into(), "does not end with a record"),
        ("Prose.\n```json\n{\"concerns\": [".into(), "cut off"),
        ("Prose.\n```json\n{concerns}\n```".into(), "not valid JSON"),
        (record(json!({})), "lacks `rulings`"),
        (
            record(json!({"rulings": [ruling("C7", "open", None)], "concerns": []})),
            "`record.rulings[0].concern` must be one of \"C1\"",
        ),
        (record(json!({"rulings": [ruling("C1", "accepted", None)], "concerns": []})), "status` must be one of"),
        (json!({"rulings": [], "concerns": []}).to_string(), "no prose"),
    ];
    for (text, fault) in cases {
        let error = Reply::parse(&text, &turn.kind, &schema, &str::to_owned).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn the_record_is_the_last_fence() {
    let text =
        "<think>hm</think>See:\n```json\n{\"a\": 1}\n```\nSo.\n```JSON\r\n{\"b\": \"```json\\n{}\"}\r\n```\nDone.";
    let (prose, record) = super::reply::split(text).unwrap();
    assert_eq!(
        (prose.as_str(), record),
        ("See:\n```json\n{\"a\": 1}\n```\nSo.\n\n\n\nDone.", json!({"b": "```json\n{}"}))
    );
}

#[test]
fn both_phrases_ask_the_user() {
    let asked = |text| asked_in(&Prose::new(text)).map(|line| line.to_string());
    assert_eq!(asked("Fine. **I need to ask the user:** Who pays? Then I go on.").as_deref(), Some("Who pays?"));
    assert_eq!(asked("Before I can continue, I need to know:\n\n- How many?").as_deref(), Some("How many?"));
    assert_eq!(asked("Nobody needs to ask the user."), None);
}

#[test]
fn a_later_change_adds_to_an_earlier_one_unless_that_was_turned_down() {
    for (between, expected) in [(vec![], 2), (vec![ruling("C1", "open", None)], 1)] {
        let mut debate = with_concerns(&["major"]);
        debate.extend(Plan { rounds: 2, ..debate.plan.clone() });
        speak(&mut debate, json!({}));
        speak(&mut debate, json!({"rulings": between}));
        speak(&mut debate, json!({"changes": [{"concerns": ["C1"], "change": "And this too."}]}));
        assert_eq!(debate.ledger.concerns[0].changes().len(), expected);
    }
}
