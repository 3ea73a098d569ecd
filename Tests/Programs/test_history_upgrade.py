"""A released history is converted while the door works, and neither a kill nor a full disk loses any of it."""

import contextlib
import json
import resource
import shutil
import sqlite3
import time

import pytest
from support.door import PROJECT, Door
from support.waiting import wait_until

RELEASED = PROJECT / "Tests/Programs/released/c162656/house"
COPIES, HOUR = 1500, 3_600_000


@pytest.fixture
def door(programs, tmp_path):
    """With a checkpoint for each hour of two months, each of which a trace has to show."""
    config = "[bluetooth]\nenabled = no\n[flap]\nout_gpio = 23\nin_gpio = 24\n[pet Mia]\n"
    door = Door(programs, tmp_path, config)
    shutil.copy(RELEASED / "state/history.db", door.state_dir)
    with history(door) as database, database:
        (state,) = database.execute("SELECT state FROM checkpoints").fetchone()
        for name in ("readings", "events", "checkpoints"):
            database.execute(f"DELETE FROM {name}")
        now = int(time.time() * 1000)
        rows = [(now - (n + 1) * HOUR, json.dumps(json.loads(state) | {"light": n})) for n in range(COPIES)]
        database.executemany("INSERT INTO checkpoints VALUES (?, 1, ?)", rows)
    return door


def history(door):
    return contextlib.closing(sqlite3.connect(door.state_dir / "history.db"))


def left_to_convert(door):
    with history(door) as database:
        names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
        if "bases" not in names:
            return COPIES
        with contextlib.suppress(sqlite3.OperationalError):
            return database.execute("SELECT count(*) FROM old_checkpoints").fetchone()[0]
        return 0


def assert_whole(door):
    wait_until(lambda: door.run("stats").returncode == 0, "the conversion", timeout=120)
    rows = [row for row in door.ctl("history", "--trace", "--since", "100d").splitlines() if ',"state ' in row]
    lights = [json.loads(row.partition(',"state ')[2][:-1].replace('""', '"')).get("light") for row in rows]
    assert lights[:COPIES] == list(range(COPIES))[::-1]


def test_kills_on_the_way_lose_nothing(door):
    left = [COPIES]
    for _ in range(3):
        door.start()
        wait_until(lambda: left_to_convert(door) < max(left[-1], 1), "some progress")
        door.kill()
        left.append(left_to_convert(door))
    assert 0 < left[1] < COPIES, "no kill came in the middle"
    door.start()
    door.ctl("lock")
    door.wait_for(latch="locked")
    assert_whole(door)


def test_a_full_disk_on_the_way_loses_nothing(door):
    door.start()
    # The state file still fits, and the history can write nothing more.
    resource.prlimit(door.process.pid, resource.RLIMIT_FSIZE, (8192, resource.RLIM_INFINITY))
    door.wait_for(faults=["storage"])
    assert left_to_convert(door) > 0
    door.ctl("lock")
    door.wait_for(latch="locked")
    resource.prlimit(door.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert_whole(door)
    door.wait_for(faults=[])
