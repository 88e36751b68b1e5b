//! The JSON Schema of each turn's record. It is also the list of what that turn may do.

use serde_json::{Map, Value, json};

use super::claim::Finding;
use super::concern::{Concern, Severity, Status};
use super::conclusion::allowed_winners;
use super::debate::Debate;
use super::judge;
use super::plan::{FRAMED_SPECIALISTS, Format};
use super::turn::{Kind, Turn};

type Fields = Vec<(&'static str, Value)>;

/// `roster` holds the names of the specialists that framing may pick.
pub fn record(debate: &Debate, turn: &Turn, roster: &[&str]) -> Value {
    let mut fields = Fields::new();
    match &turn.kind {
        Kind::Framing { may_ask } => fields = framing(debate, roster, *may_ask),
        Kind::Case | Kind::Refinement => fields.extend([changes(debate), evidence(), question()]),
        Kind::Challenge => {
            fields.extend(rulings(debate, turn));
            fields.extend([concerns(), evidence(), question()]);
        }
        Kind::Argument { .. } => fields.extend([evidence(), question()]),
        Kind::Review { .. } | Kind::Consultation { .. } if debate.plan.format.has_sides() => {
            fields.extend([evidence(), question()]);
        }
        Kind::Review { .. } | Kind::Attack => fields.extend([concerns(), question()]),
        Kind::Consultation { .. } => fields.extend([concerns(), evidence(), question()]),
        Kind::FactCheck => {
            let claim = [("claim", text()), evidence(), ("reason", text()), ("finding", one_of(Finding::ALL))];
            fields.push(("claims", list(object(claim))));
        }
        Kind::Judgement => fields = judgement(turn),
        Kind::Synthesis => fields = synthesis(debate, turn),
        Kind::Verdict => fields = verdict(debate, turn),
        Kind::Recheck => fields.extend(rulings(debate, turn).into_iter().chain([concerns()])),
    }
    object(fields)
}

/// The whole reply as one object, for a provider to enforce.
pub fn wrapped(record: &Value) -> Value {
    object([("prose", text()), ("record", record.clone())])
}

/// With bounds on every text and list, which keep a small model from running on.
pub fn bounded(schema: &Value) -> Value {
    fn bound(schema: &mut Value, name: &str) {
        match schema["type"].as_str() {
            Some("object") => {
                let properties = schema["properties"].as_object_mut().into_iter().flatten();
                properties.for_each(|(name, property)| bound(property, name));
            }
            Some("array") => {
                bound(&mut schema["items"], name);
                let (least, most) = if name == "sides" { (3, 4) } else { (needs_an_item(name).into(), 2) };
                (schema["minItems"], schema["maxItems"]) = (least.into(), most.into());
            }
            _ if schema.get("enum").is_some() || schema["type"] == "boolean" => {}
            // A small model asks at random, and each question would stop the run.
            _ if name == "question" => *schema = json!({"type": "null"}),
            _ => {
                let most = match name {
                    "prose" | "summary" | "refined_proposal" => 500,
                    "name" => 24,
                    "title" | "source" => 70,
                    _ => 160,
                };
                (schema["minLength"], schema["maxLength"]) = (4.into(), most.into());
            }
        }
    }
    let mut schema = schema.clone();
    bound(&mut schema, "");
    schema
}

fn needs_an_item(list: &str) -> bool {
    !["rulings", "concerns", "changes", "evidence", "specialists", "priority", "discounted"].contains(&list)
}

/// The concerns on which this turn may rule.
pub fn rulable<'a>(debate: &'a Debate, turn: &Turn) -> impl Iterator<Item = &'a Concern> {
    // The moderator has the last word, so it can reopen what the skeptic gave up too easily.
    let reopens = turn.kind == Kind::Synthesis;
    debate.ledger.concerns.iter().filter(move |concern| {
        concern.stands() || (reopens && concern.status() == Status::Resolved && !concern.settled_by_person())
    })
}

fn framing(debate: &Debate, roster: &[&str], may_ask: bool) -> Fields {
    let mut fields = vec![("title", text()), ("summary", text())];
    if debate.plan.format == Format::Panel && debate.plan.sides.is_empty() {
        fields.push(("sides", list(object([("name", text()), ("stance", text())]))));
    }
    if debate.plan.specialists.is_none() && !roster.is_empty() {
        let mut picks = list(one_of(roster));
        picks["description"] = format!("At most {FRAMED_SPECIALISTS}").into();
        fields.push(("specialists", picks));
    }
    fields.extend(may_ask.then(question));
    fields
}

fn changes(debate: &Debate) -> (&'static str, Value) {
    let standing = ids(debate.ledger.concerns.iter().filter(|concern| concern.stands()));
    let answers = standing.map(|ids| ("concerns", list(ids)));
    ("changes", list(object(answers.into_iter().chain([("change", text())]))))
}

fn concerns() -> (&'static str, Value) {
    let fields = [("title", text()), ("why", text()), evidence(), ("severity", one_of(Severity::ALL))];
    ("concerns", list(object(fields.into_iter().chain([("settled_when", text())]))))
}

fn rulings(debate: &Debate, turn: &Turn) -> Option<(&'static str, Value)> {
    let statuses = match debate.plan.format {
        Format::Pressure => &["open", "addressed", "resolved", "duplicate"][..],
        // Nobody offers changes in the other formats.
        _ => &["open", "resolved", "duplicate"],
    };
    let originals = debate.ledger.concerns.iter().filter(|concern| !matches!(concern.status(), Status::Duplicate(_)));
    let ruling = object([
        ("concern", ids(rulable(debate, turn))?),
        ("reason", text()),
        ("status", one_of(statuses)),
        ("duplicate_of", or_null(ids(originals)?)),
        ("severity", or_null(one_of(Severity::ALL))),
    ]);
    Some(("rulings", list(ruling)))
}

fn judgement(turn: &Turn) -> Fields {
    let rubric = judge::rubric(&turn.view);
    let card = object(rubric.iter().map(|(name, _)| (*name, json!({"type": "integer", "enum": [1, 2, 3, 4, 5]}))));
    let scored = judge::scored(&turn.view);
    let mut fields = vec![("rationale", text()), ("scores", object(scored.iter().map(|name| (name, card.clone()))))];
    if scored.len() > 1 {
        fields.push(("winner", one_of(scored.iter().map(String::as_str).chain(["draw"]))));
    }
    fields
}

fn synthesis(debate: &Debate, turn: &Turn) -> Fields {
    let mut fields: Fields = rulings(debate, turn).into_iter().collect();
    fields.extend(ids(rulable(debate, turn)).map(|ids| ("priority", list(ids))));
    fields.extend(discounted(debate));
    fields.extend([("refined_proposal", text()), ("strengths", list(text())), ("next_steps", list(text()))]);
    fields
}

fn verdict(debate: &Debate, turn: &Turn) -> Fields {
    let reconcilable = (debate.plan.format == Format::Panel).then(|| ("reconcilable", json!({"type": "boolean"})));
    let crux = [("crux", text())].into_iter().chain(reconcilable).chain([("settled_by", text())]);
    let mut fields: Fields = rulings(debate, turn).into_iter().collect();
    fields.extend([
        ("strongest_cases", object(debate.plan.sides.iter().map(|side| (&side.name, list(text()))))),
        ("cruxes", list(object(crux))),
        ("weak_points", list(text())),
    ]);
    fields.extend(discounted(debate));
    fields.extend([
        ("conclusion", text()),
        ("winner", one_of(allowed_winners(debate).iter().map(|winner| winner.name(&debate.plan)))),
        ("confidence", one_of(["low", "medium", "high"])),
        ("would_flip", text()),
        ("caveats", list(text())),
    ]);
    fields
}

fn discounted(debate: &Debate) -> Option<(&'static str, Value)> {
    let flagged: Vec<String> =
        debate.claims.iter().filter(|claim| claim.is_flagged()).map(|claim| claim.id()).collect();
    (debate.plan.fact_check && !flagged.is_empty())
        .then(|| ("discounted", list(object([("claim", one_of(flagged)), ("effect", text())]))))
}

fn evidence() -> (&'static str, Value) {
    ("evidence", list(object([("source", text()), ("quote", text())])))
}

fn question() -> (&'static str, Value) {
    ("question", or_null(text()))
}

fn ids<'a>(concerns: impl Iterator<Item = &'a Concern>) -> Option<Value> {
    let ids: Vec<_> = concerns.map(|concern| concern.id).collect();
    (!ids.is_empty()).then(|| one_of(ids))
}

pub fn text() -> Value {
    json!({"type": "string"})
}

fn list(items: Value) -> Value {
    json!({"type": "array", "items": items})
}

fn one_of(names: impl IntoIterator<Item = impl ToString>) -> Value {
    json!({"type": "string", "enum": names.into_iter().map(|name| name.to_string()).collect::<Vec<_>>()})
}

fn or_null(mut schema: Value) -> Value {
    schema["type"] = json!(["string", "null"]);
    if let Some(Value::Array(names)) = schema.get_mut("enum") {
        names.push(Value::Null);
    }
    schema
}

/// Every field is required and no other is allowed, as strict providers demand.
pub fn object(fields: impl IntoIterator<Item = (impl ToString, Value)>) -> Value {
    let properties: Map<String, Value> = fields.into_iter().map(|(name, schema)| (name.to_string(), schema)).collect();
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}
