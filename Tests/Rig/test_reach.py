"""petdoor-notify and petdoor-web as installed services, each in its sandbox and with its own user."""

import json
import subprocess

import pytest
from harness.door import CONFIG
from harness.hardware import THROWN, Pin
from harness.waiting import stays, wait_for

RECEIVER = """python3 -c '
import http.server
class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        print(self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"])).decode(), flush=True)
        self.send_response(204)
        self.end_headers()
http.server.HTTPServer(("127.0.0.1", 8081), Handler).serve_forever()'"""
TLS_RECEIVER = """python3 -c '
import http.server, ssl, sys
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.send_response(204)
        self.end_headers()
    do_POST = do_GET
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(f"/run/{sys.argv[1]}.pem", f"/run/{sys.argv[1]}.key")
server = http.server.HTTPServer(("127.0.0.1", int(sys.argv[2])), Handler)
server.socket = context.wrap_socket(server.socket, server_side=True)
print("ready", flush=True)
server.serve_forever()'"""
COMMAND = """python3 -c '
import http.client, ssl, sys
context = ssl.create_default_context(cafile="/var/lib/petdoor-web/certificate.pem")
context.check_hostname = False
link = http.client.HTTPSConnection("127.0.0.1", 8080, context=context)
link.request("POST", "/api/command", sys.argv[2], {"Authorization": "Bearer " + sys.argv[1]})
print(link.getresponse().status)'"""


def as_user(name):
    return f"setpriv --reuid {name} --regid {name} --groups $(getent group petdoor | cut -d: -f3) petdoorctl"


def test_an_alert_outlasts_a_dead_server_and_a_restart(guest, door, afterwards):
    afterwards("systemctl stop petdoor-notify; rm -f /var/lib/petdoor-notify/* /etc/petdoor-notify.token")
    guest.run("echo hush | install -m 640 -g petdoor-notify /dev/stdin /etc/petdoor-notify.token")
    keys = {"url": "http://127.0.0.1:8081/door", "token_file": "/etc/petdoor-notify.token", "command": "/bin/cat"}
    flap = {"flap.out_gpio": Pin.FLAP_OUT, "flap.in_gpio": Pin.FLAP_IN}
    door.start(flap | {f"notify.{key}": value for key, value in keys.items()})
    guest.run("systemctl start petdoor-notify")
    door.ctl("pet", "pet", "out")
    door.ctl("lock")
    wait_for(door.status, "a warning", lambda status: "cannot be connected to" in (status["alerts"]["problem"] or ""))
    wait_for(
        lambda: guest.output("journalctl -u petdoor-notify"), "the command", lambda log: '"alert":"shut-out"' in log
    )
    receiver = guest.spawn(RECEIVER)
    try:
        guest.run("systemctl restart petdoor-notify")
        wait_for(receiver.output, "the alert", lambda text: "Bearer hush pet is outside with no way in" in text)
    finally:
        receiver.kill()
    door.wait_for(alerts={"via": ["petdoor-notify"], "problem": None})
    guest.run("chmod 600 /etc/petdoor-notify.token")
    assert "readable by group petdoor-notify" in guest.run("petdoor-notify --test", check=False).stderr
    assert json.loads(guest.output(f"{as_user('petdoor-notify')} status --json"))["mode"] == "locked"
    assert guest.run(f"{as_user('petdoor-notify')} auto", check=False).status == 1


@pytest.mark.slow
def test_a_typo_and_a_reboot_silence_no_service_and_are_told_of(guest, door, afterwards):
    services = "petdoor-notify petdoor-web petdoor-mqtt"
    afterwards(f"systemctl disable --now {services}; rm -f /var/lib/petdoor-*/*")
    door.start({"notify.command": "/bin/cat", "mqtt.host": "127.0.0.1", "web.listen": "127.0.0.1:8080"})
    guest.run(f"systemctl enable --now petdoord {services}")
    wait_for(lambda: guest.output("ls /var/lib/petdoor-*/last-good.conf | wc -l || true"), "copies", "3".__eq__)
    assert "Sent a test to /bin/cat" in guest.output("petdoor-notify --test")
    guest.write(CONFIG, "[nonsense]\n")

    guest.reboot()

    wait_for(
        lambda: guest.output("journalctl -b -u petdoor-notify"),
        "the alert",
        lambda log: '"fault":"config"' in log,
        timeout=90,
    )
    assert guest.output(f"systemctl show --value -p NRestarts,ActiveState {services}").split() == ["0", "active"] * 3


@pytest.mark.slow
def test_ca_file_binds_the_alerts_and_leaves_the_heartbeat_the_systems_certificates(guest, door, afterwards, tmp_path):
    def openssl(words):
        return subprocess.run(["openssl", *words.split()], cwd=tmp_path, check=True, capture_output=True, text=True)

    servers = []
    for name, port in ("private", 8443), ("public", 8444):
        subject = f"-subj /CN={name} -addext subjectAltName=IP:127.0.0.1"
        openssl(f"req -x509 -newkey rsa:2048 -nodes -keyout {name}.key -out {name}.pem {subject}")
        guest.write(f"/run/{name}.pem", (tmp_path / f"{name}.pem").read_text())
        guest.write(f"/run/{name}.key", (tmp_path / f"{name}.key").read_text())
        servers.append(guest.spawn(f"{TLS_RECEIVER} {name} {port}"))
        wait_for(servers[-1].output, "the server", lambda text: "ready" in text)
    trusted = f"/etc/ssl/certs/{openssl('x509 -noout -hash -in public.pem').stdout.strip()}.0"
    afterwards(f"rm {trusted}; pkill -f PROTOCOL_TLS_[S]ERVER")
    guest.run(f"install -D -m 644 /run/public.pem {trusted}")
    for url, works in (8443, True), (8444, False):
        keys = f"url = https://127.0.0.1:{url}/a\nheartbeat_url = https://127.0.0.1:8444/b\nca_file = /run/private.pem"
        guest.write("/run/try.conf", f"[notify]\n{keys}\n")
        result = guest.run("petdoor-notify --config /run/try.conf --test", check=False)
        assert "Sent a heartbeat" in result.stdout and (result.status == 0) == works, result


def test_an_invited_phone_moves_the_bolt_and_the_server_alone_cannot(guest, door, hardware, afterwards):
    def starts():
        return guest.output("journalctl -u petdoor-web").count("Serving")

    before = starts()
    afterwards("systemctl stop petdoor-web")
    door.start({"web.listen": "0.0.0.0:8080"})
    guest.run("systemctl start petdoor-web")
    wait_for(starts, "the server", lambda count: count == before + 1)
    assert guest.output("ps -o user:20= -C petdoor-web").strip() == "petdoor-web"
    assert guest.run(f"{as_user('petdoor-web')} status", check=False).status == 1
    address, _, token = door.ctl("invite", "Me").stdout.split()[-1].partition("#")
    assert address.startswith("https://") and "0.0.0.0" not in address
    assert guest.output(f"{COMMAND} {token} keep-in").strip() == "200"
    hardware.wait_for_bolt(THROWN)
    assert door.wait_for_entry("keep-in", kind="command", origin="web Me")
    guest.run("systemctl reload petdoord")
    wait_for(starts, "the reload", lambda count: count == before + 2)
    door.ctl("forget", "Me")
    assert guest.output(f"{COMMAND} {token} auto").strip() == "401"


SILENT_BROKER = """python3 -c '
import socket, time
server = socket.create_server(("127.0.0.1", 8883))
link = server.accept()[0]
print(len(link.recv(4096)), flush=True)
time.sleep(300)'"""


@pytest.mark.slow
def test_the_bridge_waits_for_a_broker_that_is_silent_in_the_tls_handshake(guest, door, afterwards):
    afterwards("systemctl stop petdoor-mqtt; pkill -f 'create_serve[r]'")
    door.start({"mqtt.host": "127.0.0.1", "mqtt.tls": "yes"})
    broker = guest.spawn(SILENT_BROKER)
    guest.run("mkdir -p /etc/ssl/certs; systemctl start petdoor-mqtt")
    wait_for(broker.output, "the handshake to begin")

    def reads():
        return int(guest.output("awk '/^syscr/ {print $2}' /proc/$(pidof petdoor-mqtt)/io"))

    before = reads()
    stays(lambda: reads() - before < 100, "a bridge that does not poll", 10)
