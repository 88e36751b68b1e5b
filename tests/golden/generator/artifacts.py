"""Version 1 artifacts, each with what the release's `show` and `check` said about it."""

import subprocess

from model import CACHE, CONSULT, READ, REFUSE, concern, ruling, typical
from sandbox import GOLDEN, MODEL, Mcp, Sandbox, write

README = "threads/queue/README.md"
FORMATS = {
    "pressure": [],
    "red-team": ["--format", "red-team"],
    "versus": ["--format", "versus"],
    "panel": ["--format", "panel", "--side", "Build", "--side", "Buy: pay a vendor", "--side", "Adopt"],
}
CRITICS = ("Skeptic", "Adversary", "Against", "For Adopt")


def store(name, sandbox, command=(), typed=()):
    """`command` resumes the debate if it is unfinished. `typed` is what a person wrote in the file."""
    path = sandbox.artifact()
    facts = {"command": list(command), "typed": list(typed),
             "show": sandbox.record("show", path), "check": sandbox.record("check", path)}
    sandbox.store(GOLDEN / "artifacts" / name, facts)


def debated(*args, script=typical, exits=0):
    sandbox = Sandbox(script)
    sandbox.run(*args, exits=exits)
    return sandbox


def is_critic(asked, round_number):
    return asked.turn.startswith(CRITICS) and asked.turn.endswith(f"round {round_number}")


def consulting(asked):
    if is_critic(asked, 1) and asked.tool_results == 0:
        return [READ, CONSULT]
    if asked.turn == "judge" and asked.wants("winner"):
        return {"winner": "A" if "Side A: the resolution fails" in asked.prompt else "B"}
    return typical(asked)


def failing(asked):
    return REFUSE if is_critic(asked, 2) else typical(asked)


def asking(asked):
    return {**typical(asked), "question": "How many receipts a day?"} if is_critic(asked, 1) else typical(asked)


def edit_by_hand(sandbox, format_name):
    path, typed = sandbox.artifact(), []

    def replace(old, template, words):
        sandbox.edit(path, old, template.format(words))
        typed.append(words)

    replace("\n## Proposal\n", "\n## Meeting notes\n\n{}\n\n## Proposal\n", "We met on Tuesday, and *nobody* liked 2*3.")
    replace("\n## Debate\n", "\n## Author's Notes\n\n{}\n\n## Debate\n", "The budget is fixed until `Q3`.")
    replace("\n## Run\n\n", "\n## Run\n\n{}\n\n", "Run on the old laptop.")
    replace("snake", "{} snake", "(I checked this myself)")
    if format_name in ("versus", "panel"):
        replace("\n## Caveats\n\n", "\n## Caveats\n\n{}\n\n", "Legal has not seen this.")
        return typed
    replace("**Status**: open", "**Status**: accepted: {}", "we can resend lost receipts from the orders table")
    replace("**Severity**: major", "**Severity**: minor: {}", "a second mail harms nobody")
    replace("\n### C3", "\n{}\n\n### C3", "Support agrees with this one.")
    replace("\n### C4", "\n### {}\n\n- **Severity**: blocker\n\n### C4", "Nobody is on call for the worker")
    replace("- [ ] Key the mails", "- [x] Key the mails\n- [ ] {}", "Ask finance about a second server")
    return typed


def of_every_format():
    for name, flags in FORMATS.items():
        everything = ["--specialist", "architect", "--judge", "--fact-check"]
        store(f"{name}-finished", debated("2", *flags, *everything, script=consulting))
        store(f"{name}-unfinished", debated("2", *flags, script=failing, exits=4), ["2", *flags])
        store(f"{name}-waiting", debated("1", *flags, script=asking, exits=3), ["1", *flags])

        sandbox = debated("1", *flags)
        store(f"{name}-hand-edited", sandbox, typed=edit_by_hand(sandbox, name))

        sandbox = debated("1", *flags)
        for path in (sandbox.root / sandbox.artifact(), sandbox.root / README):
            write(path, path.read_text().replace("\n", "\r\n"))
        store(f"{name}-crlf", sandbox)


def after_later_commands():
    def revised():
        sandbox = debated("1")
        sandbox.edit(README, "a worker mails them", "two workers mail them once")
        return sandbox

    store("stale", revised())

    sandbox = revised()
    MODEL.script = lambda _: {"rulings": [ruling("C2", "resolved")], "concerns": [concern("No backup", "major", CACHE)]}
    sandbox.run("recheck")
    store("rechecked", sandbox)

    sandbox = revised()
    sandbox.run("refresh", "--still-applies", "only the count of workers changed")
    store("still-applies", sandbox, typed=["only the count of workers changed"])

    sandbox = debated("1")
    sandbox.run("close", "we bought a mail service")
    store("closed", sandbox, typed=["we bought a mail service"])

    sandbox = debated("auto", script=asking, exits=3)
    sandbox.run("answer", "Q1", "About 9,000. See *.log and __init__.py")
    sandbox.run("auto", "--no-questions")
    store("answered", sandbox)

    sandbox = debated("1")
    sandbox.edit("cache.conf", "allkeys-lru", "noeviction")
    store("quote-gone", sandbox)


def of_other_sources():
    store("file-markdown", debated("1", "--file", "docs/0042.md", "--output", "docs/0042.debate.md"))
    store("file-rst", debated("1", "--file", "docs/0043.rst", "--output", "docs/0043.debate.md"))

    sandbox = Sandbox()
    proposal, context = "Drop the v1 API: `rm -rf api/v1/*` saves 2*3 hours.", "We tried a proxy last year."
    sandbox.run("1", "--proposal", proposal, "--context", "-", "--output", "typed.debate.md", stdin=context)
    store("typed", sandbox, typed=[proposal, context])

    sandbox = Sandbox()
    client = Mcp(sandbox)
    debate_id = client.call("debate_open", format="versus", rounds=1, yes=True)["debate_id"]
    client.call("debate_round", debate_id=debate_id)
    client.call("debate_verdict", debate_id=debate_id, winner="con", rationale="The browsers were never answered",
                rounds=[{"winner": "draw", "rationale": "Both had figures"}])
    client.close()
    store("callers-ruling", sandbox, typed=["The browsers were never answered", "Both had figures"])


def real_examples():
    places = {"more-workers": "threads/more-workers/artifacts/debate-20260307.md", "postgres": "postgres.debate.md"}
    for name, path in places.items():
        text = subprocess.check_output(["git", "show", f"3051b91:examples/{name}.debate.md"], cwd=GOLDEN).decode()
        sandbox = Sandbox(workspace="boxoffice")
        write(sandbox.root / path, text)
        store(f"example-{name}", sandbox)


def generate():
    of_every_format()
    after_later_commands()
    of_other_sources()
    real_examples()
