"""The four services side by side, each configured and at work: how soon an alert leaves, and what they cost idle."""

import os
import ssl
import statistics
import subprocess
import tempfile
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import table
from contenders import PROGRAMS, WORK, Petdoord, counters
from idle import SETTLING
from support.companion import Companion
from support.door import PROJECT, Door, Programs
from support.mqtt import Broker
from support.network import LOOPBACK, free_port, make_certificate, wait_for_port
from support.receivers import Webhook
from support.waiting import wait_until

NAMES = ["petdoord", "petdoor-mqtt", "petdoor-notify", "petdoor-web"]


def measure(seconds: int) -> None:
    with ExitStack() as stack:
        door = stack.enter_context(Petdoord())
        broker, port = Broker(door.directory), free_port()
        broker.start()
        stack.callback(broker.stop)
        certificate = make_certificate(door.directory, "hook")
        hook = Webhook(certificate)
        stack.callback(hook.close)
        with door.config.open("a") as config:
            config.write(
                f"[mqtt]\nhost = {LOOPBACK}\nport = {broker.port}\n[web]\nlisten = {LOOPBACK}:{port}\ntls = yes\n"
                f"[notify]\nurl = {hook.url}\nheartbeat_url = {hook.url}\nca_file = {certificate}\n"
            )
        door.start()
        processes = [door.process]
        for name in NAMES[1:]:
            state = ["--state-dir", door.directory / name]
            command = [PROGRAMS / name, "--config", door.config, "--socket", door.socket, *state]
            process = subprocess.Popen(command, stderr=subprocess.DEVNULL, env=os.environ | environment_of_unit(name))
            processes.append(stack.enter_context(process))
            stack.callback(processes[-1].kill)
        wait_until(lambda: len(door.status()["alerts"]["via"]) == 2 and hook.requests, "the services to meet")
        visit(port, door.ctl("invite", "Me").split("#")[-1].strip(), door.directory / "petdoor-web/certificate.pem")
        time.sleep(SETTLING)
        report_idle([process.pid for process in processes], seconds)
        door.check_health()


def environment_of_unit(name: str) -> dict[str, str]:
    lines = (PROJECT / f"systemd/{name}.service").read_text().splitlines()
    settings = [line.split("=", 2) for line in lines if line.startswith("Environment=")]
    return {variable: value for _, variable, value in settings}


def visit(port: int, token: str, certificate: Path) -> None:
    wait_for_port(port)
    context = ssl.create_default_context(cafile=certificate)
    for path, body in ("", None), ("api/status", None), ("api/command", b"history --since 7d --chart"):
        request = urllib.request.Request(
            f"https://{LOOPBACK}:{port}/{path}", body, {"Authorization": f"Bearer {token}"}
        )
        urllib.request.urlopen(request, context=context).close()


def report_idle(pids: list[int], seconds: int) -> None:
    def sleeps() -> list[int]:
        threads = [Path(f"/proc/{pid}/task").iterdir() for pid in pids]
        return [sum(counters(thread / "status")["voluntary_ctxt_switches"] for thread in own) for own in threads]

    before = sleeps()
    time.sleep(seconds)
    wakes = [(new - old) / seconds for old, new in zip(before, sleeps(), strict=True)]
    sizes = [counters(Path(f"/proc/{pid}/smaps_rollup")) for pid in pids]
    private = [(size["Anonymous"] + size["Swap"]) * 1024 / 1e6 for size in sizes]
    table.heading("Idle", *NAMES, "Together", "Target, at most", "")
    table.row("Wake-ups a second", "{:.2f}", [*wakes, sum(wakes)], "3", sum(wakes) <= 3)
    table.row("Private memory", "{:.2f} MB", [*private, sum(private)], "8 MB", sum(private) <= 8)


def measure_alerts(runs: int) -> None:
    """On the simulated door, whose pet can be sent out at will."""
    with ExitStack() as stack:
        directory = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=WORK)))
        certificate = make_certificate(directory, "hook")
        hook, programs = Webhook(certificate), Programs("unix:path=/nonexistent")
        stack.callback(hook.close)
        stack.callback(programs.kill_all)
        flap = "[bluetooth]\nenabled = no\n[flap]\nout_gpio = 23\nin_gpio = 24\n"
        door = Door(programs, directory, f"{flap}[notify]\nurl = {hook.url}\nca_file = {certificate}\n")
        door.start()
        Companion(programs, door, "petdoor-notify", "--state-dir", directory / "alerts")
        door.ctl("lock")
        door.wait_for(latch="locked", alerts=lambda alerts: alerts["via"])
        delays = []
        for count in range(1, runs + 1):
            began = time.monotonic()
            door.ctl("pet", "pet", "out")
            wait_until(lambda count=count: len(hook.requests) == 2 * count - 1, "the alert")
            delays.append((hook.requests[-1].time - began) * 1000)
            door.ctl("pet", "pet", "home")
            wait_until(lambda count=count: len(hook.requests) == 2 * count, "its all-clear")
    table.heading("Measure", "Median", "Longest", "Target, at most", "")
    table.row(
        "A command to its alert's arrival",
        "{:.0f} ms",
        [statistics.median(delays), max(delays)],
        "1 s",
        max(delays) <= 1000,
    )
