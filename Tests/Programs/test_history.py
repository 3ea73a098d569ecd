"""History, and replaying it under other settings."""

import json
import os
import pty
import sqlite3
import subprocess
import time

NAME = 'Sir "Tom", Jr; \'2'
CONFIG = f"[bluetooth]\nenabled = no\n[flap]\nout_gpio = 23\nin_gpio = 24\n[pet {NAME}]\n"


def test_commands_and_decisions_outlast_a_restart_with_names_intact(start_door):
    door = start_door(CONFIG)
    door.ctl("pet", NAME, "out")
    assert f"Warning: {NAME} is outside" in door.ctl("lock")
    door.wait_for(latch="locked")
    door.restart()
    events = [json.loads(line) for line in door.ctl("history", "--json").splitlines()]
    commands = [event for event in events if event["kind"] == "command"]
    assert [event["text"].split(": ", 1)[1] for event in commands] == [f"pet {NAME} out", "lock"]
    assert all(event["origin"].startswith("user ") for event in commands)
    assert [event["reason"] for event in events if event["kind"] == "decision"] == ["clear", "manual"]
    replayed = door.run("replay", "-", "--config", door.config, input=door.ctl("history", "--trace"))
    assert replayed.stdout.splitlines()[-1].endswith(",locked,manual")


def test_last_week_is_drawn_and_replayed_with_other_settings(start_door, tmp_path):
    door = start_door(CONFIG)
    door.ctl("history")
    door.stop()
    now = int(time.time())
    with sqlite3.connect(door.state_dir / "history.db") as database:
        for minute in range(1, 6 * 1440):
            is_night = 360 <= minute % 1440 < 1080
            row = ((now - minute * 60) * 1000, 500 if is_night else 900, 12, is_night)
            database.execute("INSERT OR REPLACE INTO readings VALUES (?, ?, ?, ?)", row)
    database.close()
    door.start()
    locked = next(line for line in door.ctl("history").splitlines() if line.startswith("locked"))
    assert 31 <= locked.count("█") <= 33 and locked.endswith("·" * 15)

    other = tmp_path / "new.conf"
    other.write_text("[light]\nthreshold = 400\n")
    trace = door.ctl("history", "--trace")
    nights = [door.run("replay", "-", "--config", config, input=trace).stdout for config in (door.config, other)]
    assert [output.count("locked,dark") for output in nights] == [6, 0]


def test_a_bad_trace_is_65_and_names_its_line(programs, tmp_path):
    trace = tmp_path / "bad.csv"
    trace.write_text("time,light (raw)\n2026-03-01T17:00Z,900\n2026-03-01T16:00Z,900\n")
    result = programs.run("petdoorctl", "replay", trace, "--config", "/dev/null")
    assert result.returncode == 65 and f"{trace}:3: " in result.stderr


def test_replay_streams_and_shows_progress_only_on_a_terminal(programs):
    ours, theirs = pty.openpty()
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": theirs, "bufsize": 1}
    replay = programs.spawn("petdoorctl", "replay", "-", "--config", "/dev/null", env={"TZ": "UTC"}, **options)
    replay.stdin.write("time,light (raw)\n2026-03-01T17:00Z,900\n")
    assert replay.stdout.readline() == "time,latch,reason\n"
    os.set_blocking(ours, False)
    shown = b""
    for _ in range(1_000_000):
        replay.stdin.write("2026-03-02T17:00Z,900\n")
        try:
            shown = os.read(ours, 100)
            break
        except BlockingIOError:
            continue
    assert shown.startswith(b"\rReplaying 2026-03-0")
    os.close(ours)
    os.close(theirs)
