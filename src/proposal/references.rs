//! Finding what a text points to and the speakers will not be able to read.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Tag, TagEnd, TextMergeStream};
use url::Url;

use super::document::{Syntax, is_unreadable_attachment};
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::{names, outline};

/// Starts that mark a place on disk. `/api/users` is more likely a route.
const ON_DISK: &[&str] = &["~/", "../", "/Users/", "/home/", "/srv/", "/opt/", "/mnt/"];

/// How many attachments are named. A folder of screenshots should not crowd out the rest.
const MAX_ATTACHMENTS: usize = 20;

/// What the speakers cannot read. Each path is as it was written, or relative to the workspace.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Gaps {
    dead_links: BTreeSet<String>,
    outside: BTreeSet<String>,
    missing_code: BTreeSet<String>,
    /// PDFs, pictures and other files that are not text.
    attachments: BTreeSet<String>,
    /// Each path with the reason.
    refused: BTreeSet<(String, String)>,
}

impl Gaps {
    /// Checks the links and paths in each file's Markdown.
    pub fn scan(&mut self, roots: &Roots, files: &[(PathBuf, String)]) {
        for (file, markdown) in files {
            self.scan_file(roots, file, markdown);
        }
        self.forget_those_deep_in_the_tree(roots);
    }

    /// Notes a file that belongs to the proposal, if it is of a kind that the speakers cannot read.
    pub fn note_attachment(&mut self, roots: &Roots, path: &Path) {
        if is_unreadable_attachment(path) {
            self.attachments.insert(roots.relative(path));
        }
    }

    /// People name a file by the end of its path, as `db/util.py` for `src/app/db/util.py`.
    fn forget_those_deep_in_the_tree(&mut self, roots: &Roots) {
        for dir in roots.dirs() {
            let mut files = ignore::Walk::new(dir).flatten();
            while !self.missing_code.is_empty()
                && let Some(file) = files.next()
            {
                self.missing_code.retain(|named| !file.path().ends_with(named.trim_start_matches("./")));
            }
        }
    }

    fn scan_file(&mut self, roots: &Roots, file: &Path, markdown: &str) {
        let mut links = BTreeSet::new();
        let mut paths = BTreeSet::new();
        let mut in_link_or_code = false;
        for event in TextMergeStream::new(outline::parser(markdown)) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    in_link_or_code = true;
                    links.insert(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(_)) => in_link_or_code = true,
                Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => in_link_or_code = false,
                Event::Code(code) if !in_link_or_code && (is_on_disk(&code) || is_source_file(without_line(&code))) => {
                    paths.insert(without_line(&code).to_owned());
                }
                Event::Text(line)
                    if is_on_disk(line.trim())
                        && !line.trim().contains(char::is_whitespace)
                        && line.ends_with('\n') =>
                {
                    // A code block that holds only a path.
                    paths.insert(line.trim().to_owned());
                }
                Event::Text(text) if !in_link_or_code => {
                    let words = text.split_whitespace().map(|word| word.trim_start_matches(['(', '"']));
                    let words = words.map(|word| word.trim_end_matches(['.', ',', ';', ':', ')', '"', '?', '!']));
                    paths.extend(words.filter(|word| is_on_disk(word)).map(|word| without_line(word).to_owned()));
                }
                _ => {}
            }
        }
        for link in links {
            if link.starts_with("~/") || link.starts_with('/') && !link.starts_with("//") {
                paths.insert(link.split(['#', '?']).next().unwrap_or(&link).to_owned());
            } else if let Some(target) = link_target(file, &link).filter(|_| !link.contains('@') || link.contains('/'))
            {
                match check(roots, &target) {
                    Ok(()) => self.note_attachment(roots, &target),
                    // A link to code is often written from the top of the project, not from the document.
                    Err(Refusal::NotFound(_)) if is_link_to_code(&link, &target) => {
                        paths.insert(without_line(&link).to_owned());
                    }
                    Err(refusal) => self.add(roots, &target, refusal),
                }
            }
        }
        for path in paths {
            self.check_named(roots, file, path);
        }
    }

    pub fn add(&mut self, roots: &Roots, path: &Path, refusal: Refusal) {
        let name = roots.relative(path);
        match refusal {
            Refusal::NotFound(_) => self.dead_links.insert(name),
            Refusal::Outside(_) => self.outside.insert(name),
            other => self.refused.insert((name, other.to_string())),
        };
    }

    pub fn warnings(&self) -> Vec<String> {
        let kinds = [
            (&self.dead_links, "Links that lead nowhere", ""),
            (&self.outside, "Named but out of the speakers' reach", " To let them read it, add --root DIR."),
            (&self.missing_code, "Named but not found", " If that code is in another folder, add --root DIR."),
            (&self.attachments, "Not text, so the speakers cannot read", " If it matters, export it as text."),
        ];
        let found = kinds.into_iter().filter(|(paths, ..)| !paths.is_empty());
        let lines = found
            .map(|(paths, what, hint)| format!("{what}: {}.{hint}", names::some_of(paths.iter().map(String::as_str))));
        lines.chain(self.refused.iter().map(|(_, reason)| format!("Left out: {reason}."))).collect()
    }

    /// Last names only: these go into the artifact, which holds no path of this machine.
    pub fn unseen(&self) -> Vec<String> {
        // Session logs record progress, so a debate lacks nothing without them.
        let links = self.dead_links.iter().filter(|link| !link.contains("/sessions/"));
        let paths =
            self.outside.iter().chain(&self.missing_code).chain(self.refused.iter().map(|(name, _)| name)).chain(links);
        let paths = paths.chain(self.attachments.iter().take(MAX_ATTACHMENTS));
        let mut seen = BTreeSet::new();
        let last_names = paths.filter_map(|path| path.rsplit(['/', '\\']).find(|part| !part.is_empty()));
        last_names.filter(|name| seen.insert(*name)).map(str::to_owned).collect()
    }

    fn check_named(&mut self, roots: &Roots, file: &Path, named: String) {
        let path = Path::new(&named);
        // In a monorepo a path often starts at the package that holds the document.
        let mut places: Vec<PathBuf> = file.ancestors().skip(1).map(|folder| folder.join(path)).collect();
        if named.starts_with("../") {
            places.truncate(1);
        }
        places.extend(path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest))));
        for dir in roots.dirs() {
            places.push(dir.join(named.trim_start_matches('/')));
            // `~/api` is still found when this machine has it elsewhere, as `--root /code/api`.
            let mut parts = path.iter();
            if parts.any(|part| Some(part) == dir.file_name()) {
                places.push(dir.join(parts.as_path()));
            }
        }
        if places.iter().any(|place| check(roots, place).is_ok()) {
            return;
        }
        if is_on_disk(&named) {
            self.outside.insert(named)
        } else {
            self.missing_code.insert(named)
        };
    }
}

/// The file that a link in `file` leads to. `None` for a web address or a place in the same file.
pub fn link_target(file: &Path, link: &str) -> Option<PathBuf> {
    if link.is_empty() || link.starts_with('#') || link.starts_with("//") {
        return None;
    }
    let target = Url::from_file_path(file).ok()?.join(link).ok()?;
    if target.scheme() == "file" { target.to_file_path().ok() } else { None }
}

fn check(roots: &Roots, path: &Path) -> Result<(), Refusal> {
    if roots.resolve(path)?.exists() { Ok(()) } else { Err(Refusal::NotFound(roots.relative(path))) }
}

fn is_link_to_code(link: &str, target: &Path) -> bool {
    let is_code =
        target.extension().is_some() && Syntax::of(target) == Syntax::Code && !is_unreadable_attachment(target);
    is_code && !link.starts_with("../")
}

fn is_on_disk(text: &str) -> bool {
    let has_drive = matches!(text.as_bytes(), [letter, b':', b'\\', _, ..] if letter.is_ascii_alphabetic());
    let has_start =
        ON_DISK.iter().any(|start| text.strip_prefix(start).is_some_and(|rest| rest.contains(char::is_alphanumeric)));
    (has_drive || has_start) && !text.contains(['*', '{', '<', '$'])
}

/// Such as `src/queue.rs`, but not `example.com/a.html` or `application/json`.
fn is_source_file(text: &str) -> bool {
    let text = text.strip_prefix("./").unwrap_or(text);
    let (Some((first, _)), Some((_, extension))) = (text.split_once('/'), text.rsplit_once('.')) else { return false };
    !first.is_empty()
        && !first.trim_start_matches('.').contains('.')
        && (1..=5).contains(&extension.len())
        && extension.chars().all(|c| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c))
}

/// `src/queue.rs:12` names `src/queue.rs`.
fn without_line(path: &str) -> &str {
    let is_line = |place: &str| place.chars().all(|c| c.is_ascii_digit() || "L-".contains(c));
    path.rsplit_once([':', '#']).filter(|(_, place)| is_line(place)).map_or(path, |(file, _)| file)
}
