"""Whether a day's `history` slows down as days pile up."""

import contextlib
import sqlite3
import statistics
import time

import table
from contenders import Petdoord

MINUTE, DAY = 60_000, 86_400_000
EVENTS_A_DAY = 48
NOISE = 1.1


def fill(door: Petdoord, days: int) -> None:
    """Gives a stopped door that many days of history, in a database that it made itself."""
    door.start()
    door.ctl("history")
    door.stop()
    now = int(time.time() * 1000)
    with contextlib.closing(sqlite3.connect(door.state / "history.db")) as database, database:
        database.execute("DELETE FROM readings")
        database.executemany(
            "INSERT INTO readings VALUES (?, ?, 21.5, ?)",
            ((at, at % DAY * 1023 // DAY, at % DAY < DAY / 2) for at in range(now - days * DAY, now, MINUTE)),
        )
        database.executemany(
            "INSERT INTO events (time, kind, text, pet) VALUES (?, 'passage', 'Mia went out', 'Mia')",
            ((at,) for at in range(now - days * DAY, now, DAY // EVENTS_A_DAY)),
        )


def time_query(door: Petdoord) -> float:
    began = time.perf_counter()
    answer = door.ctl("history")
    took = time.perf_counter() - began
    assert answer.count("Mia went out") == EVENTS_A_DAY - 1, answer
    return took


def measure(runs: int) -> None:
    with Petdoord() as young, Petdoord() as old:
        for door, days in ((young, 40), (old, 400)):
            fill(door, days)
            door.start()
        results = [(time_query(young), time_query(old)) for _ in range(runs)]
    few, many = (statistics.median(own) * 1e3 for own in zip(*results, strict=True))
    table.row("`history` of a day, 40 days stored", "{:.1f} ms", [few])
    table.row("`history` of a day, 400 days stored", "{:.1f} ms", [many], "no slower, within 10%", many <= few * NOISE)
