"""From a tag's frame, and from the outside sensor's edge, to the servo's pulse."""

import os
import statistics
import time

import table
from board import LOCKED, UNLOCKED
from contenders import CORES, WORK, Contender, Petdoord, on_core

TAG = "0F00A1B2C3"
FRAME = f"\x02{TAG}DF\x03".encode()
# Long enough for the door to finish a move and store it.
PAUSE = 0.4


class Doorstep:
    """A serial port, and the other end of shims/gpio.c."""

    def __init__(self, contender: Contender) -> None:
        self.contender = contender
        self._port, theirs = os.openpty()
        self.port = os.ttyname(theirs)
        self.chip = contender.directory / "gpiochip0"
        os.mkfifo(self.chip)
        self._edges = os.open(self.chip, os.O_RDWR)

    def time_asking(self, by_tag: bool) -> float:
        self.contender.board.take_pulses()
        with on_core(CORES[0]):
            sent = time.perf_counter()
            os.write(*((self._port, FRAME) if by_tag else (self._edges, b"\1")))
            took = self.contender.board.time_of(UNLOCKED) - sent
        os.write(self._edges, b"\0")
        return took


def lock_up(door: Petdoord, step: Doorstep) -> None:
    """A dark night, on which the door opens for a second when asked."""
    door.board.set_light(100)
    with door.config.open("a") as config:
        config.write(f"[latch]\ntravel_time = 0.2s\n[rfid]\ndevice = {step.port}\nopen_time = 1s\n")
        config.write(f"[outside]\ngpio = 26\nopen_time = 1s\n[pet Mia]\ntag = {TAG}\n")
    door.env |= {"LD_PRELOAD": f"{door.env['LD_PRELOAD']} {WORK}/gpio.so", "GPIO_DIRECTORY": str(door.directory)}


def take_turns(ours: Doorstep, bare: Doorstep, by_tag: bool) -> tuple[float, float]:
    ours.contender.board.time_of(LOCKED)
    time.sleep(PAUSE)
    first = ours.time_asking(by_tag)
    time.sleep(PAUSE)
    return first, bare.time_asking(by_tag)


def measure(runs: int) -> None:
    times: dict[bool, list[tuple[float, float]]] = {True: [], False: []}
    with Petdoord(light="dark_delay = 0") as door, Contender() as floor:
        ours, bare = Doorstep(door), Doorstep(floor)
        lock_up(door, ours)
        floor.name, floor.command = "C", [WORK / "asked", floor.board.pwm, bare.port, bare.chip]
        with on_core(CORES[-1]):
            floor.launch()
        for by_tag in (True, False) * runs:
            door.reset()
            with on_core(CORES[-1]):
                door.start()
            # The first pages the code in, and after the third with no passage the door stays open.
            times[by_tag] += [take_turns(ours, bare, by_tag) for _ in range(3)][1:]
            door.check_health()
    table.heading("Measure", "petdoord", "C", "Target, at most", "")
    for name, by_tag in (("Tag frame", True), ("Outside sensor", False)):
        own, least = values = [statistics.median(each) * 1e6 for each in zip(*times[by_tag], strict=True)]
        table.row(f"{name} to PWM, median", "{:.0f} µs", values, f"1.5 × C (is {own / least:.2f})", own <= 1.5 * least)
