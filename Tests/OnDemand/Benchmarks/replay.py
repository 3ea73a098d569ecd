"""`replay` over years of weather: its cost, and its moves beside those of the Arduino's rule."""

import datetime
import math
import os
import random
import re
import resource
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import table
from contenders import PROGRAMS, WORK

ARDUINO = "[light]\ndark_delay = 0\nlight_delay = 0\n[temperature]\ndelay = 0\nmargin = 0\n"
NOISE = 1.1


@dataclass
class Outcome:
    seconds: float
    megabytes: float
    moves: int
    undone: int


def replay(trace: Path, settings: str = "") -> Outcome:
    config, usage = WORK / "replay.conf", WORK / "usage"
    config.write_text(settings)
    # A child of this process would report this process's peak memory as its own.
    timed = ["/usr/bin/time", "--format=%U %S %M", f"--output={usage}"]
    command = [*timed, PROGRAMS / "petdoorctl", "replay", trace, "--config", config]
    summary = subprocess.run(command, check=True, capture_output=True, text=True, env={"TZ": "UTC"}).stderr
    user, system, kibibytes = map(float, usage.read_text().split())
    moves, undone = map(int, re.search(r"(\d+) moves, (\d+) undone", summary).groups())
    return Outcome(user + system, kibibytes * 1024 / 1e6, moves, undone)


def cpu_seconds(*command: str | Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, capture_output=True, env=os.environ | {"TZ": "UTC"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_awk(trace: Path) -> float:
    """CPU seconds for about the least that can be done with such a file."""
    return cpu_seconds("mawk", "-F,", "{l+=$2;t+=$3}", trace)


class Household:
    """Pets that each go out five times a day and ask back in by tag, and two configs to compare on them."""

    TRIPS_A_DAY = 5

    def __init__(self, pets: int, trips: int) -> None:
        self.tags = [f"0F00A1B2{number:02X}" for number in range(pets)]
        self.trace, self.config, self.other = (WORK / f"{pets}-pets{end}" for end in (".csv", ".conf", "-other.conf"))
        settings = "[flap]\nout_gpio = 5\nin_gpio = 6\n[rfid]\ndevice = /dev/serial0\n"
        settings += "".join(f"[pet Cat{number}]\ntag = {tag}\n" for number, tag in enumerate(self.tags))
        self.config.write_text(settings)
        self.other.write_text(settings + "[light]\ndark_delay = 30m\n")
        dice, start = random.Random(1), datetime.datetime(2025, 1, 1)
        rows = [
            f"{start + datetime.timedelta(days=day, seconds=second):%Y-%m-%dT%H:%M:%SZ},{event}"
            for day in range(trips // pets // self.TRIPS_A_DAY)
            for second, event in self._one_day(dice)
        ]
        self.events = len(rows)
        self.trace.write_text("\n".join(["time,event", *rows, ""]))

    def _one_day(self, dice: random.Random) -> list[tuple[int, str]]:
        """Seconds from midnight, and what happens then. Some pets come home after dusk, to a locked door."""
        events = [(5 * 3600, "light 900"), (19 * 3600, "light 100")]
        for trip in range(self.TRIPS_A_DAY):
            # Each pet has ten seconds of every three minutes to itself, so that no two meet at the flap.
            for number, tag in enumerate(self.tags):
                leaves = 6 * 3600 + trip * 3 * 3600 + dice.randrange(15) * 180 + number * 10
                returns = leaves + dice.randrange(1, 40) * 180
                events += [(leaves, "out"), (returns, f"tag {tag}"), (returns + 2, "in")]
        return sorted(events)

    def microseconds_an_event(self) -> float:
        command = [PROGRAMS / "petdoorctl", "replay", self.trace, "--config", self.config, "--compare", self.other]
        return cpu_seconds(*command) / self.events * 1e6


def measure_comparison() -> None:
    # Both make as many trips, so that starting the program counts for as little in each.
    households = [Household(pets, trips=8000) for pets in (1, 16)]
    runs = [[each.microseconds_an_event() for each in households] for _ in range(5)]
    one, many = costs = [statistics.median(own) for own in zip(*runs, strict=True)]
    table.heading("`replay --compare`", "1 pet", "16 pets", "Target, at most", "")
    table.row("CPU time for each event", "{:.0f} µs", costs, f"2 × one pet (is {many / one:.2f})", many <= 2 * one)


def made_up_year() -> str:
    """A row a minute of days, seasons and noise."""
    dice, start = random.Random(1), datetime.datetime(2025, 1, 1)
    rows = ["time,light,temperature"]
    for minute in range(365 * 1440):
        day, season = -math.cos(minute / 1440 * math.tau), -math.cos(minute / 1440 / 365 * math.tau)
        light = min(max(700 + 1500 * day + dice.gauss(0, 40), 0), 1023)
        celsius = round(2 * (15 + 14 * season + 6 * day + dice.gauss(0, 0.2))) / 2
        rows.append(f"{start + datetime.timedelta(minutes=minute):%Y-%m-%dT%H:%M:%SZ},{light:.0f},{celsius}")
    return "\n".join(rows) + "\n"


def write_traces(text: str) -> tuple[Path, Path]:
    header, rows = text.split("\n", 1)
    year, decade = WORK / "year.csv", WORK / "decade.csv"
    year.write_text(text)
    with decade.open("w") as file:
        print(header, file=file)
        for number in range(10):
            file.write(rows.replace(rows[:5], f"{int(rows[:4]) + number}-"))
    return year, decade


def real_year(weather: Path) -> str:
    command = [sys.executable, weather / "to-trace", weather / "greensboro.csv"]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def measure(weather: Path) -> None:
    is_real = (weather / "to-trace").exists()
    if not is_real:
        print(f"\nThere is no weather in {weather} (PETDOOR_WEATHER names another place), so the year is made up.")
    year, decade = write_traces(real_year(weather) if is_real else made_up_year())
    # Taking turns exposes all of them to the same noise.
    ones, tens, awks = zip(*((replay(year), replay(decade), time_awk(year)) for _ in range(5)), strict=True)
    one, ten = (sorted(runs, key=lambda outcome: outcome.seconds)[2] for runs in (ones, tens))
    awk, arduino = statistics.median(awks), replay(year, ARDUINO)
    table.heading("`replay`", "1 year", "10 years", "Target", "")
    is_linear, is_flat = ten.seconds <= one.seconds * 10 * NOISE, ten.megabytes <= one.megabytes * NOISE
    table.row("CPU time", "{:.2f} s", [one.seconds, ten.seconds], "linear, within 10%", is_linear)
    table.row("mawk's", "{:.2f} s", [awk, None], f"2.5 × mawk (is {one.seconds / awk:.2f})", one.seconds <= 2.5 * awk)
    table.row("Peak resident memory", "{:.1f} MB", [one.megabytes, ten.megabytes], "flat, within 10%", is_flat)
    table.heading("In that year" if is_real else "In a made-up year", "Defaults", "Arduino's rule")
    table.line("Moves", str(one.moves), str(arduino.moves))
    table.line("Moves undone within five minutes", str(one.undone), str(arduino.undone))
    measure_comparison()
