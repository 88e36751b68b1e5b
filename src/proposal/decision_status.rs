//! Whether a decision record still applies, going by the status that it states.

use super::blocks::{Block, Vocabulary, blocks};
use crate::text::heading_key;
use crate::workspace::front_matter::{FrontMatter, body_of};

/// These retire a decision wherever "by" follows them.
const REPLACED: [&str; 4] = ["superseded", "superceded", "replaced", "obsoleted"];
const ENDED: &[&str] = &[
    "withdrawn",
    "rejected",
    "deprecated",
    "obsolete",
    "reversed",
    "reverted",
    "abandoned",
    "cancelled",
    "canceled",
    "retired",
    "dropped",
];
const ADOPTED: [&str; 7] = ["accepted", "approved", "adopted", "decided", "locked", "active", "reinstated"];
const UNDECIDED: [&str; 3] = ["proposed", "draft", "pending"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Proposed,
    InForce,
    Retired,
}

impl Standing {
    /// A record may list its statuses over time, and the last one holds. One that states none is in force.
    pub fn of_record(text: &str) -> Standing {
        statuses(text).iter().rev().find_map(|status| Standing::of_status(status)).unwrap_or(Standing::InForce)
    }

    /// `None` for a line such as `Supersedes 1`, which says nothing of this decision.
    pub fn of_status(status: &str) -> Option<Standing> {
        let key = heading_key(status);
        let words: Vec<&str> = key.split(' ').collect();
        let mut standing = None;
        // Prose may follow the status, as in "Accepted, and option B was rejected".
        let mut in_prose = false;
        for (index, word) in words.iter().enumerate() {
            let next = words.get(index + 1).copied();
            let is_qualified = index > 0 && ["partially", "partly", "not", "be", "was"].contains(&words[index - 1]);
            let is_retiring = REPLACED.contains(word) || ENDED.contains(word);
            // In "Accepted (replaced 2)" it is another decision that was replaced.
            let has_no_object = next.is_none_or(|next| ["by", "on", "in"].contains(&next) || is_year(next));
            if REPLACED.contains(word) && next == Some("by") && !is_qualified {
                let successor = words.get(index + 2).filter(|word| !["none", "n", "tbd"].contains(word));
                if successor.is_some() {
                    standing = Some(Standing::Retired);
                }
            } else if in_prose {
                continue;
            } else if is_retiring && (standing.is_none() || has_no_object) {
                standing = Some(Standing::Retired);
            } else if ADOPTED.contains(word) {
                standing = Some(Standing::InForce);
            } else if UNDECIDED.contains(word) {
                standing = standing.or(Some(Standing::Proposed));
            } else if word.parse::<u32>().is_err() && !["status", "then", "now", "later", "on"].contains(word) {
                in_prose = true;
            }
        }
        standing
    }
}

fn is_year(word: &str) -> bool {
    word.parse::<u32>().is_ok_and(|year| (1990..2200).contains(&year))
}

/// The statuses that a record states for itself, in order.
fn statuses(text: &str) -> Vec<String> {
    let mut fields = FrontMatter::of(text).map(|front| front.fields()).unwrap_or_default();
    let mut found: Vec<String> = fields.remove("state").or(fields.remove("status")).into_iter().collect();
    let successors =
        fields.iter().filter(|(key, value)| is_successor_line(key) && !["null", "[]"].contains(&value.as_str()));
    found.extend(successors.map(|(key, value)| format!("{key} {value}")));

    let mut headings_seen = 0;
    let mut in_status_section = false;
    for block in blocks(body_of(text), &Vocabulary::NONE) {
        let source = match block {
            // `**Status: Superseded**` and `**Superseded**` look like headings.
            Block::Heading { title, source, .. } if !source.starts_with("**") || heading_key(&title) == "status" => {
                headings_seen += 1;
                in_status_section = heading_key(&title) == "status";
                continue;
            }
            Block::Heading { source, .. } | Block::Field { source, .. } | Block::Item(source) | Block::Text(source) => {
                source
            }
            Block::Definitions(_) | Block::Rule => continue,
        };
        let in_header = headings_seen <= 1;
        if source.starts_with("```") || source.starts_with("<!--") {
            continue;
        } else if in_status_section {
            found.extend(source.lines().flat_map(|line| line.split('|')).map(str::to_owned));
        } else if in_header || found.is_empty() {
            // Further down, once the record has a status, another one is that of an option.
            found.extend(labelled_statuses(source, in_header));
        }
    }
    found
}

/// From `Status: ...` and `Superseded by ...` lines, and from a table's Status row or column.
fn labelled_statuses(source: &str, in_header: bool) -> Vec<String> {
    let rows: Vec<Vec<&str>> = source.lines().map(|line| line.trim().trim_matches('|').split('|').collect()).collect();
    let is_label = |cell: &str| heading_key(cell) == "status";
    let mut found = Vec::new();
    if let [names, _, values] = &rows[..]
        && let Some(column) = names.iter().position(|name| is_label(name))
    {
        found.extend(values.get(column).map(|value| (*value).to_owned()));
    }
    for (line, cells) in source.lines().zip(&rows) {
        let mut pieces = line.split(':');
        if cells.len() > 1 && is_label(cells[0]) {
            found.push(cells[1].to_owned());
        } else if line.contains(':') && pieces.any(|piece| is_label(piece) || piece.ends_with("**Status**")) {
            found.push(pieces.collect::<Vec<_>>().join(":"));
        } else if in_header && is_successor_line(line) {
            found.push(line.to_owned());
        }
    }
    found
}

fn is_successor_line(line: &str) -> bool {
    let key = heading_key(line);
    REPLACED.iter().any(|word| key.starts_with(&format!("{word} by")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_superseded_decision_is_retired_however_it_is_written() {
        for record in [
            "# 2\n\n## Status\n\nAccepted\n\nSuperceded by [3. Queue](0003.md)\n\n## Context\n",
            "# 2\n\n## Status\n\nSupercedes [1. Old](0001.md)\n\nSuperceded by [3. New](0003.md)\n",
            "# 2\n\n## Status\n\n- 2025-01-02: Accepted\n- 2026-01-02: Deprecated\n",
            "# 2\n\n## Status\n\n**Superseded**\n",
            "# 2\n\n| Status | Superseded by 3 |\n|---|---|\n| Date | today |\n",
            "# 2\n\n| Field | Value |\n|---|---|\n| **Status** | Rejected |\n| Date | today |\n",
            "# 2\n\n| Date | Status |\n|---|---|\n| today | Withdrawn |\n",
            "# 2\n\n**Status**: ~~Accepted~~ Superseded\n",
            "# 2\n\n**Date**: today **Status**: Superseded by 1",
            "# 2\n\n* Status: accepted, later superseded by 3\n",
            "# 2\n\n**Status**: Accepted\n**Superseded by**: 3\n",
            "---\nstatus: accepted\nsuperseded_by: 3\n---\n# 2\n",
        ] {
            assert_eq!(Standing::of_record(record), Standing::Retired, "{record}");
        }
    }

    #[test]
    fn a_decision_that_retires_another_is_in_force() {
        for record in [
            "# 2\n\nNo status.",
            "# 2\n\n## Status\n\nAccepted\n\nSupersedes 1\n",
            "# 2\n\n**Status**: Accepted (replaced 1)\n",
            "# 2\n\n**Status**: Accepted, and option B was rejected\n",
            "# 2\n\n**Status**: Accepted, partly superseded by 3\n",
            "# 2\n\n**Status**: Accepted\n**Superseded by**: None\n",
            "# 2\n\n**Status**: Accepted\n\n## Option B\n\n**Status**: Rejected\n",
            "# 2\n\n## Status\n\nRejected\n\nAccepted\n",
        ] {
            assert_eq!(Standing::of_record(record), Standing::InForce, "{record}");
        }
    }
}
