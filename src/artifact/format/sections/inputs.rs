//! The Inputs section: typed or piped text, kept whole so that a fresh clone can go on.

use crate::artifact::markdown::block::{Block, Shape};
use crate::engine::subject::{Input, InputKind};
use crate::text::prose::fenced;

fn summary(kind: InputKind) -> &'static str {
    match kind {
        InputKind::Proposal => "The proposal, as given",
        InputKind::Context => "Context, as given",
    }
}

pub fn markdown(inputs: &[Input]) -> String {
    let collapsed = |input: &Input| {
        format!("<details>\n<summary>{}</summary>\n\n{}\n\n</details>", summary(input.kind), fenced(&input.text))
    };
    inputs.iter().map(collapsed).collect::<Vec<_>>().join("\n\n")
}

pub fn read(blocks: &[Block]) -> Vec<Input> {
    let input = |pair: &[Block]| {
        let [opening, code] = pair else { return None };
        let kind =
            [InputKind::Proposal, InputKind::Context].into_iter().find(|kind| opening.text.contains(summary(*kind)))?;
        (opening.shape == Shape::Html && code.shape == Shape::Code)
            .then(|| Input { kind, text: code.text.trim_end().to_owned() })
    };
    blocks.windows(2).filter_map(input).collect()
}
