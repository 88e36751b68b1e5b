//! Completions, the man page, and the links between the docs.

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
