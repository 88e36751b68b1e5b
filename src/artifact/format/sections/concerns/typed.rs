//! A status or a severity, as people type it.

use strum::IntoEnumIterator;

use crate::engine::concern::{Severity, Status};
use crate::text::heading_key;
use crate::text::line::Line;

const SEPARATORS: [char; 9] = [':', '：', ',', ';', '=', '-', '–', '—', '.'];
const ARROWS: [&str; 4] = ["-->", "->", "=>", "→"];

/// What follows `label` in a line such as `Status: open`, `Status - open` or `Status open`.
pub fn after_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (word, rest) = first_word(line);
    let rest = rest.trim_start_matches(['*', '_', ' ']);
    let is_field = || rest.starts_with(SEPARATORS) || status(rest).is_some() || severity(rest).is_some();
    (word == label && is_field()).then(|| after_separator(rest))
}

/// `None` also where the line could mean two things, as `open accepted: REASON` does.
pub fn status(value: &str) -> Option<(Status, Line)> {
    latest(value, named_status)
}

pub fn severity(value: &str) -> Option<(Severity, Line)> {
    latest(value, named_severity)
}

/// The severity in a title such as `Blocker: refunds share the queue` or `Refunds share the queue (blocker)`.
pub fn severity_in_title(title: &str) -> Option<Severity> {
    let opening =
        named_severity(title).filter(|(_, rest)| rest.starts_with([':', ']', ')']) || rest.starts_with(" - "));
    let bracketed = |part| named_severity(part).filter(|(_, rest)| rest.starts_with([')', ']']));
    opening.or_else(|| title.split(['(', '[']).skip(1).find_map(bracketed)).map(|(severity, _)| severity)
}

/// Whether a status that settles a concern depends on something, as `resolved once the fix lands` does.
pub fn is_conditional_status(value: &str) -> bool {
    let settles = |status| !matches!(status, Status::Open | Status::Addressed);
    last_named(value, named_status).is_some_and(|(status, rest)| settles(status) && is_condition(rest))
}

pub fn is_conditional_severity(value: &str) -> bool {
    last_named(value, named_severity).is_some_and(|(_, rest)| is_condition(rest))
}

/// Whether the words after a status qualify it. After a colon they are always its reason, as that is the documented form.
fn is_condition(rest: &str) -> bool {
    const CONDITIONS: [&str; 18] = [
        "if",
        "once",
        "when",
        "unless",
        "until",
        "pending",
        "provided",
        "providing",
        "assuming",
        "awaiting",
        "depending",
        "conditionally",
        "contingent",
        "subject to",
        "as soon as",
        "as long as",
        "so long as",
        "on condition",
    ];
    const OPENING_HEDGES: [&str; 14] = [
        "after",
        "upon",
        "later",
        "soon",
        "tomorrow",
        "next",
        "maybe",
        "probably",
        "partly",
        "partially",
        "mostly",
        "except",
        "not yet",
        "in part",
    ];
    let rest = rest.trim_start();
    if rest.starts_with([':', '：']) {
        return false;
    }
    let key = heading_key(rest.split([':', '：']).next().unwrap_or_default());
    let words = key.split(' ').skip_while(|word| ["but", "only", "just"].contains(word));
    let words = format!(" {} ", words.collect::<Vec<_>>().join(" ").replace("on the condition", "on condition"));
    let opens = CONDITIONS.iter().chain(&OPENING_HEDGES).any(|phrase| words.starts_with(&format!(" {phrase} ")));
    // In `accepted - we resend if it fails`, the dash has set the reason apart.
    let runs_on = !rest.starts_with(SEPARATORS) && !words.starts_with(" because ");
    opens || (runs_on && CONDITIONS.iter().any(|phrase| words.contains(&format!(" {phrase} "))))
}

/// The value that counts, and the words after it. People leave the old one before it, struck out or with an arrow.
fn last_named<T>(value: &str, named: fn(&str) -> Option<(T, &str)>) -> Option<(T, &str)> {
    let struck = value.strip_prefix('~').and_then(|rest| rest.trim_start_matches('~').split_once('~'));
    let (first, rest) = named(struck.map_or(value, |(_, rest)| rest))?;
    ARROWS.iter().find_map(|arrow| named(rest.trim_start().strip_prefix(arrow)?)).or(Some((first, rest)))
}

/// The value that counts, and its reason.
fn latest<T>(value: &str, named: fn(&str) -> Option<(T, &str)>) -> Option<(T, Line)> {
    let (found, rest) = last_named(value, named)?;
    let reason = after_separator(rest);
    let names_another = named(reason).is_some_and(|(_, after)| {
        !rest.trim_start().starts_with(SEPARATORS) || after.starts_with(':') || after.trim().is_empty()
    });
    let reason = if reason.contains(char::is_alphanumeric) { Line::new(reason) } else { Line::default() };
    (!names_another && !rest.starts_with('?')).then_some((found, reason))
}

fn named_status(text: &str) -> Option<(Status, &str)> {
    let (word, rest) = first_word(text);
    let (second, after_second) = first_word(rest);
    Some(match (word.as_str(), second.as_str()) {
        ("open" | "reopen" | "reopened", _) => (Status::Open, rest),
        ("fix", "proposed") => (Status::Addressed, after_second),
        ("addressed", _) => (Status::Addressed, rest),
        ("resolved", _) => (Status::Resolved, rest),
        ("risk", "accepted") => (Status::Accepted, after_second),
        ("accepted", "risk") if rest.starts_with(' ') && !after_separator(rest).starts_with("risk ") => {
            (Status::Accepted, after_second)
        }
        ("accept" | "accepted", _) => (Status::Accepted, rest),
        ("duplicate" | "duplicates" | "dup" | "dupe", _) => {
            let (id, rest) = first_word(if second == "of" { after_second } else { rest });
            (Status::Duplicate(id.parse().ok()?), rest)
        }
        _ => return None,
    })
}

fn named_severity(text: &str) -> Option<(Severity, &str)> {
    let (word, rest) = first_word(text);
    Severity::iter().find(|severity| severity.name() == word).map(|severity| (severity, rest))
}

/// In lower case, and without the emoji or marks before it.
fn first_word(text: &str) -> (String, &str) {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (word, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()));
    (word.to_lowercase(), rest.strip_prefix('`').unwrap_or(rest))
}

fn after_separator(text: &str) -> &str {
    let text = text.trim_start();
    text.strip_prefix("--").or_else(|| text.strip_prefix(SEPARATORS)).unwrap_or(text).trim()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::concern::ConcernId;

    #[test]
    fn a_status_is_read_however_it_is_typed() {
        for value in [
            "accepted: we resend",
            "Accepted - we resend",
            "ACCEPTED — we resend",
            "accepted -- we resend",
            "accepted. we resend",
            "accepted：we resend",
            "accept, we resend",
            "`accepted`: we resend",
            "✅ accepted we resend",
            "risk accepted: we resend",
            "Accepted risk: we resend",
            "~~open~~ accepted: we resend",
            "open -> accepted: we resend",
            "open → accepted: we resend",
        ] {
            assert_eq!(status(value), Some((Status::Accepted, Line::new("we resend"))), "{value}");
        }
        for value in ["duplicate of C2", "Duplicate Of c2.", "dup: C2", "duplicates #C2"] {
            assert_eq!(status(value), Some((Status::Duplicate(ConcernId(2)), Line::default())), "{value}");
        }
        assert_eq!(status("open: resolved once it ships"), Some((Status::Open, Line::new("resolved once it ships"))));
        assert_eq!(status("accepted: ..."), Some((Status::Accepted, Line::default())));
    }

    #[test]
    fn a_doubtful_status_is_not_guessed() {
        for value in
            ["", "resolved? ask ops", "open accepted: x", "open: accepted: x", "open / resolved", "not accepted", "dup"]
        {
            assert_eq!(status(value), None, "{value}");
        }
    }

    #[test]
    fn both_wordings_of_a_proposed_fix_are_read() {
        for value in ["addressed", "fix proposed", "Fix Proposed", "fix-proposed"] {
            assert_eq!(status(value), Some((Status::Addressed, Line::default())), "{value}");
        }
    }

    #[test]
    fn a_condition_is_told_from_a_reason() {
        for value in [
            "resolved once the fix lands",
            "accepted only if ops agrees",
            "accepted, provided that ops agrees",
            "Resolved (pending review)",
            "resolved - after the migration",
            "accepted, but only until March",
            "accepted by ops if load stays low",
            "accepted if ops agrees: we resend",
            "open -> resolved when #12 is merged",
            "duplicate of C2 unless the cause differs",
        ] {
            assert!(is_conditional_status(value), "{value}");
        }
        for value in [
            "accepted: if it fails we resend",
            "accepted: only three users are affected",
            "accepted - we resend if it fails",
            "accepted because we resend when it fails",
            "resolved by the new design",
            "open until ops agrees",
        ] {
            assert!(!is_conditional_status(value), "{value}");
        }
    }

    #[test]
    fn only_a_field_has_a_value() {
        for line in ["Status: open", "status - open", "**Status** open", "Status = open", "Status：open"] {
            assert_eq!(after_label(line, "status"), Some("open"), "{line}");
        }
        assert_eq!(after_label("Status page: it is down", "status"), None);
    }

    #[test]
    fn a_title_can_carry_the_severity() {
        for title in ["Blocker: it is slow", "[blocker] It is slow", "BLOCKER - it is slow", "It is (blocker) slow"] {
            assert_eq!(severity_in_title(title), Some(Severity::Blocker), "{title}");
        }
        assert_eq!(severity_in_title("Minor releases break it (minor ones too)"), None);
    }
}
