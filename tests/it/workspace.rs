//! What would be debated, and with what: `brief`, `threads`, `new` and `agents`.

mod outside;

use serde_json::json;

use crate::support::sandbox::{PROPOSAL, Sandbox, THREAD_README, assert_has, assert_lacks};
use crate::support::speakers::Speakers;

#[test]
fn a_new_thread_is_refused_until_it_is_filled_in() {
    let sandbox = Sandbox::empty();
    assert_eq!(sandbox.run(&["threads"]).exits(0).on_stderr("debate new NAME").stdout, "");
    sandbox.run(&["brief"]).exits(2).says("--proposal TEXT");

    let readme = "threads/Q3 計画/README.md";
    assert_eq!(sandbox.run(&["new", "Q3 計画"]).exits(0).on_stderr("-t \"Q3 計画\"").stdout, format!("./{readme}\n"));
    sandbox.run(&["brief"]).exits(2).says("Fill in Problem and Desired State");

    sandbox.edit(readme, "## Desired State\n", "## Desired State\n\nOne release a week.\n");
    sandbox.run(&["new", "q3-計画"]).exits(2).says("already exists");
    assert_eq!(sandbox.run(&["brief"]).exits(0).stdout, "# Q3 計画\n\n## Desired State\n\nOne release a week.\n");
}

#[test]
fn of_several_threads_one_must_be_named_or_entered() {
    let sandbox = Sandbox::new();
    let made = sandbox.run(&["new", "other", "--json"]).exits(0).json();
    assert_eq!(
        made,
        json!({"name": "other", "path": "threads/other", "readme": "threads/other/README.md", "schema": 1})
    );
    assert_eq!(sandbox.run(&["threads", "--json"]).exits(0).json()[0], made);
    assert_eq!(sandbox.run(&["threads"]).exits(0).stdout, "other\nqueue\n");

    sandbox.run(&["brief"]).exits(2).says("--thread NAME");
    sandbox.run(&["brief", "-t", "cue"]).exits(2).says("other, queue");
    for args in [["-t", "Queue"], ["-C", "threads/queue"]] {
        let brief = sandbox.run(&[args[0], args[1], "brief", "--json"]).exits(0).json();
        assert_eq!((&brief["title"], &brief["sources"]), (&json!("queue"), &json!([THREAD_README])));
    }
}

#[test]
fn a_readme_saved_on_windows_gives_the_same_brief() {
    let sandbox = Sandbox::new();
    let plain = sandbox.run(&["brief", "--json"]).exits(0).json();
    let text = format!("\u{feff}{}", PROPOSAL.replace('\n', "\r\n"));
    sandbox.write(THREAD_README, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert_eq!(sandbox.run(&["brief", "--json"]).exits(0).json(), plain);
}

#[test]
fn a_file_or_typed_proposal_takes_context() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/7.md", "# Drop v1\n\nNobody calls it.\n");
    let args = ["brief", "--json", "--file", "docs/7.md", "--context", "cache.conf", "--context", "-"];
    let brief = sandbox.run_with_input(&args, "Two clients do.").exits(0).json();
    assert_eq!((&brief["title"], &brief["sources"]), (&json!("Drop v1"), &json!(["docs/7.md", "cache.conf"])));
    let text = brief["text"].as_str().unwrap();
    for part in ["Nobody calls it.", "allkeys-lru", "Two clients do."] {
        assert_has(text, part);
    }
    assert_lacks(text, "Receipts");
    assert_eq!(sandbox.run(&["brief", "--proposal", "Drop v1."]).exits(0).stdout, "Drop v1.\n");
}

#[test]
fn code_out_of_reach_is_reported_until_it_is_a_root() {
    let sandbox = Sandbox::new();
    sandbox.edit(THREAD_README, "a worker", "a worker in `~/mailer`");
    sandbox.write("../home/mailer/main.py", "");
    assert_has(&sandbox.run(&["brief"]).exits(0).stderr, "~/mailer. To let them read it, add --root DIR.");
    assert_eq!(sandbox.run(&["brief", "--root", "../home/mailer"]).exits(0).stderr, "");
}

#[test]
fn threads_in_the_home_folder_do_not_make_it_the_workspace() {
    let sandbox = Sandbox::empty();
    sandbox.write("../home/threads/diary/README.md", "## About\n\nPrivate.");
    sandbox.write("../home/code/shop/.git/HEAD", "");
    sandbox.write("../home/notes/todo.txt", "");
    for folder in ["../home/code/shop", "../home/notes"] {
        sandbox.run(&["-C", folder, "brief"]).exits(2).says("no thread was found");
    }
}

#[test]
fn a_secret_file_is_no_context() {
    let sandbox = Sandbox::new();
    sandbox.write(".env", "TOKEN=canary");
    let ran = sandbox.run(&["brief", "--context", ".env"]).exits(2).says(".env looks like a secret file");
    assert_eq!(ran.stdout, "");
}

#[cfg(unix)]
#[test]
fn a_readme_cannot_lead_out_of_the_workspace() {
    let sandbox = Sandbox::empty();
    sandbox.write("../home/diary.md", "## About\n\nPrivate.");
    sandbox.write("threads/t/notes.txt", "");
    std::os::unix::fs::symlink(sandbox.base.join("home/diary.md"), sandbox.root.join("threads/t/README.md")).unwrap();
    for args in [&["brief"][..], &["brief", "--file", "threads/t/README.md"]] {
        assert_eq!(sandbox.run(args).exits(2).says("is outside the folders").stdout, "");
    }
}

#[test]
fn agents_are_listed_with_what_was_skipped_or_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("../home/.claude/agents/dba.md", "---\nname: dba\ndescription: Use for: locks\ntools: *\n---\nLook.");
    sandbox.write("agents/notes.md", "Not an agent.");
    sandbox.write("agents/skeptic.md", "Doubt it.");
    let listed = sandbox.run(&["agents", "--json"]).exits(0).json();
    assert_eq!(listed[0], json!({"name": "dba", "description": "Use for: locks", "path": "~/.claude/agents/dba.md"}));
    assert_eq!(listed.as_array().unwrap().len(), 6);
    sandbox
        .run(&["agents"])
        .exits(0)
        .says("architect (built-in)")
        .on_stderr("skipped agents/notes.md: it has no front matter")
        .on_stderr("agents/skeptic.md replaces the skeptic's instructions.");
}

#[test]
fn a_workspace_cannot_choose_where_data_goes() {
    let sandbox = Sandbox::new();
    sandbox.write("debate.toml", "rounds = 3\nmodel = \"openai\"\n");
    sandbox.run(&["brief"]).exits(2).says("debate.toml:2: a workspace cannot set model");
}

#[test]
fn notes_named_like_a_debate_do_not_block_a_thread() {
    let sandbox = Sandbox::new().with(&Speakers::agreeable());
    let notes = "threads/queue/artifacts/20260102-debate-notes.md";
    sandbox.write(notes, "# Notes\n\nWe argued.\n");
    assert_has(&sandbox.run(&["brief"]).exits(0).stdout, notes);
    sandbox.run(&["1"]).exits(0);
    assert_eq!(sandbox.read(notes), "# Notes\n\nWe argued.\n");
}
