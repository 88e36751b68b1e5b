//! The Fact Check section. Flagged claims come first, and the supported ones are folded.

use super::lists::{bullets, paragraphs};
use crate::artifact::format::evidence;
use crate::artifact::format::fold::Fold;
use crate::artifact::format::layout::leading_id;
use crate::artifact::links::Links;
use crate::artifact::markdown::block::Block;
use crate::engine::claim::{Claim, Finding};
use crate::text::line::{Line, joined};

pub fn markdown(claims: &[Claim], links: &Links) -> String {
    let count = |finding| claims.iter().filter(|claim| claim.finding == finding).count();
    let tally = joined(Finding::ALL.map(|finding| format!("{} {finding}", count(finding))));
    let item = |claim: &Claim| {
        let (text, reason) = (claim.text.markdown(), claim.reason.markdown());
        let evidence = evidence::nested(&claim.evidence, links);
        format!("**{} ({})**: {text}\n  - **Why**: {reason}{evidence}", claim.id(), claim.finding)
    };
    let (flagged, supported): (Vec<&Claim>, Vec<&Claim>) = claims.iter().partition(|claim| claim.is_flagged());
    let mut parts = vec![format!("Claims checked: {tally}."), bullets(flagged.into_iter().map(item))];
    if !supported.is_empty() {
        parts.push(Fold::SupportedClaims(supported.len()).around(&bullets(supported.into_iter().map(item))));
    }
    paragraphs(parts)
}

pub fn read(item: &Block) -> Option<Claim> {
    let (number, finding) = number_and_finding(item.label()?)?;
    let reason = item.children.iter().find(|child| child.label() == Some("Why"));
    Some(Claim {
        number,
        text: Line::new(&item.value()),
        finding,
        reason: Line::new(&reason.map(Block::value).unwrap_or_default()),
        evidence: evidence::read_nested(item),
    })
}

/// Reads "F3 (Disputed)".
pub fn number_and_finding(name: &str) -> Option<(u32, Finding)> {
    let (number, rest) = leading_id(name, 'F')?;
    Some((number, Finding::ALL.into_iter().find(|finding| rest.contains(&finding.to_string()))?))
}
