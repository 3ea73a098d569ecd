"""The bytes that a day puts on the disk, counted under a file system that holds only the state directory."""

import contextlib
import ctypes
import mmap
import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import history
import table
from contenders import CORES, WORK, Petdoord, counters, on_core
from support.waiting import wait_until

STEPS_AN_HOUR = 4


@contextlib.contextmanager
def own_disk() -> Iterator[Path]:
    image, mount = WORK / "disk.img", WORK / "disk"
    mount.mkdir()
    # Lazy initialisation would write in the background.
    eager = "lazy_itable_init=0,lazy_journal_init=0"
    subprocess.run(["mkfs.ext4", "-q", "-b", "4096", "-E", eager, image, "256M"], check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["mount", "-o", "loop,noatime", image, mount], check=True)
    try:
        yield mount
    finally:
        subprocess.run(["umount", mount], check=True)


def bytes_on(disk: Path) -> int:
    """Flushes first, as the kernel would have done within half a minute."""
    subprocess.run(["sync", "--file-system", disk], check=True)
    device = disk.stat().st_dev
    rows = (line.split() for line in Path("/proc/diskstats").read_text().splitlines())
    return next(int(row[9]) * 512 for row in rows if os.makedev(int(row[0]), int(row[1])) == device)


class FastClock:
    """The other end of shims/skip_waits.c."""

    def __init__(self, door: Petdoord) -> None:
        path = Path("/sys/class/skip_waits")  # In memory, so that it does not count as the door's writing.
        path.write_bytes(bytes(8))
        with path.open("r+b") as file:
            self._allowance = ctypes.c_int64.from_buffer(mmap.mmap(file.fileno(), 8))
        door.env |= {"SKIP_WAITS": str(path), "LD_PRELOAD": f"{door.env['LD_PRELOAD']} {WORK}/skip_waits.so"}
        del door.env["WATCHDOG_USEC"]

    def skip(self, seconds: int) -> None:
        self._allowance.value += seconds * 10**9
        wait_until(lambda: self._allowance.value <= 0, "the door's time to pass")


def live_a_day(door: Petdoord, clock: FastClock, disk: Path, commands: bool) -> tuple[float, float]:
    """From noon to noon. Returns the megabytes that the process wrote, and those that reached the disk."""
    before = counters(door.proc("io"))["write_bytes"], bytes_on(disk)
    logged = len(door.log.read_text())
    for hour in range(24):
        door.board.set_light(100 if 6 <= hour < 18 else 900)
        if commands:
            door.ctl("unlock" if 6 <= hour < 18 else "lock", "10m")
        for _ in range(STEPS_AN_HOUR):
            clock.skip(3600 // STEPS_AN_HOUR)
            bytes_on(disk)
        door.board.take_pulses()
    after = counters(door.proc("io"))["write_bytes"], bytes_on(disk)
    story = door.log.read_text()[logged:]
    assert "dark" in story and "Recovered" not in story, story
    door.check_health()
    return (after[0] - before[0]) / 1e6, (after[1] - before[1]) / 1e6


def measure() -> None:
    with own_disk() as disk, Petdoord(state=disk / "state") as door:
        history.fill(door, days=401)  # So that the daily pruning has work to do.
        clock = FastClock(door)
        with on_core(CORES[-1]):  # Its threads hand over faster on one core.
            door.start()
        clock.skip(3600)
        for name, commands in (("dusk and dawn", False), ("24 commands too", True)):
            own, total = live_a_day(door, clock, disk, commands)
            table.row(f"Written a day, {name}", "{:.2f} MB", [own], "5 MB", own < 5)
            table.row("Same, with ext4's journal and metadata", "{:.2f} MB", [total], "5 MB", total < 5)
