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
    /// Also add a hook that reviews each plan once before you see it
    #[arg(long)]
    plan_review: bool,
    /// Take out what was installed; with --plan-review, only that hook
    #[arg(long)]
    remove: bool,
}

pub fn run(global: &Global, args: Args) -> Result<Exit> {
    let workspace = Workspace::find(&global.start()?, &[])?;
    let dirs = UserDirs::from_env();
    let scope = if args.user { Scope::User } else { Scope::Project };
    let places = Places { scope, project: workspace.root.clone(), home: dirs.home.clone() };
    let hosts = chosen_hosts(&args, &places)?;
    let goal = match (args.remove, args.plan_review) {
        (false, plan_review) => Goal::Install { mcp: !args.no_mcp, plan_review },
        (true, false) => Goal::RemoveAll,
        (true, true) => Goal::RemovePlanReview,
    };
    let changes = hosts::apply(&places, &workspace.roots, &hosts, goal)?;
    let warnings = places.caveats(&hosts, goal);
    if global.json {
        output::json(&serde_json::json!({"scope": scope, "changes": changes, "warnings": warnings}));
        return Ok(Exit::Done);
    }
    let line = |change: &Change| {
        let path = if args.user { dirs.shown(&change.path) } else { workspace.roots.relative(&change.path) };
        let why = if change.action == Action::Kept { ": it was edited, or is not ours" } else { "" };
        format!("  {:<10}{path} ({}){why}\n", change.action, change.what)
    };
    for host in hosts {
        let lines: String = changes.iter().filter(|change| change.host == host).map(line).collect();
        if !args.remove {
            output::say(&format!("{}: restart it and type {}\n{lines}", host.title(), host.invocation()));
        } else if !lines.is_empty() {
            output::say(&format!("{}\n{lines}", host.title()));
        }
    }
    if changes.is_empty() {
        let (place, other) = if args.user { ("for this user", "without") } else { ("in this project", "with") };
        output::say(&format!("Nothing to remove {place}. Try {other} --user."));
    }
    warnings.into_iter().for_each(output::warn);
    Ok(Exit::Done)
}

fn chosen_hosts(args: &Args, places: &Places) -> Result<Vec<Host>> {
    let hosts: Vec<Host> = if !args.hosts.is_empty() {
        Host::ALL.into_iter().filter(|host| args.hosts.contains(host)).collect()
    } else if args.remove {
        Host::ALL.into()
    } else {
        places.found()
    };
    if hosts.is_empty() {
        let hint = "Name one: `debate install claude`, or codex, gemini or dsh.";
        return Err(Error::input("no coding agent was found", hint));
    }
    Ok(hosts)
}
