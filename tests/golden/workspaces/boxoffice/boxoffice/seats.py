import threading
import time

from . import db
from .config import settings

_lock = threading.Lock()


def free(show_id):
    shows = db.run("SELECT seat_count FROM shows WHERE id = ?", show_id)
    if not shows:
        raise ValueError("no such show")
    rows = db.run(
        "SELECT seat FROM holds WHERE show_id = ?"
        " AND (state = 'sold' OR (state = 'held' AND expires_at > ?))",
        show_id,
        time.time(),
    )
    taken = {row["seat"] for row in rows}
    return [seat for seat in range(1, shows[0]["seat_count"] + 1) if seat not in taken]


def hold(show_id, seat, buyer):
    with _lock:
        if seat not in free(show_id):
            raise ValueError("seat is taken")
        rows = db.run(
            "INSERT INTO holds (show_id, seat, buyer, expires_at) VALUES (?, ?, ?, ?) RETURNING id",
            show_id,
            seat,
            buyer,
            time.time() + settings.getint("seats", "hold_seconds"),
        )
    return rows[0]["id"]


def sell(hold_id, buyer):
    """Turn a live hold into a sale and return its price."""
    with _lock:
        rows = db.run(
            "UPDATE holds SET state = 'sold'"
            " WHERE id = ? AND buyer = ? AND state = 'held' AND expires_at > ? RETURNING show_id",
            hold_id,
            buyer,
            time.time(),
        )
    if not rows:
        raise ValueError("hold has expired")
    return db.run("SELECT price_cents FROM shows WHERE id = ?", rows[0]["show_id"])[0][0]


def release(hold_id):
    db.run("UPDATE holds SET state = 'released' WHERE id = ?", hold_id)
