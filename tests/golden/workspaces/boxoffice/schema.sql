PRAGMA journal_mode = WAL;

CREATE TABLE IF NOT EXISTS shows (
    id          INTEGER PRIMARY KEY,
    title       TEXT NOT NULL,
    seat_count  INTEGER NOT NULL,
    price_cents INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS holds (
    id         INTEGER PRIMARY KEY,
    show_id    INTEGER NOT NULL REFERENCES shows,
    seat       INTEGER NOT NULL,
    buyer      TEXT NOT NULL,
    state      TEXT NOT NULL DEFAULT 'held',
    expires_at REAL NOT NULL
);
CREATE INDEX IF NOT EXISTS holds_by_seat ON holds (show_id, seat);

CREATE TABLE IF NOT EXISTS tickets (
    number       INTEGER PRIMARY KEY,
    hold_id      INTEGER NOT NULL UNIQUE REFERENCES holds,
    card         TEXT NOT NULL,
    amount_cents INTEGER NOT NULL
);

CREATE TABLE IF NOT EXISTS refunds (
    ticket  INTEGER PRIMARY KEY REFERENCES tickets,
    paid_at REAL
);
