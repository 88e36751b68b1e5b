//! A run of blocks as a list of texts, so that single blocks can be added, replaced or left out.

use super::block::{Block, Shape};

#[derive(Debug)]
pub struct Piece<Role> {
    pub role: Role,
    pub text: String,
    pub is_item: bool,
    /// The white space that came before it in the source, while the block before it is still the same one.
    gap: Option<String>,
    indent: usize,
}

/// Each piece has a `Role`, by which the caller finds it again.
#[derive(Debug, Default)]
pub struct Pieces<Role>(Vec<Piece<Role>>);

impl<Role> Pieces<Role> {
    /// Whatever else lies between these blocks in `text` is left out.
    pub fn of<'a>(text: &str, blocks: impl IntoIterator<Item = &'a Block>, role: impl Fn(&Block) -> Role) -> Self {
        let mut previous_end = None;
        let piece = |block: &Block| {
            let gap = previous_end.replace(block.range.end).and_then(|end| text.get(end..block.range.start));
            Piece {
                role: role(block),
                text: block.source(text).to_owned(),
                is_item: block.shape == Shape::Item,
                gap: gap.filter(|gap| gap.trim().is_empty()).map(str::to_owned),
                indent: text[..block.range.start].bytes().rev().take_while(|byte| *byte == b' ').count(),
            }
        };
        Self(blocks.into_iter().map(piece).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn first(&self, wanted: impl Fn(&Role) -> bool) -> Option<usize> {
        self.0.iter().position(|piece| wanted(&piece.role))
    }

    /// The place just after the last piece that has a wanted role.
    pub fn after_last(&self, wanted: impl Fn(&Role) -> bool) -> Option<usize> {
        self.0.iter().rposition(|piece| wanted(&piece.role)).map(|at| at + 1)
    }

    /// Adds a block that stands on its own, with blank lines around it.
    pub fn insert_block(&mut self, at: usize, role: Role, text: String) {
        self.insert(at, Piece { role, text, is_item: false, gap: None, indent: 0 });
    }

    /// Adds a list item, with the bullet and indent of the item before it. A formatter may have changed those.
    pub fn insert_item(&mut self, at: usize, role: Role, words: &str) {
        let neighbour = self.0[..at].last().filter(|piece| piece.is_item);
        let text = format!("{}{words}", neighbour.map_or("- ", |piece| bullet(&piece.text)));
        let indent = neighbour.map_or(0, |piece| piece.indent);
        self.insert(at, Piece { role, text, is_item: true, gap: None, indent });
    }

    pub fn remove(&mut self, at: usize) -> Piece<Role> {
        self.forget_gap(at + 1);
        self.0.remove(at)
    }

    pub fn insert(&mut self, at: usize, piece: Piece<Role>) {
        self.forget_gap(at);
        self.0.insert(at, Piece { gap: None, ..piece });
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Piece<Role>> {
        self.0.iter_mut()
    }

    pub fn markdown(&self) -> String {
        let mut markdown = String::new();
        let mut previous: Option<&Piece<Role>> = None;
        for piece in &self.0 {
            match (&piece.gap, previous) {
                (Some(gap), Some(_)) => markdown.push_str(gap),
                (None, Some(previous)) if previous.is_item && piece.is_item => markdown.push('\n'),
                (None, Some(_)) => markdown.push_str("\n\n"),
                (_, None) => {}
            }
            if piece.gap.is_none() && piece.is_item {
                markdown.push_str(&" ".repeat(piece.indent));
            }
            markdown.push_str(&piece.text);
            previous = Some(piece);
        }
        markdown
    }

    fn forget_gap(&mut self, at: usize) {
        if let Some(piece) = self.0.get_mut(at) {
            piece.gap = None;
        }
    }
}

/// The source of these blocks, without whatever else lies between them.
pub fn joined_source<'a>(text: &str, blocks: impl IntoIterator<Item = &'a Block>) -> String {
    Pieces::of(text, blocks, |_| ()).markdown()
}

/// The bullet or number that starts a list item's source, with the spaces after it.
pub fn bullet(item: &str) -> &str {
    let words = item.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).trim_start_matches(' ');
    &item[..item.len() - words.len()]
}
