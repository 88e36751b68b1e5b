"""What programs rely on: help, the JSON and exit code of each command, events, MCP tools and settings."""

import json
import re
import shutil

from model import CONSULT, READ, typical
from sandbox import GOLDEN, MODEL, Mcp, Sandbox, write, write_json

INTERFACE = GOLDEN / "interface"

# Each command runs on a fresh copy of the named case in artifacts/.
COMMANDS = [("pressure-finished", command) for command in [
    "brief", "brief --file docs/0042.md", "brief -t queue --context cache.conf", "brief -C threads/queue --root ../..",
    "threads", "new billing", "agents", "doctor", "doctor --model compatible:other --no-web",
    "check", "check --fail-on major", "check --fail-on never", "show", "show --html page.html",
    "refresh", "close superseded", "pr comment --dry-run",
    "install claude codex gemini dsh", "install claude --no-mcp --user", "install claude --remove",
    "1", "1 --new --max-tokens 10", "1 --new --model relay", "1 --new --hosted", "1 --new -o other.debate.md",
    "--new --dry-run", "auto --new --dry-run", "--dry-run --preset quick", "--new --dry-run --preset deep",
    "3 --dry-run --side Build --side Buy --sequential --judge --fact-check",
    "--dry-run --format red-team --specialist architect", "--dry-run --format red-team --no-specialists",
    "show missing.md", "reply 0123456789ab-framing", "answer Q9 Ten", "-t missing", "--file missing.md",
]] + [
    ("pressure-waiting", "1"), ("pressure-waiting", "answer Q1 Ten"),
    ("stale", "1"), ("stale", "1 --continue"), ("stale", "recheck"), ("stale", "refresh --still-applies harmless"),
]


def load(case):
    sandbox = Sandbox()
    shutil.copytree(GOLDEN / "artifacts" / case / "work", sandbox.root, dirs_exist_ok=True)
    return sandbox


def help_pages(sandbox, command):
    text = sandbox.run(*command, "--help")[1]
    write(INTERFACE / "help" / ("-".join(["debate", *command]) + ".txt"), text)
    listed = text.partition("Commands:\n")[2].partition("\n\n")[0]
    for name in re.findall(r"^  (\w+)", listed, re.MULTILINE):
        if name != "help":
            help_pages(sandbox, [*command, name])


def events():
    """The first event of each kind, from a run that researches, consults and retries."""
    replies = iter(["No record."])

    def script(asked):
        if asked.turn != "Skeptic, round 1":
            return typical(asked)
        return [READ, CONSULT] if asked.tool_results == 0 else next(replies, typical(asked))

    sandbox = Sandbox(script)
    first = {}
    for event in sandbox.events("1", "--specialist", "architect"):
        first.setdefault(event["event"], event)
    write_json(INTERFACE / "events.json", json.loads(sandbox.portable(json.dumps(list(first.values())))))


def mcp():
    """The tool list, and a conversation that calls every tool but `debate_reply`."""
    sandbox = Sandbox(lambda asked: {**typical(asked), "question": "How many?"}
                      if asked.turn == "Skeptic, round 1" else typical(asked))
    client = Mcp(sandbox)
    write_json(INTERFACE / "mcp-tools.json", client.request("tools/list", {})["tools"])
    calls = []

    def call(tool, **arguments):
        result = client.call(tool, **arguments)
        sandbox.placeholders[result["debate_id"]] = "{{debate_id}}"
        calls.append(json.loads(sandbox.portable(json.dumps({"tool": tool, "arguments": arguments, "result": result}))))
        return result

    debate_id = call("debate_open", thread="queue", rounds=2, context="We tried cron.", specialists=[])["debate_id"]
    call("debate_confirm", debate_id=debate_id, text="yes")
    call("debate_round", debate_id=debate_id)
    call("debate_answer", debate_id=debate_id, id="Q1", text="Ten")
    call("debate_round", debate_id=debate_id, round=1)
    call("debate_round", debate_id=debate_id, round=9)
    call("debate_verdict", debate_id=debate_id)
    debate_id = call("debate_open", proposal="Drop the v1 API", format="versus")["debate_id"]
    call("debate_confirm", debate_id=debate_id, text="no")
    client.close()
    write_json(INTERFACE / "mcp-calls.json", calls)


def settings():
    sandbox = Sandbox()
    del sandbox.env["DEBATE_MODEL"], sandbox.env["DEBATE_BASE_URL"]
    for name in ("config.toml", "models.toml"):
        text = (GOLDEN / "settings" / name).read_text().replace("{{port}}", str(MODEL.server_port))
        write(sandbox.base / "home/.config/debate" / name, text)
    recorded = {"user": sandbox.record("doctor")}
    shutil.copy(GOLDEN / "settings/debate.toml", sandbox.root)
    recorded.update(workspace=sandbox.record("doctor"), run=sandbox.record())
    write_json(INTERFACE / "settings.json", recorded)


def generate():
    help_pages(Sandbox(), [])
    commands = [{"case": case, "command": command, **load(case).record(*command.split())} for case, command in COMMANDS]
    write_json(INTERFACE / "commands.json", commands)
    events()
    mcp()
    settings()
