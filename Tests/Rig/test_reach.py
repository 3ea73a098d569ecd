"""petdoor-notify and petdoor-web as installed services, each in its sandbox and with its own user."""

import json

from harness.hardware import THROWN, Pin
from harness.waiting import wait_for

RECEIVER = """python3 -c '
import http.server
class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        print(self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"])).decode(), flush=True)
        self.send_response(204)
        self.end_headers()
http.server.HTTPServer(("127.0.0.1", 8081), Handler).serve_forever()'"""
COMMAND = """python3 -c '
import http.client, sys
link = http.client.HTTPConnection("127.0.0.1", 8080)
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


def test_an_invited_phone_moves_the_bolt_and_the_server_alone_cannot(guest, door, hardware, afterwards):
    afterwards("systemctl stop petdoor-web")
    door.start({"web.listen": "0.0.0.0:8080"})
    guest.run("systemctl start petdoor-web")
    wait_for(lambda: guest.output("journalctl -u petdoor-web"), "the server", lambda log: "Serving" in log)
    assert guest.output("ps -o user:20= -C petdoor-web").strip() == "petdoor-web"
    assert guest.run(f"{as_user('petdoor-web')} status", check=False).status == 1
    address, _, token = door.ctl("invite", "Me").stdout.split()[-1].partition("#")
    assert "0.0.0.0" not in address and guest.output(f"{COMMAND} {token} keep-in").strip() == "200"
    hardware.wait_for_bolt(THROWN)
    assert door.wait_for_entry("keep-in", kind="command", origin="web Me")
    guest.run("systemctl reload petdoord")
    wait_for(lambda: guest.output("journalctl -u petdoor-web"), "the reload", lambda log: log.count("Serving") == 2)
    door.ctl("forget", "Me")
    assert guest.output(f"{COMMAND} {token} auto").strip() == "401"
