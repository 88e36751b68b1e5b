//! The brief of a proposal that is a file, several files or a folder.

use std::path::{Path, PathBuf};

use super::document::{Document, Syntax, export_advice, read_text};
use super::fingerprint::{self, v1};
use super::layout::{FolderContents, is_task_list};
use super::references::Gaps;
use super::{Brief, thread, title};
use crate::error::{Error, Result};
use crate::text::one_line;
use crate::workspace::debate_file::is_debate;
use crate::workspace::front_matter::body_of;
use crate::workspace::roots::Roots;

/// How many of a folder's other files the brief names.
const MAX_LISTED: usize = 100;

impl Brief {
    /// Any text file, whole. `roots` must allow it: see [`Roots::with_file`].
    pub fn from_file(roots: &Roots, path: &Path) -> Result<Brief> {
        let file_text = read_named(roots, path)?;
        let document = Document::new(roots, path, file_text.clone())?;
        if document.syntax == Syntax::Markdown {
            thread::check_filled_in(&document.name, &document.text)?;
        }
        if body_of(&document.text).trim().is_empty() {
            return Err(empty(&document.name));
        }
        Ok(Brief {
            sources: vec![document.name.clone()],
            files: vec![document.name.clone()],
            fingerprint: fingerprint::of_parts(&[document.counted_text()]),
            v1_source: Some(v1::Source::file(&document.path, file_text)),
            to_scan: markdown_of(std::slice::from_ref(&document)),
            ..Brief::titled(title::of(&document.text, Some(&title::from_path(&document.path))), &document.text)?
        })
    }

    /// Several files as one proposal, in the order given.
    pub fn from_files(roots: &Roots, paths: &[PathBuf]) -> Result<Brief> {
        let mut documents = Vec::new();
        for path in paths {
            documents.push(Document::new(roots, path, read_named(roots, path)?)?);
        }
        let main = documents.first().ok_or_else(|| empty("the list of files"))?;
        if documents.iter().all(|document| document.text.trim().is_empty()) {
            return Err(empty(&main.name));
        }
        let title = title::of(&main.text, Some(&title::from_path(&main.path)));
        Brief::from_documents(title, documents)
    }

    /// A folder's documents as one proposal, the main one first.
    pub fn from_folder(roots: &Roots, folder: &Path) -> Result<Brief> {
        let folder = roots.resolve(folder)?;
        if !folder.is_dir() {
            return Err(Error::input(format!("there is no folder {}", roots.relative(&folder)), "Check the path."));
        }
        let contents = FolderContents::of(&folder);
        let mut gaps = Gaps::default();
        let mut documents = Vec::new();
        for path in &contents.documents {
            match read_text(roots, path) {
                Ok(text) if text.trim().is_empty() || is_debate(path, &text) => {}
                Ok(text) => documents.push(Document::new(roots, path, text)?),
                Err(refusal) => gaps.add(roots, path, refusal),
            }
        }
        let Some(main) = documents.first() else { return Err(no_documents(roots, &folder, &contents)) };
        let title = title::of(&main.text, Some(&title::from_path(&folder)));

        let mut listing = Vec::new();
        for path in contents.others.iter().filter(|path| roots.resolve(path).is_ok()).take(MAX_LISTED) {
            gaps.note_attachment(roots, path);
            listing.push(format!("- {}", one_line(&roots.relative(path))));
        }
        if contents.others.len() > MAX_LISTED {
            listing.push("- and more".into());
        }
        let brief = Brief { gaps, ..Brief::from_documents(title, documents)? };
        brief.with_section("Other files in this folder", &listing.join("\n"))
    }

    fn from_documents(title: String, documents: Vec<Document>) -> Result<Brief> {
        let mut design = Vec::new();
        let mut progress = Vec::new();
        for document in documents {
            // A task list that comes first is all the proposal there is.
            if is_task_list(&document.path) && !design.is_empty() {
                progress.push(document);
            } else {
                design.push(document);
            }
        }
        let mut sections = vec![format!("# {title}")];
        sections.extend(design.iter().map(|document| document.as_section("Document")));
        sections.extend(progress.iter().map(|document| document.as_section("Progress, not part of the design")));
        let counted: Vec<String> = design.iter().map(Document::counted_text).collect();
        Ok(Brief {
            sources: design.iter().chain(&progress).map(|document| document.name.clone()).collect(),
            files: design.iter().map(|document| document.name.clone()).collect(),
            fingerprint: fingerprint::of_parts(&counted),
            to_scan: markdown_of(&design),
            ..Brief::titled(title, &sections.join("\n\n"))?
        })
    }
}

fn read_named(roots: &Roots, path: &Path) -> Result<String> {
    match export_advice(path) {
        Some(advice) if roots.resolve(path)?.exists() => Err(not_text(&roots.relative(path), advice)),
        _ => Ok(read_text(roots, path)?),
    }
}

fn markdown_of(documents: &[Document]) -> Vec<(PathBuf, String)> {
    let markdown = documents.iter().filter(|document| document.syntax == Syntax::Markdown);
    markdown.map(|document| (document.path.clone(), body_of(&document.text).to_owned())).collect()
}

pub fn not_text(name: &str, advice: &str) -> Error {
    Error::input(format!("{name} is not a text file, so it cannot be debated as it is"), advice)
}

fn empty(name: &str) -> Error {
    Error::input(format!("{name} is empty"), "Write the proposal there, or name another file.")
}

fn no_documents(roots: &Roots, folder: &Path, contents: &FolderContents) -> Error {
    if let Some((path, advice)) = contents.others.iter().find_map(|path| Some((path, export_advice(path)?))) {
        return not_text(&roots.relative(path), advice);
    }
    Error::input(
        format!("the folder {} holds no document that can be read", roots.relative(folder)),
        "A folder's documents are its Markdown, reST, AsciiDoc, text and HTML files that git does not ignore. \
         To debate other files, name them.",
    )
}
