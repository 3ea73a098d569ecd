"""The real programs, run on the simulated door in a directory of their own."""

import json
import os
import signal
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from support.waiting import PATIENCE, wait_until

PROJECT = Path(__file__).resolve().parents[3]
BINARIES = Path(os.environ.get("PETDOOR_BIN", PROJECT / ".build/debug")).resolve()

# Settings under which the door follows its sensors without the usual minutes of delay.
NO_DELAYS = "[light]\ndark_delay = 0\nlight_delay = 0\n[temperature]\ndelay = 0\n"
# For tests whose phone does not pair.
GUARDED = "[bluetooth]\naccess = guarded\n"

# Tests started by systemd must not pass its sockets on to the daemon.
SERVICE_VARIABLES = {"NOTIFY_SOCKET", "JOURNAL_STREAM", "WATCHDOG_USEC", "WATCHDOG_PID", "STATE_DIRECTORY"}


class Programs:
    """Runs programs with the system bus pointed at `bus_address`, so that none can reach the machine's own."""

    def __init__(self, bus_address: str) -> None:
        self._bus_address = bus_address
        self._started: list[subprocess.Popen[str]] = []
        self._prefix: list[str] = []

    def be_root(self) -> None:
        """Without root, the programs from here on share a user namespace in which they are."""
        if os.geteuid() != 0:
            command = ["unshare", "--map-root-user", "sh", "-c", "echo; exec sleep infinity"]
            holder = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
            self._started.append(holder)
            assert holder.stdout.readline(), "this test needs root, or user namespaces"
            self._prefix = ["nsenter", "--user", "--preserve-credentials", f"--target={holder.pid}"]

    def run(self, program: str, *arguments: object, **options: Any) -> subprocess.CompletedProcess[str]:
        """Runs to the end. `options` are those of subprocess.run; `env` adds to the environment."""
        options = {"capture_output": True, "timeout": 3 * PATIENCE} | options
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        return subprocess.run(**self._invocation(program, arguments, options))

    def spawn(self, program: str, *arguments: object, **options: Any) -> subprocess.Popen[str]:
        """Starts a program that is killed, at the latest, when the test ends."""
        process = subprocess.Popen(**self._invocation(program, arguments, {"stdin": subprocess.DEVNULL} | options))
        self._started.append(process)
        return process

    def kill_all(self) -> None:
        for process in self._started:
            with process:
                process.kill()

    def _invocation(self, program: str, arguments: tuple[object, ...], options: dict[str, Any]) -> dict[str, Any]:
        inherited = {name: value for name, value in os.environ.items() if name not in SERVICE_VARIABLES}
        environment = inherited | dict(options.get("env") or {}) | {"DBUS_SYSTEM_BUS_ADDRESS": self._bus_address}
        command = [*self._prefix, str(BINARIES / program), *map(str, arguments)]
        return {"encoding": "utf-8"} | options | {"args": command, "env": environment}


class Door:
    """One `petdoord --simulate`, and `petdoorctl` aimed at it."""

    def __init__(self, programs: Programs, directory: Path, config: str, env: Mapping[str, str] | None = None) -> None:
        self.directory = directory
        self.config = directory / "petdoor.conf"
        self.state_dir = directory / "state"
        self.socket = directory / "control"
        self._log = directory / "log"
        self._programs = programs
        self._env = env
        self.config.write_text(config, encoding="utf-8")
        self.state_dir.mkdir()

    def start(self) -> None:
        """Returns once the control socket answers."""
        paths = ["--config", self.config, "--state-dir", self.state_dir, "--socket", self.socket]
        with self._log.open("a") as log:
            self.process = self._programs.spawn("petdoord", "--simulate", *paths, stderr=log, env=self._env)

        def answers() -> bool:
            assert self.process.poll() is None, f"petdoord ended with {self.process.returncode}:\n{self.log}"
            return self.socket.exists() and self.run("status").returncode == 0

        wait_until(answers, "the control socket")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> int:
        """Returns the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def kill(self) -> None:
        self.stop(signal.SIGKILL)

    def restart(self) -> None:
        """As `systemctl restart` does it, leaving the latch alone."""
        assert self.stop(signal.SIGUSR1) == 0, self.log
        self.start()

    def reload(self, config: str | None = None) -> None:
        """Asks for a reload; the caller waits for the effect it expects."""
        if config is not None:
            self.config.write_text(config, encoding="utf-8")
        self.process.send_signal(signal.SIGHUP)

    def run(self, *words: object, **options: Any) -> subprocess.CompletedProcess[str]:
        """A petdoorctl command that may fail."""
        return self._programs.run("petdoorctl", "--socket", self.socket, *words, **{"env": self._env} | options)

    def ctl(self, *words: object) -> str:
        """A petdoorctl command that must succeed. Returns its standard output."""
        result = self.run(*words)
        assert result.returncode == 0, f"petdoorctl {words} ended with {result.returncode}: {result.stderr}"
        return result.stdout

    def spawn(self, *words: object, **options: Any) -> subprocess.Popen[str]:
        """A petdoorctl command that keeps running, such as `watch` or `pair`, with its output on a pipe."""
        options = {"stdout": subprocess.PIPE, "env": self._env} | options
        return self._programs.spawn("petdoorctl", "--socket", self.socket, *words, **options)

    def sim(self, event: str) -> None:
        self.ctl("sim", *event.split())

    def status(self) -> dict[str, Any]:
        return json.loads(self.ctl("status", "--json"))

    def wait_for(self, timeout: float = PATIENCE, **expected: Any) -> dict[str, Any]:
        """Waits for a status with these fields, and returns it. A function as a value is a test of that field."""
        latest: dict[str, Any] = {}

        def matches() -> bool:
            nonlocal latest
            latest = self.status()
            return all(want(latest[key]) if callable(want) else latest[key] == want for key, want in expected.items())

        wait_until(matches, lambda: f"{expected}; the status is {latest}", timeout)
        return latest

    @property
    def log(self) -> str:
        """The daemon's standard error, over all its runs."""
        return self._log.read_text(encoding="utf-8", errors="replace")

    def wait_for_log(self, text: str, count: int = 1, timeout: float = PATIENCE) -> None:
        wait_until(lambda: self.log.count(text) >= count, f"{text!r} in the log", timeout)
