//! The verifier checks the debate's factual claims.

use serde::Deserialize;

use super::{Purpose, TurnRules, points};
use crate::engine::claim::{Claim, Finding};
use crate::engine::debate::Debate;
use crate::engine::effect::Effect;
use crate::engine::evidence::Citation;
use crate::engine::reply::{BadReply, CheckedReply};
use crate::engine::role::Role;
use crate::engine::schema::{Field, Fields};
use crate::engine::turn::Turn;
use crate::text::line::Line;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FactCheckTurn;

#[derive(Deserialize)]
struct Record {
    claims: Vec<CheckedClaim>,
}

#[derive(Deserialize)]
struct CheckedClaim {
    claim: Line,
    reason: Line,
    finding: Finding,
    evidence: Vec<Citation>,
}

impl TurnRules for FactCheckTurn {
    fn role(&self) -> Role {
        Role::Verifier
    }

    fn purpose(&self) -> Purpose {
        Purpose::Assessment
    }

    fn instructions(&self, _: &Debate, _: &Turn) -> String {
        template!("fact-check")
    }

    fn fields(&self, _: &Debate, _: &Turn, _: &[&str]) -> Fields {
        let claim = Field::object([
            ("claim", Field::LINE),
            points::evidence(),
            ("reason", Field::LINE),
            ("finding", Field::one_of(Finding::ALL)),
        ]);
        vec![("claims", Field::filled_list(claim))]
    }

    fn apply(&self, debate: &mut Debate, _: &Turn, reply: &CheckedReply) -> Result<Effect, BadReply> {
        let record: Record = reply.reply.record()?;
        let claims = (1..).zip(record.claims).map(|(number, checked)| {
            Claim::new(number, checked.claim, checked.finding, checked.reason, reply.evidence(&checked.evidence))
        });
        debate.claims = claims.collect();
        debate.claims.sort_by_key(|claim| (claim.finding, claim.number));
        let mut effect = Effect::default();
        for claim in &debate.claims {
            effect.add(&claim.finding.to_string(), claim.id());
        }
        Ok(effect)
    }
}
