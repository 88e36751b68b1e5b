use serde_json::json;

use super::apply::apply;
use super::concern::{Act, ConcernId, Moment, Phase, Severity, Status};
use super::debate::Debate;
use super::ledger::Author;
use super::outcome::Outcome;
use super::plan::{Plan, Reviewer};
use super::question::asked_in;
use super::schedule;
use super::speaker::Speaker;
use super::testing::{merge, next_turn, reply_with, ruling, speak, with_concerns};
use crate::text::line::Line;
use crate::text::prose::Prose;

#[test]
fn specialists_add_no_wave() {
    for rounds in 1..5 {
        let specialists = Some(["a", "b", "c"].map(|name| Reviewer::named(name, 1)).into());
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
        ("major", "resolved", Outcome::Proceed),
    ];
    for (severity, status, outcome) in cases {
        let mut debate = with_concerns(&[severity]);
        assert_eq!(debate.outcome(), Outcome::Unfinished);
        speak(&mut debate, json!({"rulings": [ruling("C1", status)]}));
        assert_eq!(debate.outcome(), outcome, "{severity} {status}");
    }
}

#[test]
fn duplicates_keep_the_higher_severity_and_cannot_cancel_out() {
    let mut debate = with_concerns(&["blocker", "minor", "major"]);
    let rulings = [merge("C1", "C2"), merge("C2", "C1"), ruling("C3", "duplicate")];
    let said = speak(&mut debate, json!({"rulings": rulings}));
    assert_eq!(said, "Merged C1 into C2. Kept open C2, C3. Now 1 blocker open, 1 major concern open.");
    assert_eq!(debate.ledger.concerns[1].severity(), Severity::Blocker);
}

#[test]
fn what_a_person_changes_during_a_turn_stands() {
    for status in [Status::Accepted, Status::Open] {
        let mut debate = with_concerns(&["blocker"]);
        let turn = next_turn(&debate);
        let late = reply_with(&debate, &turn, json!({"rulings": [ruling("C1", "resolved")]}));
        let person = Author { moment: Moment { round: 1, phase: Phase::Edit }, actor: Speaker::Person };
        debate.ledger.concerns[0].history.push(person.entry(Act::Ruled(status), None, Line::new("Ours to say.")));
        apply(&mut debate, &turn, &late).unwrap();
        assert_eq!(debate.ledger.get(ConcernId(1)).unwrap().status(), status);
    }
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
    for (between, expected) in [(vec![], 2), (vec![ruling("C1", "open")], 1)] {
        let mut debate = with_concerns(&["major"]);
        debate.extend(Plan { rounds: 2, ..debate.plan.clone() });
        speak(&mut debate, json!({}));
        speak(&mut debate, json!({"rulings": between}));
        speak(&mut debate, json!({"changes": [{"concerns": ["C1"], "change": "And this too."}]}));
        assert_eq!(debate.ledger.concerns[0].changes().len(), expected);
    }
}

fn ranked(debate: &Debate) -> Vec<u32> {
    debate.ledger.ranked().iter().map(|concern| concern.id.0).collect()
}

#[test]
fn blockers_come_first_and_then_the_moderators_order() {
    let mut debate = with_concerns(&["major", "minor", "blocker", "major", "blocker", "major"]);
    speak(&mut debate, json!({"rulings": [ruling("C6", "resolved")], "priority": ["C2", "C4", "C5", "C1", "C3"]}));
    assert_eq!(ranked(&debate), [5, 3, 2, 4, 1, 6]);
}

#[test]
fn a_concern_that_was_not_ranked_goes_by_its_severity() {
    let mut debate = with_concerns(&["minor", "major", "major", "minor"]);
    speak(&mut debate, json!({"priority": ["C2", "C1"]}));
    assert_eq!(ranked(&debate), [2, 3, 1, 4]);
}

#[test]
fn a_minor_fix_does_not_change_the_outcome_of_a_new_debate() {
    let mut debate = with_concerns(&["minor"]);
    debate.plan.minor_is_advice = true;
    speak(&mut debate, json!({"rulings": [ruling("C1", "addressed")]}));
    assert_eq!(debate.outcome(), Outcome::Proceed);
}

#[test]
fn the_proponent_is_called_only_for_a_concern_that_awaits_an_answer() {
    let mut debate = with_concerns(&["major"]);
    debate.extend(Plan { rounds: 2, ..debate.plan.clone() });
    assert!(next_turn(&debate).is_idle(&debate));
    speak(&mut debate, json!({}));
    speak(&mut debate, json!({"rulings": [ruling("C1", "open")]}));
    assert!(!next_turn(&debate).is_idle(&debate));
}

#[test]
fn the_code_is_held_to_serious_concerns_that_were_not_refuted_or_merged() {
    let mut debate = with_concerns(&["major", "major", "minor", "major", "blocker"]);
    speak(&mut debate, json!({"rulings": [ruling("C1", "addressed"), ruling("C2", "resolved"), merge("C4", "C5")]}));
    let held = debate.ledger.concerns.iter().filter(|concern| concern.is_commitment());
    assert_eq!(held.map(|concern| concern.id.0).collect::<Vec<_>>(), [1, 5]);
}
