"""petdoor-mqtt between the simulated door and a real mosquitto."""

import json
import re
import signal
import socket
import subprocess

import pytest
from support.mqtt import Bridge, Broker
from support.network import LOOPBACK, make_certificate
from support.waiting import wait_until

AVAILABILITY = "petdoor/availability"
FLAP = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n"
MAY_UNLOCK = "allow_unlock = yes"
FORBIDDEN = "error: mqtt.allow_unlock is off"
RETAINED = "error: a retained command is never obeyed"
DEFAULT_THRESHOLDS = {"light": 700, "low": 2, "high": 33, "dark_below": 670, "light_above": 730}


@pytest.fixture
def broker(tmp_path):
    broker = Broker(tmp_path)
    broker.start()
    yield broker
    broker.stop()


@pytest.fixture
def start_bridge(broker, programs, start_door):
    """Starts a door and its bridge. The arguments are those of `Broker.config`."""
    bridges = []

    def start(*settings, **named):
        bridges.append(Bridge(programs, start_door(broker.config(*settings, **named))))
        return bridges[-1]

    yield start
    for bridge in bridges:
        print(bridge.log)


@pytest.fixture
def online(broker, start_bridge):
    """Like `start_bridge`, but waits. Returns the door, the bridge and a witness."""

    def start(*settings, **named):
        seen = broker.witness()
        bridge = start_bridge(*settings, **named)
        seen.wait_for(AVAILABILITY, "online")
        return bridge.door, bridge, seen

    return start


def commands_obeyed(door):
    entries = map(json.loads, door.ctl("history", "--json").splitlines())
    return [entry["text"] for entry in entries if entry.get("origin") == "mqtt" and "Refused" not in entry["text"]]


def wait_for_event(seen, kind):
    def events():
        return [event for event in map(json.loads, seen.all("petdoor/event")) if event["event_type"] == kind]

    assert kind in seen.entities()["event/event"]["event_types"]
    return wait_until(events, f"the event {kind}")[-1]


def pets(seen):
    return {entity["name"]: entity for key, entity in seen.entities().items() if "/pet_" in key}


class TestState:
    def test_a_late_subscriber_discovers_one_device(self, broker, online):
        online(rest=FLAP + "[pet Mia]\n")
        late = broker.witness()
        entities = late.entities()
        assert set(entities) == {
            *("lock/lock", "button/auto", "event/event", "binary_sensor/problem", "binary_sensor/pet_mia"),
            *("button/home_mia", "button/out_mia", "switch/keep_in", "switch/away", "switch/indoor_mia"),
            *(f"sensor/{name}" for name in ("mode", "reason", "temperature", "light")),
            *(f"number/{name}_threshold" for name in ("light", "low", "high")),
        }
        assert len({entity["unique_id"] for entity in entities.values()}) == len(entities)
        for key, entity in entities.items():
            assert entity["device"] == entities["lock/lock"]["device"]
            assert late.latest()[entity["availability_topic"]] == "online"
            assert key.startswith(("button/", "event/")) or entity["state_topic"] in late.latest()

    def test_the_lock_and_readings_follow_the_door(self, online):
        door, _, seen = online()
        seen.wait_for("petdoor/lock", "UNLOCKED")
        door.sim("temperature -3.5")
        seen.wait_for_status(latch="locked", mode="auto", reason="cold", temperature=-3.5, light=900, faults=[])
        door.ctl("unlock")
        seen.wait_for("petdoor/lock", "UNLOCKED")
        assert seen.all("petdoor/lock")[-5:] == ["UNLOCKED", "LOCKING", "LOCKED", "UNLOCKING", "UNLOCKED"]

    def test_a_jam_is_a_state_a_problem_and_an_event(self, online):
        door, _, seen = online()
        seen.wait_for("petdoor/lock", "UNLOCKED")
        door.sim("jam")
        door.ctl("lock")
        seen.wait_for("petdoor/lock", "JAMMED")
        seen.wait_for_status(faults=["latch"])
        assert wait_for_event(seen, "jam")["text"].startswith("The bolt is jammed open")
        door.sim("unjam")
        door.ctl("lock")
        seen.wait_for("petdoor/lock", "LOCKED")
        seen.wait_for_status(faults=[])

    def test_passages_change_presence_and_are_events_that_are_not_retained(self, broker, online):
        door, _, seen = online(rest=FLAP + "[pet Mia]\n")
        seen.wait_for("petdoor/pet/mia", "ON")
        door.sim("out")
        seen.wait_for("petdoor/pet/mia", "OFF")
        door.sim("in")
        seen.wait_for("petdoor/pet/mia", "ON")
        event = wait_for_event(seen, "came-in")
        assert event == {"event_type": "came-in", "pet": "Mia", "text": "Mia came in", "time": event["time"]}
        assert [json.loads(event)["event_type"] for event in seen.all("petdoor/event")] == ["went-out", "came-in"]
        assert "petdoor/event" not in broker.retained()

    def test_a_pet_that_is_shut_out_or_long_out_is_an_event(self, online):
        door, _, seen = online(rest=FLAP + "[pet Mia]\nout_alert = 1s\n")
        door.sim("out")
        assert wait_for_event(seen, "long-out")["pet"] == "Mia"
        door.ctl("lock")
        assert wait_for_event(seen, "shut-out")["pet"] == "Mia"

    def test_awkward_names_stay_text(self, online):
        names = ["set", "../lock/set", "a/b", "a_2fb", "a+b", "No#1", "{{ 7*7 }}", 'Mr "T" \\o', "Mörchen 🐈", "猫"]
        door, bridge, seen = online(MAY_UNLOCK, FLAP + "".join(f"[pet {name}]\n" for name in names))
        assert set(pets(seen)) == set(names)
        topics = {entity["state_topic"] for entity in pets(seen).values()}
        assert len(topics) == len(names)
        assert all(re.fullmatch(r"petdoor/pet/[a-z0-9_]+", topic) for topic in topics)
        others = {topic for topic in seen.latest() if not re.fullmatch(r"homeassistant/\w+/petdoor/\w+/config", topic)}
        assert others - topics - {f"{topic}/indoor" for topic in topics} == {
            *(AVAILABILITY, "petdoor/status", "petdoor/lock", "petdoor/keep-in", "petdoor/away")
        }
        door.ctl("pet", "set", "out")
        seen.wait_for("petdoor/pet/set", "OFF")
        assert seen.command("lock", "AUTO") == "ok"
        assert seen.all("petdoor/result") == ["ok"]

    @pytest.mark.parametrize("when", ["running", "stopped", "without the daemon"])
    def test_a_removed_pet_disappears(self, broker, online, when):
        door, bridge, seen = online(rest=FLAP + "[pet Mia]\n[pet Tom]\n")
        assert set(pets(seen)) == {"Mia", "Tom"}
        if when != "running":
            bridge.stop()
        door.reload(broker.config(rest=FLAP + "[pet Mia]\n"))
        door.wait_for(pets=lambda pets: len(pets) == 1)
        if when == "without the daemon":
            door.stop()
            bridge.start()
            bridge.wait_for_log("Connected", count=2)
            seen.command("lock", "LOCK")
            seen.publish("homeassistant/status", "online")
            seen.command("lock", "LOCK")
            door.start()
        elif when == "stopped":
            bridge.start()
        wait_until(lambda: not any("tom" in topic for topic in seen.latest()), "Tom's topics to be cleared")
        assert {topic for topic in broker.retained() if "mia" in topic or "tom" in topic} == {
            "homeassistant/binary_sensor/petdoor/pet_mia/config",
            "homeassistant/button/petdoor/home_mia/config",
            "homeassistant/button/petdoor/out_mia/config",
            "homeassistant/switch/petdoor/indoor_mia/config",
            "petdoor/pet/mia",
            "petdoor/pet/mia/indoor",
        }

    def test_two_doors_share_a_broker(self, online, start_bridge):
        front, _, seen = online(rest=FLAP + "[pet Mia]\n")
        back = start_bridge("topic = petdoor/back\ndiscovery_prefix = house/ha").door
        seen.wait_for("petdoor/back/availability", "online")
        assert seen.command("lock", "LOCK", root="petdoor/back") == "ok"
        assert (front.status()["reason"], back.status()["reason"]) == ("clear", "keep-in")
        ours, theirs = seen.entities()["lock/lock"], seen.entities("house/ha")["lock/lock"]
        assert ours["unique_id"] != theirs["unique_id"]
        assert ours["device"]["identifiers"] != theirs["device"]["identifiers"]
        assert seen.all(AVAILABILITY)[-1] == "online" and set(pets(seen)) == {"Mia"}


class TestCommands:
    def test_by_default_nothing_lifts_a_lock_or_changes_a_setting(self, online):
        door, _, seen = online()
        for lock in (["lock", "1h"], ["lock"]):
            door.ctl(*lock)
            until = door.status()["until"]
            for name, payload in ("lock", "UNLOCK"), ("lock", "AUTO"), ("light", "100"), ("low", "-9"), ("high", "40"):
                assert seen.command(name, payload).startswith(FORBIDDEN)
            # A short timed lock would end the owner's longer one.
            assert seen.command("lock", "LOCK 1s").startswith("error:")
            status = door.status()
            assert (status["mode"], status["thresholds"]) == ("locked", DEFAULT_THRESHOLDS)
            assert (status["until"] is None) == (until is None)
        door.ctl("auto")
        door.sim("light 100")
        seen.wait_for_status(reason="dark")
        assert seen.command("lock", "UNLOCK") == FORBIDDEN
        assert commands_obeyed(door) == []

    @pytest.mark.parametrize("undo", ["UNLOCK", "AUTO"])
    def test_by_default_a_good_night_lock_lets_a_pet_home_and_can_be_undone(self, online, undo):
        door, _, seen = online(rest="[rfid]\ndevice = /dev/serial0\n[pet Mia]\ntag = 0F00A1B2C3\n")
        assert seen.command("lock", "LOCK") == "ok"
        seen.wait_for_status(latch="locked", reason="keep-in", mode="auto")
        door.sim("tag 0F00A1B2C3")
        seen.wait_for_status(latch="unlocked", reason="let-in")
        assert "needs a unit" in seen.command("keep-in", "10")
        assert seen.command("lock", undo) == "ok"
        seen.wait_for_status(keep_in=None, mode="auto")

    def test_away_needs_allow_unlock(self, online):
        door, _, seen = online()
        assert seen.command("away", "ON") == FORBIDDEN and door.status()["away"] is None

    def test_when_allowed_away_bars_both_latches(self, online):
        _, _, seen = online(MAY_UNLOCK, rest="[latch]\nblocks = exit\n[entry_latch]\ndriver = servo\n")
        assert seen.command("away", "9 days") == "ok"
        barred = {"latch": "locked", "wanted": "locked", "reason": "away", "switch": "closed"}
        assert seen.wait_for_status(latch="locked", entry=barred)["away"]["until"]
        assert seen.command("away", "OFF") == "ok"
        seen.wait_for_status(away=None, reason="clear")

    def test_when_allowed_unlock_lasts_ten_minutes_and_thresholds_can_be_set(self, online):
        door, _, seen = online(MAY_UNLOCK)
        assert seen.command("lock", "LOCK") == "ok"
        assert seen.command("lock", "unlock\r\n") == "ok"
        assert seen.wait_for_status(mode="unlocked")["until"]
        assert commands_obeyed(door)[-1].endswith("unlock 10m")
        assert seen.command("lock", "AUTO") == "ok"
        for name, payload in ("light", "650.0"), ("low", "-2.7777777777777777"), ("high", "30,5"):
            assert seen.command(name, payload) == "ok"
        limits = {"light": 650, "low": -2.78, "high": 30.5, "dark_below": 620, "light_above": 680}
        seen.wait_for_status(mode="auto", thresholds=limits)
        assert door.ctl("get", "light.threshold").strip() == "650"

    def test_a_pets_whereabouts_can_be_corrected_only_when_allowed(self, broker, online):
        door, _, seen = online(MAY_UNLOCK, FLAP + "[pet Mia]\n[pet set]\n[pet Käthe 2]\n")
        for name, entity in pets(seen).items():
            topic = entity["state_topic"]
            for payload, state in ("OUT", "OFF"), ("home", "ON"):
                assert seen.command(topic.removeprefix("petdoor/"), payload) == "ok", name
                seen.wait_for(topic, state)
        for topic, payload in ("pet/mia", "AWAY"), ("pet/mia", "OUT\nunlock"), ("pet/tom", "OUT"):
            assert seen.command(topic, payload).startswith("error: ")
        assert seen.command("pet/mia", "OUT", retain=True) == RETAINED

        door.reload(broker.config(rest=FLAP + "[pet Mia]\n"))
        door.wait_for(pets=lambda pets: len(pets) == 1)
        assert "allow_unlock is off" in seen.command("pet/mia", "OUT")
        assert len(commands_obeyed(door)) == 6

    def test_a_reload_withdraws_the_permission_from_a_running_bridge(self, broker, online):
        door, _, seen = online(MAY_UNLOCK)
        door.config.write_text(broker.config(rest="[pet Mia]\n"))
        door.reload()
        door.wait_for(pets=lambda pets: [pet["name"] for pet in pets] == ["Mia"])
        assert "allow_unlock is off" in seen.command("lock", "UNLOCK")
        assert door.status()["mode"] == "auto"

    def test_a_retained_command_is_never_obeyed(self, broker, start_bridge):
        seen = broker.witness()
        seen.publish("petdoor/lock/set", "UNLOCK", retain=True)
        seen.catch_up()
        door = start_bridge(MAY_UNLOCK).door
        seen.wait_for("petdoor/result", RETAINED)
        seen.wait_for(AVAILABILITY, "online")
        for name, payload in ("lock", "UNLOCK"), ("lock", "LOCK"), ("light", "100"):
            assert seen.command(name, payload, retain=True) == RETAINED
        assert commands_obeyed(door) == []
        assert seen.command("lock", "UNLOCK") == "ok"
        assert len(commands_obeyed(door)) == 1

    def test_bad_payloads_are_refused(self, online):
        door, bridge, seen = online(MAY_UNLOCK)
        bad = {
            "lock": ["OPEN", "LOCK\nunlock", b"\xff\xfe", b"UNLOCK\0", "UNLOCK" + " " * 10_000],
            "light": ["now", "1024", "-1", "700.5", "nan", "1e3", "9" * 24, "600\nunlock"],
            "low": ["40", "-300", "inf"],
            "latch.retries": ["1"],
        }
        for name, payloads in bad.items():
            for payload in payloads:
                assert seen.command(name, payload).startswith("error: "), payload
        for topic in "petdoor/lock/set", "homeassistant/status", "petdoor/pet/big":
            seen.publish(topic, "UNLOCK" + " " * 2_000_000, retain=topic != "petdoor/lock/set")
        status = door.status()
        assert (status["mode"], status["thresholds"]) == ("auto", DEFAULT_THRESHOLDS)
        assert seen.command("lock", "LOCK") == "ok"
        assert bridge.log.count("Connected") == 1

    def test_a_flood_of_nonsense_neither_fills_the_log_nor_shuts_out_a_command(self, online):
        door, bridge, seen = online(MAY_UNLOCK)
        for _ in range(500):
            seen.publish("petdoor/lock/set", "OPEN")
            seen.publish("homeassistant/status", "online")
        seen.publish("petdoor/lock/set", "UNLOCK")
        wait_until(lambda: len(seen.all("petdoor/result")) == 501, "every answer")
        assert seen.all("petdoor/result")[-1] == "ok"
        assert len(bridge.log.splitlines()) < 20
        assert len(seen.all("homeassistant/lock/petdoor/lock/config")) < 30

    def test_a_refused_number_springs_back_however_often(self, online):
        _, _, seen = online(MAY_UNLOCK)
        for _ in range(12):
            assert seen.command("light", "5000").startswith("error: ")
        seen.catch_up()
        before = len(seen.all("petdoor/status"))
        assert seen.command("light", "5000").startswith("error: ")
        wait_until(lambda: len(seen.all("petdoor/status")) > before, "the status again")

    def test_a_flood_of_commands_is_cut_short(self, online):
        door, _, seen = online(MAY_UNLOCK)
        for threshold in range(300, 800):
            seen.publish("petdoor/light/set", str(threshold))
        wait_until(lambda: len(seen.all("petdoor/result")) == 500, "every answer")
        results = seen.all("petdoor/result")
        assert results[:40] == ["ok"] * 40
        assert results.count("error: too fast; slow down") > 400
        wait_until(lambda: seen.command("lock", "LOCK") == "ok", "commands to be taken again")
        door.wait_for(latch="locked")


class TestRestarts:
    @pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
    def test_availability_follows_the_daemon_and_the_bridge(self, broker, online, how):
        door, bridge, seen = online()
        door.stop(how)
        seen.wait_for(AVAILABILITY, "offline")
        assert "not reachable" in seen.command("lock", "LOCK")
        door.start()
        seen.wait_for(AVAILABILITY, "online")
        assert door.status()["mode"] == "auto"

        assert bridge.stop(how) == (0 if how == signal.SIGTERM else -how)
        assert "No connection" not in bridge.log
        seen.wait_for(AVAILABILITY, "offline")
        assert broker.retained()[AVAILABILITY] == "offline"
        seen.publish("petdoor/lock/set", "LOCK")
        door.sim("light 100")
        door.wait_for(wanted="locked")
        bridge.start()
        seen.wait_for(AVAILABILITY, "online")
        seen.wait_for_status(mode="auto", reason="dark")

    def test_it_may_start_before_the_broker_and_the_daemon(self, broker, programs, start_door):
        broker.stop()
        door = start_door(broker.config())
        door.stop()
        bridge = Bridge(programs, door)
        bridge.wait_for_log("Connection refused")
        bridge.wait_for_log(str(door.socket))
        broker.start()
        seen = broker.witness()
        seen.wait_for(AVAILABILITY, "offline")
        door.start()
        seen.wait_for(AVAILABILITY, "online")

    def test_a_restarted_broker_gets_everything_again_but_old_events(self, broker, online):
        door, bridge, _ = online(rest=FLAP + "[pet Mia]\n")
        topics = set(broker.retained())
        broker.stop()
        bridge.wait_for_log("No connection")
        door.sim("out")
        door.wait_for(pets=lambda pets: pets[0]["where"] == "out")
        broker.start()
        seen = broker.witness()
        seen.wait_for(AVAILABILITY, "online")
        assert set(seen.latest()) == topics
        assert seen.all("petdoor/pet/mia") == ["OFF"]
        assert seen.command("lock", "LOCK") == "ok"

    def test_home_assistants_birth_message_brings_everything_again(self, broker, online):
        _, _, seen = online()
        topics = set(broker.retained())
        for retain in False, True:
            seen.catch_up()
            seen.messages.clear()
            seen.publish("homeassistant/status", "online", retain)
            wait_until(lambda: topics <= set(seen.latest()), "every topic")


class TestLogin:
    def test_with_a_password(self, broker, start_bridge, tmp_path):
        users, password = tmp_path / "users", tmp_path / "password"
        subprocess.run(["mosquitto_passwd", "-b", "-c", users, "door", "pä ss#word"], check=True)
        broker.stop()
        broker.start(f"password_file {users}")
        password.write_text("guess\n")
        bridge = start_bridge(f"user = door\npassword_file = {password}", port=broker.guarded_port)
        bridge.wait_for_log("Not authorized")
        assert bridge.stop() == 0 and broker.retained() == {}
        password.write_text("\ufeffpä ss#word\r\n", encoding="utf-8")
        bridge.start()
        broker.witness().wait_for(AVAILABILITY, "online")
        assert "guess" not in bridge.log and "ss#word" not in bridge.log

    @staticmethod
    def serve_tls(broker, certificate):
        broker.stop()
        broker.start(f"allow_anonymous true\ncertfile {certificate}\nkeyfile {certificate.with_suffix('.key')}")

    def test_a_broker_without_mqtt_5_is_named_with_its_cure(self, start_bridge):
        with socket.create_server((LOOPBACK, 0)) as old_broker:
            bridge = start_bridge(port=old_broker.getsockname()[1])
            with old_broker.accept()[0] as link:
                link.recv(1024)
                # MQTT 3.1.1's answer to a version that it does not know.
                link.sendall(bytes([0x20, 2, 0, 1]))
                bridge.wait_for_log("does not speak MQTT 5; switch that on")

    def test_with_tls(self, broker, online, tmp_path):
        certificate = make_certificate(tmp_path, "broker")
        self.serve_tls(broker, certificate)
        _, _, seen = online(f"tls = yes\nca_file = {certificate}", port=broker.guarded_port)
        assert seen.command("lock", "LOCK") == "ok"
        self.serve_tls(broker, certificate)
        broker.witness().wait_for("petdoor/lock", "LOCKED")

    @pytest.mark.parametrize("fault", ["another issuer", "another host", "unknown to the system"])
    def test_a_wrong_certificate_is_refused(self, broker, start_bridge, tmp_path, fault):
        served = make_certificate(tmp_path, "broker", *(["DNS:other.invalid"] if fault == "another host" else []))
        trusted = {"another issuer": make_certificate(tmp_path, "other"), "another host": served}.get(fault, "none")
        self.serve_tls(broker, served)
        bridge = start_bridge(f"tls = yes\nca_file = {trusted}", port=broker.guarded_port)
        bridge.wait_for_log("No connection")
        assert re.search("certificate verify failed|host name verification failed", bridge.log)
        assert broker.retained() == {}


class TestCommandLine:
    @pytest.mark.parametrize(
        ("settings", "complaint"),
        [
            ("allow_unlock = maybe", "not yes or no"),
            ("topic = door/#", "not a topic"),
            ("topic = homeassistant", "must differ"),
            ("password_file = {missing}", "needs mqtt.user"),
            ("user = door\npassword_file = {missing}", "mqtt.password_file"),
            ("tls = yes\nca_file = {missing}", "No such file"),
            ("ca_file = {missing}", "needs mqtt.tls"),
        ],
    )
    def test_bad_settings_end_with_78(self, broker, programs, tmp_path, settings, complaint):
        config = tmp_path / "petdoor.conf"
        config.write_text(broker.config(settings.format(missing=tmp_path / "missing")))
        result = programs.run("petdoor-mqtt", "--config", config, "--socket", tmp_path / "control")
        assert result.returncode == 78 and complaint in result.stderr

    def test_no_file_no_broker_and_wrong_usage(self, programs, tmp_path):
        config = tmp_path / "petdoor.conf"
        paths = ["--config", config, "--socket", tmp_path / "control"]
        assert programs.run("petdoor-mqtt", *paths).returncode == 78
        config.touch()
        result = programs.run("petdoor-mqtt", *paths)
        assert result.returncode == 78 and "set host under [mqtt]" in result.stderr
        assert programs.run("petdoor-mqtt", *paths, "--host").returncode == 64
        assert "--socket PATH" in programs.run("petdoor-mqtt", *paths, "--help").stdout


@pytest.mark.parametrize("payload", ["1,000", "1.000", "650,500"])
def test_a_thousands_separator_is_refused_as_petdoorctl_refuses_it(online, payload):
    door, _, seen = online(MAY_UNLOCK)
    refusal = door.run("set", "light.threshold", payload).stderr.removeprefix("petdoorctl: ").strip()
    assert "whole number" in refusal and seen.command("light", payload) == f"error: {refusal}"


@pytest.mark.parametrize("allowed", [[], ["petdoor/#"], ["homeassistant/#"]])
def test_topics_that_the_broker_denies_are_named_once(broker, start_bridge, allowed):
    acl = broker.directory / "acl"
    acl.write_text("".join(f"topic readwrite {branch}\n" for branch in ["other/#", *allowed]))
    broker.stop()
    # With no limit on its queue, Debian's Mosquitto 2.0.11 hangs up at each denial.
    broker.start(f"allow_anonymous true\nacl_file {acl}\nmax_queued_messages 1000")
    seen = broker.witness()
    bridge = start_bridge(port=broker.guarded_port)
    denied = [branch for branch in ["homeassistant/#", "petdoor/#"] if branch not in allowed]
    bridge.wait_for_log("seems to deny", len(denied))
    bridge.door.ctl("lock")
    if "petdoor/#" in allowed:
        seen.wait_for("petdoor/lock", "LOCKED")
    assert re.findall(r"seems to deny .*; allow (\S+) in its ACL", bridge.log) == denied
    assert bridge.log.count("Connected") == 1


def test_house_rules_are_switches_that_cannot_lift_what_was_set_elsewhere(online):
    door, _, seen = online("", "[pet Mr Tom]\n")
    switches = {entity["name"]: entity for topic, entity in seen.entities().items() if "switch" in topic}
    for name, reason, owners in [
        ("Keep in", "keep-in", "keep-in 1h"),
        ("Mr Tom stays in", "indoor-pet", "pet Mr Tom indoor"),
    ]:
        topic = switches[name]["state_topic"]
        assert switches[name]["command_topic"] == f"{topic}/set"
        for payload, expected in [("ON", reason), ("OFF", "clear")]:
            assert seen.command(topic.removeprefix("petdoor/"), payload) == "ok"
            seen.wait_for(topic, payload)
            door.wait_for(reason=expected)
        door.ctl(*owners.split())
        for payload in ("ON", "OFF"):
            assert seen.command(topic.removeprefix("petdoor/"), payload).startswith(FORBIDDEN)
        door.wait_for(reason=reason)
        door.ctl("auto")

    assert seen.command("keep-in", "until 7am").startswith("error:") and seen.command("keep-in", "2 hours") == "ok"
    assert door.status()["keep_in"]["until"]
    door.reload(door.config.read_text().replace("Mr Tom", "Mia"))
    seen.wait_for("petdoor/pet/mr_20tom/indoor", "")
