//! Completions, the man page, the command reference, and the links between the docs.

use std::path::Path;

use pulldown_cmark::{Event, Parser, Tag};

use crate::support::sandbox::Sandbox;

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    let sandbox = Sandbox::empty();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.run(&["completions", shell]).exits(0).says("recheck").says("fact-check");
    }
    sandbox.run(&["man"]).exits(0).says(".TH debate 1").says(".SS debate recheck").says("Exit codes");
}

/// The sections of a command's help, without those that every command shares.
fn own_help(help: &str, shared: &mut Vec<String>) -> String {
    let mut own = Vec::new();
    for section in help.trim_end().split("\n\n") {
        let words = section.split_whitespace().collect::<Vec<_>>().join(" ");
        if !shared.contains(&words) {
            shared.push(words);
            own.push(section);
        }
    }
    own.join("\n\n")
}

#[test]
fn the_command_reference_is_the_help() {
    let sandbox = Sandbox::empty();
    let help = |command: &[&str]| sandbox.run(&[command, &["-h"]].concat()).exits(0).stdout;
    let mut page =
        "# Commands\n\nGenerated from `debate -h`. A group of options that several commands share is listed once.\n"
            .to_owned();
    let mut shared = Vec::new();
    let mut commands = vec![Vec::new()];
    while let Some(command) = commands.pop() {
        let text = help(&command.iter().map(String::as_str).collect::<Vec<_>>());
        let listed = text.split_once("Commands:\n").map_or("", |(_, rest)| rest.split("\n\n").next().unwrap());
        let names = listed.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let names = names.filter(|name| !["", "help"].contains(name)).rev();
        commands.extend(names.map(|name| [&command[..], &[name.to_owned()]].concat()));
        // The list of commands has said what each is for.
        let usage = if command.is_empty() { &text[..] } else { &text[text.find("Usage:").unwrap()..] };
        let title = format!("debate {}", command.join(" "));
        page.push_str(&format!("\n## {}\n\n```text\n{}\n```\n", title.trim_end(), own_help(usage, &mut shared)));
    }
    expect_test::expect_file!["../../docs/commands.md"].assert_eq(&page);
}

#[test]
fn every_relative_link_in_the_docs_leads_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = std::fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let others = ["README.md", "examples/README.md", "evals/README.md"].map(|page| root.join(page));
    for page in docs.chain(others).filter(|page| page.extension().is_some_and(|ending| ending == "md")) {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let file = dest_url.split(['#', '?']).next().unwrap();
            assert!(
                file.contains("://") || page.with_file_name(file).exists() || file.is_empty(),
                "{}: {file}",
                page.display()
            );
        }
    }
}
