"""The owner at `petdoorctl pair`, reading the code off the terminal."""

import re
from collections.abc import Callable
from typing import Self

from .guest import Guest
from .phone import REFUSALS, Phone
from .waiting import wait_for


class PairingWindow:
    def __init__(self, guest: Guest, arguments: str = "") -> None:
        self.job = guest.spawn(f"petdoorctl pair {arguments}")
        wait_for(self.job.output, "the window to open")

    def code_reader(self) -> Callable[[], int]:
        """For one attempt at pairing: the function waits for a code shown from now on."""
        start = len(self.job.output())
        return lambda: int(wait_for(lambda: re.search(r"Code: (\d{6})", self.job.output()[start:]), "a code")[1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.job.kill()


def pair(guest: Guest, phone: Phone, attempts: int = 1, arguments: str = "") -> None:
    """Pairs the phone in a window of its own, and leaves it disconnected."""
    with PairingWindow(guest, arguments) as window:
        for attempts_left in reversed(range(attempts)):
            try:
                phone.link_up()
                phone.pair(window.code_reader())
                break
            except REFUSALS as refusal:
                if not attempts_left:
                    raise AssertionError(f"pairing failed: {refusal!r}\n{window.job.output()}") from None
                phone.wait_for_disconnection()
                # The owner needs longer to try again than BlueZ needs to delete the old keys.
                wait_for(
                    lambda: guest.output("bluetoothctl devices"), "no keys", lambda known: phone.address not in known
                )
        assert window.job.wait() == 0, window.job.output()
    phone.disconnect()
