"""The door's devices as files, in the empty /sys/class and /sys/bus that launch.sh mounts."""

import os
import select
import struct
import time
from pathlib import Path

from support.waiting import PATIENCE

LOCKED, UNLOCKED = b"2400000", b"1214000"
READING = "58 01 4b 46 1f ff 08 10 b9 : crc=b9 YES\n58 01 4b 46 1f ff 08 10 b9 t=21500\n"


class Board:
    def __init__(self, number: int, directory: Path) -> None:
        self.number = number
        self.adc = directory / "spidev"
        self.probe = Path(f"/sys/bus/w1/devices/28-{number:012x}/w1_slave")
        self.pwm = Path(f"/sys/class/pwm/pwmchip{number}/pwm0")
        self.probe.parent.mkdir(parents=True)
        self.pwm.mkdir(parents=True)
        (self.pwm / "period").touch()
        (self.pwm / "enable").touch()
        os.mkfifo(self.pwm / "duty_cycle")
        self._duty_cycle = os.open(self.pwm / "duty_cycle", os.O_RDWR | os.O_NONBLOCK)
        self._poll = select.poll()
        self._poll.register(self._duty_cycle, select.POLLIN)
        self.adc.touch()
        self.set_light(900)
        self.set_probe(hangs=False)

    def set_light(self, level: int) -> None:
        with self.adc.open("r+b") as file:
            file.write(struct.pack("H", level))

    def set_probe(self, hangs: bool) -> None:
        self.probe.unlink(missing_ok=True)
        if hangs:
            os.mkfifo(self.probe)
        else:
            self.probe.write_text(READING)

    def take_pulses(self) -> bytes:
        """What has been written to duty_cycle since the last look."""
        return os.read(self._duty_cycle, 1 << 16) if self._poll.poll(0) else b""

    def time_of(self, pulse: bytes) -> float:
        """Spins until the pulse is written, because waking from a sleep would add to every figure."""
        deadline = time.perf_counter() + PATIENCE
        while time.perf_counter() < deadline:
            if self._poll.poll(0):
                now = time.perf_counter()
                if pulse in self.take_pulses():
                    return now
        raise TimeoutError(f"{pulse.decode()} was not written to {self.pwm}")
