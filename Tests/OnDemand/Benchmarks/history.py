"""Whether a day's `history` and a week's `stats` slow down as days pile up."""

import contextlib
import sqlite3
import statistics
import subprocess
import time

import table
from contenders import PROGRAMS, Petdoord

MINUTE, DAY = 60_000, 86_400_000
EVENTS_A_DAY = 48
NOISE = 1.1
PASSAGES = [("Mia went out", "went-out"), ("Mia came in", "came-in")]
DECISIONS = [("locked", "dark"), ("unlocked", "clear")]
# Pets are tracked only with flap switches. No chip has this label, so no real pin is claimed.
TRACKING = "[gpio]\nchip = absent\n[flap]\nout_gpio = 23\nin_gpio = 24\n[pet Mia]\n"


def fill(door: Petdoord, days: int) -> None:
    """Gives a stopped door that many days of history, in a database that it made itself."""
    door.start()
    door.ctl("history")
    door.stop()
    now = int(time.time() * 1000)
    with contextlib.closing(sqlite3.connect(door.state / "history.db")) as database, database:
        database.execute("DELETE FROM readings")
        database.execute("DELETE FROM checkpoints")
        database.executemany(
            "INSERT INTO readings VALUES (?, ?, 21.5, ?)",
            ((at, at % DAY * 1023 // DAY, at % DAY < DAY / 2) for at in range(now - days * DAY, now, MINUTE)),
        )
        database.executemany(
            "INSERT INTO events (time, kind, text, alert, pet) VALUES (?, 'passage', ?, ?, 'Mia')",
            ((at, *PASSAGES[n % 2]) for n, at in enumerate(range(now - days * DAY, now, DAY // EVENTS_A_DAY))),
        )
        database.executemany(
            "INSERT INTO events (time, kind, text, wanted, reason) VALUES (?, 'decision', 'Moving', ?, ?)",
            ((at, *DECISIONS[n % 2]) for n, at in enumerate(range(now - days * DAY, now, DAY // 2))),
        )


def catch_up(door: Petdoord) -> float:
    """Starts the door, and returns the seconds that summing up all its days took."""
    began = time.perf_counter()
    door.start()
    while subprocess.run([PROGRAMS / "petdoorctl", "--socket", door.socket, "stats"], capture_output=True).returncode:
        assert time.perf_counter() - began < 600, "the history was never summed up"
    return time.perf_counter() - began


def time_history(door: Petdoord) -> float:
    began = time.perf_counter()
    answer = door.ctl("history")
    took = time.perf_counter() - began
    assert answer.count("Mia went out") + answer.count("Mia came in") == EVENTS_A_DAY - 1, answer
    return took


def time_stats(door: Petdoord) -> float:
    began = time.perf_counter()
    answer = door.ctl("stats", "--since", "7d")
    took = time.perf_counter() - began
    assert f"Mia: {7 * EVENTS_A_DAY // 2 - 1} trips" in answer and "usually" in answer, answer
    return took


def measure(runs: int) -> None:
    with Petdoord(settings=TRACKING) as young, Petdoord(settings=TRACKING) as old:
        for door, days in ((young, 40), (old, 400)):
            fill(door, days)
            catch_up(door)
        for name, timed in (("`history` of a day", time_history), ("`stats` of a week", time_stats)):
            results = [(timed(young), timed(old)) for _ in range(runs)]
            few, many = (statistics.median(own) * 1e3 for own in zip(*results, strict=True))
            table.row(f"{name}, 40 days stored", "{:.1f} ms", [few])
            table.row(f"{name}, 400 days stored", "{:.1f} ms", [many], "no slower, within 10%", many <= few * NOISE)
