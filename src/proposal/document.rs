//! One file of a proposal, read according to its syntax.

use std::path::{Path, PathBuf};

use super::fingerprint;
use super::limits::check_source;
use crate::error::{Error, Result};
use crate::text::html;
use crate::text::prose::fenced;
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::text::without_paste_marks;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Markdown,
    Html,
    /// reST, AsciiDoc or plain text.
    Plain,
    /// Any other text, such as an API schema.
    Code,
}

impl Syntax {
    pub fn of(path: &Path) -> Syntax {
        match extension(path).as_str() {
            "md" | "markdown" | "mdx" | "mdown" => Syntax::Markdown,
            "html" | "htm" | "xhtml" => Syntax::Html,
            "rst" | "rest" | "adoc" | "asciidoc" | "txt" | "text" => Syntax::Plain,
            _ => Syntax::Code,
        }
    }
}

pub struct Document {
    /// Absolute.
    pub path: PathBuf,
    /// The path relative to the workspace.
    pub name: String,
    pub syntax: Syntax,
    /// What the speakers read. For an HTML file this is Markdown.
    pub text: String,
}

impl Document {
    /// `file_text` is what [`read_text`] gave for `path`.
    pub fn new(roots: &Roots, path: &Path, file_text: String) -> Result<Document> {
        let name = roots.relative(path);
        let syntax = Syntax::of(path);
        let text = if syntax == Syntax::Html {
            let too_deep = || Error::input(format!("{name} is nested too deeply to read"), "Export it as Markdown.");
            without_paste_marks(&html::document_to_markdown(&file_text).ok_or_else(too_deep)?)
        } else {
            file_text
        };
        check_source(&text, &name)?;
        Ok(Document { path: roots.resolve(path)?, name, syntax, text })
    }

    /// The part of the text that the fingerprint covers.
    pub fn counted_text(&self) -> String {
        match self.syntax {
            Syntax::Markdown | Syntax::Html => fingerprint::markdown::counted_text(&self.text),
            Syntax::Plain => fingerprint::plain::counted_text(&self.text),
            Syntax::Code => fingerprint::exact_lines(&self.text),
        }
    }

    /// The text as one of several documents in a brief.
    pub fn as_section(&self, label: &str) -> String {
        let text = self.text.trim_matches('\n');
        let body = if self.syntax == Syntax::Code { fenced(text) } else { text.to_owned() };
        // A name outside the workspace would show where things are on this machine.
        let is_outside = self.name.starts_with("../");
        let name = if is_outside { self.name.rsplit('/').next().unwrap_or_default() } else { &self.name };
        format!("---\n\n**{label}: `{name}`**\n\n{body}")
    }
}

/// The part of `file_text` that a fingerprint would cover, if the file at `path` held it. `None` if it cannot be debated.
pub fn counted_text(roots: &Roots, path: &Path, file_text: &str) -> Option<String> {
    Document::new(roots, path, without_paste_marks(file_text)).ok().map(|document| document.counted_text())
}

pub fn read_text(roots: &Roots, path: &Path) -> Result<String, Refusal> {
    roots.read(path).map(|file| without_paste_marks(&file.text))
}

/// In lowercase, without the dot.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// For a word processor's file or a PDF, how to get text out of it.
pub fn export_advice(path: &Path) -> Option<&'static str> {
    match extension(path).as_str() {
        "docx" | "odt" | "rtf" => Some(
            "Export it as Markdown and name that file: `pandoc FILE -t gfm -o proposal.md`, \
             or in Google Docs, File > Download > Markdown.",
        ),
        "doc" | "pages" => Some("Save it as .docx, then export Markdown with `pandoc FILE -t gfm -o proposal.md`."),
        "pdf" => Some(
            "Export Markdown from the document that it was made from, \
             or extract its text with `pdftotext -layout FILE proposal.txt`.",
        ),
        _ => None,
    }
}

/// Whether the file is a document or picture that people read, but that the speakers' tools cannot.
pub fn is_unreadable_attachment(path: &Path) -> bool {
    const BINARY: [&str; 17] = [
        "pdf", "doc", "docx", "odt", "pages", "ppt", "pptx", "odp", "xls", "xlsx", "ods", "vsdx", "png", "jpg", "jpeg",
        "gif", "webp",
    ];
    BINARY.contains(&extension(path).as_str())
}
