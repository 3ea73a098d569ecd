"""petdoor-notify between the simulated door and a real ntfy server, a webhook or a command."""

import json
import re
import signal
import urllib.error
import urllib.request
from datetime import UTC, datetime

import pytest
from support.companion import Companion
from support.network import make_certificate
from support.receivers import Ntfy, Webhook
from support.waiting import wait_until

NAME = "Mö $(id) \\r\\nPriority: 1 \"猫'"
DOOR = (
    "[bluetooth]\nenabled = no\n[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
    f"[rfid]\ndevice = /dev/serial0\n[pet {NAME}]\ntag = 0F00A1B2C3\n[notify]\n"
)


@pytest.fixture
def ntfy(tmp_path):
    server = Ntfy(tmp_path)
    yield server
    server.stop()


@pytest.fixture
def hook():
    server = Webhook()
    yield server
    server.close()


@pytest.fixture
def start(programs, start_door):
    """Takes the keys of [notify]. Returns the door and its notifier, once they have met."""
    started = []

    def both(**keys):
        door = start_door(DOOR + "".join(f"{key} = {value}\n" for key, value in keys.items()))
        started.append(Companion(programs, door, "petdoor-notify", "--state-dir", door.directory / "notify"))
        door.wait_for(alerts=lambda alerts: alerts["via"] == ["petdoor-notify"])
        return door, started[-1]

    yield both
    for notifier in started:
        print(notifier.log)


@pytest.fixture
def try_out(programs, tmp_path):
    def run(**keys):
        (tmp_path / "try.conf").write_text("[notify]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items()))
        return programs.run("petdoor-notify", "--config", tmp_path / "try.conf", "--test")

    return run


def strangers_come(door, count, first=1):
    for number in range(first, first + count):
        door.sim(f"tag {number:010X}")
    door.wait_for_log(f"Unknown tag {first + count - 1:010X}")


def shut_out(door):
    door.ctl("pet", NAME, "out")
    door.ctl("lock")
    door.wait_for_log("no way in")


def wait_for_problem(door, text):
    return door.wait_for(warnings=lambda warnings: any(text in warning for warning in warnings))


def test_a_pet_that_is_shut_out_wakes_its_owner_and_a_passage_does_not(ntfy, start):
    ntfy.start()
    door, _ = start(url=ntfy.url)
    door.sim("out")
    door.wait_for_log("went out")
    door.ctl("lock")
    (message,) = ntfy.wait_for(1)
    assert (message["priority"], message["title"], message["tags"]) == (5, "PetDoor: pet shut out", ["shut-out"])
    assert re.fullmatch(
        rf"{re.escape(NAME)} is outside with no way in: .* \(\d\d:\d\d\); open the door.*\.", message["message"]
    )
    assert "passed on by petdoor-notify" in door.ctl("status")


def test_an_outage_ends_in_one_summary_that_ntfy_takes_as_a_message(ntfy, start):
    door, notifier = start(url=ntfy.url)
    shut_out(door)
    strangers_come(door, 9)
    wait_for_problem(door, "cannot be connected to")
    assert door.run("doctor").stdout.count("FAIL  alerts") == 1
    notifier.stop()
    wait_for_problem(door, "petdoor-notify is not running")
    ntfy.start()
    notifier.start()
    urgent, summary = ntfy.wait_for(2)
    assert urgent["priority"] == 5 and NAME in urgent["message"]
    assert summary["message"].startswith("9 alerts since") and "attachment" not in summary
    strangers_come(door, 1, first=10)
    assert "000000000A" in ntfy.wait_for(3)[2]["message"]
    door.wait_for(alerts={"via": ["petdoor-notify"], "problem": None})


def test_ntfys_limits_are_as_its_manual_says_and_its_rate_limit_loses_nothing(ntfy, start):
    ntfy.start()

    def publish(size):
        try:
            return urllib.request.urlopen(f"{ntfy.url}-other", b"x" * size).status
        except urllib.error.HTTPError as refusal:
            assert "Retry-After" not in refusal.headers
            return refusal.code

    door, notifier = start(url=ntfy.url)
    assert (publish(4000), publish(4097)) == (200, 400), "it would be an attachment, and those are off"
    assert 58 <= [publish(1) for _ in range(80)].index(429) <= 65
    strangers_come(door, 2)
    notifier.wait_for_log("429")
    wait_until(lambda: door.status()["alerts"]["problem"] is None, "the limit to pass", 30)
    backlog = door.directory / "notify/backlog.json"
    wait_until(lambda: json.loads(backlog.read_text())["waiting"]["url"]["alerts"] == [], "both to be sent", 30)
    ntfy.stop()
    ntfy.start()
    assert [message["message"][:22] for message in ntfy.wait_for(2)] == [f"Unknown tag {n:010}" for n in (1, 2)]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_secrets_work_from_files_and_are_shown_nowhere(ntfy, start, try_out, tmp_path, encoding):
    token = ntfy.start_private()
    files = {"url_file": tmp_path / "url", "token_file": tmp_path / "token"}
    files["url_file"].write_text(f"{ntfy.url}\r\n", encoding)
    files["token_file"].write_text(f" {token}\r\n", encoding)
    refused = try_out(url_file=files["url_file"])
    assert refused.returncode == 1 and "403, not allowed; check notify.token_file" in refused.stderr
    assert try_out(**files).returncode == 0 and "test" in ntfy.wait_for(1)[0]["message"]
    door, notifier = start(
        **files, heartbeat_url=f"http://me:hush@127.0.0.1:{ntfy.port}/none/hush/?hush", command="/bin/true hush"
    )
    wait_for_problem(door, "heartbeat")
    shown = refused.stderr + notifier.log + door.log + door.ctl("get") + door.ctl("status") + door.run("doctor").stdout
    assert not any(secret in shown for secret in (token, ntfy.url, "hush"))


def test_tls_is_verified(try_out, tmp_path):
    certificate = make_certificate(tmp_path, "server")
    other_name = make_certificate(tmp_path, "other", "DNS:other.example")
    for served, keys, works in [
        (certificate, {}, False),
        (other_name, {"ca_file": other_name}, False),
        (certificate, {"ca_file": certificate}, True),
    ]:
        server = Webhook(served)
        result = try_out(url=server.url, **keys)
        server.close()
        assert (result.returncode == 0, len(server.requests) == 1) == (works, works)
        assert works or "certificate" in result.stderr


@pytest.mark.parametrize(
    ("keys", "status", "cause"),
    [
        ({}, 78, "nowhere to go"),
        ({"url": "ntfy.example.org/hush"}, 78, "begins with https://"),
        ({"url": "http://127.0.0.1:1/", "token_file": "/nonexistent"}, 78, "notify.token_file"),
        ({"command": "/bin/true", "alerts": "shutout"}, 78, "did you mean shut-out?"),
        ({"url": "http://me:hush/hush@127.0.0.1:1/"}, 78, "%2F"),
        ({"url": "http://127.0.0.1:1/", "token_file": "tk_hush"}, 78, "full path"),
        ({"heartbeat_url": "http://127.0.0.1:1/hush"}, 1, "the heartbeat was not delivered"),
        ({"command": "/nonexistent"}, 1, "No such file"),
        ({"command": "/bin/false"}, 1, "status 1"),
    ],
)
def test_a_test_explains_its_failure(try_out, keys, status, cause):
    result = try_out(**keys)
    assert result.returncode == status and cause in result.stderr and "hush" not in result.stderr


def test_a_webhook_and_a_command_get_the_event_of_history(hook, start, tmp_path):
    door, _ = start(
        url=hook.url, format="json", command=f"/bin/dd of={tmp_path}/$x status=none", alerts="went-out, jam"
    )
    strangers_come(door, 1)
    door.sim("out")
    event = hook.wait_for("went-out")
    assert hook.events() == [event] and event["pet"] == NAME
    own = {key: event[key] for key in event.keys() - {"message", "content", "priority", "allowed_mentions"}}
    assert own in map(json.loads, door.ctl("history", "--json").splitlines())
    wait_until(lambda: (tmp_path / "$x").exists() and (tmp_path / "$x").read_text().endswith("\n"), "the command")
    assert json.loads((tmp_path / "$x").read_text()) == event


def test_no_crash_of_either_program_loses_or_repeats_an_alert(hook, start):
    door, notifier = start(url=hook.url, format="json")
    hook.status = 500
    strangers_come(door, 1)
    wait_for_problem(door, "answers 500")
    notifier.stop(signal.SIGKILL)
    strangers_come(door, 2, first=2)
    door.ctl("auto")  # Acknowledged only once the state is on disk.
    happened = datetime.now(UTC)
    door.kill()
    door.start()
    hook.status = 200
    notifier.start()
    wait_until(lambda: len(hook.events()) == 3, "the backlog")
    shut_out(door)
    hook.wait_for("shut-out")
    assert [event["text"][12:22] for event in hook.events()[:-1]] == [f"{number:010}" for number in (1, 2, 3)]
    assert all(datetime.fromisoformat(event["time"]) <= happened for event in hook.events()[:-1])
    wait_until(
        lambda: json.loads((door.state_dir / "state.json").read_text())["outbox"]["alerts"] == [], "an empty outbox"
    )


def test_a_server_that_asks_for_time_gets_it(hook, start):
    door, _ = start(url=hook.url, format="json")
    hook.status, hook.headers = 503, {"Retry-After": "4"}
    strangers_come(door, 1)
    wait_for_problem(door, "503")
    hook.status = 200
    strangers_come(door, 1, first=2)
    hook.wait_for("unknown-tag")
    assert hook.requests[1].time - hook.requests[0].time > 3.9


def test_a_damaged_backlog_is_set_aside(hook, start):
    door, notifier = start(url=hook.url, format="json")
    notifier.stop()
    (door.directory / "notify/backlog.json").write_text("{")
    notifier.start()
    shut_out(door)
    hook.wait_for("shut-out")
    assert "backlog.json.damaged-1" in notifier.log


def test_a_frozen_daemon_stops_the_heartbeat_and_is_reported(hook, start):
    door, _ = start(url=hook.url, format="json", heartbeat_url=f"{hook.url}/beat", heartbeat_every="10s")

    def beats():
        return sum(request.path.endswith("/beat") for request in hook.requests)

    wait_until(beats, "the first beat")
    door.process.send_signal(signal.SIGSTOP)
    before = beats()
    hook.wait_for("door-down", 60)
    assert beats() == before
    door.process.send_signal(signal.SIGCONT)
    hook.wait_for("door-up")
    wait_until(lambda: beats() > before, "the heartbeat to go on")


def test_a_frozen_daemon_that_is_killed_is_not_up_until_it_has_spoken(hook, start):
    door, notifier = start(url=hook.url, format="json")
    door.process.send_signal(signal.SIGSTOP)
    hook.wait_for("door-down", 60)
    door.kill()
    # A stop comes after all that the notifier makes of the closed socket, and leaves that in its file.
    notifier.stop()
    assert json.loads((door.directory / "notify/backlog.json").read_text())["doorIsDown"]
    notifier.start()
    door.start()
    hook.wait_for("door-up")
    assert [event["alert"] for event in hook.events()] == ["door-down", "door-up"]


def test_a_door_that_tells_nobody_says_so(start_door):
    door = start_door("[bluetooth]\nenabled = no\n")
    assert door.status()["alerts"] == {"via": [], "problem": None}
    assert all("nothing passes them on" in door.run(command).stdout for command in ("status", "doctor"))


def test_a_reload_is_followed_unless_the_config_is_bad(hook, start):
    door, notifier = start(url=f"{hook.url}/old", format="json")
    good = door.config.read_text().replace("/old", "/new")
    door.config.write_text("[nonsense]\n")
    notifier.process.send_signal(signal.SIGHUP)
    notifier.wait_for_log("The settings stay as they were")
    door.config.write_text(good)
    notifier.process.send_signal(signal.SIGHUP)
    wait_until(lambda: notifier.log.count("Passing alerts on") == 2, "the new start")
    shut_out(door)
    hook.wait_for("shut-out")
    assert [request.path.rsplit("/")[-1] for request in hook.requests] == ["new"]


def test_a_button_unlocks_once_through_ntfy_and_says_so(ntfy, start):
    ntfy.start()
    door, _ = start(url=ntfy.url, buttons="yes")
    shut_out(door)
    unlock, mark_home = ntfy.wait_for(1)[0]["actions"]
    assert (unlock["label"], mark_home["label"]) == ("Unlock for 10 min", f"{NAME} is home")
    door.wait_for(latch="locked")
    for body in ("unlock", unlock["body"]):
        urllib.request.urlopen(unlock["url"], body.encode())
    door.wait_for(latch="unlocked", open_alerts=[])
    assert "a button in the shut-out alert" in door.ctl("history")
    assert sorted(message["tags"][0] for message in ntfy.wait_for(3)) == ["all-clear", "button", "shut-out"]
    urllib.request.urlopen(unlock["url"], unlock["body"].encode())
    assert "Nothing was done" in ntfy.wait_for(4)[3]["message"]


def test_a_pet_that_is_shut_out_does_not_wait_for_a_server_that_was_busy_with_less(hook, start):
    door, _ = start(url=hook.url, format="json")
    hook.status, hook.headers = 503, {"Retry-After": "3600"}
    strangers_come(door, 1)
    wait_for_problem(door, "503")
    hook.status = 200
    shut_out(door)
    event = hook.wait_for("shut-out")
    assert hook.events()[0] == event and event["priority"] == 5 and event["message"] == event["content"]


def test_a_login_page_is_no_delivery(hook, try_out):
    hook.headers, hook.answer = {"Content-Type": "text/html"}, b"<!doctype html><title>Sign in</title>"
    result = try_out(url=hook.url)
    assert result.returncode == 1 and "web page" in result.stderr


def test_a_test_quotes_a_webhooks_refusal_but_not_its_secret(hook, try_out):
    hook.status, hook.answer = 400, b'{"message": "Cannot send an empty message to /hook/hush"}'
    result = try_out(url=f"{hook.url}/hush", format="json")
    assert "Cannot send an empty message" in result.stderr and "hush" not in result.stderr
    assert "test" in json.loads(hook.requests[0].body)["content"]


def test_tapping_a_message_opens_the_page(ntfy, programs, tmp_path):
    ntfy.start()
    config = tmp_path / "try.conf"
    config.write_text(
        f"[bluetooth]\nname = Küche\n[notify]\nurl = {ntfy.url}\n[web]\nlisten = 127.0.0.1:8080\nhost = door.example\n"
    )
    assert programs.run("petdoor-notify", "--config", config, "--test").returncode == 0
    (message,) = ntfy.wait_for(1)
    assert (message["title"], message["priority"]) == ("Küche: test", 5)
    assert message["click"].rstrip("/") == "http://door.example:8080"


@pytest.mark.parametrize("typo", ["[nonsense]", "token_file = /nowhere", "heartbeat_url_file = /nowhere"])
def test_a_typo_and_a_restart_do_not_silence_alerts(hook, start, typo):
    door, notifier = start(url=hook.url, format="json")
    notifier.stop()
    door.config.write_text(f"{door.config.read_text()}{typo}\n")
    notifier.start()
    shut_out(door)
    hook.wait_for("shut-out")
    assert "last good settings" in notifier.log
    assert typo.split()[0].strip("[]") in door.wait_for(faults=["config"])["problems"]["config"]


def test_a_pet_that_is_shut_out_is_one_message_though_it_also_tries_the_door(hook, start):
    door, _ = start(url=hook.url, format="json")
    shut_out(door)
    hook.wait_for("shut-out")
    door.wait_for(latch="locked")
    door.sim("tag 0F00A1B2C3")
    door.wait_for_log("tried the locked door")
    door.ctl("auto")
    hook.wait_for("all-clear")
    assert [event["alert"] for event in hook.events()] == ["shut-out", "all-clear"]


@pytest.mark.parametrize(
    ("edit", "complaint"), [("/running", ""), ("/edited", "earlier settings"), ("/running\nfromat = 1", "unknown key")]
)
def test_a_test_goes_through_the_running_service_and_says_if_the_file_differs(hook, start, programs, edit, complaint):
    door, _ = start(url=f"{hook.url}/running", format="json")
    door.config.write_text(door.config.read_text().replace("/running", edit))
    places = ["--config", door.config, "--socket", door.socket, "--state-dir", door.directory / "notify"]
    result = programs.run("petdoor-notify", *places, "--test")
    assert [request.path for request in hook.requests] == ["/hook/running"]
    assert complaint in result.stderr and (result.returncode != 0) == bool(complaint)
