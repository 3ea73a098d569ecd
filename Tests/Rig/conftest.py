"""Fixtures. One guest serves until a test fails; each test gets a stopped door on a mild day."""

import shutil
import tempfile
from pathlib import Path

import pytest
from harness.door import Door
from harness.guest import Guest
from harness.hardware import Probe
from harness.phone import Phone
from harness.radio import Radio
from harness.reader import Reader


def pytest_addoption(parser):
    parser.addoption("--suite", help="the guest's Debian release")
    parser.addoption("--image", type=Path, help="the folder that guest/pack made")
    parser.addoption("--package", type=Path, help="the package to test")
    parser.addoption("--ble-serial", type=Path, help="a folder with ble-serial, for the guest's Python")
    parser.addoption("--slow", action="store_true", help="run the slow tests too")


def pytest_collection_modifyitems(config, items):
    items.sort(key=lambda item: item.get_closest_marker("last") is not None)
    if not config.option.slow:
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if item not in slow]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    fixtures = getattr(item, "funcargs", {})
    if report.failed and "machine" in fixtures:
        fixtures["machine"].is_suspect = True
    if report.failed and call.when == "call" and "door" in fixtures and fixtures["guest"].is_on:
        try:
            report.sections.append(("Journal", fixtures["door"].story()))
        except (OSError, AssertionError):
            report.sections.append(("Console", (fixtures["guest"].folder / "console.log").read_text()[-4000:]))
    return report


@pytest.fixture(scope="session")
def package(request):
    return request.config.option.package


@pytest.fixture(scope="session")
def machine(request, package):
    """The guest as the previous test left it."""
    options = request.config.option
    if not options.image:
        pytest.exit("run these tests with Scripts/rig", returncode=pytest.ExitCode.USAGE_ERROR)
    # Not under pytest's own folder: the path of a socket must be short.
    folder = Path(tempfile.mkdtemp(prefix="petdoor-rig-"))
    request.addfinalizer(lambda: shutil.rmtree(folder))
    guest = Guest(options.suite, options.image, folder, Radio())
    request.addfinalizer(guest.cut_power)
    return guest


@pytest.fixture
def guest(machine, package):
    """The running guest, with the package installed. A test that removes the package must install it again."""
    if machine.is_suspect:
        machine.start_afresh(package)
    elif not machine.is_on:
        machine.power_on()
    return machine


@pytest.fixture
def door(guest):
    door = Door(guest)
    # A probe that still hangs would hold up the stop.
    guest.hardware.set(probe=Probe.WORKS, pwm_fails=False)
    door.reset()
    guest.hardware.reset()
    return door


@pytest.fixture
def hardware(guest, door):
    return guest.hardware


@pytest.fixture
def new_phone(guest, door):
    phones = []

    def make(**options):
        phones.append(Phone(guest.radio, **options))
        return phones[-1]

    yield make
    for phone in phones:
        phone.switch_off()


@pytest.fixture
def phone(new_phone):
    return new_phone()


@pytest.fixture
def reader(guest):
    """On the header's UART."""
    reader = Reader(guest.folder / "uart.sock", "/dev/serial0")
    reader.plug_in()
    yield reader
    reader.unplug()


@pytest.fixture
def usb_reader(guest):
    """Not plugged in yet."""
    reader = Reader(guest.folder / "usb.sock", "/dev/ttyUSB0")
    yield reader
    reader.unplug()


@pytest.fixture
def afterwards(guest, door):
    """Takes a shell command that undoes a planted fault when the test ends, however it ends."""
    commands = []
    yield commands.append
    for command in reversed(commands):
        guest.run(command, check=False)
