"""The air between the guest's adapter and the phones. Bumble runs on a thread of its own, so tests can block."""

import asyncio
import threading
from collections.abc import Coroutine
from pathlib import Path
from typing import Any

from bumble import hci
from bumble.transport import open_transport

from .controller import LegacyController, Link
from .waiting import TIMEOUT, wait_for

DOOR_ADDRESS = hci.Address("B8:27:EB:00:00:01", hci.Address.PUBLIC_DEVICE_ADDRESS)


class Radio:
    def __init__(self) -> None:
        self.link = Link()
        self._loop = asyncio.new_event_loop()
        self.adapter: LegacyController | None = None
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def call(self, work: Coroutine, timeout: float = TIMEOUT) -> Any:
        __tracebackhide__ = True
        return asyncio.run_coroutine_threadsafe(asyncio.wait_for(work, timeout), self._loop).result()

    def attach_guest(self, port: Path) -> None:
        async def attach() -> None:
            self._transport = await open_transport(f"unix:{port}")
            self.adapter = LegacyController(
                "door", self._transport.source, self._transport.sink, self.link, DOOR_ADDRESS
            )

        wait_for(port.exists, f"QEMU to listen at {port}")
        self.call(attach())

    def detach_guest(self) -> None:
        async def detach() -> None:
            self.adapter.fall_silent()
            self.link.remove_controller(self.adapter)
            await self._transport.close()

        if self.adapter:
            self.call(detach())
        self.adapter = None
