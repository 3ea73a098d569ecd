"""Fixtures for testing the built programs. $PETDOOR_BIN names their directory (default .build/debug)."""

import signal
from collections.abc import Callable, Iterator, Mapping

import pytest
from support.bluez import BlueZ
from support.bus import Bus
from support.door import Door, Programs

# A run started in the background ignores SIGINT, and the programs would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def bus(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Bus]:
    """The only system bus that the programs know of. It runs only once `bluez`, or the test, has started it."""
    private = Bus(tmp_path_factory.mktemp("bus"))
    yield private
    private.stop()


@pytest.fixture
def bluez(bus: Bus) -> Iterator[BlueZ]:
    """Gives the test's doors Bluetooth. Without it they have the `bluetooth` fault, unless that is switched off."""
    bus.start()
    stand_in = BlueZ(bus.address)
    stand_in.start()
    yield stand_in
    stand_in.close()


@pytest.fixture
def programs(bus: Bus) -> Iterator[Programs]:
    runner = Programs(bus.address)
    yield runner
    runner.kill_all()


@pytest.fixture
def start_door(programs: Programs, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Callable[..., Door]]:
    """`start_door(config_text, env={"TZ": …})` returns a running simulated door."""
    doors: list[Door] = []

    def start(config: str = "", env: Mapping[str, str] | None = None) -> Door:
        door = Door(programs, tmp_path_factory.mktemp("door"), config, env)
        doors.append(door)
        door.start()
        return door

    yield start
    for door in doors:
        print(door.log)  # pytest shows it when the test has failed.
