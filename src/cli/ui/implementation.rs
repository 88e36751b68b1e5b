//! What `debate verify` prints: each commitment with the line that shows its state.

use crate::cli::ui::output;
use crate::engine::debate::Debate;
use crate::engine::evidence::{Evidence, Mark};
use crate::engine::implementation::{CommitmentState, Implementation};

pub fn show(debate: &Debate, implementation: &Implementation) {
    let mut lines = vec![format!("\nThe code since {}:", implementation.base)];
    if implementation.commitments.is_empty() {
        lines.push("The debate made no commitments.".into());
    }
    let mut commitments: Vec<_> = implementation.commitments.iter().collect();
    commitments.sort_by_key(|commitment| commitment.state);
    for commitment in commitments {
        let Some(concern) = debate.ledger.get(commitment.concern) else { continue };
        let label = if commitment.state == CommitmentState::Unconfirmed { "warning: " } else { "" };
        lines.push(format!(
            "{label}{} ({}) is {}: {}",
            concern.id,
            concern.severity(),
            commitment.state,
            concern.title
        ));
        lines.push(format!("  {}", commitment.reason));
        lines.extend(commitment.evidence.iter().map(quote));
    }
    for departure in &implementation.departures {
        lines.push(format!("warning: the code departs from the proposal: {}", departure.reason));
        lines.extend(departure.evidence.iter().map(quote));
    }
    output::say(&lines.join("\n"));
}

fn quote(evidence: &Evidence) -> String {
    let doubt = if evidence.mark == Mark::Found { String::new() } else { format!(" ({})", evidence.mark) };
    format!("  {}: {}{doubt}", evidence.source, evidence.quote)
}
