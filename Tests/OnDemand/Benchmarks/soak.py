"""Fails if commands and connections leave petdoord with more memory, descriptors or threads. Scripts/soak runs it."""

import asyncio
import collections
import contextlib
import itertools
import socket
import sys
import time
from pathlib import Path

import table
from contenders import Petdoord
from support.phone import RX, TX, Phone
from support.waiting import PATIENCE

COMMANDS = 100_000
SOCKET_BURST, PHONE_BURST = 100, 40  # A phone may send no more at once.
WARM_UP = 0.1
# The heap wavers by up to 90 KiB. Leaking the smallest block, 32 bytes, on each command would take 6 MB.
SLACK = 128 * 1024

WORDS = ["status", "lock", "get light.threshold", "unlock 10m", "pets", "auto", "pet Mia out", "nonsense"]
WORDS += ["set light.threshold 650", "pet Mia home", "reset light.threshold", "set light.margin many", "lock 1h"]
SOCKET_WORDS = [*WORDS, "status --json", "phones", "get", "reload"]
PHONE_WORDS = [*WORDS, "history"]
SETTINGS = "[bluetooth]\naccess = open\n[pet Mia]\ntag = 0F00A1B2C3\n"


class Load:
    def __init__(self, door: Petdoord) -> None:
        self.tally: collections.Counter[str] = collections.Counter()
        self._door = door
        self._socket_words, self._phone_words = itertools.cycle(SOCKET_WORDS), itertools.cycle(PHONE_WORDS)

    def apply(self, commands: int) -> None:
        """That many commands each way, in turns."""
        turn = 200
        for number in range(commands // turn):
            if number % 10 == 0:
                self._abuse_socket()
            for _ in range(turn // SOCKET_BURST):
                self._visit_socket()
            for _ in range(turn // PHONE_BURST):
                self._door.bluez.run(self._visit_by_phone())
            self._door.board.take_pulses()

    def _abuse_socket(self) -> None:
        """The owner gets through a crowd that idles, sends too much, or never reads."""
        with contextlib.ExitStack() as crowd:
            for message in [b""] * 100 + [b"x" * 65536, b"help\n" * 10_000, b"watch --json\n"]:
                client = crowd.enter_context(socket.socket(socket.AF_UNIX))
                client.connect(str(self._door.socket))
                with contextlib.suppress(ConnectionError):
                    client.sendall(message)
            self._visit_socket()
        self.tally["crowds of 103 clients"] += 1

    def _visit_socket(self) -> None:
        words = [*itertools.islice(self._socket_words, SOCKET_BURST - 1), "history --json --since 1s"]
        with socket.socket(socket.AF_UNIX) as client, client.makefile("rb") as replies:
            client.settimeout(PATIENCE)
            client.connect(str(self._door.socket))
            client.sendall("\n".join([*words, "watch\n"]).encode())
            for _ in words:
                end = next(line for line in replies if line.startswith(b"exit:"))
                self.tally["socket commands done" if end == b"exit:0\n" else "socket commands refused"] += 1
            assert replies.readline().startswith(b"out:"), "watch showed nothing"
        self.tally["socket connections"] += 1

    async def _visit_by_phone(self) -> None:
        bluez = self._door.bluez
        device = Phone(bluez, mtu=185).device
        ends: asyncio.Queue[bytes] = asyncio.Queue()
        device.on_notification = lambda _, frame: frame.startswith((b"ok:", b"error:")) and ends.put_nowait(frame)
        await bluez.connect(device)
        await bluez.subscribe(device, bluez.characteristics[TX])
        for word in itertools.islice(self._phone_words, PHONE_BURST):
            await bluez.write(device, bluez.characteristics[RX], f"{word}\n".encode())
        for _ in range(PHONE_BURST):
            end = await ends.get()
            self.tally["phone commands done" if end.startswith(b"ok:") else "phone commands refused"] += 1
        await bluez.disconnect(device)
        bluez.notifications.clear()
        self.tally["phone connections"] += 1


def holdings(door: Petdoord) -> tuple[int, int, int]:
    """Private bytes, descriptors and threads, once the last move is over and history has been written."""
    time.sleep(2)
    door.ctl("history", "--since", "1s")
    door.check_health()
    time.sleep(0.5)
    return door.memory()[0], len(list(door.proc("fd").iterdir())), len(list(door.proc("task").iterdir()))


def main() -> None:
    # In memory, because some 50,000 of the commands wait for the disk.
    with Petdoord(state=Path("/sys/class/state"), settings=SETTINGS) as door:
        door.start()
        fresh = holdings(door)
        Load(door).apply(int(COMMANDS * WARM_UP))
        before = holdings(door)
        load = Load(door)
        load.apply(COMMANDS)
        after = holdings(door)
    print(*(f"{count:>7} {what}" for what, count in sorted(load.tally.items())), sep="\n")
    table.heading("", "Private memory", "Descriptors", "Threads")
    for name, (memory, descriptors, threads) in (("Started", fresh), ("Warmed up", before), ("Soaked", after)):
        table.line(name, f"{memory / 1e6:.2f} MB", str(descriptors), str(threads))
    if any(new > old + slack for old, new, slack in zip(before, after, (SLACK, 0, 0), strict=True)):
        sys.exit("petdoord has grown")
    print("\nNothing has grown since the warm-up, beyond the heap's wavering.")


if __name__ == "__main__":
    main()
