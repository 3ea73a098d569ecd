"""A program that runs beside a door, on its config file and its control socket."""

import signal

from support.door import Door, Programs
from support.waiting import PATIENCE, wait_until


class Companion:
    def __init__(self, programs: Programs, door: Door, program: str, *arguments: object) -> None:
        self._programs, self.door = programs, door
        self._program, self._arguments = program, arguments
        self._log = door.directory / f"{program}.log"
        self.start()

    def start(self) -> None:
        with self._log.open("a") as log:
            paths = ["--config", self.door.config, "--socket", self.door.socket]
            self.process = self._programs.spawn(self._program, *paths, *self._arguments, stderr=log)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    @property
    def log(self) -> str:
        return self._log.read_text(encoding="utf-8")

    def wait_for_log(self, text: str, count: int = 1) -> None:
        wait_until(lambda: self.log.count(text) >= count, lambda: f"{text!r} in:\n{self.log}")
