"""The door's hardware: steers guest/module, and reads its record of what the software did."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

from .waiting import wait_for

LOCK_PULSE_US, UNLOCK_PULSE_US, PERIOD_US = 2400, 1214, 20000
THROWN, DRAWN = 100, 0


class Pin(IntEnum):
    RELEASE = 5
    BUTTON = 6
    RELAY = 16
    REED = 17
    RED = 22
    FLAP_OUT = 23
    FLAP_IN = 24
    BLUE = 25
    OUTSIDE = 26
    GREEN = 27


# The next five mirror guest/module/rig.h.
Adc = IntEnum("Adc", "WORKS READS_ONES READS_ZEROS ABSENT", start=0)
Probe = IntEnum("Probe", "WORKS UNPLUGGED BAD_CRC POWER_ON ZEROS HANGS", start=0)
Clone = IntEnum("Clone", "GENUINE SLOW ODD_POWER_ON", start=0)
Drive = IntEnum("Drive", "SERVO RELAY_THROWS RELAY_DRAWS RELAY_TOGGLES", start=0)
Wire = IntEnum("Wire", "OPEN TO_GROUND TO_SUPPLY", start=0)

SWITCHES = (Pin.RELEASE, Pin.BUTTON, Pin.FLAP_OUT, Pin.FLAP_IN, Pin.OUTSIDE)
OTHER_PWM_CHIPS = ("fan", "soc_pwm", "poe_pwm")
MILD_DAY = {
    "light": 900,
    "sixteenths": 20 * 16,
    "adc": Adc.WORKS,
    "dout_pull_up": True,
    "probe": Probe.WORKS,
    "clone": Clone.GENUINE,
    "jammed": False,
    "entry_fitted": False,
    "entry_thrown": False,
    "pwm_fails": False,
    "drive": Drive.SERVO,
    "relay_active_low": False,
    "charge": 100,
    "under_voltage": False,
    **{f"wire{pin}": Wire.OPEN for pin in SWITCHES},
    # Parts, fitted or not. PWM chips are numbered in the order in which they appear.
    "gpio": True,
    "spi": True,
    "w1": True,
    **dict.fromkeys(OTHER_PWM_CHIPS, False),
    "pwm": True,
    "battery": False,
    "supply": True,
}


@dataclass(frozen=True)
class Event:
    """`pwm` channel enabled period_ns duty_ns; `output` pin level; `wire` pin Wire; `bias` pin; `bolt`; `entry`."""

    time: float
    kind: str
    values: tuple[int, ...]


@dataclass(frozen=True)
class Pwm:
    time: float
    enabled: bool
    period_us: int
    pulse_us: int


class Hardware:
    def __init__(self, folder: Path, run_script: Callable[[str], None]) -> None:
        self._log = folder / "events.log"
        self._log.touch()
        self._run_script = run_script
        self._knobs = dict(MILD_DAY)
        self._forgotten = 0

    def set(self, *, celsius: float | None = None, **knobs: int) -> None:
        """Changes the world: any of MILD_DAY's keys, or the temperature."""
        if celsius is not None:
            knobs["sixteenths"] = round(celsius * 16)
        self._run_script(_script(knobs))
        self._knobs |= knobs

    def close_switch(self, pin: Pin) -> None:
        self.set(**{f"wire{pin}": Wire.TO_GROUND})

    def open_switch(self, pin: Pin) -> None:
        self.set(**{f"wire{pin}": Wire.OPEN})

    def tap(self, *closures: tuple[Pin, int, int]) -> None:
        """Closes each switch from one millisecond to another, timed by the guest's kernel."""
        edges = [(start, pin, Wire.TO_GROUND) for pin, start, _ in closures]
        edges += [(end, pin, Wire.OPEN) for pin, _, end in closures]
        steps, now = [], 0
        for time, pin, wire in sorted(edges):
            steps.append(f"wait={time - now},wire{pin}={wire}")
            now = time
        self._run_script(",".join(steps))

    def pet_goes_out(self) -> None:
        """The flap is pushed out, swings back past its rest point, and bounces."""
        self.tap((Pin.FLAP_OUT, 0, 600), (Pin.FLAP_IN, 700, 800), (Pin.FLAP_OUT, 900, 940))

    def pet_comes_in(self) -> None:
        self.tap((Pin.FLAP_IN, 0, 700), (Pin.FLAP_OUT, 800, 900), (Pin.FLAP_IN, 1000, 1040))

    def push_bolt(self, position: int) -> None:
        self._run_script(f"bolt={position}")

    def events(self, *kinds: str) -> list[Event]:
        """What has happened since `forget`, through reboots too."""
        return self._events(kinds, self._forgotten)

    def forget(self) -> None:
        self._forgotten = self._log.read_bytes().rfind(b"\n") + 1

    def pwm(self) -> list[Pwm]:
        """Each state applied to the servo's channel."""
        return [
            Pwm(event.time, bool(event.values[1]), round(event.values[2] / 1000), round(event.values[3] / 1000))
            for event in self.events("pwm")
            if event.values[0] == 0
        ]

    def pulses(self) -> list[int]:
        """The width in µs of each train of pulses that the servo got."""
        widths = (state.pulse_us if state.enabled else 0 for state in self.pwm())
        return [width for width, _ in itertools.groupby(widths) if width]

    def levels(self, pin: Pin) -> list[Event]:
        """Each change of an output."""
        return [event for event in self.events("output") if event.values[0] == pin]

    def level(self, pin: Pin) -> int | None:
        """What an output is driven to; None if it has not been since the guest booted."""
        return next((e.values[1] for e in self._this_boot("output")[::-1] if e.values[0] == pin), None)

    @property
    def bolt(self) -> int:
        """From DRAWN to THROWN."""
        moves = self._events(("bolt",), 0)
        return moves[-1].values[0] if moves else DRAWN

    @property
    def entry_is_barred(self) -> bool:
        moves = self.events("entry")
        return bool(moves and moves[-1].values[0])

    @property
    def servo_is_driven(self) -> bool:
        states = [event.values for event in self._this_boot("pwm") if event.values[0] == 0]
        return bool(states and states[-1][1])

    def wait_for_bolt(self, position: int) -> None:
        """Waits until the bolt is there and the servo rests."""
        __tracebackhide__ = True
        wanted = (position, False)
        wait_for(lambda: (self.bolt, self.servo_is_driven), f"(bolt, driven) = {wanted}", wanted.__eq__)

    def reset(self) -> None:
        if any(self._knobs[chip] for chip in OTHER_PWM_CHIPS):
            self.set(pwm=False)
        # Fitting the pins anew clears the outputs and bias that a test left behind.
        if any(event.values[0] != Pin.REED for event in self.events("output", "bias")):
            self.set(gpio=False)
        self.set(**MILD_DAY)
        self.push_bolt(DRAWN)
        self.forget()

    def mend_while_off(self) -> None:
        self._knobs = dict(MILD_DAY)

    def script_for_boot(self) -> str:
        return _script({"bolt": self.bolt} | self._knobs)

    def _this_boot(self, kind: str) -> list[Event]:
        """Events since the pins were last fitted, which a boot does."""
        return self._events((kind,), self._log.read_bytes().rfind(b" pins\n") + len(b" pins\n"))

    def _events(self, kinds: tuple[str, ...], offset: int) -> list[Event]:
        # The last piece is empty, or a line still being written.
        lines = self._log.read_bytes()[offset:].decode().split("\n")[:-1]
        return [
            Event(int(words[0]) / 1e9, words[1], tuple(map(int, words[2:])))
            for words in map(str.split, lines)
            if len(words) > 1 and words[1] in kinds
        ]


def _script(knobs: dict[str, int]) -> str:
    return ",".join(f"{name}={int(value)}" for name, value in knobs.items())
