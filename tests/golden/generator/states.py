"""State folders of debates that were cut off, or that wait for someone."""

import json
import threading
from pathlib import Path

from model import READ, REFUSE, Asked, concern, typical
from sandbox import GOLDEN, Mcp, Sandbox

NEVER = threading.Event()


def store(name, sandbox, command, **facts):
    """The session's folder and lock are named by digests of `place`, so the tests work them out again."""
    [folder] = sandbox.runs.iterdir()
    session = json.loads((folder / "session.json").read_text())
    place = session["thread_dir"] or f"{sandbox.root} {session['opening']['subject']['fingerprint']}"
    sandbox.placeholders.update({folder.name: "{{key}}", session["lock"]: "{{lock}}"})
    facts = {"command": command, "session": {"id": session["id"], "place": place, "format": "pressure"}, **facts}
    sandbox.store(GOLDEN / "states" / name, facts, with_state=True)


def killed_in_turn(command, turn, tool_calls=()):
    """Kills the run while `turn` waits for the reply that follows its tool calls."""
    reached = threading.Event()

    def script(asked):
        if asked.turn != turn:
            return typical(asked)
        if asked.tool_results < len(tool_calls):
            return list(tool_calls)
        reached.set()
        NEVER.wait()

    sandbox = Sandbox(script)
    process = sandbox.start(*command)
    assert reached.wait(timeout=120), command
    process.kill()
    process.communicate()
    return sandbox


def with_unsaved_turn(command):
    """The proponent fails, so the architect's turn in the same wave reaches only the journal."""

    def script(asked):
        if asked.turn == "Architect, round 1":
            return {"concerns": [concern("The queue shares a server", "major")]}
        return REFUSE if asked.turn == "Proponent, round 1" else typical(asked)

    sandbox = Sandbox(script)
    sandbox.run(*command, exits=4)
    assert any(sandbox.runs.glob("*/journal/*/*.json"))
    assert "Architect, round 1" not in (sandbox.root / sandbox.artifact()).read_text()
    return sandbox


def relay(sandbox, turn):
    asked = Asked(Path(sandbox.root, turn["prompt_file"]).read_text())
    return sandbox.events("reply", turn["id"], stdin=asked.text(typical(asked)), exits=3)[-1]


def generate():
    store("mid-turn", killed_in_turn(["1"], "Skeptic, round 1", [READ]), ["1"])

    command = ["1", "--specialist", "architect"]
    store("journaled-turn", with_unsaved_turn(command), command)

    command = ["1", "--proposal", "Drop the v1 API, which saves 2*3 hours."]
    store("draft", killed_in_turn(command, "Proponent (refined), round 1"), command)

    command = ["1", "--model", "relay", "--yes"]
    sandbox = Sandbox()
    waiting = sandbox.events(*command, exits=3)[-1]
    while waiting["pending"][0]["role"] != "skeptic":
        waiting = relay(sandbox, waiting["pending"][0])
    turn = waiting["pending"][0]
    asked = Asked(Path(sandbox.root, turn["prompt_file"]).read_text())
    store("relay", sandbox, command, pending=turn["id"], reply=asked.text(typical(asked)))

    command = ["1", "--hosted"]
    sandbox = Sandbox()
    store("unconfirmed", sandbox, command, pending=sandbox.events(*command, exits=3)[-1]["confirm"]["id"])

    sandbox = Sandbox()
    client = Mcp(sandbox)
    client.call("debate_round", debate_id=client.call("debate_open", rounds=2, yes=True)["debate_id"])
    client.close()
    store("mcp-held", sandbox, ["2"])
