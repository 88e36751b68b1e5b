"""Start with: python3 -m boxoffice.server PORT"""

import json
import sys
import threading
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import db, payments, seats, sessions
from .tickets import Tickets


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.respond()

    def do_POST(self):
        self.respond()

    def route(self, headers):
        tickets = self.server.tickets
        match self.command, self.path.strip("/").split("/"):
            case "GET", ["shows", show, "seats"]:
                return 200, {"free": seats.free(int(show))}
            case "POST", ["session"]:
                headers["Set-Cookie"] = f"buyer={sessions.start()}; HttpOnly; Secure; SameSite=Lax"
                return 201, {}
            case "POST", ["shows", show, "seats", seat]:
                return 201, {"hold": seats.hold(int(show), int(seat), self.buyer())}
            case "POST", ["holds", hold, "ticket"]:
                return 201, {"ticket": tickets.buy(int(hold), self.buyer(), self.card())}
            case "POST", ["tickets", number, "return"]:
                tickets.give_back(int(number), self.buyer())
                return 202, {}
        return 404, {"error": "not found"}

    def buyer(self):
        cookie = SimpleCookie(self.headers.get("Cookie", "")).get("buyer")
        return sessions.buyer_of(cookie.value if cookie else "")

    def card(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        if not isinstance(body, dict) or not isinstance(body.get("card"), str):
            raise ValueError("card is required")
        return body["card"]

    def respond(self):
        headers = {"Content-Type": "application/json"}
        try:
            status, body = self.route(headers)
        except PermissionError as error:
            status, body = 401, {"error": str(error)}
        except ValueError as error:
            status, body = 400, {"error": str(error)}
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


def main(port):
    db.migrate()
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    server.tickets = Tickets()
    threading.Thread(target=payments.refund_loop, daemon=True).start()
    server.serve_forever()


if __name__ == "__main__":
    main(int(sys.argv[1]))
