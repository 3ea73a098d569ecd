"""petdoor-web's API, its guards and its limits."""

import hashlib
import http.client
import json
import os
import re
import signal
import socket
import sqlite3
import ssl
import subprocess
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest
from support.browser import PAGE
from support.companion import Companion
from support.door import BINARIES, PROJECT
from support.network import LOOPBACK, free_port, make_certificate, wait_for_port
from support.waiting import PATIENCE
from support.web import Web, web_config

WRONG = "x" * 43


@pytest.fixture
def serve(programs, start_door):
    def start(rest=""):
        port = free_port()
        return Web(programs, start_door(web_config(port) + rest), port)

    return start


def next_news(stream):
    """None once the stream has ended."""
    return next((json.loads(line[6:]) for line in stream if line.startswith(b"data: ")), None)


def test_it_is_off_until_configured(programs, start_door):
    door = start_door("[bluetooth]\nenabled = no\n")
    assert programs.run("petdoor-web", "--config", door.config).returncode == 78
    assert "[web]" in door.run("invite", "Me").stderr


def test_an_invitation_is_a_code_that_scans_and_only_its_hash_is_kept(serve, tmp_path):
    web = serve()
    *rows, url = web.door.ctl("invite", "Me").splitlines()
    pixels = [["1" if cell in dark else "0" for cell in row for _ in range(4)] for row in rows for dark in ("█▀", "█▄")]
    lines = [" ".join(row) for row in pixels for _ in range(4)]
    (tmp_path / "code.pbm").write_text(f"P1\n{len(pixels[0])} {len(lines)}\n" + "\n".join(lines) + "\n")
    scanned = subprocess.run(
        ["zbarimg", "-q", "--raw", "--nodbus", tmp_path / "code.pbm"], capture_output=True, text=True
    )
    assert scanned.stdout.strip() == url and url.startswith(f"http://{LOOPBACK}:{web.port}/#")
    token = url.partition("#")[2]
    assert web.command(token, "lock") == 200 and "Command from web Me: lock" in web.door.ctl("history")
    web.door.restart()
    stored = b"".join(path.read_bytes() for path in web.door.state_dir.iterdir()) + (web.door.log + web.log).encode()
    assert token.encode() not in stored and hashlib.sha256(token.encode()).hexdigest().encode() in stored
    assert json.loads(web.request("/api/status", token)[1])["mode"] == "locked"


def test_the_page_is_the_one_in_docs(serve):
    web = serve()
    for file in PAGE.iterdir():
        with web.open(f"/{file.name}") as response:
            assert (response.read() == file.read_bytes()) == (file.name != "served.js"), file.name
    assert web.request("/") == web.request("/index.html") and web.request("/../etc/passwd")[0] == 404
    assert json.loads(web.request("/manifest.json")[1])["display"] == "browser"


def test_a_qr_code_is_drawn_only_for_an_invited_phone(serve):
    web = serve()
    token = web.token("Me")
    status, text = web.request("/api/qr", token, "hello")
    rows = text.split()
    assert status == 200 and [len(row) for row in rows] == [21] * 21 and rows[0].startswith("11111110")
    assert [web.request("/api/qr", *rest)[0] for rest in [(WRONG, "hello"), (token, ""), (token,)]] == [401, 400, 405]


def test_the_token_decides_the_rights_whoever_runs_the_server(serve):
    web = serve("[pet Mia]\n")
    owner, guest = web.token("Me"), web.token("Sam", "--guest")
    table = {
        **dict.fromkeys(
            ["status", "history --since 7d --json", "get light.margin", "keep-in off\r\n", "auto"], (200, 200)
        ),
        **dict.fromkeys(["set light.margin 5", "pet Mia outdoor", "invite X", "phones", "forget X"], (200, 403)),
        **dict.fromkeys(["pair", "alerts press x", "sim jam", "reload", "pause", "alerts", "via mqtt"], (403, 403)),
        **dict.fromkeys(
            ["get web.listen", "get notify.url", "set notify.command /bin/sh", f"via token {owner}"], (403, 403)
        ),
        **dict.fromkeys(
            ["", "nonsense", "lock until never", "pet Tim home", "status\nforget all", "watch"], (400, 400)
        ),
    }
    assert {line: (web.command(owner, line), web.command(guest, line)) for line in table} == table
    for token in (None, WRONG, "short"):
        assert web.command(token, "lock") == 401
        assert {web.request(f"/api/{path}", token)[0] for path in ("status", "events", "other")} == {401}
    assert web.door.status()["mode"] == "auto" and "listen" not in web.request("/api/command", owner, "get")[1]
    assert (web.request("/api/other", owner)[0], web.request("/api/command", owner)[0]) == (404, 405)


@pytest.mark.parametrize("ending", ["forget", "expiry"])
def test_events_are_live_until_the_access_ends(serve, ending):
    web = serve()
    token = web.token("Sam", "--guest", "5s" if ending == "expiry" else "1h")
    with web.open("/api/events", token) as stream:
        assert stream.headers["Content-Type"] == "text/event-stream" and next_news(stream)["type"] == "status"
        web.door.ctl("lock")
        assert any(news.get("text", "").endswith(": lock") for news in iter(lambda: next_news(stream), None))
        if ending == "forget":
            web.door.ctl("forget", "Sam")
        stream.read()
    assert web.request("/api/status", token)[0] == 401


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_a_door_that_is_gone_or_frozen_is_never_passed_off_as_live(serve, how):
    web = serve()
    token = web.token("Me")
    with web.open("/api/events", token) as stream:
        next_news(stream)
        web.door.process.send_signal(how)
        assert web.request("/api/status", token) == (503, "the door cannot be reached\n")
        assert b": live" not in stream.read()
    web.door.kill()
    web.door.start()
    assert web.request("/api/status", token)[0] == 200


def test_another_site_or_a_rebound_name_can_neither_read_nor_command(serve):
    web = serve("host = door.example.org\n")
    token = web.token("Me")
    for headers in [
        {"Host": "evil.example"},
        {"Host": "127.0.0.1.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
    ]:
        assert web.request("/api/command", token, "lock", **headers)[0] == web.request("/", **headers)[0] == 403
    assert web.door.status()["mode"] == "auto"
    for host in ("door.example.org:80", "petdoor.local", "petdoor", "[::1]:8080"):
        with web.open("/api/status", token, Host=host, Origin=f"http://{host}") as response:
            assert response.status == 200 and not any(
                name.lower().startswith("access-control") for name in response.headers
            )


def test_large_requests_are_refused(serve):
    web = serve()
    token = web.token("Me")
    assert web.command(token, "lock" + " " * 1020) == 200 and web.command(token, "auto" + " " * 1021) == 413
    assert web.request("/", Padding="x" * 17000)[0] == 431


def test_wrong_tokens_are_slowed_and_the_owner_is_not(serve):
    web = serve()
    used, unused = web.token("Me"), web.token("You")
    assert web.command(used, "status") == 200
    assert [web.command(WRONG, "status") for _ in range(20)] == [401] * 20
    with ThreadPoolExecutor(8) as pool:
        guesses = [pool.submit(web.command, WRONG, "status") for _ in range(60)]
        assert web.command(used, "status") == 200
    assert [guess.result() for guess in guesses].count(429) > 40
    assert web.command(unused, "status") == 200 and web.log.count("wrong") == 3


def test_a_crowd_keeps_nobody_out(serve):
    web = serve()
    owner, guest = web.token("Me"), web.token("Sam", "--guest")
    with ExitStack() as crowd:
        own = crowd.enter_context(web.open("/api/events", owner))
        for _ in range(40):
            crowd.enter_context(web.open("/api/events", guest))
        for number in range(400):
            idler = crowd.enter_context(socket.create_connection((LOOPBACK, web.port), PATIENCE))
            idler.sendall(b"GET / HTTP/1.1\r\nHo" * (number % 2))
        with ThreadPoolExecutor(20) as pool:
            assert set(pool.map(lambda _: web.command(owner, "status"), range(100))) == {200}
        web.door.ctl("lock")
        assert any(news.get("mode") == "locked" for news in iter(lambda: next_news(own), None))


def add_events(door, count, start):
    door.stop()
    with closing(sqlite3.connect(door.state_dir / "history.db")) as database, database:
        rows = [(int(start * 1000), f"Event {number} " + "x" * 200) for number in range(count)]
        database.executemany("INSERT INTO events (time, kind, text) VALUES (?, 'service', ?)", rows)
    door.start()


def test_slow_downloads_hold_up_no_command_and_end_when_their_phone_is_forgotten(serve):
    web = serve()
    owner, guests = web.token("Me"), [web.token(name, "--guest") for name in ("Sam", "Al")]
    add_events(web.door, 60_000, time.time())
    with ExitStack() as stack:
        downloads = [stack.enter_context(web.open("/api/command", token, "history --json")) for token in guests * 3]
        assert web.command(owner, "unlock") == 200
        web.door.ctl("forget", "Sam")
        assert web.command(owner, "history --since 1s") == 200
        with pytest.raises(http.client.IncompleteRead):
            downloads[0].read()
        assert downloads[1].read().count(b'"Event ') == 60_000


def test_a_test_alert_may_take_longer_than_other_commands(serve, programs, tmp_path):
    slow = tmp_path / "slow-receiver"
    slow.write_text("#!/bin/sh\nexec sleep 9\n")
    slow.chmod(0o755)
    web = serve(f"[notify]\ncommand = {slow}\n")
    Companion(programs, web.door, "petdoor-notify", "--state-dir", tmp_path / "notify")
    web.door.wait_for(alerts=lambda alerts: alerts["via"] == ["petdoor-notify"])
    assert web.command(web.token("Me"), "alerts test") == 200


def test_a_long_history_arrives_whole(serve):
    web = serve()
    token = web.token("Me")
    add_events(web.door, 10_000, time.time() - 60)
    status, text = web.request("/api/command", token, "history --json")
    assert status == 200 and sum(json.loads(line)["text"].startswith("Event") for line in text.splitlines()) == 10_000


def test_tls_uses_the_owners_certificate(serve, programs, tmp_path):
    certificate, other = make_certificate(tmp_path, "door"), make_certificate(tmp_path, "other")
    web = serve(f"cert_file = {certificate}\nkey_file = {certificate.with_suffix('.key')}\n")
    web.tls = ssl.create_default_context(cafile=certificate)
    url = web.invite("Me")
    assert url.startswith("https://") and web.command(url.partition("#")[2], "lock") == 200
    with web.open("/api/events", url.partition("#")[2]) as stream:
        assert next_news(stream)["mode"] == "locked"
    taken = programs.run("petdoor-web", "--config", web.door.config)
    assert taken.returncode == 1 and "in use" in taken.stderr
    assert web.stop() == 0
    certificate.write_bytes(other.read_bytes())
    mismatched = programs.run("petdoor-web", "--config", web.door.config)
    assert mismatched.returncode == 78 and "not a matching pair" in mismatched.stderr


def test_by_default_only_a_page_on_loopback_is_not_encrypted(start_door):
    for listen, scheme in (
        ("0.0.0.0:8080", "https"),
        ("8080", "https"),
        ("[::1]:8080", "http"),
        ("localhost:80", "http"),
    ):
        invitation = start_door(f"[web]\nlisten = {listen}\n").run("invite", "Me")
        assert invitation.stdout.split()[-1].startswith(f"{scheme}://")
        assert ("not private" in invitation.stderr) == (scheme == "https")


def test_the_door_makes_keeps_and_renews_a_certificate_that_phones_accept(programs, start_door, tmp_path):
    port, stored = free_port(), tmp_path / "certificate.pem"
    door = start_door(web_config(port) + "tls = yes\n")
    web = Web(programs, door, port, "--state-dir", tmp_path)

    def openssl(*words):
        return subprocess.run(["openssl", *map(str, words)], capture_output=True, text=True, check=True).stdout

    def restart():
        starts = web.log.count("Serving")
        web.stop()
        web.start()
        web.wait_for_log("Serving", starts + 1)
        return stored.read_text()

    first, text = stored.read_text(), openssl("x509", "-in", stored, "-noout", "-text")
    assert stored.stat().st_mode & 0o777 == 0o600
    assert all(part in text for part in ("ecdsa-with-SHA256", "TLS Web Server Authentication", f"Address:{LOOPBACK}"))
    start, end = (ssl.cert_time_to_seconds(date) for date in re.findall(r"Not (?:Before|After ): (.*)", text))
    assert start < time.time() and 800 < (end - start) / 86400 <= 825
    assert openssl("x509", "-in", stored, "-noout", "-fingerprint", "-sha256").split("=")[1].strip() in web.log
    web.tls = ssl.create_default_context(cafile=stored)
    assert web.command(web.token("Me"), "lock") == 200 and web.request("/", Host="evil.example")[0] == 403
    assert restart() == first

    door.config.write_text(door.config.read_text() + "host = door.example.org\n")
    assert restart() != first and "DNS:door.example.org" in openssl("x509", "-in", stored, "-noout", "-text")
    ending = openssl("x509", "-in", stored, "-key", stored, "-days", 29) + openssl("pkey", "-in", stored)
    for unfit in ending, "damaged":
        stored.write_text(unfit)
        assert restart() != unfit
        openssl("x509", "-in", stored, "-checkend", 800 * 86400)


def test_the_demo_serves_a_door_until_it_is_stopped():
    port = free_port()
    command = [PROJECT / "Scripts/demo", "--web", f"{LOOPBACK}:{port}"]
    with subprocess.Popen(
        command, env=os.environ | {"PETDOOR_BIN": str(BINARIES)}, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            token = next(line for line in demo.stdout if line.startswith("http")).strip().partition("#")[2]
            wait_for_port(port)
            request = urllib.request.Request(
                f"http://{LOOPBACK}:{port}/api/status", headers={"Authorization": f"Bearer {token}"}
            )
            assert json.load(urllib.request.urlopen(request))["pets"][0]["name"] == "Mia"
        finally:
            demo.terminate()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection((LOOPBACK, port))
