//! The Questions section, where people type their answers.

use crate::artifact::format::layout::{Entry, Layout, leading_id};
use crate::artifact::format::section::Section;
use crate::artifact::format::speakers::Speakers;
use crate::artifact::markdown::block::Block;
use crate::artifact::markdown::splice::Splices;
use crate::artifact::problem::Problems;
use crate::engine::question::Question;
use crate::text::line::Line;
use crate::text::one_line;
use crate::text::prose::Prose;

pub fn read(text: &str, layout: &Layout, speakers: &Speakers, problems: &mut Problems<'_>) -> Vec<Question> {
    let mut numbers = std::collections::HashSet::new();
    let question = |entry: Entry<'_>| {
        let question = question(text, &entry, speakers);
        if !numbers.insert(question.number) {
            let message = format!("{} appears twice", question.id());
            problems.at(entry.heading.range.start, message, "Keep one of the two, or give the other a new number.");
        }
        question
    };
    layout.entries(Section::Questions).map(question).collect()
}

/// Writes the answers that changed, and returns the Markdown of the new questions.
pub fn update(text: &str, layout: &Layout, old: &[Question], new: &[Question], splices: &mut Splices) -> String {
    for ((entry, old), new) in layout.entries(Section::Questions).zip(old).zip(new) {
        if old.answer != new.answer {
            let asked_end = asking(&entry).unwrap_or(entry.heading).range.end;
            splices.replace(asked_end..entry.end(), format!("\n\n{}", new.answer.labelled("Answer")));
        }
    }
    let style = layout.entry_style(text, Section::Questions);
    let markdown = |question: &Question| {
        let when = if question.round == 0 { "framing".into() } else { format!("round {}", question.round) };
        let asked = Line::new(&format!("{}, {when}: {}", question.asker, question.text));
        format!("{}\n\n{}\n\n{}", style.write(&question.id()), asked.markdown(), question.answer.labelled("Answer"))
    };
    new.iter().skip(old.len()).map(markdown).collect::<Vec<_>>().join("\n\n")
}

fn is_answer(block: &Block) -> bool {
    block.field().is_some_and(|(label, _)| label == "answer")
}

fn asking<'a>(entry: &Entry<'a>) -> Option<&'a Block> {
    entry.blocks.first().filter(|block| !is_answer(block))
}

fn question(text: &str, entry: &Entry<'_>, speakers: &Speakers) -> Question {
    let (number, title) = leading_id(&entry.heading.text, 'Q').unwrap_or_default();
    let asked = one_line(asking(entry).map_or(title, |block| &block.text));
    let signed = asked.split_once(": ").and_then(|(signature, text)| {
        let (asker, when) = signature.rsplit_once(", ")?;
        Some((asker, if when == "framing" { 0 } else { when.strip_prefix("round ")?.parse().ok()? }, text))
    });
    let (asker, round, words) = signed.unwrap_or(("A person", 0, &asked));
    let rest = &entry.blocks[usize::from(asking(entry).is_some())..];
    let start = rest.first().map_or(entry.end(), |block| block.range.start);
    let answer = match rest.iter().find(|block| is_answer(block)) {
        Some(label) if label.is_all_bold() && label.label().is_none() => {
            format!("{}{}{}", &text[start..label.range.start], label.value(), &text[label.range.end..entry.end()])
        }
        Some(label) => format!("{}{}", &text[start..label.range.start], &text[label.after_label(text)..entry.end()]),
        None => text[start..entry.end()].to_owned(),
    };
    Question { number, asker: speakers.labelled(asker), round, text: Line::new(words), answer: Prose::trusted(&answer) }
}
