"""A real mosquitto on loopback, a client that sees all its messages, and petdoor-mqtt between it and a door."""

import getpass
import json
import os
import shutil
import signal
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paho.mqtt.client import CallbackAPIVersion, Client

from support.companion import Companion
from support.door import NO_DELAYS, Door, Programs
from support.network import LOOPBACK, free_port
from support.waiting import PATIENCE, wait_until

QUICK_DOOR = NO_DELAYS + "[bluetooth]\nenabled = no\n[latch]\ntravel_time = 400ms\nretries = 0\n"


@dataclass
class Message:
    topic: str
    payload: str
    is_replayed: bool


class Witness:
    """Subscribed to everything."""

    def __init__(self, port: int) -> None:
        self.messages: list[Message] = []
        self._client = Client(CallbackAPIVersion.VERSION2)
        self._client.on_message = lambda _client, _data, message: self.messages.append(
            Message(message.topic, message.payload.decode(errors="replace"), bool(message.retain))
        )
        self._client.connect(LOOPBACK, port)
        self._client.subscribe("#")
        self._client.loop_start()
        self.catch_up()

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()

    def publish(self, topic: str, payload: str | bytes, retain: bool = False) -> None:
        self._client.publish(topic, payload, retain=retain)

    def catch_up(self) -> None:
        """Returns when everything that the broker had accepted has arrived."""
        mark = uuid.uuid4().hex
        self.publish("witness", mark)
        self.wait_for("witness", mark)

    def all(self, topic: str) -> list[str]:
        return [message.payload for message in self.messages if message.topic == topic]

    def latest(self) -> dict[str, str]:
        """By topic, without those that have been cleared."""
        payloads = {message.topic: message.payload for message in self.messages if message.topic != "witness"}
        return {topic: payload for topic, payload in payloads.items() if payload}

    def wait_for(self, topic: str, payload: str) -> None:
        wait_until(lambda: self.all(topic)[-1:] == [payload], lambda: f"{payload!r} at {topic}: {self.all(topic)[-5:]}")

    def wait_for_status(self, **expected: Any) -> dict[str, Any]:
        def status() -> dict[str, Any]:
            return json.loads(self.latest().get("petdoor/status", "{}"))

        wait_until(lambda: expected.items() <= status().items(), lambda: f"{expected} in {status()}")
        return status()

    def entities(self, prefix: str = "homeassistant") -> dict[str, dict[str, Any]]:
        """Discovery messages by COMPONENT/ID."""
        return {
            "/".join(topic.split("/")[-4:-1:2]): json.loads(payload)
            for topic, payload in self.latest().items()
            if topic.startswith(f"{prefix}/") and topic.endswith("/config")
        }

    def command(self, name: str, payload: str | bytes, retain: bool = False, root: str = "petdoor") -> str:
        """Returns the bridge's answer."""
        before = len(self.all(f"{root}/result"))
        self.publish(f"{root}/{name}/set", payload, retain)
        return wait_until(lambda: self.all(f"{root}/result")[before:], f"an answer to {payload[:20]!r}")[0]


class Broker:
    """Keeps nothing over a restart. Witnesses use `port`; `guarded_port` has the settings given to `start`."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.port, self.guarded_port = free_port(), free_port()
        self._process: subprocess.Popen[bytes] | None = None
        self._witnesses: list[Witness] = []

    def start(self, guarded: str = "") -> None:
        program = shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin")
        assert program, "these tests need Debian's mosquitto package"
        config, log = self.directory / "mosquitto.conf", self.directory / "mosquitto.log"
        config.write_text(
            f"user {getpass.getuser()}\nper_listener_settings true\nmax_queued_messages 0\nset_tcp_nodelay true\n"
            f"listener {self.port} {LOOPBACK}\nallow_anonymous true\n"
            + (f"listener {self.guarded_port} {LOOPBACK}\n{guarded}\n" if guarded else "")
        )
        with log.open("w") as output:
            self._process = subprocess.Popen([program, "-c", config], stdin=subprocess.DEVNULL, stderr=output)
        wait_until(lambda: " running" in log.read_text(), lambda: f"mosquitto:\n{log.read_text()}")

    def stop(self, how: signal.Signals = signal.SIGKILL) -> None:
        while self._witnesses:
            self._witnesses.pop().close()
        if self._process:
            self._process.send_signal(how)
            self._process.wait(PATIENCE)

    def witness(self) -> Witness:
        self._witnesses.append(Witness(self.port))
        return self._witnesses[-1]

    def retained(self) -> dict[str, str]:
        messages = self.witness().messages
        return {message.topic: message.payload for message in messages if message.is_replayed}

    def config(self, mqtt: str = "", rest: str = "", port: int | None = None) -> str:
        """A door's settings. `mqtt` goes under [mqtt]."""
        return f"{QUICK_DOOR}{rest}\n[mqtt]\nhost = {LOOPBACK}\nport = {port or self.port}\n{mqtt}\n"


class Bridge(Companion):
    def __init__(self, programs: Programs, door: Door) -> None:
        super().__init__(programs, door, "petdoor-mqtt")
