//! `debate completions` and `debate man`.

use clap::CommandFactory;

use crate::cli::Exit;
use crate::cli::args::Cli;
use crate::cli::ui::output;
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "debate", &mut script);
    output::say(&String::from_utf8_lossy(&script));
    Ok(Exit::Done)
}

/// One page for every command.
pub fn man_page() -> Result<Exit> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut page = Vec::new();
    let whole = clap_mangen::Man::new(command.clone());
    let parts = [
        clap_mangen::Man::render_title,
        clap_mangen::Man::render_name_section,
        clap_mangen::Man::render_synopsis_section,
        clap_mangen::Man::render_options_section,
    ];
    parts
        .iter()
        .try_for_each(|render| render(&whole, &mut page))
        .map_err(|cause| Error::io("write", "the man page", &cause))?;
    let mut text = String::from_utf8_lossy(&page).into_owned();
    text.push_str(".SH COMMANDS\n");
    for subcommand in command.get_subcommands() {
        let leaves: Vec<_> = subcommand.get_subcommands().collect();
        for leaf in if leaves.is_empty() { vec![subcommand] } else { leaves } {
            let help = leaf.clone().term_width(90).render_help().to_string();
            let own = help.split("\nGeneral:").next().unwrap_or_default();
            text.push_str(&format!(".SS {}\n{}", leaf.get_bin_name().unwrap_or_default(), verbatim(own)));
        }
    }
    let notes = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    output::say(&format!("{text}.SH NOTES\n{}", verbatim(&notes)));
    Ok(Exit::Done)
}

fn verbatim(text: &str) -> String {
    let lines: String =
        text.trim_end().lines().map(|line| format!("\\&{}\n", line.replace('\\', "\\e").replace('-', "\\-"))).collect();
    format!(".nf\n{lines}.fi\n")
}
