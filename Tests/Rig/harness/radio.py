"""The air between the guest's adapter and the phones. Bumble runs on a thread of its own, so tests can block."""

import asyncio
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from bumble import hci
from bumble.transport import Transport, open_transport

from .controller import LegacyController, Link
from .waiting import TIMEOUT, wait_for

DOOR_ADDRESS = hci.Address("B8:27:EB:00:00:01", hci.Address.PUBLIC_DEVICE_ADDRESS)
CLIENT_ADDRESS = hci.Address("00:1A:7D:00:00:02", hci.Address.PUBLIC_DEVICE_ADDRESS)


class Radio:
    def __init__(self) -> None:
        self.link = Link()
        self._loop = asyncio.new_event_loop()
        self.adapter: LegacyController | None = None
        self._attached: list[tuple[LegacyController, Transport]] = []
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def call(self, work: Coroutine, timeout: float = TIMEOUT) -> Any:
        __tracebackhide__ = True
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, timeout), self._loop).result()

    def attach_guest(self, port: Path, client_port: Path) -> None:
        """The second controller is for a client in the guest, and stays idle until `rig-hci2` is started there."""

        async def attach(name: str, socket: Path, address: hci.Address) -> LegacyController:
            transport = await open_transport(f"unix:{socket}")
            controller = LegacyController(name, transport.source, transport.sink, self.link, address)
            self._attached.append((controller, transport))
            return controller

        for socket in port, client_port:
            wait_for(socket.exists, f"QEMU to listen at {socket}")
        self.adapter = self.call(attach("door", port, DOOR_ADDRESS))
        self.call(attach("client", client_port, CLIENT_ADDRESS))

    def detach_guest(self) -> None:
        async def detach() -> None:
            for controller, _ in self._attached:
                controller.fall_silent()
                # The other may be at the far end of a link, and must hear of its end first.
                await asyncio.sleep(0)
            for controller, transport in self._attached:
                self.link.remove_controller(controller)
                await transport.close()

        self.call(detach())
        self.adapter, self._attached = None, []
