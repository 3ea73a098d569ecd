"""One visit to a door, which notes all that programs and stored files can rely on.

`Scripts/record-release` makes it with a release's own programs, and test_released.py makes it again with today's.
"""

import json
import re
import shutil
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from support.bluez import BlueZ
from support.door import Door, Programs
from support.mqtt import Bridge, Broker
from support.phone import Phone
from support.waiting import PATIENCE, wait_until

PETS = """
[flap]
out_gpio = 23
in_gpio = 24
settle_time = 100ms
[rfid]
device = /dev/serial0
[pet Mia]
tag = 0F00A1B2C3
[pet Zoë Two]
"""
STORED_CONFIG = PETS + "[light]\nthreshold = 650\n[temperature]\nlow = 36F\n"
COMMANDS = """
status; status --json; lock; lock 1h30m; unlock; unlock 90; auto; get; get light.margin; set light.margin 20
set curfew.window sat 9pm to 6am; reset light.margin; reset curfew.window; pets; pets --json; pet Mia out; pet Mia home
history; history --since 2d --json; history --trace; phones; forget all; help; pause; reload; via mqtt
sim light 800; sim temperature 21.5; sim jam; sim unjam; sim nudge; sim button; sim button; sim release off
sim reader ok; sim flap shut; sim tag 0F00A1B2C4; jog 90; set latch.retries 1; forget 00; lokc; lock soon; doctor
"""
HOUSE_COMMANDS = """
keep-in; keep-in 2h; keep-in until 7am; keep-in off; lock until 07:00; unlock until noon; auto; pet Kit indoor 1h
pet Kit indoor until 9:00; pet Kit outdoor; pet Kit indoor; invite Owner; invite Sitter --guest; invite Sam --guest 7d
forget Sam; stats; stats --since yesterday --json; history --pet Mia; history --since today --chart; help keep-in
history --since 2026-03-01; sim tag 0F00A1B2C3 inside; sim outside on; sim outside off; via mqtt strict; via token x
"""
TRACE = """time,light,temperature,event
2026-03-01T17:00Z,900,12.5,
2026-03-01T18:00Z,300,,
2026-03-01T19:00Z,,,unlock 10m
"""


def fields(value: Any, path: str = "") -> Iterator[str]:
    """The path and type of each field of a JSON value."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from fields(inner, f"{path}.{name}")
    elif isinstance(value, list) and value:
        for inner in value:
            yield from fields(inner, f"{path}[]")
    else:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def write_json(path: Path, value: Any) -> None:
    path.write_text(json.dumps(value, indent=1, ensure_ascii=False) + "\n")


def ask_socket(door: Door, *commands: str) -> str:
    """Gives the commands on one connection, and returns the exit line of the last."""
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(PATIENCE)
        client.connect(str(door.socket))
        exits = (line.strip() for line in client.makefile(encoding="utf-8") if line.startswith("exit:"))
        for command in commands:
            client.sendall(f"{command}\n".encode())
            last = next(exits)
        return last


def ask_each(door: Door, commands: str) -> list[str]:
    return [f"{each} {ask_socket(door, each)}" for each in re.split(r"; |\n", commands.strip())]


def programs_and_socket(programs: Programs, door: Door) -> dict[str, list[str]]:
    seen = {"keys": door.ctl("get").splitlines()}
    for program in "petdoord", "petdoorctl", "petdoor-mqtt", "petdoor-notify", "petdoor-web":
        seen[f"{program} flags"] = re.findall(r"--[a-z-]+", programs.run(program, "--help").stdout)
    # The overview shows examples, and each command's own help has all its flags.
    for verb in sorted(set(re.findall(r"^  ([a-z-]+)", programs.run("petdoorctl", "--help").stdout, re.MULTILINE))):
        seen["petdoorctl flags"] += re.findall(r"--[a-z-]+", programs.run("petdoorctl", "help", verb).stdout)
    seen["commands"] = ask_each(door, COMMANDS)
    # The press is debounced, so it could otherwise come after the lock.
    door.wait_for_log("Command from the button")
    door.ctl("lock", "1h")
    seen["status"] = list(fields(door.wait_for(latch="locked")))
    seen["pets"] = list(fields(json.loads(door.ctl("pets", "--json"))))
    events = [json.loads(line) for line in door.ctl("history", "--json").splitlines()]
    seen["events"] = [each for event in events for each in fields(event)]
    seen["trace"] = door.ctl("history", "--trace").splitlines()[:1]
    replayed = programs.run("petdoorctl", "replay", "-", "--config", "/dev/null", input=TRACE, env={"TZ": "UTC"})
    seen["replay"] = replayed.stdout.splitlines()
    return seen


def house_rules(door: Door) -> dict[str, list[str]]:
    """Needs a door with the config of released_house.py."""
    door.wait_for(latch="unlocked")
    door.sim("out")
    door.wait_for_log("went out")
    seen = {"house keys": door.ctl("get").splitlines(), "house commands": ask_each(door, HOUSE_COMMANDS)}
    door.ctl("keep-in", "1h")
    status = door.status()
    seen["house status"] = list(fields({name: status[name] for name in ("keep_in", "pets", "alerts")}))
    seen["stats"] = list(fields(json.loads(door.ctl("stats", "--json"))))
    return seen


def frames(bluez: BlueZ, door: Door) -> dict[str, list[str]]:
    door.wait_for(latch="unlocked", temperature=20)
    phone = Phone(bluez).connect().subscribe()
    phone.wait_for_frame(b"s:1;t:20.00")
    phone.write(b"1")
    phone.wait_for_frame(b"s:0;t:20.00")
    phone.wait_for_frame(b"m:1")
    seen = {"original app": [frame.decode() for frame in phone.frames], "uuids": list(bluez.characteristics)}
    phone.pair(door)
    phone.subscribe()
    for command in (
        "status",
        "get",
        "get light.margin",
        "pets",
        "history",
        "help",
        "auto",
        "watch",
        "stats",
        "keep-in off",
    ):
        seen[f"UART {command}"] = [line.partition(":")[0] for line in phone.ask(command)]
    return seen


def topics(programs: Programs, broker: Broker, door: Door) -> dict[str, list[str]]:
    witness = broker.witness()
    Bridge(programs, door)
    witness.wait_for("petdoor/availability", "online")
    door.sim("out")
    event = json.loads(wait_until(lambda: witness.all("petdoor/event"), "an event")[0])
    messages = [
        ("lock", "LOCK"),
        ("lock", "UNLOCK"),
        ("lock", "AUTO"),
        ("light", "650.0"),
        ("low", "-2.5"),
        ("high", "30"),
        ("keep-in", "ON"),
        ("keep-in", "2h"),
        ("keep-in", "OFF"),
        ("pet/mia", "OUT"),
        ("pet/mia", "HOME"),
        ("pet/mia/indoor", "ON"),
        ("pet/mia/indoor", "OFF"),
    ]
    entities = witness.entities()
    return {
        "MQTT commands": [f"{name} {payload} {witness.command(name, payload)}" for name, payload in messages],
        "MQTT event": list(fields(event)),
        "topics": list(witness.latest()),
        "entities": [
            f"{key} {name} {entities[key][name]}"
            for key in entities
            for name in entities[key]
            if name.endswith(("_topic", "_template", "unique_id"))
        ],
    }


def live_and_store(bluez: BlueZ, door: Door, folder: Path) -> None:
    """Leaves the door locked by hand, with a pet out, a phone paired and two settings changed."""
    Phone(bluez, "Kitchen phone").pair(door)
    for command in "set temperature.high 30", "set curfew.window sat 22:00 to 06:00", "pet Mia out", "lock":
        door.ctl(*command.split())
    door.wait_for(latch="locked")
    door.restart()
    door.wait_for(latch="locked")
    write_json(folder / "stored.json", what_is_stored(door))
    door.stop()
    shutil.copytree(door.state_dir, folder / "state")
    shutil.copy(door.config, folder)


def what_is_stored(door: Door) -> dict[str, Any]:
    status = door.status()
    names = "latch", "mode", "reason", "since", "keep_in", "pets", "access", "thresholds"
    return {
        "status": {name: status[name] for name in names},
        "settings": door.ctl("get").splitlines(),
        "phones": door.ctl("phones").splitlines(),
        "events": door.ctl("history", "--since", "36500d", "--json").splitlines(),
        "trace": door.ctl("history", "--since", "36500d", "--trace").splitlines(),
    }
