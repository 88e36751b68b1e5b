//! The synthesis and the verdict: from the moderator's record to the sections that people read.

use serde::{Deserialize, Serialize};

use super::concern::{ConcernId, Status};
use super::debate::Debate;
use super::judge::{self, Decision};
use super::plan::{Format, Plan, Side};
use super::record::{Discount, SynthesisRecord, VerdictRecord};
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

const MAX_CASE_BULLETS: usize = 4;

/// A section that a neutral turn, or the caller, writes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    RefinedProposal,
    KeyStrengths,
    NextSteps,
    Resolution,
    StrongestCases,
    Cruxes,
    Concessions,
    WouldResolve,
    Verdict,
    Caveats,
    Judge,
    CallersRuling,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Verdict {
    pub winner: Winner,
    pub confidence: Confidence,
    /// The judge's ruling flipped with the order.
    pub balanced: bool,
    pub conclusion: Line,
    pub would_flip: Line,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Winner {
    /// By its place in the plan.
    Side(usize),
    Draw,
    Hybrid,
    Sequence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Confidence::Low => "low",
            Confidence::Medium => "medium",
            Confidence::High => "high",
        }
    }
}

impl Winner {
    /// The word for it in records and JSON.
    pub fn name(self, plan: &Plan) -> String {
        match self {
            Winner::Side(0) if plan.format == Format::Versus => "pro".into(),
            Winner::Side(_) if plan.format == Format::Versus => "con".into(),
            Winner::Side(index) => plan.sides.get(index).map(|side| side.name.to_string()).unwrap_or_default(),
            Winner::Draw => "draw".into(),
            Winner::Hybrid => "hybrid".into(),
            Winner::Sequence => "sequence".into(),
        }
    }

    /// For a reader: "pro", or "pro (gRPC)" where the sides have names.
    pub fn label(self, plan: &Plan) -> Line {
        let side = match self {
            Winner::Side(index) if plan.format == Format::Versus => plan.sides.get(index),
            _ => None,
        };
        let named = side.filter(|side| !side.is_default()).map(|side| format!(" ({})", side.name));
        Line::new(&format!("{}{}", self.name(plan), named.unwrap_or_default()))
    }
}

/// The verdicts that the moderator may give. A judge's decision binds it.
pub fn allowed_winners(debate: &Debate) -> Vec<Winner> {
    let mut winners = match judge::decision(debate) {
        Some(Decision::Agreed(winner)) => vec![winner],
        Some(Decision::Flipped) => vec![Winner::Draw],
        None => (0..debate.plan.sides.len()).map(Winner::Side).chain([Winner::Draw]).collect(),
    };
    if debate.plan.format == Format::Panel {
        winners.extend([Winner::Hybrid, Winner::Sequence]);
    }
    winners
}

pub fn write_synthesis(debate: &mut Debate, record: SynthesisRecord) {
    debate.ledger.priority = record.priority;
    let refined = record
        .refined_proposal
        .then(titled("Changes", changes_to_adopt(debate)))
        .then(titled("Discounted", discounts(debate, &record.discounted)));
    let steps = record.next_steps.iter().map(|step| format!("[ ] {}", step.markdown()));
    debate.parts.extend([
        (Part::RefinedProposal, refined),
        (Part::KeyStrengths, or_none(bullets(&record.strengths))),
        (Part::NextSteps, or_none(Prose::list(steps))),
    ]);
}

pub fn write_verdict(debate: &mut Debate, record: VerdictRecord) {
    let plan = &debate.plan;
    let winner = allowed_winners(debate).into_iter().find(|winner| winner.name(plan) == record.winner);
    let verdict = Verdict {
        winner: winner.unwrap_or(Winner::Draw),
        confidence: record.confidence,
        balanced: matches!(judge::decision(debate), Some(Decision::Flipped)),
        conclusion: record.conclusion,
        would_flip: record.would_flip,
    };
    let case = |side: &Side| {
        let points = record.strongest_cases.get(side.name.as_str()).map_or(&[][..], Vec::as_slice);
        titled(&side.name.markdown(), or_none(bullets(&points[..points.len().min(MAX_CASE_BULLETS)])))
    };
    let cruxes = record.cruxes.iter().map(|crux| match crux.reconcilable {
        Some(true) => format!("**Can be reconciled**: {}", crux.crux.markdown()),
        Some(false) => format!("**Conflict**: {}", crux.crux.markdown()),
        None => crux.crux.markdown(),
    });
    let stances = plan.sides.iter().filter(|side| !side.stance.is_empty());
    let stances = stances.map(|side| format!("**{}**: {}", side.name.markdown(), side.stance.markdown()));
    let ruling = Prose::trusted(&format!(
        "**{}** ({}). {}\n\n**What would flip it**: {}",
        crate::text::line::capitalised(&verdict.winner.label(plan).markdown()),
        verdict.qualifier(),
        verdict.conclusion.markdown(),
        verdict.would_flip.markdown()
    ));
    let parts = [
        (Part::Resolution, Prose::trusted(&debate.title.markdown()).then(Prose::list(stances))),
        (Part::StrongestCases, plan.sides.iter().map(case).fold(Prose::default(), Prose::then)),
        (Part::Cruxes, numbered(cruxes)),
        (Part::Concessions, or_none(bullets(&record.weak_points))),
        (Part::WouldResolve, numbered(record.cruxes.iter().map(|crux| crux.settled_by.markdown()))),
        (Part::Verdict, ruling.then(titled("Discounted", discounts(debate, &record.discounted)))),
        (Part::Caveats, or_none(bullets(&record.caveats))),
    ];
    debate.parts.extend(parts);
    debate.verdict = Some(verdict);
}

impl Verdict {
    pub fn qualifier(&self) -> String {
        let balanced = if self.balanced { "; balanced, as the judge's ruling flipped with the order" } else { "" };
        format!("{} confidence{balanced}", self.confidence.name())
    }
}

/// A ruling by the program that called us over MCP. It stands beside the moderator's verdict.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallersRuling {
    pub winner: Winner,
    pub rationale: Line,
    /// The winner of each round, from the first, with the reason.
    pub rounds: Vec<(Winner, Line)>,
}

pub fn write_callers_ruling(debate: &mut Debate, ruling: &CallersRuling) {
    let said = |winner: Winner, why: &Line| format!("{}. {}", winner.label(&debate.plan).markdown(), why.markdown());
    let rounds = ruling
        .rounds
        .iter()
        .zip(1..)
        .map(|((winner, why), round)| format!("**Round {round}**: {}", said(*winner, why)).trim_end().to_owned());
    let overall = format!("**The caller ruled**: {}", said(ruling.winner, &ruling.rationale));
    debate.parts.insert(Part::CallersRuling, Prose::trusted(&overall).then(Prose::list(rounds)));
}

/// Taken from the ledger, so that every addressed concern has its change in the Refined Proposal.
fn changes_to_adopt(debate: &Debate) -> Prose {
    let mut changes: Vec<(&Line, Vec<ConcernId>)> = Vec::new();
    for concern in debate.ledger.ranked().into_iter().filter(|concern| concern.status() == Status::Addressed) {
        for change in concern.changes() {
            match changes.iter_mut().find(|(known, _)| *known == change) {
                Some((_, ids)) => ids.push(concern.id),
                None => changes.push((change, vec![concern.id])),
            }
        }
    }
    Prose::list(changes.into_iter().map(|(change, ids)| format!("{}: {}", joined(ids), change.markdown())))
}

/// Names every flagged claim, whether or not the moderator did.
fn discounts(debate: &Debate, given: &[Discount]) -> Prose {
    let flagged = debate.claims.iter().filter(|claim| debate.plan.fact_check && claim.is_flagged());
    Prose::list(flagged.map(|claim| {
        let effect = given.iter().find(|discount| discount.claim == claim.id());
        let effect = effect.map_or("Give no weight to what rests on it.".into(), |discount| discount.effect.markdown());
        format!("{} ({}), \"{}\": {effect}", claim.id(), claim.finding, claim.text.markdown())
    }))
}

fn titled(title: &str, body: Prose) -> Prose {
    if body.is_empty() { body } else { Prose::trusted(&body.labelled(title)) }
}

fn bullets(lines: &[Line]) -> Prose {
    Prose::list(lines.iter().map(Line::markdown))
}

fn numbered(items: impl Iterator<Item = String>) -> Prose {
    let lines: Vec<String> = items.zip(1..).map(|(item, number)| format!("{number}. {item}")).collect();
    or_none(Prose::trusted(&lines.join("\n")))
}

pub fn or_none(body: Prose) -> Prose {
    if body.is_empty() { Prose::trusted("None.") } else { body }
}
