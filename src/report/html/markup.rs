//! An artifact's text as HTML that loads nothing and runs nothing, whoever wrote it.

use std::collections::HashMap;
use std::path::Path;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options, format_html, parse_document};
use minijinja::HtmlEscape;
use url::Url;

use super::Page;
use crate::artifact::Links;
use crate::text::line::{Line, printable};

/// The page's own headings take the levels above.
const TOP_HEADING: u8 = 3;

pub struct Markup {
    /// The URLs of two folders, as the page reaches them.
    quoted_files: String,
    artifact_folder: String,
    artifact_name: String,
    /// What each id on the page stands for, such as the title of C1.
    names: HashMap<String, Line>,
}

impl Markup {
    pub fn new(page: &Page<'_>) -> Self {
        let mut names = HashMap::new();
        if let Some(debate) = page.artifact.map(|shown| &shown.document.debate) {
            names.extend(debate.ledger.concerns.iter().map(|concern| (concern.id.to_string(), concern.title.clone())));
            names.extend(debate.questions.iter().map(|question| (question.id(), question.text.clone())));
            names.extend(debate.claims.iter().map(|claim| (claim.id(), claim.text.clone())));
        }
        let artifact = page.artifact.map_or(page.path, |shown| shown.path);
        let artifact_folder = artifact.parent().unwrap_or(artifact);
        Self {
            quoted_files: folder_url(page.artifact.map_or(artifact_folder, |shown| shown.quoted_files), page.path),
            artifact_folder: folder_url(artifact_folder, page.path),
            artifact_name: artifact.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            names,
        }
    }

    pub fn artifact_url(&self) -> String {
        format!("{}{}", self.artifact_folder, Links::default().to(&self.artifact_name, None))
    }

    /// `path` is that of a quoted file.
    pub fn file_url(&self, path: &str, line: Option<u32>) -> String {
        format!("{}{}", self.quoted_files, Links::default().to(path, line))
    }

    /// Where a link in the artifact leads from the page. `None` unless to the web, a mail address or a relative path.
    pub fn link_url(&self, target: &str) -> Option<String> {
        match Url::parse(target) {
            Ok(url) => matches!(url.scheme(), "http" | "https" | "mailto").then(|| url.into()),
            Err(url::ParseError::RelativeUrlWithoutBase) if !target.starts_with(['/', '\\', '#']) => {
                Some(format!("{}{target}", self.artifact_folder))
            }
            Err(_) => None,
        }
    }

    /// Markdown. HTML in it shows as text, and so does an image or a link that may not be followed.
    pub fn prose(&self, markdown: &str) -> String {
        let mut options = Options::default();
        options.extension.table = true;
        options.extension.tasklist = true;
        options.extension.strikethrough = true;
        options.render.escape = true;
        let arena = Arena::new();
        let document = parse_document(&arena, markdown, &options);
        for node in document.descendants().collect::<Vec<_>>() {
            self.disarm(node);
        }
        let mut html = String::new();
        // Writing to a string cannot fail.
        let _ = format_html(document, &options, &mut html);
        printable(&html)
    }

    /// The text of a [`Line`], with its ids as links.
    pub fn line(&self, text: &str) -> String {
        with_code(text, |words| self.with_references(words))
    }

    fn disarm(&self, node: Node<'_>) {
        let in_link = || node.ancestors().any(|outer| matches!(outer.data().value, NodeValue::Link(_)));
        let value = node.data().value.clone();
        node.data_mut().value = match value {
            NodeValue::Text(text) if !in_link() => NodeValue::Raw(self.with_references(&text)),
            NodeValue::HtmlBlock(html) => NodeValue::Raw(format!("<pre>{}</pre>", HtmlEscape(html.literal.trim()))),
            NodeValue::Heading(mut heading) => {
                heading.level = heading.level.max(TOP_HEADING);
                NodeValue::Heading(heading)
            }
            NodeValue::Link(mut link) => match self.link_url(&link.url) {
                Some(url) => {
                    link.url = url;
                    NodeValue::Link(link)
                }
                None => return keep_only_text(node),
            },
            NodeValue::Image(_) => return keep_only_text(node),
            value => value,
        };
    }

    fn with_references(&self, text: &str) -> String {
        let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
        let word = |piece: &str| {
            let (id, rest) = piece.split_at(piece.trim_end_matches(ends_word).len());
            match self.names.get(id).map(|name| HtmlEscape(name.as_str())) {
                Some(name) => format!(r##"<a class="ref" href="#{id}" title="{name}">{id}</a>{}"##, HtmlEscape(rest)),
                None => HtmlEscape(piece).to_string(),
            }
        };
        text.split_inclusive(ends_word).map(word).collect()
    }
}

/// The text of a [`Line`] with no links, for use on a control.
pub fn label(text: &str) -> String {
    with_code(text, |words| HtmlEscape(words).to_string())
}

fn with_code(text: &str, words: impl Fn(&str) -> String) -> String {
    let (mut html, mut rest) = (String::new(), text);
    while let Some((before, (code, after))) =
        rest.split_once('`').and_then(|(before, opened)| Some((before, opened.split_once('`')?)))
    {
        html += &format!("{}<code>{}</code>", words(before), HtmlEscape(code));
        rest = after;
    }
    html + &words(rest)
}

fn keep_only_text(node: Node<'_>) {
    while let Some(child) = node.first_child() {
        node.insert_before(child);
    }
    node.detach();
}

/// Ends with a slash. Nothing put after it can name a scheme or a host.
fn folder_url(folder: &Path, page: &Path) -> String {
    let on_another_drive = folder.components().next() != page.components().next();
    match Url::from_directory_path(folder) {
        Ok(url) if on_another_drive => url.into(),
        _ => format!("./{}", Links::new(folder, page).to("", None)),
    }
}
