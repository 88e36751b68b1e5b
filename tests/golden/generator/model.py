"""A scripted Chat Completions model on loopback, which answers the released prompts."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CACHE = {"source": "cache.conf", "quote": "maxmemory-policy allkeys-lru"}
CODE = {"source": "src/mailer.py", "quote": "retry_count = 2*3  # no check of order.__sent__"}
INVENTED = {"source": "cache.conf", "quote": "appendonly yes"}
CONSULT = ("consult", {"specialist": "operations-reviewer", "question": "Is LRU safe?"})
READ = ("read", {"path": "cache.conf"})
REFUSE = object()


class Asked:
    """One request: whose turn it is, the schema of its record, and how many tool results it has."""

    def __init__(self, prompt, tool_results=0):
        self.prompt = prompt
        self.tool_results = tool_results
        self.turn = prompt.rpartition("# Your turn: ")[2].splitlines()[0]
        self.schema = json.loads(prompt.rpartition("```json\n")[2].splitlines()[0])

    def wants(self, field):
        return field in self.schema["properties"]

    def text(self, fields):
        record = filled(self.schema, "")
        record.update({name: value for name, value in fields.items() if self.wants(name)})
        prose = f"Released words of {self.turn}.\n\n- Keep `a[i] * 2` under 5 < 6 & snake_case."
        return f"{prose}\n\n```json\n{json.dumps(record)}\n```"


def filled(schema, name):
    """A valid value that raises, changes and asks nothing."""
    kind = schema.get("type")
    if not isinstance(kind, str) or kind == "null":
        return None
    if "enum" in schema:
        return schema["enum"][0]
    if kind == "object":
        return {key: filled(field, key) for key, field in schema["properties"].items()}
    if kind == "array":
        if name in ("strengths", "next_steps", "cruxes", "weak_points", "caveats"):
            return [filled(schema["items"], name)]
        return [filled(schema["items"], name)] * 2 if schema["items"] == {"type": "string"} else []
    return True if kind == "boolean" else "Released " + name.replace("_", " ")


def concern(title, severity, *evidence):
    return {"title": title, "why": "Old keys are evicted when memory fills.", "severity": severity,
            "settled_when": "The queue cannot be evicted.", "evidence": list(evidence)}


def ruling(concern_id, status, duplicate_of=None):
    return {"concern": concern_id, "status": status, "reason": f"It is {status}.",
            "duplicate_of": duplicate_of, "severity": None}


def claim(text, finding, evidence):
    return {"claim": text, "finding": finding, "reason": "Seen.", "evidence": [evidence]}


def typical(asked):
    """A record's fields, or a list of tool calls. C1 stays open, C2 is addressed, C3 resolved and C4 a duplicate."""
    if asked.turn in ("Skeptic, round 1", "Adversary, round 1"):
        return {"concerns": [concern("The cache can drop queued receipts", "blocker", CACHE),
                             concern("A retry mails the receipt twice", "major", CODE, INVENTED),
                             concern("The worker has no owner", "minor"),
                             concern("Eviction loses mail", "major", CACHE)]}
    if asked.turn == "Proponent (refined), round 1":
        return {"changes": [{"concerns": ["C2"], "change": "Key each mail by its `order_id`."}]}
    if asked.turn == "verifier":
        return {"claims": [claim("The cache evicts keys", "Supported", CACHE),
                           claim("The cache is durable", "Supported", INVENTED),
                           claim("Nothing is sent twice", "Disputed", CODE)]}
    if asked.wants("priority") and "The worker has no owner" in asked.prompt:
        rulings = [ruling("C3", "resolved"), ruling("C4", "duplicate", "C1")]
        if "Key each mail" in asked.prompt:
            rulings.append(ruling("C2", "addressed"))
        return {"rulings": rulings, "next_steps": ["Give the queue its own server", "Key the mails"]}
    return {"evidence": [CACHE]}


def stream(asked, said):
    if isinstance(said, list):
        calls = [{"index": index, "id": f"call_{index}", "type": "function",
                  "function": {"name": name, "arguments": json.dumps(arguments)}}
                 for index, (name, arguments) in enumerate(said)]
        delta, finish = {"tool_calls": calls}, "tool_calls"
    else:
        delta, finish = {"content": said if isinstance(said, str) else asked.text(said)}, "stop"
    chunks = [{"choices": [{"index": 0, "delta": delta}]},
              {"choices": [{"index": 0, "delta": {}, "finish_reason": finish}]},
              {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}}]
    return "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["content-length"])))["messages"]
        prompt = "\n".join(message["content"] for message in messages if message["role"] in ("system", "user"))
        if "```json\n" not in prompt:
            return self.send(200, "text/event-stream", stream(None, "OK"))
        asked = Asked(prompt, sum(message["role"] == "tool" for message in messages))
        said = self.server.script(asked)
        if said is REFUSE:
            return self.send(401, "application/json", '{"error": {"message": "bad key"}}')
        self.send(200, "text/event-stream", stream(asked, said))

    def send(self, status, content_type, body):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def serve():
    """Starts the model. Set `script` on the result to change what it says."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.script = typical
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server
