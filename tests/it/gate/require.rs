//! `require` in `debate.toml`.

use crate::support::sandbox::{PROPOSAL, Ran, Sandbox};
use crate::support::speakers::Speakers;

const REQUIRE: &str = "require = [\"docs/adr/*.md\", \"openspec/changes/*\"]\n";
const OLD_ADR: &str = "docs/adr/0001-use-sqlite.md";
const NEW_ADR: &str = "docs/adr/0002-drop-the-cache.md";
const CHANGE: &str = "openspec/changes/add-queue";

/// A branch off a `main` that has these settings and one decision which was never debated.
fn branched(settings: &str) -> Sandbox {
    let sandbox = Sandbox::empty().with(&Speakers::agreeable());
    sandbox.write("debate.toml", settings);
    sandbox.write(OLD_ADR, "# Use SQLite\n\nStatus: Proposed\n\nOne file is enough for our load.\n");
    let sandbox = sandbox.in_git();
    sandbox.branch("work");
    sandbox
}

fn propose(sandbox: &Sandbox, path: &str) {
    sandbox.write(path, format!("# Drop the cache\n\nIt is never hit, as {path} shows.\n"));
}

fn debate(sandbox: &Sandbox, file: &str) {
    sandbox.run(&["1", "--file", file, "--output", &file.replace(".md", ".debate.md")]).exits(0);
}

fn check(sandbox: &Sandbox) -> Ran {
    sandbox.run(&["check", "--base", "main"])
}

/// The paths that the check tells the user to debate.
fn required(sandbox: &Sandbox) -> Vec<String> {
    let report = sandbox.run(&["check", "--base", "main", "--json"]).json();
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == "required");
    findings
        .map(|finding| finding["next"].as_str().unwrap().split('`').nth(1).unwrap().replace("debate ", ""))
        .collect()
}

#[test]
fn a_new_proposal_fails_until_it_has_a_current_debate() {
    let sandbox = branched(REQUIRE);
    propose(&sandbox, NEW_ADR);
    sandbox.run(&["check"]).exits(0);
    check(&sandbox).exits(1).says(&format!("{NEW_ADR}:1: error")).says(&format!("Run `debate {NEW_ADR}`"));
    sandbox.run(&["check", "--base", "main", "--fail-on", "never"]).exits(1).says("1 proposal without a debate");
    sandbox.run(&["check", "--base", "main", "--github"]).exits(1).says(&format!("::error file={NEW_ADR},line=1,"));
    sandbox.run(&["pr", "comment", "--dry-run", "--base", "main"]).says("`debate check` fails").says(NEW_ADR);
    sandbox.run(&["check", "--base", "main", OLD_ADR]).exits(0);
    sandbox.run(&["check", "--base", "main", NEW_ADR]).exits(1);

    debate(&sandbox, NEW_ADR);
    check(&sandbox).exits(0).says("1 passed");
    sandbox.edit(NEW_ADR, "never", "seldom");
    check(&sandbox).exits(1).says("debate recheck");
    sandbox.edit(NEW_ADR, "seldom", "never");
    sandbox.run(&["close", "Not needed", &NEW_ADR.replace(".md", ".debate.md")]).exits(0);
    check(&sandbox).exits(1).says("has no debate that is not closed");
}

#[test]
fn only_a_change_to_the_design_needs_a_debate() {
    let sandbox = branched(REQUIRE);
    sandbox.edit(OLD_ADR, "Proposed", "Accepted");
    sandbox.write(OLD_ADR, sandbox.read(OLD_ADR).replace("enough for", "enough\nfor").replace('\n', "\r\n"));
    check(&sandbox).exits(0);
    sandbox.git(&["mv", OLD_ADR, "docs/adr/0009-use-sqlite.md"]);
    check(&sandbox).exits(0);
    sandbox.edit("docs/adr/0009-use-sqlite.md", "One file", "One server");
    assert_eq!(required(&sandbox), ["docs/adr/0009-use-sqlite.md"]);
    sandbox.git(&["rm", "--force", "docs/adr/0009-use-sqlite.md"]);
    check(&sandbox).exits(0);
}

#[test]
fn a_draft_that_moves_into_a_required_place_is_new() {
    let sandbox = branched("require = \"docs/accepted/\"");
    sandbox.git(&["mv", "docs/adr", "docs/accepted"]);
    assert_eq!(required(&sandbox), ["docs/accepted/0001-use-sqlite.md"]);
}

#[test]
fn templates_indexes_task_lists_and_archives_never_match() {
    let sandbox = branched("require = [\"docs/adr/**\", \"openspec/changes/*\", \"keps/**/*.md\", \"threads/*\"]");
    let exempt = [
        "docs/adr/README.md",
        "docs/adr/index.md",
        "docs/adr/0000-template.md",
        "docs/adr/templates/short.md",
        "docs/adr/archive/0003-old.md",
        "docs/adr/diagram.svg",
        "docs/guide.md",
        "keps/NNNN-kep-template/README.md",
        "keps/sig-node/README.md",
        "openspec/changes/README.md",
        "openspec/changes/archive/2026-01-01-add-mail/proposal.md",
        "openspec/changes/add-mail/tasks.md",
    ];
    let proposals = ["docs/adr/0012-email-templates.md", "keps/sig-node/12-swap/README.md"];
    for path in exempt.iter().chain(&proposals) {
        propose(&sandbox, path);
    }
    sandbox.write("threads/queue/README.md", PROPOSAL);
    assert_eq!(required(&sandbox), [proposals[0], "keps/sig-node/12-swap/README.md", "threads/queue"]);

    sandbox.commit();
    sandbox.git(&["branch", "--force", "main"]);
    propose(&sandbox, "threads/queue/sessions/today.md");
    check(&sandbox).exits(0);
}

#[test]
fn a_folder_is_one_proposal_and_its_debate_must_cover_what_changed() {
    let sandbox = branched(REQUIRE);
    for name in ["proposal.md", "design.md", "specs/mail/spec.md"] {
        propose(&sandbox, &format!("{CHANGE}/{name}"));
    }
    assert_eq!(required(&sandbox), [CHANGE]);
    check(&sandbox).exits(1).says(&format!("{CHANGE}/proposal.md:1: error"));
    debate(&sandbox, &format!("{CHANGE}/proposal.md"));
    check(&sandbox).exits(1).says("has no debate that covers all that changed");

    sandbox.commit();
    sandbox.git(&["branch", "--force", "main"]);
    sandbox.write(&format!("{CHANGE}/tasks.md"), "- [x] Write the consumer\n");
    check(&sandbox).exits(0);
}

#[test]
fn a_debate_on_another_file_does_not_count() {
    let sandbox = branched(REQUIRE);
    propose(&sandbox, NEW_ADR);
    sandbox.run(&["1", "--file", OLD_ADR, "--context", NEW_ADR, "--output", "docs/adr/0001.debate.md"]).exits(0);
    sandbox.write(&NEW_ADR.replace(".md", ".debate.md"), sandbox.read("docs/adr/0001.debate.md"));
    assert_eq!(required(&sandbox), [NEW_ADR]);
}

#[test]
fn a_branch_cannot_ease_the_rule_for_itself_but_can_adopt_it() {
    let sandbox = branched(REQUIRE);
    propose(&sandbox, NEW_ADR);
    for eased in ["", "require = []", "require = [\"docs/adr/0001-*.md\"]"] {
        sandbox.write("debate.toml", eased);
        check(&sandbox).exits(1).says("debate.toml:1: warning: this branch eases require");
    }
    std::fs::remove_file(sandbox.root.join("debate.toml")).unwrap();
    sandbox.write("docs/threads/.gitkeep", "");
    sandbox.write("docs/debate.toml", "require = []");
    assert_eq!(required(&sandbox), [NEW_ADR]);

    let sandbox = branched("");
    propose(&sandbox, NEW_ADR);
    check(&sandbox).exits(0);
    sandbox.write("debate.toml", REQUIRE);
    check(&sandbox).exits(1).never_says("eases");
}

#[test]
fn a_pattern_starts_at_the_folder_of_its_settings_file() {
    let sandbox = branched("");
    sandbox.write("apps/api/debate.toml", "\u{feff}require = ['./rfcs\\*.{md,rst}']\r\n");
    for path in ["apps/api/rfcs/0001 cache.RST", "apps/api/rfcs/drafts/0002.md", "rfcs/0003.md"] {
        propose(&sandbox, path);
    }
    assert_eq!(required(&sandbox), ["'apps/api/rfcs/0001 cache.RST'"]);
}

#[test]
fn a_pattern_that_cannot_work_is_refused() {
    let sandbox = branched("");
    for value in ["[\"docs/[a\"]", "[\"../docs/*.md\"]", "[\"!docs/a.md\"]", "true"] {
        sandbox.write("debate.toml", format!("require = {value}"));
        check(&sandbox).exits(2).says("debate.toml:1: require has a value that cannot be used");
    }
}

#[test]
fn a_proposal_that_cannot_be_debated_yet_says_why() {
    let sandbox = branched("require = [\"threads/*\"]");
    sandbox.run(&["new", "queue"]).exits(0);
    check(&sandbox).exits(1).says("It cannot be debated yet: threads/queue/README.md");
}
