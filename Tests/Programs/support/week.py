"""Some days in the life of a door, written straight into its history."""

import math
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

from support.door import Door
from support.waiting import wait_until

MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR

# A door in this zone is in mid-afternoon whenever a test runs, and seldom in the browser's own zone.
HOURS_AHEAD = (15 - datetime.now(UTC).hour + 11) % 24 - 11
AFTERNOON = {"TZ": f"Etc/GMT{-HOURS_AHEAD:+d}"}

# For each of the last days, today's last: the hour at which each outing began, and its minutes.
Outings = list[list[tuple[float, int]]]


def add_days(door: Door, outings: dict[str, Outings]) -> None:
    """The door must run in AFTERNOON. It is dark and locked from 19:00 to 07:00. Only the last week has readings."""
    count = max(map(len, outings.values()))
    door.stop()
    now = int(time.time() * 1000)
    first_midnight = (now + HOURS_AHEAD * HOUR) // DAY * DAY - HOURS_AHEAD * HOUR - (count - 1) * DAY
    events = []
    for day in range(count):
        midnight = first_midnight + day * DAY
        events.append((midnight + 7 * HOUR, "decision", "unlocked", "clear", None, None))
        events.append((midnight + 19 * HOUR, "decision", "locked", "dark", None, None))
        for pet, days in outings.items():
            for hour, minutes in days[day]:
                left = midnight + int(hour * 60) * MINUTE
                events.append((left, "passage", None, None, "went-out", pet))
                events.append((left + minutes * MINUTE, "passage", None, None, "came-in", pet))
    with closing(sqlite3.connect(door.state_dir / "history.db")) as database, database:
        for moment in range(first_midnight + (count - 7) * DAY, now, MINUTE):
            days = (moment - first_midnight) / DAY
            sun = math.sin((days % 1 * 24 - 7) / 12 * math.pi)
            light = 60 + 900 / (1 + math.exp(-0.8 - 9 * sun))
            temperature = 12 + 6 * math.sin((days - 0.4) * 2 * math.pi) + 3 * math.sin(days * 1.3)
            database.execute(
                "INSERT OR IGNORE INTO readings VALUES (?, ?, ?, ?)", (moment, light, temperature, sun < 0)
            )
        database.executemany(
            "INSERT INTO events (time, kind, wanted, reason, alert, pet, text) VALUES (?, ?, ?, ?, ?, ?, 'light 412')",
            sorted((event for event in events if event[0] < now), key=lambda event: event[0]),
        )
    door.start()
    wait_until(lambda: door.run("stats").returncode == 0, "the days to be summed up")
