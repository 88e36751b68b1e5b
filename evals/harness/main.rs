//! Runs real cases through `debate` and through a plain review and rewrite, and compares the results.
#![allow(clippy::print_stdout, clippy::print_stderr, reason = "this is a command of its own")]

mod baseline;
mod case;
mod judge;
mod matcher;
mod product;
mod score;
mod speaker;
mod tools;
mod tree;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use serde::{Deserialize, Serialize};

use self::case::Case;
use self::product::Path;
use self::score::Row;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
enum Command {
    /// Score cases. Finished work is kept, so run it again to resume
    Run(Args),
    /// Call one of the product's research tools, for a relayed speaker under --own-tools
    Tool(tools::Args),
}

#[derive(clap::Args)]
struct Args {
    /// The folders of the cases, such as evals/cases/*
    #[arg(required = true)]
    cases: Vec<PathBuf>,
    /// Where the runs are kept. Outside any git repository, so that speakers cannot find the answers
    #[arg(long)]
    out: PathBuf,
    /// As for `debate --model`. With relay, answer each PROMPT.md that is listed in PROMPT.reply
    #[arg(long)]
    model: String,
    /// A clone of a case's repository (repeatable)
    #[arg(long = "clone", value_name = "OWNER/NAME=PATH")]
    clones: Vec<String>,
    /// The folder that holds CASE/proposal.rst for each document case
    #[arg(long)]
    documents: Option<PathBuf>,
    /// Relayed speakers of this case research only through the product's tools and their budget (repeatable)
    #[arg(long, value_name = "CASE")]
    own_tools: Vec<String>,
    /// The program under test
    #[arg(long, default_value = "debate")]
    debate: PathBuf,
}

/// What one system found in one case.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Review {
    /// Those that stand, the most important first.
    findings: Vec<Finding>,
    outcome: Option<String>,
    calls: u64,
    /// The artifact, or the baseline's whole reply.
    text: String,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Finding {
    id: String,
    text: String,
    severity: String,
}

fn main() -> ExitCode {
    let finished = match Command::parse() {
        Command::Run(args) => run(&args),
        Command::Tool(args) => tools::call(&args).map(|()| true),
    };
    match finished {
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
    std::fs::write(args.out.join("results.json"), serde_json::to_string_pretty(&rows)?)?;
    if rows.len() == cases.len() {
        println!("{}", score::tables(&rows));
    }
    Ok(rows.len() == cases.len())
}

/// `None` while relayed replies are awaited. Every step that can start is started, so that many wait at once.
fn evaluate(args: &Args, case: &Case) -> Outcome<Option<Row>> {
    let baseline = baseline::review(args, case)?;
    let review = product::review(args, case, Path::Review)?;
    let debate = product::review(args, case, Path::Debate)?;

    let mut judgements = [None, None];
    let mut verified = None;
    if case.is_reverted_change() {
        let rival = match &baseline {
            Some(baseline) => baseline::rewrite(args, case, baseline)?,
            None => None,
        };
        for (index, (path, found)) in [(Path::Review, &review), (Path::Debate, &debate)].into_iter().enumerate() {
            let ours = if found.is_some() { product::revised(args, case, path)? } else { None };
            if let (Some(ours), Some(rival)) = (&ours, &rival) {
                judgements[index] = judge::compare(args, case, path, ours, rival)?;
            }
            if path == Path::Debate && ours.is_some() {
                verified = verify::run(args, case)?;
            }
        }
    }

    let (Some(baseline), Some(review), Some(debate)) = (baseline, review, debate) else { return Ok(None) };
    let Some(matches) = matcher::matches(args, case, [&baseline, &review, &debate])? else { return Ok(None) };
    if case.is_reverted_change() && (verified.is_none() || judgements.iter().any(Option::is_none)) {
        return Ok(None);
    }
    Ok(Some(Row::new(case, [&baseline, &review, &debate], &matches, judgements, verified)))
}
