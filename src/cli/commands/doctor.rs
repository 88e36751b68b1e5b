//! `debate doctor`.

use crate::app::{self, Diagnosis, Health};
use crate::cli::args::{Global, ModelArgs};
use crate::cli::ui::output::{self, BOLD, RED, YELLOW};
use crate::cli::ui::screen::Screen;
use crate::cli::{Exit, block_on};
use crate::error::Result;
use crate::text::line::printable;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Accept any model download without asking
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    models: ModelArgs,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let findings = match global.project(args.models.options()) {
        Ok(project) => block_on(async {
            Ok(app::diagnose(&project, global.thread.as_deref(), &Screen::new(false), args.yes).await)
        })?,
        Err(error) => vec![Diagnosis::of_error("Settings", Health::Failed, error)],
    };
    let ok = findings.iter().all(|finding| finding.health != Health::Failed);
    if global.json {
        output::json(&serde_json::json!({"ok": ok, "findings": findings}));
    } else {
        for topic in findings.chunk_by(|a, b| a.topic == b.topic) {
            let lines: String = topic.iter().map(line).collect();
            output::say_styled(&format!("{BOLD}{}{BOLD:#}\n{lines}", topic[0].topic));
        }
    }
    Ok(if ok { Exit::Done } else { Exit::CheckFailed })
}

fn line(finding: &Diagnosis) -> String {
    let mark = match finding.health {
        Health::Ok => "ok  ".into(),
        Health::Warning => format!("{YELLOW}note{YELLOW:#}"),
        Health::Failed => format!("{RED}FAIL{RED:#}"),
    };
    let hint = finding.hint.as_ref().map(|hint| format!("        {hint}\n")).unwrap_or_default();
    format!("  {mark}  {}\n{}", printable(&finding.text), printable(&hint))
}
