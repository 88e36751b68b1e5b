//! What `--dry-run` prints.

use crate::app::Estimate;
use crate::cli::ui::output;
use crate::text::line::counted;

pub fn show(estimate: &Estimate, json: bool) {
    if json {
        return output::json(estimate);
    }
    for warning in &estimate.warnings {
        output::warn(warning);
    }
    let width = estimate.turns.iter().map(|turn| turn.speaker.chars().count()).max().unwrap_or(0).max(7);
    let mut lines = vec![estimate.action.clone(), format!("Model: {}\n", estimate.models)];
    lines.push(format!("Wave  {:width$}  Tokens in   out  Model", "Speaker"));
    lines.extend(estimate.turns.iter().map(|turn| {
        format!(
            "{:>4}  {:width$}  {:>9}  {:>4}  {}",
            turn.wave, turn.speaker, turn.input_tokens, turn.output_tokens, turn.model
        )
    }));
    let cost = estimate.cost.map_or("unknown".into(), |dollars| format!("about ${dollars:.3}"));
    let turns = counted(estimate.turns.len(), "turn");
    lines.push(format!(
        "\n{turns}, about {} tokens in and {} out. Cost: {cost}.",
        estimate.input_tokens, estimate.output_tokens
    ));
    lines.push(format!("Assumed: {}\nNo model was called.", estimate.assumptions.join(" ")));
    output::say(&lines.join("\n"));
}
