//! `debate check`.

use std::path::PathBuf;

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output::{self, BOLD, DIM, RED, YELLOW};
use crate::engine::plan::FailOn;
use crate::error::Result;
use crate::gate::{self, Finding, Level, Report, Request, Rule};
use crate::project::Options;
use crate::text::line::printable;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Artifacts, proposals, folders, or files that a debate cites [default: the whole workspace]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    gate: GateArgs,
    /// Print GitHub Actions annotations
    #[arg(long, conflicts_with = "json")]
    github: bool,
}

#[derive(Debug, clap::Args)]
pub struct GateArgs {
    /// Take only the debates that this branch touched since it left REF, and say what changed
    #[arg(long, value_name = "REF", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    base: Option<String>,
    /// The least severe standing concern that fails. A malformed, unfinished or stale debate always does [default: blocker]
    #[arg(long, value_enum, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
}

impl GateArgs {
    pub fn request(self, global: &Global, paths: Vec<PathBuf>) -> Request {
        Request { paths, thread: global.thread.clone(), base: self.base, fail_on: self.fail_on }
    }
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let request = args.gate.request(global, args.paths);
    let report = gate::check(&global.project(Options::default())?, &request)?;
    if global.json {
        output::json(&report);
    } else {
        if args.github {
            for line in gate::annotations(&report) {
                output::say(&line);
            }
        } else {
            show(&report);
        }
        output::say(&format!("{}{}", report.tally(), why_empty(&report, &request)));
    }
    Ok(if report.passed { Exit::Done } else { Exit::CheckFailed })
}

fn show(report: &Report) {
    for artifact in &report.artifacts {
        output::say_styled(&format!("{BOLD}{}{BOLD:#}: {}", printable(&artifact.file.path), artifact.summary));
        show_findings(&artifact.findings);
    }
    show_findings(&report.findings);
}

/// Findings in a row that are cleared in the same way share the first one's hint.
fn show_findings(findings: &[Finding]) {
    for alike in findings.chunk_by(are_cleared_alike) {
        alike.iter().for_each(show_finding);
        if let Some(first) = alike.first().filter(|first| !first.next.is_empty()) {
            output::say(&format!("  next: {}", first.next));
        }
    }
}

fn are_cleared_alike(first: &Finding, second: &Finding) -> bool {
    // These hints differ only in the concern's id.
    let is_per_concern = matches!((first.rule, first.level), (Rule::Concern, _) | (Rule::Commitment, Level::Error));
    (first.rule, first.level) == (second.rule, second.level) && (is_per_concern || first.next == second.next)
}

fn show_finding(finding: &Finding) {
    let style = match finding.level {
        Level::Error => RED,
        Level::Warning => YELLOW,
        Level::Note => DIM,
    };
    let location = printable(&finding.location.to_string());
    output::say_styled(&format!("{location}: {style}{}:{style:#} {}", finding.level, finding.message));
}

/// Explains an empty report. Otherwise it is empty itself.
fn why_empty(report: &Report, request: &Request) -> String {
    match &request.base {
        _ if !report.is_empty() => String::new(),
        Some(base) => format!(" No debate or proposal differs from {base}. Leave out --base to check them all."),
        None if request.paths.is_empty() && request.thread.is_none() => {
            " `debate PROPOSAL` writes one, and -C DIR looks elsewhere.".into()
        }
        None => " Nothing named is a debate, holds one, or is the source of one.".into(),
    }
}
