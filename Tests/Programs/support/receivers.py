"""What alerts are sent to: a real ntfy server, and a webhook that can be made to fail."""

import http.server
import json
import os
import shutil
import ssl
import subprocess
import threading
import time
import urllib.request
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any

from support.network import LOOPBACK, free_port, wait_for_port
from support.waiting import PATIENCE, wait_until


class Ntfy:
    def __init__(self, directory: Path) -> None:
        program = shutil.which("ntfy")
        assert program, "these tests need the ntfy server, which Scripts/test installs"
        self._program, self._directory = program, directory
        self._process: subprocess.Popen[bytes] | None = None
        self.port = free_port()
        self.url = f"http://{LOOPBACK}:{self.port}/door"
        (directory / "server.yml").touch()
        self._env = os.environ | {"NTFY_CONFIG_FILE": str(directory / "server.yml")}

    def start(self, *flags: str) -> None:
        """Every limit that no flag changes is ntfy's default."""
        place = [f"--listen-http={LOOPBACK}:{self.port}", f"--cache-file={self._directory}/cache.db"]
        self._process = subprocess.Popen([self._program, "serve", *place, *flags], env=self._env)
        wait_for_port(self.port)

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def start_private(self) -> str:
        """Anyone may read, and only the token that is returned may publish."""
        self._env |= {"NTFY_AUTH_FILE": str(self._directory / "users.db"), "NTFY_PASSWORD": "x"}
        self.start("--auth-default-access=read-only")
        for words in ("user add --role=admin door", "token add door"):
            said = subprocess.run(
                [self._program, *words.split()], env=self._env, check=True, capture_output=True, text=True
            )
        return next(word for word in (said.stdout + said.stderr).split() if word.startswith("tk_"))

    def wait_for(self, count: int) -> list[dict[str, Any]]:
        """It asks seldom, since reading counts towards the rate limit too.

        ntfy passes a message on before it stores it, so a reader that joins just then has to ask again. A message
        that arrives as a reader joins can also overtake the stored ones, or come twice, so the store gives the order.
        """
        for _ in range(4):
            url = f"{self.url}/json?since=all"
            with suppress(TimeoutError), urllib.request.urlopen(url, timeout=PATIENCE) as stream:
                events = (event for event in map(json.loads, stream) if event["event"] == "message")
                heard: dict[str, dict[str, Any]] = {}
                while len(heard) < count:
                    message = next(events)
                    heard[message["id"]] = message
                with urllib.request.urlopen(f"{url}&poll=1", timeout=PATIENCE) as store:
                    stored = {message["id"]: message for message in map(json.loads, store)}
                return list((stored | heard).values())[:count]
        raise AssertionError(f"ntfy never had {count} messages")


@dataclass
class Request:
    path: str
    headers: Message
    body: str
    status: int
    time: float


class Webhook:
    def __init__(self, certificate: Path | None = None) -> None:
        self.status = 200
        self.headers: dict[str, str] = {}
        self.answer = b""
        self.requests: list[Request] = []
        hook = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
                request = Request(self.path, self.headers, body, hook.status, time.monotonic())
                self.send_response(request.status)
                for name, value in hook.headers.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(len(hook.answer)))
                # Before the answer, so that a sender which has finished is sure to be on the list.
                hook.requests.append(request)
                self.end_headers()
                self.wfile.write(hook.answer)

            do_GET = do_POST

            def log_message(self, *_: object) -> None:
                pass

        self._server = http.server.ThreadingHTTPServer((LOOPBACK, 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate, certificate.with_suffix(".key"))
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://{LOOPBACK}:{self._server.server_port}/hook"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    def close(self) -> None:
        self._server.shutdown()
        self._server.server_close()

    def events(self) -> list[dict[str, Any]]:
        return [json.loads(request.body) for request in self.requests if request.body and request.status == 200]

    def wait_for(self, alert: str, timeout: float = PATIENCE) -> dict[str, Any]:
        return wait_until(
            lambda: next((event for event in self.events() if event["alert"] == alert), None),
            lambda: f"{alert} among {self.events()}",
            timeout,
        )
