"""The installed product, handled as its owner does: the config file, systemctl, petdoorctl and the journal."""

import contextlib
import json
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .guest import Guest, Result
from .hardware import DRAWN, THROWN
from .waiting import TIMEOUT, wait_for

CONFIG = "/etc/petdoor.conf"
STATE = "/var/lib/petdoor"
# The reference wiring, with delays short enough to test. A test's own settings go on top; None removes one.
QUICK = {
    "light.dark_delay": "1s",
    "light.light_delay": "1s",
    "temperature.delay": "0",
}
# For tests whose phone does not pair.
GUARDED = {"bluetooth.access": "guarded"}
DUSK, DAWN = {"light": 300}, {"light": 900}
Settings = dict[str, Any]


@dataclass
class Entry:
    """A journal entry. `fields` has the PETDOOR_ ones, in lower case and without the prefix."""

    time: float
    priority: int
    message: str
    fields: dict[str, str]


def config_text(settings: Settings) -> str:
    sections: dict[str, str] = {}
    for name, value in settings.items():
        section, key = name.rsplit(".", 1)
        if value is not None:
            sections[section] = sections.get(section, f"[{section}]\n") + f"{key} = {value}\n"
    return "\n".join(sections.values())


class Door:
    def __init__(self, guest: Guest) -> None:
        self._guest = guest
        self._cursor = ""

    def configure(self, settings: Settings | None = None) -> None:
        """Writes the config file from {"section.key": value}."""
        self._guest.write(CONFIG, config_text(QUICK | (settings or {})))

    def start(self, settings: Settings | None = None, **expected: Any) -> dict[str, Any]:
        """Configures and starts the service, and waits for a settled latch and the `expected` status."""
        __tracebackhide__ = True
        self.configure(settings)
        self.systemctl("start")
        return self.wait_for(**({"latch": "unlocked", "reason": "clear", "faults": []} | expected))

    def systemctl(self, verb: str, timeout: float = 2 * TIMEOUT) -> None:
        __tracebackhide__ = True
        self._guest.run(f"systemctl {verb} petdoord", timeout=timeout)

    def unit(self, name: str) -> str:
        """A property of the unit, such as MainPID or StatusText."""
        return self._guest.output(f"systemctl show --value -p {name} petdoord")

    def kill(self, signal: str) -> None:
        """Signals the daemon, and waits until systemd has started another."""
        old = self.unit("MainPID")
        self._guest.run(f"kill -{signal} {old}")
        wait_for(
            lambda: self.unit("MainPID,ActiveState").split(),
            "a new daemon",
            lambda seen: "active" in seen and old not in seen,
            timeout=2 * TIMEOUT,
        )

    def ctl(self, *words: str, check: bool = True) -> Result:
        __tracebackhide__ = True
        return self._guest.run(shlex.join(["petdoorctl", *words]), check=check)

    def status(self) -> dict[str, Any]:
        """`status --json`, or {} while the daemon cannot be reached."""
        result = self.ctl("status", "--json", check=False)
        return json.loads(result.stdout) if result.stdout else {}

    def wait_for(self, timeout: float = TIMEOUT, **expected: Any) -> dict[str, Any]:
        """Waits until the status has these values, and returns it. A function stands for a test of the value."""
        __tracebackhide__ = True

        def fits(status: dict[str, Any]) -> bool:
            return bool(status) and all(
                wanted(status[key]) if callable(wanted) else status[key] == wanted for key, wanted in expected.items()
            )

        return wait_for(self.status, f"the status {expected}", fits, timeout)

    @contextlib.contextmanager
    def riding_out(self, fault: str, locking: Settings = DUSK, unlocking: Settings = DAWN) -> Iterator[None]:
        """Checks that the rules run during a fault, and that it ends once the block has mended it."""
        __tracebackhide__ = True
        for weather, position in (locking, THROWN), (unlocking, DRAWN):
            self._guest.hardware.set(**weather)
            self._guest.hardware.wait_for_bolt(position)
        yield
        self.wait_for(faults=[], timeout=2 * TIMEOUT)
        self.wait_for_entry(kind="recovery", fault=fault)
        warnings = [entry for entry in self.journal(fault=fault) if entry.priority <= 4]
        # A fault that lasts has an alert besides its own line.
        warnings = [entry for entry in warnings if entry not in self.journal(kind="alert")]
        assert len(warnings) == 1, warnings
        assert self.unit("NRestarts") == "0"

    def restart_until_on_air(self, command: str) -> None:
        """The kernel may advertise from memory before the services are back, so a phone must wait for this."""
        __tracebackhide__ = True

        def announcements() -> int:
            return sum(entry.message.startswith("Advertising as") for entry in self.journal(kind="bluetooth"))

        before = wait_for(announcements, "the door to advertise")
        self._guest.run(command)
        wait_for(announcements, "the door to advertise again", before.__lt__)

    def pets(self) -> dict[str, str]:
        return {pet["name"]: pet["where"] for pet in self.status()["pets"]}

    def history(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.ctl("history", "--json").stdout.splitlines()]

    def journal(self, **fields: str) -> list[Entry]:
        """What the daemon has logged in this test, such as journal(kind="decision")."""
        lines = self._guest.output(f"journalctl -q -o json {self._cursor} _SYSTEMD_UNIT=petdoord.service")
        entries = [
            Entry(
                int(raw["__MONOTONIC_TIMESTAMP"]) / 1e6,
                int(raw["PRIORITY"]),
                raw["MESSAGE"],
                {key.removeprefix("PETDOOR_").lower(): raw[key] for key in raw if key.startswith("PETDOOR_")},
            )
            for raw in map(json.loads, lines.splitlines())
        ]
        return [entry for entry in entries if fields.items() <= entry.fields.items()]

    def wait_for_entry(self, pattern: str = "", **fields: str) -> Entry:
        __tracebackhide__ = True
        return wait_for(
            lambda: [entry for entry in self.journal(**fields) if re.search(pattern, entry.message)],
            f"a journal entry with {pattern!r} {fields}",
        )[-1]

    def story(self) -> str:
        """The journal since this test began, for a failure report."""
        units = "-u petdoord -u bluetooth -u dbus"
        return self._guest.output(f"journalctl -q -n 150 -o short-monotonic --no-hostname {self._cursor} {units}")

    def reset(self) -> None:
        """Leaves the service stopped and disabled, with no state and no paired phones, and the radio on."""
        shown = self._guest.output(
            f"""
            systemctl stop petdoord
            rm -f /etc/systemd/system/multi-user.target.wants/petdoord.service
            rm -rf {STATE}/* /run/petdoor/*.alive
            # systemd-rfkill stores a change seconds later, and would restore a block when an adapter comes back.
            if systemctl -q is-active systemd-rfkill || grep -qs 1 /var/lib/systemd/rfkill/*; then
              systemctl stop systemd-rfkill.service
              rm -f /var/lib/systemd/rfkill/*
            fi
            for device in /var/lib/bluetooth/*/??:*; do
              [ -d $device ] || continue
              bluetoothctl remove ${{device##*/}} >/dev/null
            done
            journalctl -q -n 1 -o cat --show-cursor | tail -1
            """
        )
        self._cursor = shlex.quote("--after-cursor=" + shown.rpartition("-- cursor: ")[2])
