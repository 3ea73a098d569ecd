"""From a phone's write, and from the launch, to the servo's pulse."""

import os
import statistics
import time

import table
from board import LOCKED, UNLOCKED
from contenders import CORES, Contender, Petdoord, on_core
from dbus_fast import Message
from support.bluez import CHARACTERISTIC1
from support.phone import RX, Phone

# petdoord takes 100 changes from phones in a burst, and 40 commands from each.
PHONES_A_RUN, WRITES_A_PHONE = 4, 25
WARM_UP = 2
PAUSE = 0.01


async def time_write(contender: Contender, phone: Phone, locks: bool) -> float:
    """Runs on the stand-in's thread. The call is marshalled first, so that the stand-in's own speed is not counted."""
    bluez = contender.bluez
    remote, bus = bluez.characteristics[RX].remote, bluez._bus
    body = [b"1" if locks else b"0", bluez._options(phone.device)]
    call = Message(remote.owner, remote.path, CHARACTERISTIC1, "WriteValue", signature="aya{sv}", body=body)
    call.serial = bus.next_serial()
    data = bytes(call._marshall(False))
    contender.board.take_pulses()
    with on_core(CORES[0]):
        sent = time.perf_counter()
        os.write(bus._fd, data)
        return contender.board.time_of(LOCKED if locks else UNLOCKED) - sent


def one_run(contenders: list[Contender], door: Petdoord, troubled: bool) -> list[list[float]]:
    for contender in contenders:
        contender.reset()
        contender.board.set_probe(hangs=troubled)
    if troubled:
        door.state.mkdir()
        os.mkfifo(door.state / "state.json.new")
    with on_core(CORES[-1]):
        for contender in contenders:
            contender.launch()
    for contender in contenders:
        contender.wait_until_registered()

    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(PHONES_A_RUN):
        phones = [Phone(contender.bluez).connect().subscribe() for contender in contenders]
        for _ in range(WRITES_A_PHONE):
            # Taking turns exposes all of them to the same noise.
            for contender, phone, own in zip(contenders, phones, times, strict=True):
                time.sleep(PAUSE)
                own.append(contender.bluez.run(time_write(contender, phone, locks=len(own) % 2 == 0)))
        for phone in phones:
            phone.disconnect()

    if troubled:
        assert door.status()["temperature"] is None and not (door.state / "state.json").exists(), "nothing hung"
    else:
        door.check_health()
    return [own[WARM_UP:] for own in times]


def measure_commands(contenders: list[Contender], door: Petdoord, runs: int) -> None:
    for troubled in (False, True):
        results = [one_run(contenders, door, troubled) for _ in range(runs)]
        cuts = [statistics.quantiles(sum(own, []), n=100) for own in zip(*results, strict=True)]
        subject = "Same, probe and disk hung" if troubled else "`WriteValue` to PWM"
        ours, _, floor = medians = [own[49] * 1e6 for own in cuts]
        table.row(f"{subject}, median", "{:.0f} µs", medians, f"1.5 × C (is {ours / floor:.2f})", ours <= 1.5 * floor)
        # This has no target, because it rests on about ten samples.
        table.row(f"{subject}, 99th percentile", "{:.0f} µs", [own[98] * 1e6 for own in cuts])
    for contender in contenders:
        contender.reset()
        contender.board.set_probe(hangs=False)


def time_start(contender: Contender) -> float:
    began = contender.launch()
    took = contender.board.time_of(UNLOCKED) - began
    contender.wait_until_registered()
    contender.reset()
    return took


def measure_start(contenders: list[Contender], runs: int) -> None:
    results = [[time_start(contender) for contender in contenders] for _ in range(runs)]
    ours, python, _ = values = [statistics.median(own) * 1e3 for own in zip(*results, strict=True)]
    table.row(
        "Start to first decision", "{:.1f} ms", values, f"0.2 × Python (is {ours / python:.2f})", ours <= python / 5
    )
