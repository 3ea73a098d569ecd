"""A petdoorctl command that asks questions, on a terminal of its own."""

import os
import pty
import select
import termios

from support.door import Door
from support.waiting import wait_until


class Screen:
    def __init__(self, door: Door, command: str) -> None:
        self._keyboard, far_end = pty.openpty()
        termios.tcsetwinsize(far_end, (24, 80))
        self.process = door.spawn(command, stdin=far_end, stdout=far_end, stderr=far_end)
        os.close(far_end)
        self._unread = b""

    def wait_for(self, text: str) -> str:
        """Returns what was shown before it."""

        def shows() -> bool:
            if text.encode() not in self._unread and select.select([self._keyboard], [], [], 0)[0]:
                self._unread += os.read(self._keyboard, 65536)
            return text.encode() in self._unread

        wait_until(shows, lambda: f"{text!r} in {self._unread!r}")
        before, _, self._unread = self._unread.partition(text.encode())
        return before.decode()

    def answer(self, prompt: str, text: str = "") -> str:
        before = self.wait_for(prompt)
        os.write(self._keyboard, text.encode() + b"\n")
        return before

    def close(self) -> None:
        if self._keyboard is not None:
            os.close(self._keyboard)
        self._keyboard = None
