//! The Implementation section: what `debate verify` found.

use serde::{Deserialize, Serialize};

use super::lists::{bullets, paragraphs};
use crate::artifact::format::evidence;
use crate::artifact::format::layout::leading_id;
use crate::artifact::links::Links;
use crate::artifact::markdown::block::{Block, Shape};
use crate::engine::concern::ConcernId;
use crate::engine::debate::Debate;
use crate::engine::implementation::{Commitment, CommitmentState, Departure, Implementation};
use crate::text::line::{Line, code_span};

const DEPARTURE: &str = "Departure";

/// The part of the result that the closing comment keeps, so that no edit of the section clears a broken commitment.
#[derive(Debug, Serialize, Deserialize)]
pub struct Verified {
    base: Line,
    commitments: Vec<(ConcernId, CommitmentState)>,
}

impl Verified {
    pub fn of(implementation: &Implementation) -> Self {
        let commitments = implementation.commitments.iter().map(|commitment| (commitment.concern, commitment.state));
        Self { base: implementation.base.clone(), commitments: commitments.collect() }
    }
}

pub fn markdown(debate: &Debate, links: &Links) -> String {
    let Some(implementation) = &debate.implementation else { return String::new() };
    let commitments = implementation.commitments.iter().map(|Commitment { concern, state, reason, evidence }| {
        let title = debate.ledger.get(*concern).map(|concern| concern.title.markdown()).unwrap_or_default();
        format!(
            "**{concern} ({state})**: {title}\n  - **Why**: {}{}",
            reason.markdown(),
            evidence::nested(evidence, links)
        )
    });
    let departures = implementation.departures.iter().map(|Departure { reason, evidence }| {
        format!("**{DEPARTURE}**: {}{}", reason.markdown(), evidence::nested(evidence, links))
    });
    let list = bullets(commitments.chain(departures));
    let result = if list.is_empty() { " The debate has no commitments, and no departure was found." } else { "" };
    paragraphs([format!("The code was compared with {}.{result}", code_span(implementation.base.as_str())), list])
}

pub fn read(blocks: &[Block], verified: Verified) -> Implementation {
    let commitment = |(concern, state): (ConcernId, CommitmentState)| {
        let item = commitment_item(blocks, concern);
        let why = item.and_then(|item| item.children.iter().find(|child| child.label() == Some("Why")));
        let reason = Line::new(&why.map(Block::value).unwrap_or_default());
        Commitment { concern, state, reason, evidence: item.map(evidence::read_nested).unwrap_or_default() }
    };
    let departure =
        |item: &Block| Departure { reason: Line::new(&item.value()), evidence: evidence::read_nested(item) };
    Implementation {
        base: verified.base,
        commitments: verified.commitments.into_iter().map(commitment).collect(),
        departures: departure_items(blocks).map(departure).collect(),
    }
}

pub fn commitment_item(blocks: &[Block], concern: ConcernId) -> Option<&Block> {
    let number = |item: &Block| Some(leading_id(item.label()?, 'C')?.0);
    blocks.iter().find(|block| block.shape == Shape::Item && number(block) == Some(concern.0))
}

pub fn departure_items(blocks: &[Block]) -> impl Iterator<Item = &Block> {
    blocks.iter().filter(|block| block.shape == Shape::Item && block.label() == Some(DEPARTURE))
}
