"""A door with house rules and every sensor, and the files that it leaves: state, backup, alerts and a trace."""

import json
import shutil
import time
from pathlib import Path
from typing import Any

from support.companion import Companion
from support.door import Door, Programs
from support.receivers import Webhook
from support.released import what_is_stored, write_json
from support.waiting import wait_until

MIA, TOM, KIT = "0F00A1B2C3", "0F00A1B2C4", "0F00A1B2C5"
CONFIG = f"""[bluetooth]
enabled = no
[flap]
out_gpio = 23
in_gpio = 24
settle_time = 100ms
[rfid]
device = /dev/serial0
inside_device = /dev/ttyUSB0
open_time = 2s
[outside]
gpio = 26
[web]
listen = 127.0.0.1:8080
host = petdoor.local
[pet Mia]
tag = {MIA}
[pet Tom]
tag = {TOM}
[pet Kit]
tag = {KIT}
"""


def notify_section(hook: Webhook) -> str:
    return f"[notify]\nurl = {hook.url}\nformat = json\n"


def start_notifier(programs: Programs, door: Door) -> Companion:
    notifier = Companion(programs, door, "petdoor-notify", "--state-dir", door.directory / "notify")
    door.wait_for(alerts=lambda alerts: alerts["via"] == ["petdoor-notify"])
    return notifier


def pets_with_unread_tags(door: Door) -> list[str]:
    return [warning.partition("'s tag")[0] for warning in door.status()["warnings"] if "'s tag" in warning]


def live_and_store(programs: Programs, door: Door, hook: Webhook, folder: Path) -> None:
    """Leaves Mia out, Kit indoor, Tom's tag unread and keep-in on, with alerts waiting in both programs.

    Nothing that it sets has an end. It also locks the door by hand, because only behind a locked bolt are the
    whereabouts still certain after years of downtime.
    """
    folder.mkdir()
    hook.status = 500
    notifier = start_notifier(programs, door)
    door.wait_for(latch="unlocked")
    for count in 1, 2, 3:
        door.ctl("pet", "Tom", "out")
        door.sim("in")
        door.wait_for_log("Tom came in", count)
    door.wait_for(faults=["reader"])
    # This read shows that the reader works, so that only Tom's tag is left in question.
    door.sim(f"tag {MIA}")
    door.wait_for(faults=[], pets=lambda pets: pets[0]["where"] == "out")
    door.sim("tag 0000000001")
    backlog = door.directory / "notify/backlog.json"
    wait_until(lambda: backlog.exists() and "Unknown tag" in backlog.read_text(), "the alert in the backlog")
    notifier.stop()

    tokens = {
        name: door.ctl("invite", name, *flags).split()[-1].partition("#")[2]
        for name, *flags in (["Owner"], ["Sitter", "--guest"], ["Former"])
    }
    for command in "set light.margin 7", "pet Kit indoor", "keep-in", "lock":
        door.ctl(*command.split())
    door.wait_for(latch="locked")
    door.wait_for_log("no way in")
    door.sim("tag 0000000002")
    door.wait_for_log("Unknown tag 0000000002")
    # The backup keeps a phone that the door itself has forgotten.
    in_backup = what_is_stored(door)
    door.ctl("backup", door.directory / "door.backup")
    door.ctl("forget", "Former")

    door.restart()
    door.wait_for(latch="locked", faults=[])
    stored = what_is_stored(door)
    assert pets_with_unread_tags(door) == ["Tom"]
    door.stop()
    shutil.copytree(door.state_dir, folder / "state")
    for file in door.config, backlog, door.directory / "door.backup":
        shutil.copyfile(file, folder / file.name)
    waiting = {
        "backlog": json.loads(backlog.read_text())["waiting"]["url"],
        "outbox": json.loads((door.state_dir / "state.json").read_text())["outbox"],
    }
    alerts = {place: [alert["event"] for alert in waiting[place]["alerts"]] for place in waiting}
    assert all(alerts.values())
    for name, value in {"stored": stored, "in-backup": in_backup, "tokens": tokens, "alerts": alerts}.items():
        write_json(folder / f"{name}.json", value)


def delivered(hook: Webhook) -> list[dict[str, Any]]:
    """The alerts that have arrived, whether singly or in a summary."""
    return [event for message in hook.events() for event in message.get("events", [message])]


def live_and_trace(programs: Programs, door: Door, folder: Path) -> None:
    """Every pet stays home. The trace begins after `keep-in` and `pet Kit indoor`, so only its state tells of them."""
    folder.mkdir()
    door.wait_for(latch="unlocked")
    door.ctl("pet", "Kit", "indoor")
    door.ctl("keep-in")
    door.wait_for(latch="locked", reason="keep-in")
    # `--since` counts whole seconds, so the trace needs a gap to begin in.
    time.sleep(3)
    start = time.monotonic()
    door.ctl("auto")
    door.wait_for(reason="indoor-pet")
    door.sim(f"tag {MIA} inside")
    door.wait_for(reason="let-out")
    door.wait_for(latch="locked", reason="indoor-pet")
    door.restart()
    door.ctl("pet", "Kit", "outdoor")
    door.wait_for(latch="unlocked", reason="clear")
    door.ctl("lock")
    door.wait_for(latch="locked")
    trace = door.ctl("history", "--since", f"{int(time.monotonic() - start) + 2}s", "--trace")
    (folder / "trace.csv").write_text(trace)
    shutil.copy(door.config, folder)
    decisions = replay(programs, folder)
    assert decisions.splitlines()[1].endswith(",keep-in") and ",keep-in" not in trace
    (folder / "decisions.csv").write_text(decisions)


def replay(programs: Programs, folder: Path) -> str:
    files = [folder / "trace.csv", "--config", folder / "petdoor.conf"]
    result = programs.run("petdoorctl", "replay", *files, env={"TZ": "UTC"})
    assert result.returncode == 0, result.stderr
    return result.stdout
