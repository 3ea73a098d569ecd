"""The programs under measurement. Each has a board, a bus and a stand-in BlueZ to itself."""

import contextlib
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from board import Board
from support.bluez import BlueZ
from support.bus import Bus
from support.phone import UART
from support.waiting import PATIENCE, wait_until

PROGRAMS = Path(os.environ["PETDOOR_BIN"])
WORK = Path(os.environ["BENCH_WORK"])  # On disk. It holds what was compiled from C.
CORES = sorted(os.sched_getaffinity(0))

_numbers = itertools.count()


@contextlib.contextmanager
def on_core(core: int) -> Iterator[None]:
    """Pins this thread for a while, and for good whatever it starts meanwhile."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


class Contender:
    name: str
    command: list[Any]

    def __init__(self) -> None:
        number = next(_numbers)
        self.directory = WORK / str(number)
        self.directory.mkdir()
        self.board = Board(number, self.directory)
        self.log = self.directory / "log"
        self.process: subprocess.Popen[bytes] | None = None
        self._bus = Bus(self.directory)
        with on_core(CORES[-1]):
            self._bus.start()
        self.bluez = BlueZ(self._bus.address)
        self.bluez.start()
        self.env = {"DBUS_SYSTEM_BUS_ADDRESS": self._bus.address, "LD_PRELOAD": str(WORK / "adc.so"), "TZ": "UTC"}

    def __enter__(self) -> Any:
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        self.stop()
        self.bluez.close()
        self._bus.stop()
        if failure and self.log.exists():
            print(f"The end of {self.name}'s log:", *self.log.read_text().splitlines()[-5:], sep="\n", file=sys.stderr)

    def launch(self) -> float:
        """Returns the moment of the launch."""
        self.board.take_pulses()
        with self.log.open("w") as log:
            began = time.perf_counter()
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log)
        return began

    def wait_until_registered(self) -> None:
        wait_until(lambda: self.bluez.offers(UART), f"{self.name} to register with BlueZ")

    def start(self) -> None:
        self.launch()
        self.wait_until_registered()

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()
            self.process = None
            wait_until(lambda: not self.bluez.characteristics, "BlueZ to notice")

    def reset(self) -> None:
        """Stops it, and makes its next start the first."""
        self.stop()

    def proc(self, name: str) -> Path:
        return Path(f"/proc/{self.process.pid}/{name}")

    def memory(self) -> tuple[int, int]:
        """Private and resident bytes."""
        sizes = counters(self.proc("smaps_rollup"))
        return (sizes["Anonymous"] + sizes["Swap"]) * 1024, sizes["Rss"] * 1024


def counters(path: Path) -> dict[str, int]:
    """The `Name: number` lines of a file in /proc."""
    rows = (line.split() for line in path.read_text().splitlines())
    return {row[0].rstrip(":"): int(row[1]) for row in rows if len(row) > 1 and row[1].isdigit()}


class Floor(Contender):
    name = "C"

    def __init__(self) -> None:
        super().__init__()
        self.command = [WORK / "floor", self.board.pwm]


class Python(Contender):
    name = "Python"

    def __init__(self) -> None:
        super().__init__()
        script = Path(__file__).parent / "baselines/door.py"
        self.command = [sys.executable, script, self.board.adc, self.board.probe, self.board.pwm]


class Petdoord(Contender):
    name = "petdoord"

    def __init__(self, state: Path | None = None, settings: str = "", light: str = "") -> None:
        super().__init__()
        self.state = state or self.directory / "state"
        self.socket = self.directory / "control"
        self.config = config = self.directory / "petdoor.conf"
        config.write_text(
            f"[light]\ndevice = {self.board.adc}\n{light}\n[temperature]\nsensor = {self.board.probe.parent.name}\n"
            f"[latch]\npwm_chip = {self.board.number}\nswitch_gpio = none\n{settings}"
            + ("" if "access" in settings else "[bluetooth]\naccess = guarded\n")
        )
        self.command = [PROGRAMS / "petdoord", "--config", config, "--state-dir", self.state, "--socket", self.socket]
        self.env |= {"NOTIFY_SOCKET": self._listen_as_systemd(), "WATCHDOG_USEC": "20000000"}

    def _listen_as_systemd(self) -> str:
        listener = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        listener.bind(str(self.directory / "notify"))

        def discard() -> None:
            while listener.recv(4096):
                pass

        threading.Thread(target=discard, daemon=True).start()
        return listener.getsockname()

    def reset(self) -> None:
        self.stop()
        shutil.rmtree(self.state, ignore_errors=True)

    def ctl(self, *words: str) -> str:
        command = [PROGRAMS / "petdoorctl", "--socket", self.socket, *words]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=PATIENCE).stdout

    def status(self) -> dict[str, Any]:
        return json.loads(self.ctl("status", "--json"))

    def check_health(self) -> None:
        """A door with a fault does different work, so its figures would mislead."""
        status = self.status()
        assert not status["faults"] and status["service"]["advertising"], status
