"""What 400 days of a large household's history cost: in time, in memory and on the disk."""

import contextlib
import json
import os
import sqlite3
import statistics
import subprocess
import time
from pathlib import Path

import table
from contenders import PROGRAMS, Petdoord, counters
from history import catch_up

DAY = 86_400_000
PETS, DAYS, RECORDED_DAYS = 16, 400, 2
HOUSE = "[gpio]\nchip = absent\n[flap]\nout_gpio = 23\nin_gpio = 24\n[rfid]\ndevice = /dev/absent\n" + "".join(
    f"[pet Cat {number}]\ntag = 0F00A1B2{number:02X}\n" for number in range(PETS)
)
EVENT = "kind, text, wanted, reason, fault, origin, alert, pet, trace, ends"


def fill(door: Petdoord, trips: int) -> None:
    """The real service lives a few days in virtual time, and those are repeated, as if it had never been restarted."""
    record = [os.environ["RECORD_DAYS"], door.config, door.state, RECORDED_DAYS, trips]
    subprocess.run(list(map(str, record)), check=True, capture_output=True)
    with contextlib.closing(sqlite3.connect(door.state / "history.db")) as database, database:
        database.execute("DELETE FROM events WHERE kind = 'service'")
        for name in ("readings", "events", "checkpoints", "bases"):
            database.execute(f"CREATE TEMP TABLE lived_{name} AS SELECT * FROM {name}")
            database.execute(f"DELETE FROM {name}")
        for days_ago in range(DAYS - RECORDED_DAYS, -1, -RECORDED_DAYS):
            shift = days_ago * DAY
            database.executescript(f"""
                INSERT OR IGNORE INTO readings SELECT time - {shift}, light, temperature, locked FROM lived_readings;
                INSERT INTO events (time, {EVENT}) SELECT time - {shift}, {EVENT} FROM lived_events ORDER BY id;
                INSERT OR IGNORE INTO bases SELECT time - {shift}, state FROM lived_bases;
                INSERT OR IGNORE INTO checkpoints
                    SELECT time - {shift}, 0, outline, base - {shift}, state FROM lived_checkpoints;
                """)
        database.execute("UPDATE progress SET summed_until = 0")


def ask(door: Petdoord, *words: str) -> tuple[float, bytes]:
    began = time.perf_counter()
    answer = subprocess.run([PROGRAMS / "petdoorctl", "--socket", door.socket, *words], check=True, capture_output=True)
    return time.perf_counter() - began, answer.stdout


def peak_memory(door: Petdoord, trips: int) -> float:
    """Since its start, and so with the summing up, and after the largest answers that anyone can ask for."""
    ask(door, "stats", "--since", f"{DAYS}d")
    pets = json.loads(ask(door, "stats", "--since", f"{DAYS}d", "--json")[1])["pets"]
    counted = sum(pet["total"]["trips"] for pet in pets), sum(len(pet["outings"]) for pet in pets)
    assert all(0.97 < count / (PETS * DAYS * trips) < 1.03 for count in counted), counted
    return counters(door.proc("status"))["VmHWM"] * 1024 / 1e6


def size_on_disk(state: Path) -> float:
    return sum(file.stat().st_size for file in state.glob("history.db*")) / 1e6


def measure(runs: int) -> None:
    with Petdoord(settings=HOUSE) as door:
        fill(door, trips=5)
        table.row("Summing up 400 days of 16 pets", "{:.1f} s", [catch_up(door)])
        results = [[ask(door, "stats", "--since", since)[0] for since in ("7d", f"{DAYS}d")] for _ in range(runs)]
        week, year = (statistics.median(own) * 1e3 for own in zip(*results, strict=True))
        table.row("`stats` of a week, 16 pets", "{:.1f} ms", [week])
        table.row("`stats` of 400 days", "{:.1f} ms", [year], f"5 × a week (is {year / week:.2f})", year <= 5 * week)
        peak = peak_memory(door, trips=5)
        table.row("The daemon's peak memory", "{:.1f} MB", [peak], "48 MB", peak <= 48)
        size = size_on_disk(door.state)
        table.row("That history on disk", "{:.1f} MB", [size], "60 MB", size <= 60)
        results = [
            [ask(door, "history", "--trace", "--since", f"{days}d")[0] for days in (50, 100, 200)] for _ in range(3)
        ]
        short, middle, long = (statistics.median(own) for own in zip(*results, strict=True))
        table.row("`history --trace` of 50 days", "{:.2f} s", [short])
        table.row("Of 100 days", "{:.2f} s", [middle])
        table.row("Of 200 days", "{:.2f} s", [long], "linear, within 10%", long <= 4 * short * 1.1)
    with Petdoord(settings=HOUSE) as door:
        fill(door, trips=50)
        catch_up(door)
        peak = peak_memory(door, trips=50)
        table.row("Peak memory at ten times the trips", "{:.1f} MB", [peak], "48 MB", peak <= 48)
