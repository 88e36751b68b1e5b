"""A scratch workspace and home in which the released binary runs, and how they are stored as a case."""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import model

GOLDEN = Path(__file__).resolve().parent.parent
BINARY = Path(sys.argv[1]).resolve()
MODEL = model.serve()
SCRATCH = tempfile.TemporaryDirectory()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def write_json(path, value):
    write(path, json.dumps(value, indent=1, ensure_ascii=False) + "\n")


class Sandbox:
    def __init__(self, script=model.typical, workspace="queue"):
        MODEL.script = script
        self.workspace = workspace
        self.base = Path(tempfile.mkdtemp(dir=SCRATCH.name)).resolve()
        self.root = self.base / "work"
        self.runs = self.base / "home/.local/state/debate/runs"
        shutil.copytree(GOLDEN / "workspaces" / workspace, self.root)
        (self.base / "home").mkdir()
        self.placeholders = {str(self.base): "{{base}}", f":{MODEL.server_port}/": ":{{port}}/"}
        self.env = {"HOME": str(self.base / "home"), "PATH": str(self.base / "bin"), "DEBATE_RETRY_BASE_MS": "1",
                    "DEBATE_MODEL": "compatible:scripted",
                    "DEBATE_BASE_URL": f"http://127.0.0.1:{MODEL.server_port}/v1"}

    def start(self, *args):
        return subprocess.Popen(["debate", *args], executable=BINARY, cwd=self.root, env=self.env, text=True,
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *args, exits=0, stdin=""):
        """`exits=None` accepts any exit code."""
        process = self.start(*args)
        stdout, stderr = process.communicate(stdin, timeout=120)
        assert exits in (None, process.returncode), (args, process.returncode, stdout, stderr)
        return process.returncode, stdout

    def events(self, *args, **options):
        return [json.loads(line) for line in self.run(*args, "--json", **options)[1].splitlines()]

    def record(self, *args):
        code, stdout = self.run(*args, "--json", exits=None)
        return {"exit": code, "json": json.loads(self.portable(stdout.splitlines()[-1]))}

    def edit(self, path, old, new):
        text = (self.root / path).read_bytes().decode()
        assert old in text, (old, text)
        write(self.root / path, text.replace(old, new, 1))

    def artifact(self):
        found = [*self.root.glob("threads/*/artifacts/*.md"), *self.root.rglob("*.debate.md")]
        return str(found[0].relative_to(self.root)) if found else None

    def portable(self, text):
        for local, placeholder in self.placeholders.items():
            text = text.replace(local, placeholder)
        return text

    def store(self, folder, facts, with_state=False):
        """Stores the files that differ from the shared workspace, and `facts` as case.json."""
        shared = GOLDEN / "workspaces" / self.workspace
        files = [*self.root.rglob("*"), *(self.runs.rglob("*") if with_state else [])]
        spoken = set()
        for path in filter(Path.is_file, files):
            relative = path.relative_to(self.base)
            original = shared.joinpath(*relative.parts[1:])
            if original.is_file() and original.read_bytes() == path.read_bytes():
                continue
            text = path.read_bytes().decode()
            spoken.update(re.findall(r"Released words of ([\w (),]+, round \d)", text))
            # A stored .gitignore would hide its neighbours from git.
            write(folder / self.portable(str(relative)).replace("/.", "/dot-"), self.portable(text))
        facts = {"workspace": self.workspace, "artifact": self.artifact(), "spoken": sorted(spoken), **facts}
        write_json(folder / "case.json", json.loads(self.portable(json.dumps(facts))))


class Mcp:
    """A bare client of `debate mcp`."""

    def __init__(self, sandbox, *flags):
        self.server = sandbox.start("mcp", *flags)
        client = {"name": "generator", "version": "1"}
        self.request("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        self.send({"method": "notifications/initialized"})

    def send(self, message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.server.stdin, flush=True)

    def request(self, method, params):
        self.send({"id": 1, "method": method, "params": params})
        return json.loads(self.server.stdout.readline())["result"]

    def call(self, tool, **arguments):
        return self.request("tools/call", {"name": tool, "arguments": arguments})["structuredContent"]

    def close(self):
        self.server.communicate(timeout=120)
