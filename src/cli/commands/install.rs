//! `debate install`.

use crate::cli::Exit;
use crate::cli::args::Global;
use crate::cli::ui::output;
use crate::error::{Error, Result};
use crate::hosts::{self, Action, Change, Goal, Host, Places, Scope};
use crate::workspace::Workspace;
use crate::workspace::settings::UserDirs;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The coding agents [default: those that are found]
    #[arg(value_enum, value_name = "HOST")]
    hosts: Vec<Host>,
    /// For all your projects, not only this one
    #[arg(long)]
    user: bool,
    /// Install the skill without the MCP server
    #[arg(long, conflicts_with = "remove")]
    no_mcp: bool,
    /// Take out what was installed
    #[arg(long)]
    remove: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let (workspace, dirs) = (Workspace::find(&global.start()?, &[])?, UserDirs::from_env());
    let scope = if args.user { Scope::User } else { Scope::Project };
    let places = Places { scope, project: workspace.root.clone(), home: dirs.home.clone() };
    let hosts = match args.hosts.is_empty() {
        true if args.remove => Host::ALL.into(),
        true => places.found(),
        false => Host::ALL.into_iter().filter(|host| args.hosts.contains(host)).collect(),
    };
    if hosts.is_empty() {
        let hint = "Name one: `debate install claude`, or codex, gemini or dsh.";
        return Err(Error::input("no coding agent was found", hint));
    }
    let goal = if args.remove { Goal::Remove } else { Goal::Install { mcp: !args.no_mcp } };
    let changes = hosts::apply(&places, &workspace.roots, &hosts, goal)?;
    let warnings = if args.remove { Vec::new() } else { places.caveats(&hosts, !args.no_mcp) };
    if global.json {
        output::json(&serde_json::json!({"scope": scope, "changes": changes, "warnings": warnings}));
        return Ok(Exit::Done);
    }
    let line = |change: &Change| {
        let path = if args.user { dirs.shown(&change.path) } else { workspace.roots.relative(&change.path) };
        let why = if change.action == Action::Kept { ": it was edited, or is not ours" } else { "" };
        format!("  {:<10}{path} ({}){why}\n", format!("{:?}", change.action).to_lowercase(), change.what)
    };
    for host in hosts {
        let lines: String = changes.iter().filter(|change| change.host == host).map(line).collect();
        match goal {
            Goal::Install { .. } => {
                output::say(&format!("{}: start it anew and type {}\n{lines}", host.title(), host.invocation()))
            }
            Goal::Remove if lines.is_empty() => {}
            Goal::Remove => output::say(&format!("{}\n{lines}", host.title())),
        }
    }
    if changes.is_empty() {
        let (place, other) = if args.user { ("for this user", "without") } else { ("in this project", "with") };
        output::say(&format!("Nothing to remove {place}. Try {other} --user."));
    }
    warnings.into_iter().for_each(output::warn);
    Ok(Exit::Done)
}
