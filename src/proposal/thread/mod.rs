//! The brief of a thread: its README, its standing context and its decisions.

mod decisions;
mod files;
mod filler;
mod reader;
mod readme;
#[cfg(test)]
mod tests;
mod topic;

use self::decisions::Decisions;
use super::Brief;
use super::document::read_text;
use super::fingerprint::{self, markdown, v1};
use super::limits::check_source;
use super::references::Gaps;
use crate::error::{Error, Result};
use crate::text::heading_key;
use crate::text::line::capitalised;
use crate::workspace::front_matter::body_of;
use crate::workspace::roots::{Refusal, Roots};
use crate::workspace::{Schema, Thread, Workspace, outline};

impl Brief {
    pub fn from_thread(workspace: &Workspace, thread: &Thread) -> Result<Brief> {
        let roots = &workspace.roots;
        let readme_name = roots.relative(&thread.readme);
        let readme_text = read_text(roots, &thread.readme)?;
        check_source(&readme_text, &readme_name)?;
        check_schema(roots, thread)?;
        let readme = reader::read(body_of(&readme_text), thread.schema);
        let mut gaps = Gaps::default();
        let decisions = Decisions::read(roots, thread, &mut gaps)?;
        let in_force = decisions.in_force();
        let mut warnings = Vec::new();
        if !readme.is_filled_in() {
            if in_force.is_empty() {
                return Err(nothing_proposed(&readme_name, &readme_text));
            }
            warnings.push(format!("{readme_name} proposes nothing, so only the thread's decisions are debated."));
        }

        let title = readme.title.as_deref().and_then(thread_title).unwrap_or(&thread.name).to_owned();
        let readme_markdown = readme.markdown();
        let mut sections =
            vec![format!("# {title}"), front_matter_fields(&readme_text).join("\n\n"), readme_markdown.clone()];
        let mut sources = vec![readme_name.clone()];
        let mut covered = vec![readme_name];
        let mut counted = vec![markdown::counted_front_matter(&readme_text), readme.counted_text()];
        let mut to_scan = vec![(thread.readme.clone(), readme_markdown)];

        let memory = thread.dir.join("memory.md");
        match read_text(roots, &memory) {
            Ok(text) if !text.trim().is_empty() => {
                let name = roots.relative(&memory);
                check_source(&text, &name)?;
                sections.push(format!("## Standing context ({name})\n\n{}", text.trim()));
                sources.push(name);
                to_scan.push((memory, text));
            }
            Ok(_) | Err(Refusal::NotFound(_)) => {}
            Err(refusal) => gaps.add(roots, &memory, refusal),
        }

        if !in_force.is_empty() {
            sections.push("## Decisions in force".into());
        }
        for decision in in_force {
            let name = roots.relative(&decision.path);
            sections.push(format!("### {name}\n\n{}", decision.markdown()));
            counted.push(markdown::counted_text(&decision.text));
            to_scan.push((decision.path.clone(), body_of(&decision.text).to_owned()));
            sources.push(name.clone());
            covered.push(name);
        }
        sections.retain(|section| !section.is_empty());

        let other_files = files::other_files(roots, thread, &sources);
        other_files.iter().for_each(|file| gaps.note_attachment(roots, file));
        let v1_source = v1::Source::Thread {
            readme: readme_text.clone(),
            is_indexed: decisions.is_indexed,
            decisions: decisions.all.into_iter().map(|decision| decision.text).collect(),
        };
        let brief = Brief {
            sources,
            files: covered,
            fingerprint: fingerprint::of_parts(&counted),
            v1_source: Some(v1_source),
            warnings,
            gaps,
            to_scan,
            ..Brief::titled(title, &sections.join("\n\n"))?
        };
        brief.with_section("Other files in this thread", &files::listing(roots, thread, &other_files).join("\n"))
    }
}

/// Refuses a Markdown file that is only a template's headings and prompts.
pub fn check_filled_in(name: &str, text: &str) -> Result<()> {
    let body = body_of(text);
    if !reader::read(body, Schema::One).is_filled_in() && outline::headings(body).len() > 1 {
        return Err(nothing_proposed(name, text));
    }
    Ok(())
}

fn check_schema(roots: &Roots, thread: &Thread) -> Result<()> {
    if thread.schema != Schema::Unknown {
        return Ok(());
    }
    let file = roots.relative(&thread.dir.join("schema-version"));
    Err(Error::input(
        format!("{file}:1: this version of debate reads only schemas 1 and 2"),
        "Fix that file or update debate. Or debate the README alone, with --file.",
    ))
}

fn nothing_proposed(name: &str, text: &str) -> Error {
    let has_about = outline::headings(text).iter().any(|heading| heading_key(&heading.title) == "about");
    let sections = if has_about { "About" } else { "Problem and Desired State" };
    Error::input(
        format!("{name} has no proposal yet"),
        format!("Fill in {sections} there with what you propose and why, or pass --proposal TEXT."),
    )
}

/// `Thread: NAME` gives `NAME`. A template's `[placeholder]` gives nothing.
fn thread_title(heading: &str) -> Option<&str> {
    let name = match heading.split_once(':') {
        Some((kind, name)) if heading_key(kind) == "thread" => name,
        _ => heading,
    };
    Some(name.trim()).filter(|name| !filler::is_placeholder(name))
}

/// What a file's front matter says about the proposal, as `**Key**: value` paragraphs.
fn front_matter_fields(text: &str) -> Vec<String> {
    let field = |entry: &str| match entry.split_once(':') {
        Some((key, value)) if !key.contains(' ') => format!("**{}**:{value}", capitalised(key)),
        _ => entry.to_owned(),
    };
    markdown::proposal_entries(text).into_iter().map(field).collect()
}
