"""Measures petdoord beside the baselines. Scripts/bench runs it."""

import os
import platform
import re
import sys
from pathlib import Path

import asking
import history
import idle
import latency
import lifetime
import replay
import table
import together
import writes
from contenders import CORES, Floor, Petdoord, Python

PARTS = {"latency", "asking", "start", "idle", "together", "writes", "history", "lifetime", "replay"}


def print_load() -> None:
    load = os.getloadavg()[0]
    caveat = " The machine is busy, so the times and their verdicts mean little." if load > len(CORES) else ""
    print(f"\nLoad average: {load:.1f}.{caveat}")


def main(weather: Path, parts: set[str]) -> None:
    if not parts <= PARTS:
        sys.exit(f"usage: Scripts/bench [{'|'.join(sorted(PARTS))}]...")
    model = re.search(r"^(?:model name|Model)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    processor = model[1] if model else platform.machine()
    print(f"{processor}, {len(CORES)} cores, Linux {platform.release()}, Python {platform.python_version()}.")
    print_load()
    if parts & {"latency", "start", "idle"}:
        with Petdoord() as door, Python() as python, Floor() as floor:
            contenders = [door, python, floor]
            table.heading("Measure", *(each.name for each in contenders), "Target, at most", "")
            if "latency" in parts:
                latency.measure_commands(contenders, door, runs=11)
            if "start" in parts:
                latency.measure_start(contenders, runs=21)
            if "idle" in parts:
                idle.measure(contenders, door, seconds=60)
    if "asking" in parts:
        asking.measure(runs=11)
    if "together" in parts:
        together.measure(seconds=60)
        together.measure_alerts(runs=51)
    if parts & {"writes", "history", "lifetime"}:
        table.heading("Measure", "petdoord", "Target", "")
    if "writes" in parts:
        writes.measure()
    if "history" in parts:
        history.measure(runs=101)
    if "lifetime" in parts:
        lifetime.measure(runs=21)
    if "replay" in parts:
        replay.measure(weather)
    print_load()
    if table.missed:
        sys.exit(f"Targets missed: {'; '.join(table.missed)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), set(sys.argv[2:]) or PARTS)
