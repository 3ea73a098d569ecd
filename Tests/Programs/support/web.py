"""petdoor-web beside a door, and requests to it."""

import http.client
import ssl

from support.companion import Companion
from support.door import Door, Programs
from support.network import LOOPBACK
from support.waiting import PATIENCE


def web_config(port: int) -> str:
    return f"[bluetooth]\nenabled = no\n[web]\nlisten = {LOOPBACK}:{port}\n"


class Web(Companion):
    def __init__(self, programs: Programs, door: Door, port: int, *arguments: object) -> None:
        self.port = port
        self.tls: ssl.SSLContext | None = None
        super().__init__(programs, door, "petdoor-web", *arguments)
        self.wait_for_log("Serving")

    def invite(self, *words: str) -> str:
        """The invitation's address."""
        return self.door.ctl("invite", *words).split()[-1]

    def token(self, *words: str) -> str:
        return self.invite(*words).partition("#")[2]

    def open(
        self, path: str, token: str | None = None, body: str | None = None, **headers: str
    ) -> http.client.HTTPResponse:
        place = {"host": LOOPBACK, "port": self.port, "timeout": 2 * PATIENCE}
        link = (
            http.client.HTTPSConnection(**place, context=self.tls) if self.tls else http.client.HTTPConnection(**place)
        )
        headers |= {"Connection": "close"} | ({"Authorization": f"Bearer {token}"} if token else {})
        link.request("GET" if body is None else "POST", path, body and body.encode(), headers)
        return link.getresponse()

    def request(self, path: str, token: str | None = None, body: str | None = None, **headers: str) -> tuple[int, str]:
        with self.open(path, token, body, **headers) as response:
            return response.status, response.read().decode()

    def command(self, token: str, line: str) -> int:
        return self.request("/api/command", token, line)[0]
