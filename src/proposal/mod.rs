//! The brief: the proposal and its context, as every speaker gets it.

mod blocks;
mod decisions;
mod files;
mod filler;
mod readme;
mod references;
#[cfg(test)]
mod tests;
mod topic;

use std::ops::Range;
use std::path::Path;

use pulldown_cmark::{Event, Tag};
use serde::Serialize;

use self::readme::Readme;
use self::references::Gaps;
use self::topic::Topic;
use crate::workspace::front_matter::{FrontMatter, body_of};
use crate::workspace::outline;
use crate::workspace::roots::{Refusal, Roots, holds_private_key};
use crate::workspace::text::{with_lf, without_paste_marks};
use crate::workspace::{Schema, Thread, Workspace};
use crate::error::{Error, Result};
use crate::text::{heading_key, line_of, loose_words, one_line};

/// About 250,000 tokens.
pub const MAX_BRIEF_BYTES: usize = 1 << 20;
/// Of quotes, lists, list items and inline markup within one another.
const MAX_NESTING: usize = 100;
const MAX_TITLE_BYTES: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Brief {
    pub title: String,
    pub text: String,
    /// The files whose text is in it, from the workspace.
    pub sources: Vec<String>,
    /// Changes with the proposal, but not with formatting, progress, other files or added context.
    pub fingerprint: String,
    /// For the user, before any call: dead links and code out of reach.
    pub warnings: Vec<String>,
    /// Short names of what the proposal names but nobody can read.
    pub unseen: Vec<String>,
}

impl Brief {
    pub fn from_thread(workspace: &Workspace, thread: &Thread) -> Result<Brief> {
        let roots = &workspace.roots;
        let mut sources = vec![roots.relative(&thread.readme)];
        let file = read(roots, &thread.readme)?;
        check_source(&file, &sources[0])?;
        if thread.schema == Schema::Unknown {
            return Err(Error::input(
                format!(
                    "{}:1: this version of debate reads only schemas 1 and 2",
                    roots.relative(&thread.dir.join("schema-version"))
                ),
                "Mend that file or update debate. Or debate the README alone, with --file.",
            ));
        }
        let readme = Readme::parse(body_of(&file));
        let mut unread = Vec::new();
        let decisions = decisions::in_force(roots, thread, &mut unread)?;
        if decisions.is_empty() && !is_filled_in(&readme) {
            return Err(nothing_proposed(&sources[0], &file));
        }

        let title = readme.title.as_deref().and_then(thread_title).unwrap_or(&thread.name).to_owned();
        let sections = readme.render();
        let mut gaps = Gaps::default();
        gaps.scan(roots, &thread.readme, &sections);
        let mut words = proposal_words(&readme);
        let mut parts = vec![format!("# {title}"), sections];

        let memory = thread.dir.join("memory.md");
        match read(roots, &memory) {
            Ok(file) if !file.trim().is_empty() => {
                let source = roots.relative(&memory);
                check_source(&file, &source)?;
                gaps.scan(roots, &memory, &file);
                parts.push(format!("## Standing context ({source})\n\n{}", file.trim()));
                sources.push(source);
            }
            Ok(_) | Err(Refusal::NotFound(_)) => {}
            Err(refusal) => unread.push((memory, refusal)),
        }

        parts.extend((!decisions.is_empty()).then(|| "## Decisions in force".into()));
        for decision in decisions {
            let source = roots.relative(&decision.path);
            gaps.scan(roots, &decision.path, &decision.text);
            words.push(loose_words(&decision.text));
            parts.push(format!("### {source}\n\n{}", decision.text));
            sources.push(source);
        }
        for (path, refusal) in unread {
            gaps.add(roots, &path, refusal);
        }

        let listing = files::listing(roots, thread, &sources);
        parts.extend((!listing.is_empty()).then(|| format!("## Other files in this thread\n\n{}", listing.join("\n"))));
        parts.retain(|part| !part.is_empty());
        Brief::new(title, &parts.join("\n\n"), sources, &words, &gaps)
    }

    /// Any text file, whole. `roots` must allow it: see [`Roots::with_file`].
    pub fn from_file(roots: &Roots, path: &Path) -> Result<Brief> {
        let text = read(roots, path)?;
        let (path, source) = (roots.resolve(path)?, roots.relative(path));
        check_source(&text, &source)?;
        let body = body_of(&text);
        let mut words = vec![loose_words(body)];
        let mut gaps = Gaps::default();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
            let readme = Readme::parse(body);
            if !is_filled_in(&readme) && outline::headings(body).len() > 1 {
                return Err(nothing_proposed(&source, &text));
            }
            gaps.scan(roots, &path, body);
            if readme.has(Topic::Proposal) {
                words = readme.title.iter().map(|title| heading_key(title)).collect();
                words.extend(readme.words(|topic| !matches!(topic, Topic::Progress | Topic::Focus)));
            }
        }
        if body.trim().is_empty() {
            return Err(Error::input(format!("{source} is empty"), "Write the proposal there, or name another file."));
        }
        Brief::new(title_of(&text), &text, vec![source], &words, &gaps)
    }

    /// A proposal that was typed or piped in.
    pub fn from_text(text: &str) -> Result<Brief> {
        let text = without_paste_marks(&with_lf(text.trim_start_matches('\u{feff}')));
        check_source(&text, "the proposal")?;
        if !text.contains(char::is_alphanumeric) {
            return Err(Error::input("the proposal is empty", "Say in a sentence or two what you propose, and why."));
        }
        Brief::new(title_of(&text), &text, Vec::new(), &[loose_words(&text)], &Gaps::default())
    }

    /// Adds text that informs the debate but is no part of the proposal.
    pub fn with_context(mut self, label: &str, text: &str) -> Result<Brief> {
        let text = without_paste_marks(&with_lf(text));
        check_source(&text, label)?;
        if text.trim().is_empty() {
            self.warnings.push(format!("The context from {label} is empty."));
        } else {
            self.text += &format!("\n## Context from {}\n\n{}\n", one_line(label), text.trim_matches('\n'));
            check_size(&self.text, "the brief with its context")?;
        }
        Ok(self)
    }

    fn new(title: String, text: &str, sources: Vec<String>, words: &[String], gaps: &Gaps) -> Result<Brief> {
        check_size(text, "the brief")?;
        Ok(Brief {
            title,
            text: format!("{}\n", text.trim_start_matches('\n').trim_end()),
            sources,
            fingerprint: crate::text::short_hash(words.join(" ").as_bytes(), 12),
            warnings: gaps.warnings(),
            unseen: gaps.unseen(),
        })
    }
}

fn read(roots: &Roots, path: &Path) -> Result<String, Refusal> {
    roots.read(path).map(|file| without_paste_marks(&file.text))
}

fn is_filled_in(readme: &Readme) -> bool {
    [Topic::Proposal, Topic::Background, Topic::Focus, Topic::Progress].into_iter().any(|topic| readme.has(topic))
}

/// The focus, and failing that the progress, count only where nothing else says what is proposed.
fn proposal_words(readme: &Readme) -> Vec<String> {
    let (has_proposal, has_focus, has_background) =
        (readme.has(Topic::Proposal), readme.has(Topic::Focus), readme.has(Topic::Background));
    readme.words(|topic| match topic {
        Topic::Proposal | Topic::Background => true,
        Topic::Focus => !has_proposal,
        Topic::Progress => !(has_proposal || has_focus || has_background),
        Topic::Resources | Topic::Header => false,
    })
}

fn nothing_proposed(source: &str, text: &str) -> Error {
    let has_about = outline::headings(text).iter().any(|heading| heading_key(&heading.title) == "about");
    let sections = if has_about { "About" } else { "Problem and Desired State" };
    Error::input(
        format!("{source} has no proposal yet"),
        format!("Fill in {sections} there with what you propose and why, or pass --proposal TEXT."),
    )
}

/// `Thread: NAME` gives `NAME`. A template's `[placeholder]` gives nothing.
fn thread_title(heading: &str) -> Option<&str> {
    let name =
        heading.split_once(':').filter(|(kind, _)| heading_key(kind) == "thread").map_or(heading, |(_, name)| name);
    Some(name.trim()).filter(|name| !filler::is_filler(name))
}

/// From front matter, a `Title:` header, a heading at the top, or else the first words.
fn title_of(text: &str) -> String {
    let body = body_of(text).trim_start();
    let opening = body.split("\n\n").next().unwrap_or(body);
    let header = || opening.lines().find_map(|line| line.strip_prefix("Title:")).map(str::to_owned);
    let heading = || Readme::parse(body).title.filter(|title| title.contains(char::is_alphanumeric));
    let first_words = || {
        let mut paragraphs = body.split("\n\n").filter(|block| !block.starts_with('#') && !filler::is_filler(block));
        let words = one_line(paragraphs.next().unwrap_or(opening));
        words.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned()
    };
    let declared = FrontMatter::of(text).and_then(|front| front.fields().remove("title"));
    let title = declared.or_else(header).or_else(heading).unwrap_or_else(first_words);
    let title = one_line(title.trim_matches(['=', '#', ' ']));
    if title.len() <= MAX_TITLE_BYTES {
        return title;
    }
    let start = &title[..title.floor_char_boundary(MAX_TITLE_BYTES)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(whole_words, _)| whole_words))
}

fn check_size(text: &str, name: &str) -> Result<()> {
    if text.len() <= MAX_BRIEF_BYTES {
        return Ok(());
    }
    Err(Error::input(
        format!("{name} is {} KB, over the limit of {} KB", text.len().div_ceil(1024), MAX_BRIEF_BYTES >> 10),
        "Move the detail to other files in the workspace, where the debaters can look it up.",
    ))
}

/// Refuses text that is too large, too deeply nested, half merged or secret.
fn check_source(text: &str, name: &str) -> Result<()> {
    check_size(text, name)?;
    if holds_private_key(text) {
        return Err(Refusal::PrivateKey(name.into()).into());
    }
    let at = |offset, problem: &str| format!("{name}:{}: {problem}", line_of(text, offset));
    let mut code: Vec<Range<usize>> = Vec::new();
    let mut depth = 0_usize;
    for (event, range) in outline::parser(text).into_offset_iter() {
        match event {
            Event::Start(_) if depth == MAX_NESTING => {
                let problem = format!("the Markdown is nested past the limit of {MAX_NESTING} levels");
                return Err(Error::input(at(range.start, &problem), "Flatten the lists or quotes there."));
            }
            Event::Start(tag) => {
                depth += 1;
                code.extend(matches!(tag, Tag::CodeBlock(_)).then_some(range));
            }
            Event::End(_) => depth -= 1,
            _ => {}
        }
    }
    let is_in_code = |offset| {
        code.get(code.partition_point(|block| block.end <= offset)).is_some_and(|block| block.contains(&offset))
    };
    let marker = |marker| {
        let mut offsets = text.match_indices(marker).map(|(offset, _)| offset);
        offsets.find(|&offset| (offset == 0 || text[..offset].ends_with('\n')) && !is_in_code(offset))
    };
    match (marker("<<<<<<< "), marker(">>>>>>> ")) {
        (Some(start), Some(_)) => {
            Err(Error::input(at(start, "a merge conflict starts here"), "Resolve it, then run the same command."))
        }
        _ => Ok(()),
    }
}
