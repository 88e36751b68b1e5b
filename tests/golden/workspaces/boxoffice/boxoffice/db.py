import sqlite3
from contextlib import closing

from .config import ROOT, settings


def connect():
    path = ROOT / settings["database"]["path"]
    connection = sqlite3.connect(path, timeout=5, isolation_level=None)
    connection.row_factory = sqlite3.Row
    connection.execute("PRAGMA foreign_keys = ON")
    return connection


def migrate():
    with closing(connect()) as connection:
        connection.executescript((ROOT / "schema.sql").read_text())


def run(sql, *values):
    """Run one statement and return its rows."""
    with closing(connect()) as connection:
        return connection.execute(sql, values).fetchall()
