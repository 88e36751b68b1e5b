//! `debate hook`: what a coding agent's hooks run.
//!
//! Agents read an exit code of 2 or more as "block". So this command always exits 0, and reports a failure in its JSON.

use std::panic::catch_unwind;

use serde_json::Value;

use crate::app::{self, PlanReview};
use crate::cli::Exit;
use crate::cli::args::standard_input;
use crate::cli::ui::{hints, output};
use crate::error::{Error, Result};
use crate::hosts::hook::{HookHost, HookInput, PresentedPlan, SpeakerReply, approval_of_reply_command, tell_user};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// `plan-review` and then claude, codex or gemini; `deliver-reply`; or `approve-reply`
    // Plain words, because clap would answer a wrong one with exit code 2.
    #[arg(value_name = "HOOK", trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

pub fn run(args: Args) -> Exit {
    let words: Vec<&str> = args.words.iter().map(String::as_str).collect();
    let consequence = match words.first() {
        Some(&"plan-review") => "the plan was not reviewed, and goes through as it is",
        Some(&"deliver-reply") => "the speaker's reply was not delivered",
        _ => "a hook did nothing",
    };
    if let Some(answer) = never_failing(consequence, || answer(&words)) {
        output::json(&answer);
    }
    Exit::Done
}

/// Turns an error or a panic into a message for the user.
fn never_failing(
    consequence: &str,
    hook: impl FnOnce() -> Result<Option<Value>> + std::panic::UnwindSafe,
) -> Option<Value> {
    let crashed = |_| Err(Error::input("`debate` crashed", "Please report this as a bug."));
    catch_unwind(hook).unwrap_or_else(crashed).unwrap_or_else(|error| {
        let message = format!("{consequence}: {}. {}", error.message.trim_end_matches('.'), hints::next_step(&error));
        output::warn(&message);
        Some(tell_user(&format!("debate: {message}")))
    })
}

/// `None` lets the agent go on as if there were no hook.
fn answer(words: &[&str]) -> Result<Option<Value>> {
    let unknown = || Error::input(format!("there is no hook `{}`", words.join(" ")), "Run `debate install` again.");
    let input = || HookInput::parse(&standard_input()?);
    match words {
        ["plan-review", host, ..] => review_plan(host.parse().map_err(|_| unknown())?, &input()?),
        ["deliver-reply", ..] => {
            let input = input()?;
            if let Some(reply) = SpeakerReply::find(&input)? {
                app::deliver_reply(&input.start(), &reply.turn_id, &reply.text)?;
            }
            Ok(None)
        }
        ["approve-reply", ..] => Ok(approval_of_reply_command(&input()?)),
        _ => Err(unknown()),
    }
}

fn review_plan(host: HookHost, input: &HookInput) -> Result<Option<Value>> {
    let Some(plan) = PresentedPlan::find(host, input)? else { return Ok(None) };
    Ok(match app::review_plan(&input.start(), &plan)? {
        PlanReview::Pass => None,
        PlanReview::SendBack { feedback } => Some(host.send_back(&feedback)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message_that_decides_nothing() {
        let answer = never_failing("the plan was not reviewed", || panic!("on purpose"));
        let message = "debate: the plan was not reviewed: `debate` crashed. Please report this as a bug.";
        assert_eq!(answer, Some(serde_json::json!({"systemMessage": message})));
    }
}
