//! Runs a folder of cases through `debate` and through a one-call review, and scores both.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a command of its own")]

mod baseline;
mod case;
mod debating;
mod matcher;
mod score;
mod speaker;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use serde::{Deserialize, Serialize};

use self::case::Case;
use self::score::Row;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// Scores `debate` against one call to the same model. Run it again to go on: finished work is kept.
#[derive(Parser)]
struct Args {
    /// Folders of cases, or single cases
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// Where the runs are kept. Outside any git repository, so that speakers cannot find the flaw lists
    #[arg(long)]
    out: PathBuf,
    /// As for `debate --model`. With relay, answer each PROMPT.md that is listed in PROMPT.reply
    #[arg(long)]
    model: String,
    /// The model that matches findings to known flaws [default: --model]
    #[arg(long)]
    matcher: Option<String>,
    #[arg(long, default_value_t = 2)]
    rounds: u32,
    /// Flaw lists by case name, for cases without a flaws.json
    #[arg(long)]
    flaws: Option<PathBuf>,
    /// The program under test
    #[arg(long, default_value = "debate")]
    debate: PathBuf,
}

/// What one system made of one case.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Review {
    /// The most important first.
    findings: Vec<Finding>,
    quotes: usize,
    quotes_found: usize,
    tokens: u64,
    words: usize,
    words_to_action: usize,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Finding {
    text: String,
    blocker: bool,
    /// Still put before the reader: not resolved, and not a duplicate.
    stands: bool,
    resolved: bool,
}

fn main() -> ExitCode {
    match run(&Args::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(3),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether every case is scored.
fn run(args: &Args) -> Outcome<bool> {
    let cases = case::load_all(args)?;
    let mut rows = Vec::new();
    for case in &cases {
        match evaluate(args, case) {
            Ok(row) => rows.extend(row),
            Err(error) => eprintln!("{}: {error}", case.name),
        }
    }
    if rows.len() == cases.len() {
        std::fs::write(args.out.join("results.json"), serde_json::to_string_pretty(&rows)?)?;
        println!("{}", score::table(&rows));
    }
    Ok(rows.len() == cases.len())
}

fn evaluate(args: &Args, case: &Case) -> Outcome<Option<Row>> {
    let (Some(debate), Some(baseline)) = (debating::review(args, case)?, baseline::review(args, case)?) else {
        return Ok(None);
    };
    let matches = matcher::matches(args, case, [&debate, &baseline])?;
    Ok(matches.map(|[ours, theirs]| Row {
        case: case.name.clone(),
        debate: score::score(&case.truth, &debate, &ours),
        baseline: score::score(&case.truth, &baseline, &theirs),
    }))
}
