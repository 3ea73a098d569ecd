"""Home Assistant's core, MQTT integration and automations, against the bridge. Run by Scripts/check-home-assistant.

Nothing else of Home Assistant is set up, so it opens no port, searches no network and contacts only the test's broker.
"""

import asyncio
import logging
import logging.handlers
import re
import tempfile
from pathlib import Path
from typing import Any

import yaml
from homeassistant import bootstrap, config_entries, core, loader
from homeassistant.const import __version__
from homeassistant.helpers import device_registry
from homeassistant.setup import async_setup_component
from homeassistant.util.unit_system import US_CUSTOMARY_SYSTEM
from support.door import PROJECT, Door, Programs
from support.mqtt import LOOPBACK, Bridge, Broker
from support.waiting import PATIENCE

PAGES = ("docs/reference/mqtt.md", "docs/guide/home-assistant.md")
MANUAL = "".join((PROJECT / page).read_text(encoding="utf-8") for page in PAGES)
MIA = "[flap]\nout_gpio = 23\nin_gpio = 24\nsettle_time = 100ms\n[pet Mia]\n"
ENTRY_LATCH = "[latch]\nblocks = exit\n[entry_latch]\ndriver = servo\n"
AWKWARD_NAME = "{{ 7*7 }} a/b+ö"
LOCK = "lock.petdoor_lock"
ENTRY = "binary_sensor.petdoor_entry_latch"


class Home:
    def __init__(self, directory: Path) -> None:
        self.hass = core.HomeAssistant(str(directory))
        self.notifications: list[str] = []

    async def start(self, port: int, is_american: bool = False) -> None:
        hass = self.hass
        hass.config.skip_pip = True
        if is_american:
            hass.config.units = US_CUSTOMARY_SYSTEM
        loader.async_setup(hass)
        hass.config_entries = config_entries.ConfigEntries(hass, {})
        await bootstrap.async_load_base_functionality(hass)
        # The integration needs the web server only to upload certificates.
        hass.config.components.update({"http", "file_upload"})
        Path(hass.config.path("configuration.yaml")).touch()
        if not hass.config_entries.async_entries("mqtt"):
            entry = config_entries.ConfigEntry(
                domain="mqtt",
                title="Broker",
                source="user",
                data={"broker": LOOPBACK, "port": port, "protocol": "5"},
                options={},
                version=2,
                minor_version=1,
                unique_id=None,
                discovery_keys={},
                subentries_data=None,
            )
            await hass.config_entries.async_add(entry)
        assert await async_setup_component(hass, "mqtt", {})
        hass.services.async_register(
            "notify", "mobile_app_my_phone", lambda call: self.notifications.append(call.data["message"])
        )
        examples = [yaml.safe_load(block) for block in re.findall(r"```yaml\n(alias:.*?)```", MANUAL, re.DOTALL)]
        assert await async_setup_component(hass, "automation", {"automation": examples})
        await hass.async_start()

    async def expect(self, entity: str, wanted: str | None, **attributes: Any) -> None:
        """None stands for no such entity, and "*" for any state."""
        for _ in range(int(PATIENCE / 0.05)):
            state = self.hass.states.get(entity)
            if (
                wanted in (state.state, "*") and attributes.items() <= state.attributes.items()
                if state
                else wanted is None
            ):
                print(f"ok: {entity} is {wanted}", attributes or "")
                return
            await asyncio.sleep(0.05)
        raise AssertionError(f"{entity} is {state}, not {wanted} {attributes}: {self.hass.states.async_entity_ids()}")

    async def call(self, service: str, entity: str, **data: Any) -> None:
        await self.hass.services.async_call(entity.partition(".")[0], service, {"entity_id": entity} | data, True)


async def check_states(home: Home, door: Door) -> None:
    for entity in re.findall(r"\w+\.petdoor_\w+", MANUAL):
        await home.expect(entity, None if entity == ENTRY else "*")
    assert [device.name for device in device_registry.async_get(home.hass).devices] == ["PetDoor"]
    await home.expect(LOCK, "unlocked")
    await home.expect("sensor.petdoor_mode", "auto")
    await home.expect("sensor.petdoor_light", "900")
    await home.expect("binary_sensor.petdoor_problem", "off")
    await home.expect("number.petdoor_lock_above", "33")
    door.sim("temperature -3.5")
    await home.expect("sensor.petdoor_temperature", "-3.5", unit_of_measurement="°C")
    await home.expect(LOCK, "locked")
    await home.expect("sensor.petdoor_reason", "cold", why=door.status()["why"])
    door.ctl("set", "temperature.timeout", "5s")
    door.sim("temperature fail")
    await home.expect("sensor.petdoor_temperature", "unknown")
    await home.expect("event.petdoor_event", "*", event_type="sensor-failed")
    await home.expect("binary_sensor.petdoor_problem", "on", **door.status()["problems"])
    door.sim("temperature 20")
    await home.expect("binary_sensor.petdoor_problem", "off")
    await home.expect(LOCK, "unlocked")


async def check_commands(home: Home, door: Door) -> None:
    door.sim("jam")
    await home.call("lock", LOCK)
    await home.expect(LOCK, "jammed")
    door.sim("unjam")
    await home.call("lock", LOCK)
    await home.expect(LOCK, "locked")
    await home.call("unlock", LOCK)
    await home.expect("sensor.petdoor_mode", "unlocked")
    await home.call("press", "button.petdoor_back_to_automatic")
    await home.expect("sensor.petdoor_mode", "auto")
    await home.expect(LOCK, "unlocked")
    for name, value in ("light_threshold", 650), ("lock_below", -1.5), ("lock_above", 30):
        await home.call("set_value", f"number.petdoor_{name}", value=value)
        await home.expect(f"number.petdoor_{name}", str(value))
    assert door.status()["thresholds"].items() >= {"light": 650, "low": -1.5, "high": 30}.items()


async def check_house_rules(home: Home, door: Door) -> None:
    for switch, reason in ("switch.petdoor_keep_in", "keep-in"), ("switch.petdoor_mia_stays_in", "indoor-pet"):
        for state, expected in ("on", reason), ("off", "clear"):
            await home.call(f"turn_{state}", switch)
            await home.expect(switch, state)
            await home.expect("sensor.petdoor_reason", expected)
    door.ctl("keep-in", "1h")
    await home.expect("switch.petdoor_keep_in", "on", **door.status()["keep_in"])
    door.ctl("auto")
    await home.expect(LOCK, "unlocked")


async def check_rain(home: Home, door: Door) -> None:
    async def shower() -> None:
        for weather in "sunny", "rainy":
            home.hass.states.async_set("weather.home", weather)
        await home.hass.async_block_till_done()

    door.ctl("keep-in")
    await home.expect("switch.petdoor_keep_in", "on")
    await shower()
    # The bridge takes commands in order, so once this has arrived, any from the automation has too.
    await home.call("set_value", "number.petdoor_light_threshold", value=660)
    await home.expect("number.petdoor_light_threshold", "660")
    assert door.status()["keep_in"] == {"until": None}, "the rain has shortened the owner's keep-in"
    door.ctl("auto")
    await home.expect("switch.petdoor_keep_in", "off")
    await shower()
    await home.expect("switch.petdoor_keep_in", "on")
    assert door.status()["keep_in"]["until"]
    door.ctl("auto")
    await home.expect(LOCK, "unlocked")


async def check_pets(home: Home, door: Door, broker: Broker) -> None:
    door.sim("out")
    await home.expect("binary_sensor.petdoor_mia", "off")
    door.sim("in")
    await home.expect("binary_sensor.petdoor_mia", "on")
    await home.expect("event.petdoor_event", "*", event_type="came-in", pet="Mia")
    for place, state in ("out", "off"), ("home", "on"):
        await home.call("press", f"button.petdoor_mark_mia_{place}")
        await home.expect("binary_sensor.petdoor_mia", state)
    door.reload(broker.config("allow_unlock = yes", f"{MIA}[pet {AWKWARD_NAME}]\n"))
    await home.expect("binary_sensor.petdoor_7_7_a_b_o", "on", friendly_name=f"PetDoor {AWKWARD_NAME}")
    door.reload(broker.config("allow_unlock = yes", MIA))
    await home.expect("binary_sensor.petdoor_7_7_a_b_o", None)


async def check_entry_latch(home: Home, door: Door, broker: Broker) -> None:
    door.reload(broker.config("allow_unlock = yes", MIA + ENTRY_LATCH))
    await home.expect(ENTRY, "on", reason="clear")
    await home.call("turn_on", "switch.petdoor_away")
    await home.expect("switch.petdoor_away", "on", until=None)
    await home.expect(ENTRY, "off", reason="away")
    await home.call("turn_off", "switch.petdoor_away")
    await home.expect(ENTRY, "on", reason="clear")
    door.reload(broker.config("allow_unlock = yes", MIA))
    await home.expect(ENTRY, None)


async def check_availability(home: Home, bridge: Bridge) -> None:
    for program in bridge.door, bridge:
        program.stop()
        await home.expect(LOCK, "unavailable")
        program.start()
        await home.expect(LOCK, "unlocked")


async def check_everything(directory: Path, broker: Broker, bridge: Bridge) -> None:
    home = Home(directory)
    try:
        await home.start(broker.port)
        await check_states(home, bridge.door)
        await check_commands(home, bridge.door)
        await check_house_rules(home, bridge.door)
        await check_rain(home, bridge.door)
        await check_pets(home, bridge.door, broker)
        await check_entry_latch(home, bridge.door, broker)
        await check_availability(home, bridge)
        assert home.notifications == ["Mia came in"], home.notifications
        await home.hass.async_stop(force=True)

        home = Home(directory)
        await home.start(broker.port, is_american=True)
        await home.expect(LOCK, "unlocked")
        await home.expect("binary_sensor.petdoor_mia", "on")
        await home.call("set_value", "number.petdoor_lock_below", value=41)
        await home.expect("number.petdoor_lock_below", "41.0", unit_of_measurement="°F")
        assert bridge.door.status()["thresholds"]["low"] == 5
        assert home.notifications == []
    finally:
        await home.hass.async_stop(force=True)


def main() -> None:
    complaints = logging.handlers.BufferingHandler(capacity=10_000)
    logging.basicConfig(level=logging.WARNING, handlers=[logging.StreamHandler(), complaints])
    with tempfile.TemporaryDirectory() as name:
        directory = Path(name)
        broker, programs = Broker(directory), Programs(f"unix:path={directory}/no-bus")
        try:
            broker.start()
            door = Door(programs, directory, broker.config("allow_unlock = yes", MIA))
            door.start()
            asyncio.run(check_everything(directory, broker, Bridge(programs, door)))
        finally:
            programs.kill_all()
            broker.stop()
    assert not complaints.buffer, "Home Assistant logged the warnings above"
    print(f"Home Assistant {__version__} understands the door")


if __name__ == "__main__":
    main()
