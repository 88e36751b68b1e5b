use fastrand::Rng;
use serde_json::{Value, json};

use crate::engine::concern::{Act, ConcernId, Moment, Phase, Severity, Status};
use crate::engine::debate::Debate;
use crate::engine::ledger::Author;
use crate::engine::plan::Plan;
use crate::engine::speaker::Speaker;
use crate::engine::testing::{SUPPORTING_QUOTE, merge, next_turn, ruling, speak, with_concerns};
use crate::text::line::Line;

/// In these tests a quote is found unless its source is `missing`.
fn with_quote(mut ruling: Value, source: &str, quote: &str) -> Value {
    ruling["evidence"] = json!([{"source": source, "quote": quote}]);
    ruling
}

fn by_person(debate: &mut Debate, index: usize, act: Act, severity: Option<Severity>) {
    let person = Author { moment: Moment { round: 1, phase: Phase::Edit }, actor: Speaker::Person };
    debate.ledger.concerns[index].history.push(person.entry(act, severity, Line::new("Ours to say.")));
}

#[test]
fn only_a_new_quote_that_was_found_resolves_or_downgrades_a_blocker() {
    let cases = [
        (None, false),
        (Some(("missing", "maxmemory-policy noeviction")), false),
        (Some(("cache.conf", SUPPORTING_QUOTE)), false),
        (Some(("cache.conf", "allkeys-lru")), false),
        (Some(("cache.conf", "port")), false),
        (Some(("queue.conf", "maxmemory-policy noeviction")), true),
    ];
    let mut downgrade = ruling("C1", "open");
    downgrade["severity"] = "minor".into();
    for (quote, is_followed) in cases {
        for asked in [ruling("C1", "resolved"), downgrade.clone()] {
            let mut debate = with_concerns(&["blocker"]);
            let asked = quote.map_or(asked.clone(), |(source, quote)| with_quote(asked, source, quote));
            speak(&mut debate, json!({"rulings": [asked]}));
            let concern = &debate.ledger.concerns[0];
            assert_eq!(concern.stands() && concern.severity() == Severity::Blocker, !is_followed, "{asked}");
        }
    }
}

#[test]
fn a_refused_resolution_keeps_the_fix_on_offer() {
    let mut debate = with_concerns(&["blocker"]);
    speak(&mut debate, json!({"rulings": [ruling("C1", "addressed"), ruling("C1", "resolved")]}));
    let concern = &debate.ledger.concerns[0];
    assert_eq!((concern.status(), concern.changes().len()), (Status::Addressed, 1));
}

#[test]
fn a_serious_concern_is_not_merged_into_an_accepted_risk() {
    for (severity, expected) in
        [("blocker", Status::Open), ("major", Status::Open), ("minor", Status::Duplicate(ConcernId(1)))]
    {
        let mut debate = with_concerns(&["blocker", severity]);
        by_person(&mut debate, 0, Act::Ruled(Status::Accepted), None);
        speak(&mut debate, json!({"rulings": [merge("C2", "C1")]}));
        assert_eq!(debate.ledger.concerns[1].status(), expected, "{severity}");
    }
}

fn random_ruling(debate: &Debate, rng: &mut Rng) -> Option<Value> {
    let standing = rng.choice(debate.ledger.standing().collect::<Vec<_>>())?;
    let originals = debate.ledger.concerns.iter().filter(|concern| !matches!(concern.status(), Status::Duplicate(_)));
    let ruling = json!({
        "concern": standing.id,
        "reason": "Trust me.",
        "status": rng.choice(["open", "addressed", "resolved", "duplicate", "duplicate"]),
        "duplicate_of": rng.choice(originals.map(|concern| concern.id).collect::<Vec<_>>()),
        "severity": rng.choice([None, None, Some("blocker"), Some("major"), Some("minor")]),
    });
    let (source, quote) = rng.choice([("missing", "an invented line"), ("cache.conf", SUPPORTING_QUOTE)])?;
    Some(with_quote(ruling, source, quote))
}

/// The first three concerns belong to the models. A person has accepted C4 and downgraded C5.
#[test]
fn no_sequence_of_unproven_rulings_removes_a_blocker() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut debate = with_concerns(&["blocker", "major", "minor", "blocker", "blocker"]);
        by_person(&mut debate, 3, Act::Ruled(Status::Accepted), None);
        by_person(&mut debate, 4, Act::Regraded, Some(Severity::Minor));
        let mut blockers = vec![ConcernId(1)];
        for _ in 0..10 {
            if debate.is_finished() {
                debate.extend(Plan { rounds: debate.plan.rounds + 1, ..debate.plan.clone() });
            }
            let rulings: Vec<Value> = (0..rng.usize(..5)).filter_map(|_| random_ruling(&debate, &mut rng)).collect();
            let speaker = next_turn(&debate).speaker;
            speak(&mut debate, json!({"rulings": rulings}));
            for id in &blockers {
                let survivor = debate.ledger.original(*id).unwrap();
                assert!(
                    survivor.stands() && survivor.severity() == Severity::Blocker,
                    "seed {seed}, {speaker}: {survivor:#?}"
                );
            }
            let now = debate.ledger.standing().filter(|concern| concern.severity() == Severity::Blocker);
            blockers.extend(now.map(|concern| concern.id));
        }
    }
}
