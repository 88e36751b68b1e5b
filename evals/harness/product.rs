//! Running `debate` on a case, as a user would.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::case::Case;
use crate::{Args, Finding, Outcome, Review, speaker, tools};

/// The two ways to a revised proposal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Path {
    Review,
    Debate,
}

impl Path {
    pub fn name(self) -> &'static str {
        match self {
            Path::Review => "review",
            Path::Debate => "debate",
        }
    }
}

/// `debate` in one workspace. Each method gives `None` while relayed replies are awaited.
pub struct Product<'a> {
    pub args: &'a Args,
    pub case: &'a Case,
    pub workspace: PathBuf,
}

pub fn review(args: &Args, case: &Case, path: Path) -> Outcome<Option<Review>> {
    case.once(&format!("{}-findings", path.name()), || {
        let product = Product { args, case, workspace: case.workspace(path.name())? };
        let command = match path {
            Path::Review => vec!["review", case.file, "--yes"],
            Path::Debate => vec![case.file, "--yes", "--no-questions"],
        };
        let Some(events) = product.run_to_end(path.name(), &command)? else { return Ok(None) };
        let artifact = events.last().and_then(|done| done["artifact"].as_str()).ok_or("no artifact was saved")?;
        let shown = product.show()?;
        let mut concerns: Vec<&Value> = shown["concerns"].as_array().into_iter().flatten().collect();
        concerns.retain(|concern| concern["status"] == "open" || concern["status"] == "addressed");
        concerns.sort_by_key(|concern| concern["rank"].as_u64());
        let finding = |concern: &Value| Finding {
            id: text(&concern["id"]),
            text: format!("{} {}", text(&concern["title"]), text(&concern["why"])),
            severity: text(&concern["severity"]),
        };
        Ok(Some(Review {
            findings: concerns.into_iter().map(finding).collect(),
            outcome: Some(text(&shown["outcome"])),
            calls: shown["calls"].as_u64().unwrap_or_default(),
            text: std::fs::read_to_string(product.workspace.join(artifact))?,
        }))
    })
}

/// The proposal as `debate apply` would revise it. With no concern standing, that is the proposal as it was.
pub fn revised(args: &Args, case: &Case, path: Path) -> Outcome<Option<String>> {
    case.once(&format!("{}-revised", path.name()), || {
        let product = Product { args, case, workspace: case.workspace(path.name())? };
        let Some(events) = product.run_to_end(path.name(), &["apply", case.file, "--print"])? else { return Ok(None) };
        match events.iter().find(|event| event["event"] == "revision") {
            Some(revision) => Ok(Some(debate::evaluation::edited(&case.proposal, &revision["edits"])?)),
            None => Ok(Some(case.proposal.clone())),
        }
    })
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

impl Product<'_> {
    pub fn show(&self) -> Outcome<Value> {
        Ok(self.run(&["show", self.case.file], "")?.pop().unwrap_or_default())
    }

    /// Runs a command that calls the model, and returns its last events. `label` starts the names of its prompt files.
    pub fn run_to_end(&self, label: &str, command: &[&str]) -> Outcome<Option<Vec<Value>>> {
        let mut events = self.run(&[command, &["--no-web", "--model", &self.args.model]].concat(), "")?;
        while let Some(pending) = events.last().and_then(|last| last["pending"].as_array()).cloned() {
            if pending.is_empty() {
                return Err(format!("`debate {}` waits for a person", command.join(" ")).into());
            }
            let mut replies = Vec::new();
            for turn in &pending {
                let id = text(&turn["id"]);
                let name = format!("{label}-{}", id.split_once('-').map_or(id.as_str(), |(_, turn)| turn));
                let mut prompt = std::fs::read_to_string(text(&turn["prompt_file"]))?;
                if self.case.uses_own_tools {
                    prompt.insert_str(0, &tools::instructions(self.case, &self.workspace, &name)?);
                }
                replies.push(speaker::relayed(self.case, &name, &prompt)?.map(|reply| (id, name, reply)));
            }
            let Some(replies) = replies.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
            for (id, name, reply) in replies {
                events = self
                    .run(&["reply", &id], &reply)
                    .or_else(|refusal| speaker::set_aside(self.case, &name).and(Err(refusal)))?;
            }
        }
        Ok(Some(events))
    }

    /// The JSON lines that the command prints.
    fn run(&self, arguments: &[&str], input: &str) -> Outcome<Vec<Value>> {
        let mut command = Command::new(&self.args.debate);
        command.arg("-C").arg(&self.workspace).args(arguments).arg("--json");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if let Some(mut stdin) = child.stdin.take() {
            stdin.write_all(input.as_bytes())?;
        }
        let output = child.wait_with_output()?;
        if !matches!(output.status.code(), Some(0 | 1 | 3)) {
            return Err(String::from_utf8_lossy(&output.stderr).trim().into());
        }
        Ok(String::from_utf8_lossy(&output.stdout).lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    }
}
