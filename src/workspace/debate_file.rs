//! Deciding whether a file is a debate. Every part of the program asks here, so that they all agree.

use std::path::Path;

use pulldown_cmark::{Event, Tag};

use super::front_matter::body_of;
use super::outline;
use super::roots::Roots;
use crate::text::heading_key;

const COMMENT_OPENING: &str = "<!-- debate";

/// Whether the file at `path`, which holds `text`, is a debate artifact.
///
/// Damaged and hand-written artifacts count. Notes on a debate do not, nor does a page that shows one in a fence.
/// Most files are ruled out by a substring search, without being parsed.
pub fn is_debate(path: &Path, text: &str) -> bool {
    if has_debate_name(path) {
        return true;
    }
    let has_comment = text.contains(COMMENT_OPENING);
    let may_be_hand_written = is_markdown(path) && (text.contains("ebate") || text.contains("DEBATE"));
    if !has_comment && !may_be_hand_written {
        return false;
    }
    let marks = Marks::of(text);
    if !is_markdown(path) {
        // `--output` takes any name, but source code can hold a closing comment in a string.
        return marks.debate_title && marks.closing_comment;
    }
    // An unclosed fence hides the closing comment from the parser.
    let ends_in_comment = text.contains("\n<!-- debate\n") && text.trim_end().ends_with("-->");
    let has_sections = marks.proposal_section && marks.debate_section;
    marks.closing_comment
        || (marks.debate_title && ends_in_comment)
        || (has_sections && (marks.debate_title || date_in_name(path).is_some()))
}

/// [`is_debate`] for a file that has not been read yet.
pub fn is_debate_file(roots: &Roots, path: &Path) -> bool {
    has_debate_name(path) || roots.read(path).is_ok_and(|file| is_debate(path, &file.text))
}

/// `NAME.debate.md` or `debate-YYYYMMDD[-N].md`. Such a file is a debate, however little is left of it.
pub fn has_debate_name(path: &Path) -> bool {
    let name = lowercase_name(path);
    let Some(stem) = name.strip_suffix(".md") else { return false };
    match stem.split('-').collect::<Vec<_>>()[..] {
        ["debate", day] => date(day).is_some(),
        ["debate", day, number] if date(day).is_some() && number.parse::<u32>().is_ok() => true,
        _ => stem.ends_with(".debate"),
    }
}

/// The date and number in `debate-YYYYMMDD[-N].md`, or the date in a chat skill's `YYYYMMDD-debate[-SLUG].md`.
/// A newer debate has a greater value.
pub fn date_in_name(path: &Path) -> Option<(u32, u32)> {
    match lowercase_name(path).strip_suffix(".md")?.split('-').collect::<Vec<_>>()[..] {
        ["debate", day] | [day, "debate", ..] => Some((date(day)?, 1)),
        ["debate", day, number, ..] => Some((date(day)?, number.parse().unwrap_or(1))),
        _ => None,
    }
}

pub fn is_markdown(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["md", "markdown"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn date(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| text.len() == 8)
}

/// The signs of an artifact among a text's top-level blocks.
#[derive(Default)]
struct Marks {
    debate_title: bool,
    proposal_section: bool,
    debate_section: bool,
    closing_comment: bool,
}

impl Marks {
    fn of(text: &str) -> Marks {
        let body = body_of(text);
        let mut marks = Marks::default();
        let mut seen_heading = false;
        let mut depth = 0_usize;
        for (event, range) in outline::parser(body).into_offset_iter() {
            let source = body[range].trim();
            match event {
                Event::Start(tag) => {
                    // People also write headings as bold lines, or with no space after the `#`.
                    let is_heading = matches!(tag, Tag::Heading { .. })
                        || (tag == Tag::Paragraph && source.starts_with(['#', '*', '_']) && !source.contains('\n'));
                    if depth == 0 && is_heading {
                        marks.note_heading(source, !seen_heading);
                        seen_heading = true;
                    } else if depth == 0 && tag == Tag::HtmlBlock {
                        let content = source.strip_prefix(COMMENT_OPENING);
                        marks.closing_comment |= content.is_some_and(|json| json.trim_start().starts_with('{'));
                    }
                    depth += 1;
                }
                Event::End(_) => depth -= 1,
                _ => {}
            }
        }
        marks
    }

    fn note_heading(&mut self, source: &str, is_first: bool) {
        let before_colon = source.split(':').next().unwrap_or(source);
        if is_first && heading_key(before_colon) == "debate" {
            self.debate_title = true;
            return;
        }
        match heading_key(source).as_str() {
            "proposal" => self.proposal_section = true,
            "debate" => self.debate_section = true,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HAND_WRITTEN: &str = "# Debate: Queue\n\n## Proposal\n\nQueue it.\n\n## Debate\n\n### Round 1\n";
    const COMMENT: &str = "\n<!-- debate\n{\"version\":1}\n-->\n";

    #[test]
    fn artifacts_are_recognised_whatever_their_name_or_state() {
        let whole = format!("{HAND_WRITTEN}{COMMENT}");
        let files = [
            ("0042.debate.md", ""),
            ("debate-20260307.md", "cut sho"),
            ("Debate-20260307-2.MD", ""),
            ("out.md", &whole),
            ("out.txt", &whole),
            ("out", &whole),
            ("out.md", &format!("# Retitled\n{COMMENT}")),
            ("out.md", &format!("# Debate: Queue\n\n```sh\nmake\n{COMMENT}")),
            ("out.md", HAND_WRITTEN),
            ("out.md", &format!("---\ntags: [a]\n---\n{HAND_WRITTEN}")),
            ("out.md", "**DEBATE: Queue**\n\n**PROPOSAL**\n\n##DEBATE\n"),
            ("20260102-debate-queue.md", "# Queue\n\n## Proposal\n\n## Debate\n"),
        ];
        for (name, text) in files {
            assert!(is_debate(Path::new(name), text), "{name}: {text}");
        }
    }

    #[test]
    fn notes_manuals_and_code_are_not_debates() {
        let fenced = format!("````md\n{HAND_WRITTEN}{COMMENT}````\n");
        let files = [
            ("20260102-debate-notes.md", "# Debate notes\n\nWe talked.\n"),
            ("debate-20260102-notes.md", "# Debate: what we said\n\nWe talked.\n"),
            ("debate.md", "# Debate\n\nRun it.\n"),
            ("manual.md", &format!("# The format\n\n{fenced}")),
            ("manual.md", &format!("# Debate: the format\n\n{fenced}")),
            ("minutes.md", "# Council\n\n## Proposal\n\n## Debate\n"),
            ("sample.py", &format!("TEXT = '''\n{COMMENT}'''\n")),
        ];
        for (name, text) in files {
            assert!(!is_debate(Path::new(name), text), "{name}: {text}");
        }
    }
}
