use std::path::Path;

use super::arguments::{Argument, Shell};
use super::limits::MAX_BRIEF_BYTES;
use super::*;
use crate::engine::subject::{Origin, Subject};
use crate::error::Result;
use crate::workspace::fixture::Fixture;

fn classify(fixture: &Fixture, arguments: &[&str]) -> Result<Argument> {
    let workspace = fixture.workspace();
    let shell =
        Shell { workspace: &workspace, start: &workspace.root, home: &fixture.path("../home"), commands: &["check"] };
    shell.classify(&arguments.iter().map(|argument| argument.to_string()).collect::<Vec<_>>())
}

fn project() -> Fixture {
    let files = [
        "docs/adr/0007-use-grpc.md",
        "docs/adr/0007-use-grpc.debate.md",
        "docs/hiring plan.md",
        "docs/plan.docx",
        "openspec/changes/add-dark-mode/proposal.md",
        "src/pay.rs",
        "README.md",
        "threads/cache/README.md",
        "../home/plan.md",
    ];
    Fixture::with(&files.map(|name| (name, "Text.")))
}

#[test]
fn arguments_name_files_folders_threads_and_urls() {
    let fixture = project();
    let given = |arguments: &[&str]| match classify(&fixture, arguments).unwrap() {
        Argument::Proposal(given) => given,
        other => panic!("{other:?}"),
    };
    let record = "docs/adr/0007-use-grpc.md";
    assert_eq!(given(&["docs/hiring plan.md"]), Given::File(fixture.path("docs/hiring plan.md")));
    assert_eq!(given(&["./docs/adr/"]), Given::Folder(fixture.path("docs/adr")));
    assert_eq!(given(&["~/plan.md"]), Given::File(fixture.path("../home/plan.md")));
    assert_eq!(given(&[record, "README.md"]), Given::Files(vec![fixture.path(record), fixture.path("README.md")]));
    assert_eq!(given(&["docs/adr/0007-use-grpc.debate.md", record, record]), Given::File(fixture.path(record)));
    assert!(matches!(classify(&fixture, &["https://a.test/rfc"]), Ok(Argument::Url(_))));
    for thread in ["threads/cache", "threads/cache/README.md"] {
        assert!(matches!(classify(&fixture, &[thread]), Ok(Argument::Thread(_))));
    }
}

#[test]
fn sentences_are_typed_proposals() {
    let fixture = project();
    for words in [
        "should we use gRPC?",
        "use gRPC",
        "add dark mode",
        "src/pay.rs needs retries",
        "/api/users should be paged",
        "Should we move the docs into README.md",
        "Replace TCP/IP with QUIC",
        "Move to Node.js",
        "CI/CD on GitHub",
        "Adopt https://a.test/guide.md",
    ] {
        assert_eq!(classify(&fixture, &[words]), Ok(Argument::Proposal(Given::Text(words.into()))), "{words}");
    }
}

#[test]
fn a_mistake_is_an_error_with_a_suggestion() {
    let fixture = project();
    let cases: [(&[&str], &str); 19] = [
        (&["chekc"], "`debate check`"),
        (&["chekc", "docs"], "`debate check`"),
        (&["cache"], "--thread cache"),
        (&["kubernetes"], "in quotes"),
        (&["doc/adr/0007-use-gprc.md"], "docs/adr/0007-use-grpc.md?"),
        (&["docs/adr/0007"], "docs/adr/0007-use-grpc.md?"),
        (&["add-dark-mode"], "openspec/changes/add-dark-mode?"),
        (&["docs/hirng plan.md"], "\"docs/hiring plan.md\"?"),
        (&["docs/hiring plan"], "\"docs/hiring plan.md\"?"),
        (&["docs/notes on the new office.md"], "Check the path."),
        (&["Team Notes/q3 budget"], "Check the path."),
        (&["my plan.md"], "--proposal"),
        (&["docs/hiring", "plan.md"], "in quotes: \"docs/hiring plan.md\""),
        (&["should", "we", "use", "gRPC?"], "\"should we use gRPC?\""),
        (&["README.md", "docs/gone.md"], "Check the path."),
        (&["README.md", "docs"], "one folder"),
        (&["docs/plan.docx"], "pandoc"),
        (&["docs/adr/0007-use-grpc.debate.md"], "debate show"),
        (&["ftp://a.test/plan"], "save the page"),
    ];
    for (arguments, hint) in cases {
        let error = classify(&fixture, arguments).expect_err(arguments[0]);
        assert!(error.hint.to_string().contains(hint), "{arguments:?}: {error:?}");
    }
}

#[test]
fn a_folder_is_one_proposal_with_its_main_document_first() {
    let layouts: [(&str, &[&str], &[&str]); 4] = [
        ("openspec/changes/x", &["proposal.md", "design.md", "specs/auth/spec.md"], &["tasks.md"]),
        (
            "specs/001-x",
            &["spec.md", "plan.md", "research.md", "data-model.md", "quickstart.md", "contracts/api.yaml"],
            &["tasks.md", "checklists/requirements.md"],
        ),
        (".kiro/specs/x", &["requirements.md", "design.md"], &["tasks.md"]),
        ("keps/sig-node/12-x", &["README.md", "appendix.rst"], &[]),
    ];
    for (folder, design, progress) in layouts {
        let paths = |names: &[&str]| names.iter().map(|name| format!("{folder}/{name}")).collect::<Vec<_>>();
        let fixture = Fixture::with(&[]);
        for path in paths(&[design, progress].concat()) {
            fixture.write(&path, format!("Text of {path}."));
        }
        let read = || Brief::from_folder(&fixture.workspace().roots, Path::new(folder)).unwrap();
        let brief = read();
        assert_eq!(brief.files, paths(design));
        assert_eq!(brief.sources, paths(&[design, progress].concat()));

        for path in
            paths(&[progress, &["debate-20260307.md", "debate-20260307.html", "mock.html", ".notes.md"]].concat())
        {
            fixture.write(&path, "- [x] Changed");
        }
        assert_eq!(read().fingerprint, brief.fingerprint);
        let innermost = fixture.path(paths(design).last().unwrap());
        assert_eq!(
            layout::proposal_folder_of(innermost.parent().unwrap(), &fixture.path("")),
            Some(&*fixture.path(folder))
        );
        std::fs::write(innermost, "Changed.").unwrap();
        assert_ne!(read().fingerprint, brief.fingerprint);
    }
}

#[test]
fn titles_come_from_the_document_else_its_folder() {
    let fixture = Fixture::with(&[]);
    for (name, text, title) in [
        ("changes/add-2fa/proposal.md", "## Why\n\nPasswords leak.\n", "add-2fa"),
        ("specs/login/requirements.md", "# Requirements Document\n\n## Introduction\n\nLog in.\n", "login"),
        ("keps/12-x/README.md", "<!--\nFill this in.\n-->\n# KEP-12: Swap `pods`\n\nText.\n", "KEP-12: Swap pods"),
        ("text/0001-x.md", "- Feature Name: `let_else`\n- Start Date: today\n\n# Summary\n\nText.\n", "let_else"),
        ("text/0002-fields.md", "- Start Date: today\n\n# Summary\n\nText.\n", "0002-fields"),
        ("adr/7.md", "---\ntitle: Use queues\n---\n## Context\n\nText.\n", "Use queues"),
        ("a.rst", ".. _drop-v1:\n\n=======\nDrop v1\n=======\n\nText.\n", "Drop v1"),
        ("b.rst", "..\n  Licence\n  text\n\n:orphan:\n\nDrop v1\n-------\n\nText.\n", "Drop v1"),
        ("c.rst", "RFC: 7\nTitle: Drop v1\n\nAbstract\n========\n", "Drop v1"),
        ("a.adoc", ":toc: left\n// A note\n[[top]]\n= Drop v1\nKim\n\nText.\n", "Drop v1"),
        ("a.txt", "Drop v1. Nobody calls it.\n", "Drop v1"),
        ("a.html", "<title>Drop &amp; go</title><body><p>Text.</p>", "Drop & go"),
    ] {
        fixture.write(name, text);
        assert_eq!(Brief::from_file(&fixture.workspace().roots, Path::new(name)).unwrap().title, title, "{name}");
    }
}

#[test]
fn html_becomes_markdown_and_other_text_is_kept_whole() {
    let record = "# Use queues\n\n## Status\n\nProposed\n\n## Context\n\nCalls time out.\n";
    let html =
        "<style>p{}</style><h1>Queues</h1><script>x()</script><p>Use <code>a*b</code>, <a href='b.html'>see</a>.";
    let fixture = Fixture::with(&[("adr.md", record), ("a.html", html)]);
    let text = |name| Brief::from_file(&fixture.workspace().roots, Path::new(name)).unwrap().text;
    assert_eq!(text("adr.md"), record);
    assert_eq!(text("a.html"), "# Queues\n\nUse `a*b`, [see](b.html).\n");

    let typed = Brief::from_text("Drop v1. Nobody calls it.").unwrap();
    let with_context = typed.clone().with_context("chat.txt", "Two clients\r\ndo.").unwrap();
    assert_eq!(with_context.text, "Drop v1. Nobody calls it.\n\n## Context from chat.txt\n\nTwo clients\ndo.\n");
    assert_eq!(with_context.fingerprint, typed.fingerprint);
}

#[test]
fn code_is_found_from_the_documents_package_or_deep_in_the_tree() {
    let spec =
        "Change `src/db.py`, `deep/util.py`, `util.py`, [the helper](util.py) and `src/gone.py`. See [it](a.pdf).";
    let fixture = Fixture::with(&[
        ("apps/api/specs/x/spec.md", spec),
        ("apps/api/specs/x/a.pdf", "%PDF-1.7"),
        ("apps/api/src/db.py", ""),
        ("lib/very/deep/util.py", ""),
    ]);
    let roots = fixture.workspace().roots;
    let brief =
        Brief::from_file(&roots, Path::new("apps/api/specs/x/spec.md")).unwrap().with_checked_references(&roots);
    assert_eq!(brief.unseen, ["gone.py", "a.pdf"]);
}

#[test]
fn a_proposal_that_moved_is_found_beside_its_artifact() {
    let fixture = Fixture::with(&[("new/plan.md", ""), ("new/costs.md", ""), ("old/untracked.log", "")]);
    let file = |path: &str| Origin::File(path.into());
    let files = |paths: [&str; 2]| Origin::Files(paths.map(String::from).into());
    let folder = |path: &str| Origin::Folder(path.into());
    for (artifact, recorded, now) in [
        ("new/plan.debate.md", file("old/plan.md"), file("new/plan.md")),
        ("new/plan-2.debate.md", file("old/draft.md"), file("new/plan.md")),
        ("new/review.md", file("old/plan.md"), file("new/plan.md")),
        ("new/gone.debate.md", file("new/gone.md"), file("new/gone.md")),
        ("new/plan.debate.md", file("new/costs.md"), file("new/costs.md")),
        ("new/plan.debate.md", files(["old/a.md", "old/costs.md"]), files(["new/plan.md", "new/costs.md"])),
        ("new/debate-20260307.md", folder("old"), folder("new")),
        ("reviews/debate-20260307.md", folder("old"), folder("old")),
    ] {
        let subject = Subject { origin: recorded, sources: vec!["old/plan.md".into()], ..Subject::default() };
        assert_eq!(
            beside::current_origin(&fixture.workspace().roots, &fixture.path(artifact), &subject),
            now,
            "{artifact}"
        );
    }
}

#[test]
fn the_projects_rules_are_named_without_changing_the_fingerprint() {
    let fixture = Fixture::with(&[
        ("AGENTS.md", "Be kind."),
        ("apps/api/CLAUDE.md", "No ORM."),
        ("apps/web/CLAUDE.md", "No jQuery."),
        (".specify/memory/constitution.md", "Tests first."),
        ("docs/adr/1.md", "# Use MySQL\n\nStatus: superseded by 2\n"),
        ("docs/adr/2.md", "# Use Postgres\n\nStatus: accepted\n"),
        ("docs/adr/3.md", "# Use Redis\n\nStatus: proposed\n"),
        ("docs/adr/template.md", "# Title\n"),
        ("apps/api/plan.md", "Add an ORM."),
    ]);
    let roots = fixture.workspace().roots;
    let plain = Brief::from_file(&roots, Path::new("apps/api/plan.md")).unwrap();
    let brief = plain.clone().with_project_rules(&roots).unwrap();
    let listed: Vec<&str> = brief.text.lines().filter_map(|line| line.strip_prefix("- ")).collect();
    assert_eq!(
        listed,
        ["AGENTS.md", ".specify/memory/constitution.md", "apps/api/CLAUDE.md", "Use Postgres (docs/adr/2.md)"]
    );
    assert_eq!((brief.fingerprint, brief.sources), (plain.fingerprint, plain.sources));
}

#[test]
fn unusable_text_is_refused_with_the_cause() {
    let message = |text: &str| Brief::from_text(text).unwrap_err().message;
    assert_eq!(message(" \n"), "the proposal is empty");
    assert_eq!(message("a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n"), "the proposal:2: a merge conflict starts here");
    assert!(message(&format!("{}deep", "> ".repeat(5000))).contains("nested past the limit"));
    assert_eq!(message(&"a".repeat(MAX_BRIEF_BYTES + 1)), "the proposal is 1025 KB, over the limit of 1024 KB");
}
