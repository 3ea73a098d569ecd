"""A Bluetooth central in range of the stand-in BlueZ."""

import itertools

from dbus_fast import DBusError

from support.bluez import BlueZ, Characteristic, Device, full_uuid
from support.door import Door
from support.waiting import PATIENCE, wait_until

UART = "6e400001-b5a3-f393-e0a9-e50e24dcca9e"
RX = "6e400002-b5a3-f393-e0a9-e50e24dcca9e"
TX = "6e400003-b5a3-f393-e0a9-e50e24dcca9e"

_numbers = itertools.count(1)


class Refused(Exception):
    """What a central sees as an ATT error or a failed pairing."""


def lines(frames: list[bytes]) -> list[str]:
    """Frames as `key:value` lines, with their `+:` continuations joined."""
    joined: list[str] = []
    for frame in frames:
        text = frame.decode().removesuffix("\n")
        if text.startswith("+:"):
            joined[-1] += text[2:]
        else:
            joined.append(text)
    return joined


class Phone:
    def __init__(self, bluez: BlueZ, name: str | None = None, mtu: int = 23) -> None:
        self.device = Device("5C:F3:70:00:{:02X}:{:02X}".format(*divmod(next(_numbers), 256)), name, mtu)
        self.device.on_notification = lambda uuid, value: self.received.setdefault(uuid, []).append(value)
        self.has_key = False
        self.received: dict[str, list[bytes]] = {}
        self._bluez = bluez

    @property
    def frames(self) -> list[bytes]:
        """Every UART notification so far. Clear it to start afresh."""
        return self.received.setdefault(TX, [])

    @property
    def connected(self) -> bool:
        return self.device.connected

    def connect(self) -> "Phone":
        """Scans for the UART's UUID, as the apps do, and connects."""
        wait_until(lambda: self._bluez.offers(UART), "the door to advertise")
        self.device.authenticated = self.has_key and self.device.bonded
        self._bluez.run(self._bluez.connect(self.device))
        return self

    def disconnect(self) -> None:
        self._bluez.run(self._bluez.disconnect(self.device))

    def subscribe(self, uuid: str = TX) -> "Phone":
        self._bluez.run(self._bluez.subscribe(self.device, self._reach(uuid, "notify")))
        return self

    def unsubscribe(self, uuid: str = TX) -> None:
        self._bluez.run(self._bluez.unsubscribe(self.device, self._reach(uuid, "notify")))

    def read(self, uuid: str) -> bytes:
        try:
            return self._bluez.run(self._bluez.read(self.device, self._reach(uuid, "read")))
        except DBusError as error:
            raise Refused(error.type) from error

    def write(self, value: bytes, response: bool = False) -> None:
        """One write. Without a response, a write that the link may not make is lost silently."""
        try:
            characteristic = self._reach(RX, "write")
        except Refused:
            if response:
                raise
            return
        assert ("write-without-response" in characteristic.flags) or response
        assert len(value) <= self.device.mtu - 3 or response, "only a write with response can outgrow the MTU"
        self._bluez.run(self._bluez.write(self.device, characteristic, value))

    def send(self, data: bytes) -> None:
        """As many writes as the link's MTU asks for."""
        size = self.device.mtu - 3
        for start in range(0, len(data), size):
            self.write(data[start : start + size])

    def ask(self, command: str) -> list[str]:
        """Sends a word command and returns its reply's lines, the last of which is `ok:…` or `error:…`."""
        self._bluez.run(self._bluez.catch_up())  # An earlier line may still be arriving.
        start = len(self.frames)
        self.send(command.encode() + b"\n")
        return self.reply(start)

    def reply(self, start: int = 0) -> list[str]:
        """The first reply in the frames from `start` on, without the frames that come unasked."""
        self.wait_for_replies(1, start)
        self._bluez.run(self._bluez.catch_up())  # The closing line may go on in `+:` frames.
        asked = [line for line in lines(self.frames[start:]) if not line.startswith(("m:", "s:", "alert:"))]
        return asked[: 1 + next(i for i, line in enumerate(asked) if line.startswith(("ok:", "error:")))]

    def wait_for_replies(self, count: int, start: int = 0) -> None:
        wait_until(
            lambda: sum(frame.startswith((b"ok:", b"error:")) for frame in self.frames[start:]) >= count,
            lambda: f"{count} replies; the frames are {self.frames[start:]}",
        )

    def wait_for_frame(self, frame: bytes, timeout: float = PATIENCE) -> None:
        wait_until(lambda: frame in self.frames, lambda: f"{frame!r}; the frames are {self.frames}", timeout)

    def wait_until_dropped(self) -> None:
        wait_until(lambda: not self.connected, "the door to end the connection")

    def pair(self, door: Door, *words: str) -> None:
        """The owner's whole procedure: `petdoorctl pair`, connect, type the code. Leaves the phone connected."""
        self.disconnect()
        window = door.spawn("pair", *words)
        wait_until(lambda: self._bluez.adapter["Pairable"] and self._bluez.demands_pairing(), "the pairing window")
        self.connect()
        passkey = 42_137  # Shown with a leading zero.
        self.begin_pairing(passkey)
        assert any(f"Code: {passkey:06}" in line for line in window.stdout), "petdoorctl pair showed no code"
        self.finish_pairing()
        assert window.wait(PATIENCE) == 0

    def begin_pairing(self, passkey: int | None, bonding: bool = True) -> None:
        """Asks to pair, with a code or, for None, as Just Works. `Pairable` refuses only pairings that bond."""
        if bonding and not self._bluez.adapter["Pairable"]:
            raise Refused("pairing not supported")
        bluez, device = self._bluez, self.device
        try:
            bluez.run(bluez.authorize_just_works(device) if passkey is None else bluez.check_code(device, passkey))
        except DBusError as error:
            raise Refused(error.type) from error

    def finish_pairing(self) -> None:
        self.has_key = True
        self._bluez.run(self._bluez.bond(self.device))

    def _reach(self, uuid: str, operation: str) -> Characteristic:
        characteristic = self._bluez.characteristics.get(full_uuid(uuid))
        if not self.connected or not characteristic:
            raise Refused(f"no link to {uuid}")
        if not characteristic.permits(operation, self.device):
            raise Refused("insufficient authentication")
        return characteristic
