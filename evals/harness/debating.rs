//! Running `debate` on a case, as a user would.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::case::Case;
use crate::speaker::{self, RELAY};
use crate::{Args, Finding, Outcome, Review};

/// `None` while relayed replies are awaited.
pub fn review(args: &Args, case: &Case) -> Outcome<Option<Review>> {
    let (workspace, done) = (case.workspace("first")?, case.out.join("artifact-path"));
    if !done.exists() {
        let Some(path) = debate(args, case, &workspace)? else { return Ok(None) };
        std::fs::write(&done, path)?;
    }
    let path = std::fs::read_to_string(done)?;
    let (shown, text) = (run(args, &workspace, &["show", &path], "")?, std::fs::read_to_string(workspace.join(&path))?);
    let page = text.split("\n<!-- debate").next().unwrap_or_default();
    let finding = |concern: &Value| Finding {
        text: format!(
            "{} {}",
            concern["title"].as_str().unwrap_or_default(),
            concern["why"].as_str().unwrap_or_default()
        ),
        blocker: concern["severity"] == "blocker",
        stands: concern["status"] == "open" || concern["status"] == "addressed",
        resolved: concern["status"] == "resolved",
    };
    let reported = || shown["tokens"].as_u64().unwrap_or_default();
    let relayed =
        || speaker::relayed_tokens(case, |file| !file.starts_with("baseline") && !file.starts_with("matcher"));
    Ok(Some(Review {
        findings: shown["concerns"].as_array().into_iter().flatten().map(finding).collect(),
        quotes: page.matches("\" (quote ").count(),
        quotes_found: page.matches("\" (quote found)").count(),
        tokens: if args.model == RELAY { relayed() } else { reported() },
        words: words(page),
        words_to_action: words_through(page, page.lines().find(|line| line.contains("Do first: ")).unwrap_or(page)),
    }))
}

pub fn words(text: &str) -> usize {
    text.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count()
}

/// From the top to the end of `sentence`. All of the text, if the sentence is not in it.
pub fn words_through(text: &str, sentence: &str) -> usize {
    let bare = |text: &str| text.replace(['*', '`', '_'], "").split_whitespace().collect::<Vec<_>>().join(" ");
    let (text, sentence) = (bare(text), bare(sentence));
    words(text.find(&sentence).filter(|_| !sentence.is_empty()).map_or(&text, |at| &text[..at + sentence.len()]))
}

/// Returns the artifact's path once the debate is done.
fn debate(args: &Args, case: &Case, workspace: &Path) -> Outcome<Option<String>> {
    let rounds = args.rounds.to_string();
    let mut command = vec![rounds.as_str(), "--yes", "--no-questions", "--no-web", "--model", &args.model];
    command.extend(case.proposal_args());
    command.extend(case.file.iter().flat_map(|_| ["--output", "debate.md"]));
    let mut last = run(args, workspace, &command, "")?;
    while let Some(pending) = last["pending"].as_array().cloned() {
        let mut replies = Vec::new();
        for turn in &pending {
            let id = turn["id"].as_str().unwrap_or_default();
            let name = id.split_once('-').map_or(id, |(_, name)| name);
            let prompt = std::fs::read_to_string(turn["prompt_file"].as_str().unwrap_or_default())?;
            replies.push(speaker::relayed(case, name, &prompt)?.map(|reply| (id, name, reply)));
        }
        let Some(replies) = replies.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
        for (id, name, reply) in replies {
            last = run(args, workspace, &["reply", id], &reply)
                .or_else(|refusal| speaker::set_aside(case, name).and(Err(refusal)))?;
        }
    }
    Ok(last["artifact"].as_str().map(String::from))
}

/// The command's one JSON document, or its last event.
pub fn run(args: &Args, workspace: &Path, arguments: &[&str], input: &str) -> Outcome<Value> {
    let mut command = Command::new(&args.debate);
    command.arg("-C").arg(workspace).args(arguments).arg("--json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    child.stdin.take().map(|mut stdin| stdin.write_all(input.as_bytes())).transpose()?;
    let output = child.wait_with_output()?;
    match output.status.code() {
        Some(0 | 3) => {
            Ok(serde_json::from_str(String::from_utf8_lossy(&output.stdout).lines().last().unwrap_or_default())?)
        }
        _ => Err(String::from_utf8_lossy(&output.stderr).trim().into()),
    }
}
