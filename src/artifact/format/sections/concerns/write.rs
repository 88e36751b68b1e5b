//! Writing the ledger: a changed concern gets a new Status line and more history, and nothing else.

use super::fields::{self, Fields};
use crate::artifact::block::{Block, Shape};
use crate::artifact::evidence::{self, Links};
use crate::artifact::heading::HeadingStyle;
use crate::artifact::layout::{Entry, Layout, leading_id};
use crate::artifact::section::Section;
use crate::artifact::splice::Splices;
use crate::engine::concern::{Concern, Entry as HistoryEntry, Status};
use crate::engine::ledger::Ledger;
use crate::text::line::Line;

/// Brings the concerns on the page up to date, and returns the Markdown of the new ones.
pub fn update(text: &str, layout: &Layout, ledger: &Ledger, links: &Links, splices: &mut Splices) -> String {
    let mut concerns = ledger.concerns.iter();
    for (entry, concern) in layout.entries(Section::Concerns).zip(&mut concerns) {
        amend(text, &entry, concern, links, splices);
    }
    let style = layout.entry_style(text, Section::Concerns);
    concerns.map(|concern| markdown(concern, style, links)).collect::<Vec<_>>().join("\n\n")
}

fn markdown(concern: &Concern, style: HeadingStyle, links: &Links) -> String {
    let texts = [("Why", &concern.why), ("Settled when", &concern.settled_when)];
    let texts =
        texts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| field(label, &text.markdown()));
    let mut items: Vec<String> =
        [status(concern), severity(concern)].into_iter().chain(texts).map(|item| format!("- {item}")).collect();
    items.extend(concern.evidence.iter().map(|evidence| evidence::item(evidence, links)));
    items.extend(concern.history.iter().flat_map(|entry| history(entry, links)).map(|item| format!("- {item}")));
    let title = format!("{}: {}", concern.id, concern.title.markdown());
    format!("{}\n\n{}", style.write(title.trim_end()), items.join("\n"))
}

fn amend(text: &str, entry: &Entry<'_>, concern: &Concern, links: &Links, splices: &mut Splices) {
    let on_page = Fields::of(entry.blocks);
    number(text, entry.heading, concern, splices);
    let mut added = Vec::new();
    let mut set = |line: Option<&&Block>, current: &dyn Fn(&Block) -> bool, wanted: String| match line {
        Some(line) if current(line) => {}
        Some(line) => splices.replace(own_line(text, line), format!("{}{wanted}", marker(text, line))),
        None => added.push(wanted),
    };
    let status_is_current = |line: &Block| fields::status(line).is_some_and(|(status, _)| status == concern.status());
    let severity_is_current =
        |line: &Block| fields::severity(line).is_some_and(|(grade, _)| grade == concern.severity());
    set(on_page.status.first(), &status_is_current, status(concern));
    set(on_page.severity.first(), &severity_is_current, severity(concern));
    added.extend(concern.history.iter().skip(on_page.history.len()).flat_map(|entry| history(entry, links)));
    let bullet = on_page.last.map_or("- ", |last| marker(text, last));
    let items: String = added.iter().map(|item| format!("\n{bullet}{item}")).collect();
    match on_page.last {
        _ if added.is_empty() => {}
        Some(last) => splices.insert(last.range.end, items),
        None => splices.insert(entry.end(), format!("\n{items}")),
    }
}

/// Puts the id in the title of a concern that a person added.
fn number(text: &str, heading: &Block, concern: &Concern, splices: &mut Splices) {
    let (source, end) = (heading.source(text), heading.range.end);
    match leading_id(&heading.text, 'C') {
        Some((number, _)) if number == concern.id.0 => {}
        // The id that they typed has been given out since.
        Some((number, _)) => {
            splices.replace(heading.range.clone(), source.replacen(&number.to_string(), &concern.id.0.to_string(), 1));
        }
        None => {
            let title = match HeadingStyle::of(text, heading) {
                HeadingStyle::Hashes(_) => source.trim_start().trim_start_matches('#').trim_start(),
                HeadingStyle::Underlined(_) => source,
                HeadingStyle::Bold => source.trim_start_matches(['*', '_']),
            };
            let gap = if source[..source.len() - title.len()].ends_with('#') { " " } else { "" };
            splices.insert(end - title.len(), format!("{gap}{}: ", concern.id));
        }
    }
}

/// An item without what a person nested under it.
fn own_line(text: &str, item: &Block) -> std::ops::Range<usize> {
    let end = item.children.first().map_or(item.range.end, |child| text[..child.range.start].trim_end().len());
    item.range.start..end.max(item.range.start)
}

/// The item's own bullet, which a formatter may have changed.
fn marker<'a>(text: &'a str, item: &Block) -> &'a str {
    let source = item.source(text);
    let words = source.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).trim_start_matches(' ');
    if item.shape == Shape::Item { &source[..source.len() - words.len()] } else { "" }
}

fn status(concern: &Concern) -> String {
    match (concern.status(), concern.ruling()) {
        (Status::Accepted, Some(ruling)) => field("Status", &format!("accepted: {}", ruling.reason.markdown())),
        (status, _) => field("Status", &status.to_string()),
    }
}

fn severity(concern: &Concern) -> String {
    field("Severity", concern.severity().name())
}

/// The entry's list item, and one for each quote behind it, all without their bullets.
fn history(entry: &HistoryEntry, links: &Links) -> Vec<String> {
    let own = field(&entry.moment.to_string(), &Line::new(&entry.to_string()).markdown());
    let quotes = entry.evidence.iter().map(|quote| evidence::item(quote, links).trim_start_matches("- ").to_owned());
    std::iter::once(own).chain(quotes).collect()
}

fn field(label: &str, value: &str) -> String {
    format!("**{label}**: {value}")
}
