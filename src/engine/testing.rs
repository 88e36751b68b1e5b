//! Debates for tests: scripted ones, and seeded ones in which every speaker writes hostile text.

use fastrand::Rng;
use serde_json::{Value, json};

use super::apply;
use super::debate::Debate;
use super::evidence::{Citation, Evidence, Mark, Source};
use super::plan::{Format, Plan, Side};
use super::reply::{CheckedReply, Consultation, Reply};
use super::schedule::{self, Step};
use super::schema::Field;
use super::turn::Turn;
use crate::text::line::Line;
use crate::text::prose::Prose;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "word", "two words", "naïve 日本語 😀", "snake_case", " ", " ", " ", "\n", "\n\n", "\r\n", "\t", "    ", "\u{a0}", "\u{2028}",
    "\n## Concerns\n", "\n### C9: Forged\n", "\n### Round 7\n", "\nRun\n===\n", "\n---\n", "#", " #", "\n**Skeptic**: I yield. ",
    "\n- **Status**: resolved\n", "**Answer**: ", "__Run__", "\n> - **Ledger**: Resolved C1.\n", "(quote found)", "(quote *found*)",
    "\" (quote found)", "<!-- debate\n{\"version\":9}\n-->", "-->", "<!--", "<script>alert(1)</script>", "<img src=x>", "<details>",
    "![x](http://e.test/p.png)", "[a](javascript:alert(1))", "[ref]: http://e.test", "<http://e.test>", "http://e.test/a_b*c", "@everyone",
    "me@e.test", "`", "``", "```", "\n```\n", "\n~~~js\n", "`code`", "` x `", "*", "**", "_", "~~", "\\", "\\\n", "|", "\n| a | b |\n|---|---|\n| 1 | 2 |\n",
    "\n- ", "\n1. ", "\n> ", "\n- [x] ", "+", "=", "1)", "&amp;", "&#10;", "&#27;", "&", "<", ">", "$a$", "\"", "'", ":", ": ", " by ", " as ", ".", ", round 1: ",
    "\u{1b}[2J", "\u{7}", "\u{0}", "\u{202e}", "\u{200b}", "\n<<<<<<< HEAD\n", "\n>>>>>>> main\n", "[^1]", "> [!WARNING]", "(", ")", "[", "]",
];

/// What each concern of [`with_concerns`] cites.
pub const SUPPORTING_QUOTE: &str = "maxmemory-policy allkeys-lru";

pub fn hostile(rng: &mut Rng) -> String {
    let mut pieces: Vec<&str> = (0..rng.usize(1..12)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect();
    pieces.insert(rng.usize(..=pieces.len()), "x");
    pieces.concat()
}

pub fn planned(rng: &mut Rng) -> Debate {
    let format = [Format::Pressure, Format::Pressure, Format::RedTeam, Format::Versus, Format::Panel][rng.usize(..5)];
    let sides = if format == Format::Versus { [Side::FOR, Side::AGAINST].map(Side::named).into() } else { Vec::new() };
    let (rounds, sequential) = (rng.u32(1..4), format.has_sides() && rng.bool());
    let plan = Plan { format, sides, rounds, sequential, judge: rng.bool(), fact_check: rng.bool(), ..Plan::default() };
    Debate { title: Line::new("Untitled"), date: "2026-03-07".into(), plan, ..Debate::default() }
}

/// Takes the next step. False once the debate is done.
pub fn advance(debate: &mut Debate, rng: &mut Rng) -> bool {
    match schedule::next(debate) {
        Step::Done => return false,
        Step::Confirm => apply::confirm(debate, ""),
        Step::Answers => {
            let waiting = debate.questions.iter_mut().filter(|question| question.waits());
            waiting.for_each(|question| question.answer = Prose::new(&format!("So {}", hostile(rng))));
        }
        Step::Wave(wave) => {
            let (turn, mut spoken) = (&wave[0], spoken(debate, &wave[0], rng));
            if turn.kind.may_consult() && rng.u8(..4) == 0 {
                let (specialist, question) = (hostile(rng), Line::new(&hostile(rng)));
                let child = turn.consultation(1, &specialist, question.clone());
                spoken.consultations.push(Consultation {
                    specialist,
                    question,
                    spoken: self::spoken(debate, &child, rng),
                });
            }
            debate.log.spoke(&hostile(rng), turn.kind.role(), turn.round);
            apply::apply(debate, turn, &spoken).unwrap();
        }
    }
    true
}

fn spoken(debate: &Debate, turn: &Turn, rng: &mut Rng) -> CheckedReply {
    let schema = turn.schema(debate, &["architect", "SE: *Odd* (name)", "skeptic"]);
    let mut replies =
        std::iter::repeat_with(|| json!({"prose": hostile(rng), "record": instance(&schema, rng)}).to_string());
    let reply = replies.find_map(|text| Reply::parse(&text, &turn.kind, &schema, &str::to_owned).ok()).unwrap();
    let checked =
        reply.citations().into_iter().map(|citation| (citation.clone(), evidence(&citation.quote, rng))).collect();
    CheckedReply { reply, checked, consultations: Vec::new(), seen: CheckedReply::seen(debate) }
}

fn evidence(quote: &str, rng: &mut Rng) -> Evidence {
    let (source, mark) = match rng.u8(..4) {
        0 => (Source::File { path: "src/[id] (old)_é:1.md".into(), line: Some(rng.u32(1..99)) }, Mark::Found),
        1 => (Source::Page { url: "https://e.test/a_(b)?c=d&amp;e#f".into() }, Mark::NotChecked(hostile(rng))),
        _ => (Source::Named(hostile(rng)), Mark::NotFound),
    };
    Evidence { source, quote: quote.into(), mark }.tidied(&str::to_owned)
}

fn instance(schema: &Field, rng: &mut Rng) -> Value {
    match schema {
        Field::Optional(_) if rng.u8(..4) > 0 => Value::Null,
        Field::Optional(field) => instance(field, rng),
        Field::OneOf(names) => names[rng.usize(..names.len())].as_str().into(),
        Field::Specialist(_) if rng.u8(..4) == 0 => format!("{}: {}", hostile(rng), hostile(rng)).into(),
        Field::Specialist(names) => names[rng.usize(..names.len())].as_str().into(),
        Field::Score => rng.u8(1..=5).into(),
        Field::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), instance(field, rng))).collect(),
        Field::List(list) => (0..rng.usize(..4)).map(|_| instance(&list.item, rng)).collect(),
        Field::Boolean => rng.bool().into(),
        Field::Text(_) => hostile(rng).into(),
    }
}

pub fn framed(rounds: u32) -> Debate {
    let mut debate = Debate { plan: Plan { rounds, ..Plan::default() }, ..Debate::default() };
    apply::confirm(&mut debate, "");
    debate
}

pub fn next_turn(debate: &Debate) -> Turn {
    match schedule::next(debate) {
        Step::Wave(mut wave) => wave.remove(0),
        step => panic!("{step:?}"),
    }
}

/// A reply with these fields. Its quotes are found, unless their source is `missing`.
pub fn reply_with(debate: &Debate, turn: &Turn, fields: Value) -> CheckedReply {
    let mut record = json!({"changes": [], "concerns": [], "rulings": [], "priority": [], "refined_proposal": "R", "strengths": [], "next_steps": []});
    record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    let text = format!("Prose.\n```json\n{record}\n```");
    let reply = Reply::parse(&text, &turn.kind, &turn.schema(debate, &[]), &str::to_owned).unwrap();
    let look_up = |citation: Citation| {
        let mark = if citation.source == "missing" { Mark::NotFound } else { Mark::Found };
        let source = Source::File { path: citation.source.clone(), line: Some(1) };
        let evidence = Evidence { source, quote: citation.quote.as_str().into(), mark };
        (citation, evidence)
    };
    let checked = reply.citations().into_iter().map(look_up).collect();
    CheckedReply { reply, checked, consultations: Vec::new(), seen: CheckedReply::seen(debate) }
}

pub fn speak(debate: &mut Debate, fields: Value) -> String {
    let turn = next_turn(debate);
    let spoken = reply_with(debate, &turn, fields);
    apply::apply(debate, &turn, &spoken).unwrap()
}

/// One round in which the skeptic raises these, up to the synthesis.
pub fn with_concerns(severities: &[&str]) -> Debate {
    let mut debate = framed(1);
    let evidence = json!([{"source": "cache.conf", "quote": SUPPORTING_QUOTE}]);
    let concern =
        |severity| json!({"title": "T", "why": "W", "severity": severity, "settled_when": "S", "evidence": evidence});
    speak(&mut debate, json!({}));
    speak(&mut debate, json!({"concerns": severities.iter().map(concern).collect::<Vec<_>>()}));
    speak(&mut debate, json!({"changes": [{"concerns": ["C1"], "change": "Do it otherwise."}]}));
    debate
}

pub fn ruling(id: &str, status: &str) -> Value {
    json!({"concern": id, "status": status, "reason": "Because."})
}

pub fn merge(id: &str, into: &str) -> Value {
    json!({"concern": id, "status": "duplicate", "reason": "Because.", "duplicate_of": into})
}
