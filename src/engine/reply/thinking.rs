//! Removing the thinking that some models write before their answer.

const TAGS: [&str; 4] = ["think", "thinking", "thought", "reasoning"];

/// The answer alone. Thinking that is never closed leaves no answer.
pub fn without_thinking(reply: &str) -> &str {
    let mut answer = reply.trim();
    while let Some(rest) = after_opened_block(answer).or_else(|| after_lone_closing_tag(answer)) {
        answer = rest.trim();
    }
    answer
}

fn after_opened_block(text: &str) -> Option<&str> {
    let starts_with = |tag: &str| text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag));
    let tag = TAGS.into_iter().find(|tag| starts_with(&format!("<{tag}>")))?;
    let closing = format!("</{tag}>");
    Some(text.to_ascii_lowercase().find(&closing).map_or("", |at| &text[at + closing.len()..]))
}

/// Some chat templates put the opening tag in the prompt, so the reply holds only the closing one.
fn after_lone_closing_tag(text: &str) -> Option<&str> {
    let lower = text.to_ascii_lowercase();
    let first_closing = |tag: &str| {
        let closing = format!("</{tag}>");
        let at = lower.find(&closing)?;
        let end = at + closing.len();
        let was_opened = lower[..at].contains(&format!("<{tag}>"));
        (!was_opened && !is_mentioned(&text[..at], &text[end..])).then_some(end)
    };
    TAGS.into_iter().filter_map(first_closing).min().map(|end| &text[end..])
}

/// Whether the tag between these two texts is something that the answer talks about, and not markup.
fn is_mentioned(before: &str, after: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let is_inside = |marks: usize| marks % 2 == 1;
    let in_fence = is_inside(before.lines().filter(|line| line.trim_start().starts_with("```")).count());
    let in_code_span = is_inside(line.replace("```", "").matches('`').count());
    let in_json_string = before.starts_with('{') && !before.trim_end().ends_with('}');
    let in_sentence = line.ends_with([' ', '"', '\'', '(']) && after.starts_with([' ', '"', '\'', ')', '.', ',']);
    in_fence || in_code_span || in_json_string || in_sentence
}
