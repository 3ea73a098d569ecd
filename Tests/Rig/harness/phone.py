"""A Bluetooth central that scans, connects, pairs and speaks the Nordic UART."""

import asyncio
import concurrent.futures
import contextlib
import os
import re
import time
from collections.abc import Callable

from bumble import hci
from bumble.core import UUID, BaseBumbleError
from bumble.device import Advertisement, Connection, Device, DeviceConfiguration, Peer
from bumble.gatt_client import CharacteristicProxy
from bumble.host import Host
from bumble.keys import MemoryKeyStore
from bumble.l2cap import L2CAP_LE_SIGNALING_CID
from bumble.pairing import PairingConfig, PairingDelegate
from bumble.transport.common import AsyncPipeSink

from .controller import LegacyController
from .radio import DOOR_ADDRESS, Radio
from .waiting import TIMEOUT, wait_for

UART, UART_RX, UART_TX = (UUID(f"6E40000{n}-B5A3-F393-E0A9-E50E24DCCA9E") for n in (1, 2, 3))
# How a request ends when the door answers it with an error, or hangs up.
REFUSALS = (BaseBumbleError, concurrent.futures.CancelledError, ConnectionError)


class Keypad(PairingDelegate):
    def __init__(self, read_code: Callable[[], int]) -> None:
        super().__init__(PairingDelegate.DISPLAY_OUTPUT_AND_KEYBOARD_INPUT)
        self._read_code = read_code

    async def get_number(self) -> int:
        return await asyncio.to_thread(self._read_code)


class Phone:
    """With `private`, it uses a new resolvable address for each connection, as real phones do.

    Once bonded, it remembers the door's handles for good: it takes no notice of Service Changed.
    """

    def __init__(self, radio: Radio, address: str | None = None, name: str = "Phone", private: bool = False) -> None:
        self.address = address or "F0:" + os.urandom(5).hex(":").upper()
        self.frames: list[bytes] = []
        self.connections_made = 0
        self._radio, self._private = radio, private
        self._connection: Connection | None = None
        self._characteristics: list[CharacteristicProxy] = []
        self._cache: list[CharacteristicProxy] = []
        self._left_at = 0.0
        radio.call(self._switch_on(name))

    def scan(self, until: Callable[[list[Advertisement]], object], what: str) -> list[Advertisement]:
        heard: list[Advertisement] = []
        self._device.on("advertisement", heard.append)
        self._radio.call(self._device.start_scanning())
        try:
            return wait_for(heard.copy, what, until)
        finally:
            self._radio.call(self._device.stop_scanning())
            self._device.remove_listener("advertisement", heard.append)

    def link_up(self, mtu: int = 23) -> None:
        """Connects, encrypts if it has keys, and asks nothing."""
        self._radio.call(self._link_up(mtu))

    def connect(self, mtu: int = 23) -> None:
        """Connects, finds the UART and subscribes, as every app does."""
        self.link_up(mtu)
        if self._cache:
            self._characteristics = [
                CharacteristicProxy(
                    self._peer().gatt_client, each.handle, each.end_group_handle, each.uuid, each.properties
                )
                for each in self._cache
            ]
        else:
            self.discover()
        self.subscribe()
        if self._device.keystore.all_keys:
            self._cache = self._characteristics.copy()

    def discover(self, service: UUID = UART) -> None:
        self._radio.call(self._discover(service))

    def subscribe(self, uuid: UUID = UART_TX, receive: Callable[[bytes], None] | None = None) -> None:
        self._radio.call(self._characteristic(uuid).subscribe(receive or self.frames.append))

    def overhear(self, handle: int) -> None:
        """Records notifications without having subscribed."""
        self._peer().gatt_client.notification_subscribers[handle] = {self.frames.append}

    def read(self, uuid: UUID) -> bytes:
        return self._radio.call(self._characteristic(uuid).read_value())

    def read_handle(self, handle: int) -> bytes:
        return self._radio.call(self._peer().read_value(handle))

    def has(self, uuid: UUID) -> bool:
        return any(characteristic.uuid == uuid for characteristic in self._characteristics)

    def handle(self, uuid: UUID) -> int:
        return self._characteristic(uuid).handle

    def write(self, data: bytes, *, with_response: bool = False, handle: int | None = None) -> None:
        """Writes to the UART; with a `handle`, needs no discovery."""
        self._radio.call(self._peer().write_value(handle or self.handle(UART_RX), data, with_response))

    def pair(self, read_code: Callable[[], int] | None, *, bonding: bool = True) -> None:
        """Types the code that `read_code` returns, or without one tries Just Works."""
        self._device.pairing_config_factory = lambda _: PairingConfig(
            mitm=read_code is not None,
            bonding=bonding,
            delegate=Keypad(read_code) if read_code else None,
            identity_address_type=PairingConfig.AddressType.RANDOM,
        )
        self._radio.call(self._peer().connection.pair())

    def begin_pairing_and_leave(self, read_code: Callable[[], int]) -> None:
        """As Serial Bluetooth Terminal does: the link goes when the phone asks for the code."""

        def leave() -> int:
            code = read_code()
            self.disconnect()
            return code

        with contextlib.suppress(*REFUSALS):
            self.pair(leave)

    def lose_keys(self) -> None:
        self._device.keystore.all_keys.clear()
        self._cache = []

    @property
    def is_connected(self) -> bool:
        return self._connection is not None

    def wait_for_disconnection(self) -> None:
        __tracebackhide__ = True
        wait_for(lambda: not self.is_connected, "the door to disconnect the phone")

    def disconnect(self) -> None:
        self._radio.call(self._disconnect())

    def switch_off(self) -> None:
        async def leave() -> None:
            self._controller.fall_silent()
            self._radio.link.controllers.discard(self._controller)

        self._radio.call(leave())

    def wait_for_frame(self, pattern: str, timeout: float = TIMEOUT) -> None:
        """Waits for a notification that matches as a whole, apart from a line end."""
        __tracebackhide__ = True
        wanted = re.compile(pattern.encode() + b"\n?")
        wait_for(self.frames.copy, f"the frame {pattern}", lambda frames: any(map(wanted.fullmatch, frames)), timeout)

    def lines(self, start: int = 0) -> list[str]:
        """Replies and alerts, with continuations joined and the original app's frames left out."""
        lines: list[str] = []
        for frame in self.frames[start:]:
            text = frame.decode().removesuffix("\n")
            if text.startswith("+:") and lines:
                lines[-1] += text[2:]
            elif not text.startswith(("m:", "s:")):
                lines.append(text)
        return lines

    def ask(self, *writes: bytes, with_response: bool = False) -> list[str]:
        """Sends a command in one or more writes, and returns the reply up to its `ok:` or `error:`."""
        __tracebackhide__ = True
        start = len(self.frames)
        for data in writes:
            self.write(data, with_response=with_response)
        seen: list[str] = []

        def is_whole(lines: list[str]) -> bool:
            # The last line may go on in further frames, so it must have stopped growing.
            settled, seen[:] = lines == seen, lines
            return settled and any(line.startswith(("ok:", "error:")) for line in lines)

        return wait_for(lambda: self.lines(start), f"a reply to {writes}", is_whole)

    async def _switch_on(self, name: str) -> None:
        self._controller = LegacyController(name, link=self._radio.link)
        config = DeviceConfiguration(
            name=name,
            address=hci.Address(self.address),
            irk=os.urandom(16),
            le_privacy_enabled=self._private,
            le_rpa_timeout=0,
        )
        self._device = Device(config=config, host=Host(self._controller, AsyncPipeSink(self._controller)))
        self._device.keystore = MemoryKeyStore()
        await self._device.power_on()

    async def _link_up(self, mtu: int) -> None:
        await self._disconnect()
        # The guest is far slower than a Pi, and bluetoothd must be done with the last link before the next begins.
        await asyncio.sleep(self._left_at + 1 - time.monotonic())
        self.frames.clear()
        self._characteristics.clear()
        if self._private:
            # Bumble's update_rpa gives the controller the old address.
            address = hci.Address.generate_private_address(self._device.irk)
            self._device.random_address = self._controller.random_address = address
        # bluetoothd starts an MTU exchange of its own, so the phone's server sets the limit.
        self._device.gatt_server.max_mtu = mtu
        # A real link is slow beside a real Pi. Here the phone must let bluetoothd speak first, or it
        # would have encrypted the link before bluetoothd has taken it up, which bluetoothd cannot handle.
        taken_up = asyncio.Event()

        def heard(_handle: int, channel: int, _pdu: bytes) -> None:
            # The signalling channel is the kernel's own.
            if channel != L2CAP_LE_SIGNALING_CID or not self._device.keystore.all_keys:
                self._device.host.remove_listener("l2cap_pdu", heard)
                taken_up.set()

        self._device.host.on("l2cap_pdu", heard)
        connection = self._connection = await self._device.connect(DOOR_ADDRESS, timeout=TIMEOUT - 5)
        self.connections_made += 1
        connection.on("disconnection", self._note_disconnection)
        # With reverse discovery off, bluetoothd has nothing to say to a stranger.
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(connection.cancel_on_disconnection(taken_up.wait()), 5)
        if self._device.keystore.all_keys:
            await connection.encrypt()

    def _note_disconnection(self, _reason: int) -> None:
        self._connection, self._left_at = None, time.monotonic()

    async def _discover(self, uuid: UUID) -> None:
        for service in await self._peer().discover_service(uuid):
            self._characteristics += await service.discover_characteristics()

    async def _disconnect(self) -> None:
        if self._connection:
            await self._connection.disconnect()

    def _peer(self) -> Peer:
        if not self._connection:
            raise ConnectionError("the door has disconnected the phone")
        return Peer(self._connection)

    def _characteristic(self, uuid: UUID) -> CharacteristicProxy:
        found = [characteristic for characteristic in self._characteristics if characteristic.uuid == uuid]
        assert found, f"the door has no characteristic {uuid}"
        return found[0]
