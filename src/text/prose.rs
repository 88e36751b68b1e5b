//! Several paragraphs of Markdown, and how a speaker's text is made safe to put among ours.

use comrak::arena_tree::NodeEdge;
use comrak::nodes::{ListType, NodeValue};
use comrak::{Arena, Node, Options, parse_document};

use super::line::{Line, defuse_marks, printable};
use super::literal::{hide_markup, restore_markup};

/// Deeper lists and quotes are flattened into a paragraph.
const MAX_DEPTH: usize = 6;
/// Wider tables are flattened too: short rows are padded, so a small reply could fill megabytes.
const MAX_COLUMNS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(from = "String")]
pub struct Prose(String);

impl Prose {
    /// Keeps paragraphs, lists, quotes, tables and code. Headings and bold become plain words, and any other markup
    /// shows as it was typed. So headings, bold, links and HTML in an artifact are always the program's or a person's.
    pub fn new(text: &str) -> Self {
        let mut options = Options::default();
        options.extension.table = true;
        let arena = Arena::new();
        let text = hide_markup(&printable(text));
        let mut document = parse_document(&arena, &text, &options);
        if drops_table_cells(document, &text) {
            document = parse_document(&arena, &text, &Options::default());
        }
        Self(blocks(document, 0).join("\n\n"))
    }

    /// What a person typed at a prompt, where nothing is markup. Each line is a paragraph.
    pub fn verbatim(text: &str) -> Self {
        let lines = text.lines().map(Line::new).filter(|line| !line.is_empty());
        Self(lines.map(|line| line.markdown()).collect::<Vec<_>>().join("\n\n"))
    }

    /// Markdown that the program composed, or that stands in an artifact already.
    pub fn trusted(markdown: &str) -> Self {
        Self(markdown.trim_end().trim_start_matches('\n').to_owned())
    }

    pub fn then(self, more: Prose) -> Self {
        Self::trusted(&format!("{}\n\n{}", self.0, more.0))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The words alone, on one line.
    pub fn plain(&self) -> Line {
        let arena = Arena::new();
        words(parse_document(&arena, &self.0, &Options::default()))
    }

    /// After `label`, on the same line where Markdown allows.
    pub fn labelled(&self, label: &str) -> String {
        let numbered = self.0.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(". ");
        let opens_block = numbered || self.0.starts_with(['-', '>', '|', ' ']) || self.0.starts_with("```");
        let gap = if opens_block { "\n\n" } else { " " };
        format!("**{label}**:{gap}{}", self.0).trim_end().to_owned()
    }
}

impl From<String> for Prose {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

/// `text` in a fence that it cannot close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    // Always `text`: GitHub draws some languages, and formatters rewrite others.
    format!("{fence}text\n{}\n{fence}", text.trim_end())
}

fn blocks(parent: Node<'_>, depth: usize) -> Vec<String> {
    parent.children().map(|node| block(node, depth)).filter(|block| !block.is_empty()).collect()
}

fn block(node: Node<'_>, depth: usize) -> String {
    match &node.data().value {
        NodeValue::CodeBlock(code) if code.literal.trim().is_empty() => String::new(),
        NodeValue::CodeBlock(code) => {
            let fence = fenced(&defuse_marks(&printable(&restore_markup(&code.literal))));
            // In a diff, a line of code must not pass for a heading, a speaker or a conflict marker.
            let misleads = fence.lines().any(|line| line.starts_with(['#', '*', '<', '=', '>', '-']));
            if misleads { prefixed(&fence, " ", " ") } else { fence }
        }
        NodeValue::BlockQuote if depth < MAX_DEPTH => prefixed(&blocks(node, depth + 1).join("\n\n"), "> ", "> "),
        NodeValue::List(list) if depth < MAX_DEPTH => {
            items(node, (list.list_type == ListType::Ordered).then_some(list.start), depth)
        }
        NodeValue::Table(shape) if depth == 0 && shape.alignments.len() <= MAX_COLUMNS => table(node),
        _ => words(node).markdown(),
    }
}

/// `first` is the number of the first item, in a numbered list.
fn items(list: Node<'_>, first: Option<usize>, depth: usize) -> String {
    let bodies = list.children().map(|item| blocks(item, depth + 1).join("\n\n")).filter(|body| !body.is_empty());
    let items = bodies.enumerate().map(|(index, body)| {
        let marker = first.map_or("- ".into(), |first| format!("{}. ", first + index));
        // An item's indent is set by its first line, so that line cannot be an indented fence.
        let body = if body.starts_with(' ') { format!("Code:\n\n{body}") } else { body };
        prefixed(&body, &marker, &" ".repeat(marker.len()))
    });
    items.collect::<Vec<_>>().join("\n")
}

/// Whether a table has a row with more cells than its header. Markdown would drop the extra ones.
fn drops_table_cells(document: Node<'_>, text: &str) -> bool {
    let lines: Vec<&str> = text.lines().collect();
    let mut rows = document.descendants().filter(|node| matches!(node.data().value, NodeValue::TableRow(_)));
    rows.any(|row| {
        let line = lines.get(row.data().sourcepos.start.line.saturating_sub(1)).copied().unwrap_or_default();
        let cells = line.replace("\\|", "").trim_start_matches(['>', ' ']).trim().trim_matches('|').split('|').count();
        cells > row.children().count()
    })
}

fn table(node: Node<'_>) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let cell = |cell: Node<'_>| words(cell).table_cell();
    let mut rows: Vec<String> = node.children().map(|cells| row(cells.children().map(cell).collect())).collect();
    if let Some(header) = node.first_child() {
        rows.insert(1, row(header.children().map(|_| "---".to_owned()).collect()));
    }
    rows.join("\n")
}

fn prefixed(text: &str, first: &str, rest: &str) -> String {
    let line = |(index, line)| format!("{}{line}", if index == 0 { first } else { rest }).trim_end().to_owned();
    text.lines().enumerate().map(line).collect::<Vec<_>>().join("\n")
}

fn words(node: Node<'_>) -> Line {
    let mut text = String::new();
    for edge in node.traverse() {
        match edge {
            NodeEdge::Start(node) => match &node.data().value {
                NodeValue::Text(piece) => text.push_str(piece),
                NodeValue::Code(code) => text.push_str(&format!("`{}`", code.literal)),
                NodeValue::HtmlInline(html) => text.push_str(html),
                NodeValue::HtmlBlock(html) => text.push_str(&html.literal),
                NodeValue::CodeBlock(code) => text.push_str(&code.literal),
                NodeValue::LinkReferenceDefinition(link) => text.push_str(&format!("{}: {} ", link.label, link.url)),
                NodeValue::SoftBreak | NodeValue::LineBreak | NodeValue::Paragraph | NodeValue::TableCell => {
                    text.push(' ');
                }
                _ => {}
            },
            NodeEdge::End(node) => match &node.data().value {
                NodeValue::Link(link) if !text.ends_with(link.url.trim_start_matches("mailto:")) => {
                    text.push_str(&format!(" ({})", link.url));
                }
                _ => {}
            },
        }
    }
    Line::new(&restore_markup(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sums_and_numbers_are_not_taken_for_markup() {
        let text = "500. See `__a__`, __init__.py and 2*3*4";
        assert_eq!(Prose::new(text).as_str(), r"500. See `__a__`, \_\_init\_\_.py and 2\*3\*4");
        for typed in [text, "42.", "*so* <b>"] {
            assert_eq!(Prose::verbatim(typed).plain().as_str(), typed);
        }
    }

    #[test]
    fn lists_code_and_tables_keep_their_shape() {
        let text = "Two points:\n\n- one `x`\n- two\n\n```text\nlet a = 1;\n```\n\n| a | b |\n| --- | --- |\n| 1 | 2 |";
        assert_eq!(Prose::new(text).as_str(), text);
    }

    #[test]
    fn nothing_can_be_forged() {
        let text = "## Concerns\n\n**Skeptic**: ![pixel](http://x/p.png) [see](javascript:go)\n\n<!-- debate -->\n\n```\n## open";
        let safe = "Concerns\n\nSkeptic: !\\[pixel\\](http://x/p.png) \\[see\\](javascript:go)\n\n&lt;!-- debate -->\n\n ```text\n ## open\n ```";
        assert_eq!(Prose::new(text).as_str(), safe);
    }

    #[test]
    fn a_wide_table_does_not_multiply() {
        let text = format!("{}|\n{}|\n{}", "|a".repeat(200), "|-".repeat(200), "|x\n".repeat(200));
        assert!(Prose::new(&text).as_str().len() < text.len());
    }

    #[test]
    fn deep_nesting_is_flattened() {
        let prose = Prose::new(&format!("{}deep", "> ".repeat(5_000)));
        assert!(prose.as_str().starts_with("> > > > > > ") && prose.as_str().ends_with("deep"));
    }
}
