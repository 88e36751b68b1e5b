//! The Fact Check section.

use super::block::Block;
use super::evidence::{self, Links};
use super::layout::leading_id;
use crate::engine::claim::{Claim, Finding};
use crate::text::line::{Line, joined};
use crate::text::prose::Prose;

pub fn markdown(claims: &[Claim], links: &Links) -> Prose {
    let count = |finding| claims.iter().filter(|claim| claim.finding == finding).count();
    let tally = joined(Finding::ALL.map(|finding| format!("{} {finding}", count(finding))));
    let item = |claim: &Claim| {
        let evidence: String =
            claim.evidence.iter().map(|evidence| format!("\n  {}", evidence::item(evidence, links))).collect();
        let (text, reason) = (claim.text.markdown(), claim.reason.markdown());
        format!("**{} ({})**: {text}\n  - **Why**: {reason}{evidence}", claim.id(), claim.finding)
    };
    Prose::trusted(&format!("Claims checked: {tally}.")).then(Prose::list(claims.iter().map(item)))
}

pub fn read(item: &Block) -> Option<Claim> {
    let (number, mark) = leading_id(item.label()?, 'F')?;
    let reason = item.children.iter().find(|child| child.label() == Some("Why"));
    Some(Claim {
        number,
        text: Line::new(&item.value()),
        finding: Finding::ALL.into_iter().find(|finding| mark.contains(&finding.to_string()))?,
        reason: Line::new(&reason.map(Block::value).unwrap_or_default()),
        evidence: item.children.iter().filter_map(evidence::read).collect(),
    })
}
