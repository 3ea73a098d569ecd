"""`restore` is all or nothing, wherever it is interrupted. $PETDOOR_INTERRUPTIONS sets the tries for each kind."""

import os
import random
import shutil
import signal
import struct
import subprocess
from pathlib import Path

import pytest
from support.door import Door
from support.waiting import wait_until

TRIES = int(os.environ.get("PETDOOR_INTERRUPTIONS", "8"))
CONFIG = "[bluetooth]\nenabled = no\n[web]\nlisten = 8080\n[flap]\nout_gpio = 23\nin_gpio = 24\n[pet Kit]\n"
# Whether the disk fills up, and the signals for the daemon and for petdoorctl.
KINDS = {
    "petdoorctl killed": (0, 0, signal.SIGKILL),
    "Ctrl-C": (0, 0, signal.SIGINT),
    "petdoord killed": (0, signal.SIGKILL, 0),
    "both killed": (0, signal.SIGKILL, signal.SIGKILL),
    "full disk": (1, 0, 0),
}


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "interrupt.so"
    source = Path(__file__).with_name("support") / "interrupt.c"
    subprocess.run(["gcc", "-Wall", "-Werror", "-shared", "-fPIC", "-o", library, source], check=True)
    return library


def facts(door):
    status = door.status()
    return {
        "config": door.config.read_text(),
        "pets": [(pet["name"], pet["indoor"]) for pet in status["pets"]],
        # Any crash can put a pet in doubt, but one that came with the backup must never count as home.
        "unwatched": [pet["where"] for pet in status["pets"] if pet["name"] == "Mia"],
        "margin": door.ctl("get", "light.margin"),
        "phones": "Sam" in door.ctl("phones"),
        "history": [line in door.ctl("history") for line in ("set light.margin 7", "set light.margin 9")],
        "faults": status["faults"],
        "damaged": list(door.state_dir.glob("*damaged*")),
    }


@pytest.mark.parametrize("kind", KINDS)
def test_an_interrupted_restore_leaves_all_of_the_old_door_or_all_of_the_new(
    kind, programs, start_door, shim, tmp_path
):
    programs.be_root()
    backup, plan = tmp_path / "door.backup", tmp_path / "plan"
    source = start_door(CONFIG + "[pet Mia]\n")
    for line in "set light.margin 7", "invite Sam", "pet Kit indoor", f"backup {backup}":
        source.ctl(*line.split())
    source.stop()
    original = start_door(CONFIG)
    original.ctl("set", "light.margin", "9")
    old = facts(original)
    original.stop(signal.SIGUSR1)

    def restore(at, name):
        """Returns what petdoorctl did, how many calls were counted, and the door once it has come to rest."""
        plan.write_bytes(bytes(56))
        (tmp_path / name).mkdir()
        door = Door(programs, tmp_path / name, CONFIG, {"LD_PRELOAD": str(shim), "INTERRUPTION": str(plan)})
        shutil.copytree(original.state_dir, door.state_dir, dirs_exist_ok=True)
        door.start()
        with plan.open("r+b", buffering=0) as file:
            file.write(struct.pack("5q", 0, at, *KINDS[kind]))
            result = door.run("restore", backup)
            os.pwrite(file.fileno(), bytes(8), 8)
        # A daemon that is left alone has to put things right by itself.
        if KINDS[kind][:2] != (0, 0):
            door.kill()
            door.start()
        wait_until(lambda: not (door.state_dir / "transfer.note").exists(), "the restore to be settled")
        found = facts(door)
        door.kill()
        return result, struct.unpack_from("q", plan.read_bytes())[0], found

    _, calls, new = restore(1 << 60, "whole")
    assert all(old[part] != new[part] for part in ("config", "pets", "margin", "phones", "history"))
    assert new["faults"] == new["damaged"] == []
    dice, outcomes = random.Random(kind), []
    for number in range(TRIES):
        # One from each stretch of the restore, and more from its end, where the changes are made.
        at = 1 + int(calls * ((number + dice.random()) / TRIES) ** 0.5)
        result, _, found = restore(at, str(number))
        told = [new] if result.returncode == 0 else [old] if "Nothing was changed" in result.stderr else [old, new]
        assert found in told, f"at call {at} of {calls}: {result}"
        outcomes.append(found == new)
    print(f"{kind}: {outcomes.count(False)} left the old door and {outcomes.count(True)} the new, among {calls} calls")
    assert set(outcomes) == {False, True}
