"""A disk that is full, read-only, stalling or damaged, and power cuts."""

import contextlib
import itertools
import random
import subprocess
import threading

import pytest
from harness.door import STATE
from harness.hardware import DRAWN, LOCK_PULSE_US, THROWN, UNLOCK_PULSE_US, Pin
from harness.waiting import wait_for

pytestmark = pytest.mark.slow


def set_immutable(is_on):
    """A remount is refused while files are open for writing; this flag denies writes through those too."""
    return f"""python3 -S -c '
import fcntl, os, struct, sys
GET_FLAGS, SET_FLAGS, IMMUTABLE = 0x80086601, 0x40086602, 0x10
for path in sys.argv[1:]:
    file = os.open(path, os.O_RDONLY)
    flags = struct.unpack("l", fcntl.ioctl(file, GET_FLAGS, bytes(8)))[0] & ~IMMUTABLE
    fcntl.ioctl(file, SET_FLAGS, struct.pack("l", flags | IMMUTABLE * {is_on}))
' {STATE} {STATE}/*.*"""


# A large write gives up with a few blocks to spare, which would hold the state file.
FILL_DISK = f"cat /dev/zero >{STATE}/filler; sync; for n in {{1..999}}; do echo >{STATE}/filler$n || break; done; sync"
OUTAGES = {
    # Without the state file's spare, as just after the first start.
    "full": (f"rm -f {STATE}/state.json.new; {FILL_DISK}", f"rm -f {STATE}/filler*"),
    "read-only": (set_immutable(True), set_immutable(False)),
    "stalling": (f"fsfreeze --freeze {STATE}", f"fsfreeze --unfreeze {STATE}"),
}


@pytest.fixture
def own_disk(guest, afterwards, tmp_path):
    """Puts the state directory on a small file system, so that the journal is spared its faults."""
    afterwards(f"systemctl stop petdoord; umount {STATE}; rm /run/state.img")
    image = tmp_path / "state.img"
    subprocess.run(["/sbin/mke2fs", "-q", "-t", "ext4", "-m", "0", image, "8M"], check=True, capture_output=True)
    guest.run(f"cp {guest.share(image)} /run/ && mkdir -p {STATE} && mount -o loop /run/state.img {STATE}")


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_failing_disk_costs_neither_the_door_nor_a_command(guest, door, hardware, own_disk, afterwards, outage):
    begin, end = OUTAGES[outage]
    afterwards(end)
    door.start({"release.gpio": Pin.RELEASE})
    guest.run(begin)

    # The latch moves first, but the command must not be acknowledged as stored.
    command = guest.spawn("petdoorctl lock")
    hardware.wait_for_bolt(THROWN)
    door.wait_for(faults=["storage"], latch="locked")
    assert command.wait() == 1, command.output()
    hardware.close_switch(Pin.RELEASE)
    hardware.wait_for_bolt(DRAWN)
    hardware.open_switch(Pin.RELEASE)
    hardware.wait_for_bolt(THROWN)

    guest.run(end)
    door.wait_for(faults=[], timeout=150)
    assert len(door.journal(kind="fault", fault="storage")) == 1
    assert door.unit("NRestarts") == "0"
    door.kill("KILL")
    door.wait_for(mode="locked", latch="locked")


def test_a_disk_that_fills_up_later_still_stores_commands(guest, door, hardware, own_disk):
    door.start()
    door.ctl("unlock")
    guest.run(FILL_DISK)
    door.ctl("lock")
    door.kill("KILL")
    door.wait_for(mode="locked", latch="locked")


@pytest.mark.parametrize("file", ["state.json", "history.db"])
def test_a_damaged_file_is_set_aside_and_reported(guest, door, hardware, file):
    hardware.set(light=300)
    door.start({"latch.on_stop": "hold"}, latch="locked", reason="dark")
    door.systemctl("stop")
    hardware.forget()
    guest.run(f"test -s {STATE}/{file} && yes damaged | head -c 8192 >{STATE}/{file}")
    door.start(latch="locked", reason="dark", faults=lambda faults: set(faults) <= {"storage"})
    assert door.wait_for_entry(file, kind="fault").priority <= 4
    assert guest.output(f"grep -l '^damaged' {STATE}/*") not in ("", f"{STATE}/{file}")
    assert hardware.pulses() == []

    door.ctl("unlock")
    wait_for(door.history, "the command in history", lambda events: any(e["kind"] == "command" for e in events))
    door.systemctl("restart")
    door.wait_for(mode="unlocked", faults=[])


def test_no_acknowledged_command_is_lost_to_a_power_cut(guest, door, hardware):
    door.start()
    door.systemctl("enable")
    guest.run("sync")

    def cut_power_after(*command):
        door.ctl(*command)
        guest.cut_power()
        guest.power_on()

    cut_power_after("lock")
    door.wait_for(mode="locked", latch="locked", faults=[])
    assert set(hardware.pulses()) == {LOCK_PULSE_US}
    cut_power_after("set", "light.threshold", "950")
    door.wait_for(mode="locked", latch="locked", faults=[])
    assert door.ctl("get", "light.threshold").stdout.strip() == "950"
    assert UNLOCK_PULSE_US not in hardware.pulses()
    cut_power_after("unlock", "1h")
    door.wait_for(mode="unlocked", latch="unlocked", faults=[])


@pytest.mark.parametrize("seed", range(3))
def test_a_power_cut_among_commands_keeps_the_last_one_acknowledged(guest, door, seed):
    door.start()
    door.systemctl("enable")
    guest.run("sync")
    cut = threading.Timer(random.Random(seed).uniform(0.1, 2), guest.pull_plug)
    with contextlib.suppress(ConnectionError):
        for threshold in itertools.count(100):
            door.ctl("set", "light.threshold", str(threshold))
            acknowledged = threshold
            if threshold == 102:
                cut.start()
    guest.cut_power()
    guest.power_on()
    assert door.wait_for(latch="unlocked", faults=[])["thresholds"]["light"] in (acknowledged, acknowledged + 1)
    assert door.history()
