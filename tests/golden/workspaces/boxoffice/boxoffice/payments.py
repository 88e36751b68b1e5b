"""Money in and out. A card is the gateway's token for it, never its number."""

import json
import logging
import time
from urllib.request import Request, urlopen

from . import db
from .config import settings


def _post(path, card, cents):
    request = Request(
        settings["payments"]["url"] + path,
        json.dumps({"card": card, "cents": cents}).encode(),
        {"Content-Type": "application/json"},
    )
    urlopen(request, timeout=settings.getint("payments", "timeout_seconds")).close()


def charge(card, cents):
    _post("/charges", card, cents)


def pay_refunds():
    due = db.run(
        "SELECT ticket, card, amount_cents FROM refunds"
        " JOIN tickets ON number = ticket WHERE paid_at IS NULL"
    )
    for refund in due:
        _post("/credits", refund["card"], refund["amount_cents"])
        db.run("UPDATE refunds SET paid_at = ? WHERE ticket = ?", time.time(), refund["ticket"])


def refund_loop():
    interval = settings.getint("refunds", "interval_seconds")
    while True:
        time.sleep(interval - time.time() % interval)
        try:
            pay_refunds()
        except Exception:
            logging.exception("could not pay refunds")
