import itertools

from . import db, payments, seats


class Tickets:
    def __init__(self):
        last = db.run("SELECT coalesce(max(number), 100000) FROM tickets")[0][0]
        self._numbers = itertools.count(last + 1)

    def buy(self, hold_id, buyer, card):
        price = seats.sell(hold_id, buyer)
        try:
            payments.charge(card, price)
        except OSError:
            seats.release(hold_id)
            raise ValueError("payment failed") from None
        number = next(self._numbers)
        db.run("INSERT INTO tickets VALUES (?, ?, ?, ?)", number, hold_id, card, price)
        return number

    def give_back(self, number, buyer):
        rows = db.run(
            "SELECT hold_id FROM tickets JOIN holds ON holds.id = hold_id"
            " WHERE number = ? AND buyer = ?",
            number,
            buyer,
        )
        if not rows:
            raise ValueError("no such ticket")
        db.run("INSERT OR IGNORE INTO refunds (ticket) VALUES (?)", number)
        seats.release(rows[0]["hold_id"])
