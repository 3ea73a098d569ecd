"""A stand-in for bluetoothd: the D-Bus side of one adapter, with the habits of the real one that matter to a door."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any, TypeVar

from dbus_fast import DBusError, Message, MessageFlag, MessageType, Variant
from dbus_fast.aio import MessageBus

from support.waiting import PATIENCE

T = TypeVar("T")

# bluetoothd waits this long, in seconds, before it ends a link that it was asked to end.
DISCONNECT_DELAY = 2

ADAPTER = "/org/bluez/hci0"
ADAPTER1 = "org.bluez.Adapter1"
DEVICE1 = "org.bluez.Device1"
SERVICE1 = "org.bluez.GattService1"
CHARACTERISTIC1 = "org.bluez.GattCharacteristic1"
ADVERTISEMENT1 = "org.bluez.LEAdvertisement1"
OBJECT_MANAGER = "org.freedesktop.DBus.ObjectManager"
PROPERTIES = "org.freedesktop.DBus.Properties"

KNOWN_FLAGS = {"write-without-response", "reliable-write", "broadcast", "authorize"} | {
    security + operation
    for security in ("", "encrypt-", "encrypt-authenticated-", "secure-")
    for operation in ("read", "write", "notify", "indicate")
}


@dataclass(frozen=True)
class Remote:
    """An object that the daemon has registered."""

    owner: str
    path: str


@dataclass(eq=False)
class Device:
    """What the adapter knows of one central."""

    address: str
    name: str | None  # With reverse discovery off, as `doctor --fix` leaves it, BlueZ never learns one.
    mtu: int
    connected: bool = False
    bonded: bool = False
    authenticated: bool = False  # The link is encrypted with a key from a pairing with a code.
    on_notification: Callable[[str, bytes], None] = lambda uuid, value: None
    on_disconnection: Callable[[], None] = lambda: None

    @property
    def path(self) -> str:
        return f"{ADAPTER}/dev_{self.address.replace(':', '_')}"

    @property
    def properties(self) -> dict[str, Variant]:
        texts = {"Address": self.address, "AddressType": "public"} | ({"Name": self.name} if self.name else {})
        truths = {"Connected": self.connected, "Paired": self.bonded, "Bonded": self.bonded, "Trusted": False}
        return variants(texts | truths) | {"Adapter": Variant("o", ADAPTER)}


@dataclass(eq=False)
class Characteristic:
    remote: Remote
    uuid: str
    service: str
    flags: list[str]
    service_handle: int
    subscribers: set[Device] = field(default_factory=set)

    def permits(self, operation: str, device: Device) -> bool:
        guards = [flag for flag in self.flags if flag.endswith(f"-{operation}")]
        return device.authenticated if guards else any(flag.startswith(operation) for flag in self.flags)


def variants(values: dict[str, str | bool]) -> dict[str, Variant]:
    return {name: Variant("b" if isinstance(value, bool) else "s", value) for name, value in values.items()}


def plain(value: Any) -> Any:
    if isinstance(value, Variant):
        return plain(value.value)
    return {key: plain(item) for key, item in value.items()} if isinstance(value, dict) else value


def full_uuid(uuid: str) -> str:
    return (f"0000{uuid}-0000-1000-8000-00805f9b34fb" if len(uuid) == 4 else uuid).lower()


class BlueZ:
    """Runs on a thread of its own. Coroutines belong to that thread: tests reach them through `run`."""

    def __init__(self, bus_address: str) -> None:
        self.characteristics: dict[str, Characteristic] = {}
        self.advertisements: dict[Remote, dict[str, Any]] = {}
        self.agent: Remote | None = None
        self.agent_capability = ""
        self.devices: dict[str, Device] = {}
        self.adapter: dict[str, Any] = {"Address": "B8:27:EB:00:00:01", "Powered": False, "Pairable": False}
        self.advertisements_to_refuse = 0
        self.advertises_while_connected = True
        self.is_default_agent = False
        self._next_handle = 21
        self._leaving: dict[Device, asyncio.Task[None]] = {}
        self.calls: list[tuple[str, float]] = []  # Each method called, with the monotonic time.
        self.notifications: list[tuple[str, bytes]] = []  # As the daemon sent them, before any link cut them.
        self._has_adapter = True
        self._bus_address = bus_address
        self._bus: MessageBus | None = None
        self._answering: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(PATIENCE)

    def start(self) -> None:
        self.run(self._start())

    def stop(self) -> None:
        """Vanishes without a word, as a killed bluetoothd does. Only bonds survive."""
        self.run(self._stop())

    def close(self) -> None:
        self.stop()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def plug_adapter(self, present: bool) -> None:
        self.run(self._plug_adapter(present))

    def times_of(self, method: str) -> list[float]:
        return [moment for name, moment in self.calls if name == method]

    def advertises(self, uuid: str) -> bool:
        return any(uuid in map(full_uuid, each.get("ServiceUUIDs", [])) for each in list(self.advertisements.values()))

    def offers(self, service: str) -> bool:
        return self.advertises(service) and any(each.service == service for each in self.characteristics.values())

    def demands_pairing(self) -> bool:
        return any("encrypt-authenticated-notify" in each.flags for each in self.characteristics.values())

    # What centrals cause.

    async def connect(self, device: Device) -> None:
        if device.path not in self.devices:
            self.devices[device.path] = device
            self._signal(
                "/", OBJECT_MANAGER, "InterfacesAdded", "oa{sa{sv}}", device.path, {DEVICE1: device.properties}
            )
        device.connected = True
        self._changed(device.path, DEVICE1, Connected=True)

    async def disconnect(self, device: Device) -> None:
        if not device.connected:
            return
        self._drop_link(device)
        self._changed(device.path, DEVICE1, Connected=False)
        if not device.bonded:
            await self._remove(device)

    async def subscribe(self, device: Device, characteristic: Characteristic) -> None:
        # A bonded central's subscription outlives its link, so the daemon hears nothing when it subscribes again.
        if device not in characteristic.subscribers:
            characteristic.subscribers.add(device)
            self._tell(characteristic.remote, CHARACTERISTIC1, "StartNotify")

    async def unsubscribe(self, device: Device, characteristic: Characteristic) -> None:
        if device in characteristic.subscribers:
            characteristic.subscribers.remove(device)
            if not characteristic.subscribers:
                self._tell(characteristic.remote, CHARACTERISTIC1, "StopNotify")

    async def write(self, device: Device, characteristic: Characteristic, value: bytes) -> None:
        self._tell(characteristic.remote, CHARACTERISTIC1, "WriteValue", "aya{sv}", value, self._options(device))

    async def read(self, device: Device, characteristic: Characteristic) -> bytes:
        (value,) = await self._call(characteristic.remote, CHARACTERISTIC1, "ReadValue", "a{sv}", self._options(device))
        return bytes(value)

    async def check_code(self, device: Device, passkey: int) -> None:
        """A pairing with a code. An agent that is asked for the code can refuse; one that is shown it cannot."""
        if self.agent_capability == "KeyboardOnly":
            await self._ask_agent("RequestPasskey", "o", device.path)
        else:
            await self.show_passkey(device, passkey)

    async def show_passkey(self, device: Device, passkey: int) -> None:
        self._tell(self.agent, "org.bluez.Agent1", "DisplayPasskey", "ouq", device.path, passkey, 0)

    async def authorize_just_works(self, device: Device) -> None:
        await self._ask_agent("RequestAuthorization", "o", device.path)

    async def bond(self, device: Device) -> None:
        device.bonded = device.authenticated = True
        self._changed(device.path, DEVICE1, Paired=True, Bonded=True)

    async def catch_up(self) -> None:
        """Returns once the daemon has handled what was sent so far, and all that it sent meanwhile has arrived."""
        for owner in {each.remote.owner for each in self.characteristics.values()}:
            with contextlib.suppress(DBusError):  # An error is as good an answer as any.
                await self._call(Remote(owner, "/"), "org.freedesktop.DBus.Peer", "Ping")

    # The methods that the daemon calls, named as on the bus.

    async def _GetManagedObjects(self, _: Message) -> tuple[str, Any]:
        return "a{oa{sa{sv}}}", self._objects()

    async def _GetAll(self, call: Message) -> tuple[str, Any]:
        return "a{sv}", self._objects()[call.path][call.body[0]]

    async def _Get(self, call: Message) -> tuple[str, Any]:
        return "v", self._objects()[call.path][call.body[0]][call.body[1]]

    async def _Set(self, call: Message) -> None:
        interface, name, value = call.body
        if self._objects()[call.path][interface][name] != value:
            self.adapter[name] = value.value
            self._changed(call.path, interface, **{name: value.value})

    async def _RegisterAgent(self, call: Message) -> None:
        if self.agent:
            raise DBusError("org.bluez.Error.AlreadyExists", "Already Exists")
        self.agent, self.agent_capability = Remote(call.sender, call.body[0]), call.body[1]
        self.is_default_agent = True
        self.adapter["Pairable"] = True  # The first agent is the default one, and that makes the adapter pairable.
        self._changed(ADAPTER, ADAPTER1, Pairable=True)

    async def _RequestDefaultAgent(self, call: Message) -> None:
        if self.agent != Remote(call.sender, call.body[0]):
            raise DBusError("org.bluez.Error.DoesNotExist", "Does Not Exist")
        self.is_default_agent = True

    async def _UnregisterAgent(self, call: Message) -> None:
        await self._RequestDefaultAgent(call)
        self.agent = None

    async def _RegisterApplication(self, call: Message) -> None:
        if self.characteristics:
            raise DBusError("org.bluez.Error.AlreadyExists", "Already Exists")
        (objects,) = await self._call(Remote(call.sender, call.body[0]), OBJECT_MANAGER, "GetManagedObjects")
        objects, found, handles = plain(objects), {}, {}
        for path, interfaces in objects.items():
            if service := interfaces.get(SERVICE1):
                # A service that asks for no place goes after the highest ever used.
                handles[path] = service.get("Handle") or self._next_handle
                self._next_handle = max(self._next_handle, handles[path] + 8)
        for path, interfaces in objects.items():
            if each := interfaces.get(CHARACTERISTIC1):
                if not set(each["Flags"]) <= KNOWN_FLAGS:
                    raise DBusError("org.bluez.Error.Failed", "No valid service object found")
                uuid, service = full_uuid(each["UUID"]), full_uuid(objects[each["Service"]][SERVICE1]["UUID"])
                found[uuid] = Characteristic(
                    Remote(call.sender, path), uuid, service, each["Flags"], handles[each["Service"]]
                )
        self.characteristics = found

    async def _UnregisterApplication(self, _: Message) -> None:
        if not self.characteristics:
            raise DBusError("org.bluez.Error.DoesNotExist", "Does Not Exist")
        self.characteristics = {}

    async def _RegisterAdvertisement(self, call: Message) -> None:
        remote = Remote(call.sender, call.body[0])
        if remote in self.advertisements:
            raise DBusError("org.bluez.Error.AlreadyExists", "Already Exists")
        (properties,) = await self._call(remote, PROPERTIES, "GetAll", "s", ADVERTISEMENT1)
        if not self.advertises_while_connected and any(device.connected for device in self.devices.values()):
            raise DBusError("org.bluez.Error.Failed", "Failed to register advertisement")
        if self.advertisements_to_refuse:
            self.advertisements_to_refuse -= 1
            raise DBusError("org.bluez.Error.Failed", "Failed to register advertisement")
        self.advertisements[remote] = plain(properties)

    async def _UnregisterAdvertisement(self, call: Message) -> None:
        del self.advertisements[Remote(call.sender, call.body[0])]

    async def _Disconnect(self, call: Message) -> None:
        await self._disconnect_later(self.devices[call.path])

    async def _RemoveDevice(self, call: Message) -> None:
        device = self.devices[call.body[0]]
        await self._disconnect_later(device)
        device.bonded = False
        if device.path in self.devices:
            await self._remove(device)

    async def _disconnect_later(self, device: Device) -> None:
        """Returns once the link has gone, which the central may bring about sooner."""

        async def later() -> None:
            await asyncio.sleep(DISCONNECT_DELAY)
            del self._leaving[device]
            await self.disconnect(device)

        if device.connected:
            if device not in self._leaving:
                self._leaving[device] = self._loop.create_task(later())
            await asyncio.wait([self._leaving[device]])

    # The bus.

    async def _start(self) -> None:
        self._bus = await MessageBus(bus_address=self._bus_address).connect()
        self._bus.add_message_handler(self._receive)
        bus_itself = Remote("org.freedesktop.DBus", "/org/freedesktop/DBus")
        await self._call(bus_itself, "org.freedesktop.DBus", "AddMatch", "s", "type='signal'")
        await self._bus.request_name("org.bluez")

    async def _stop(self) -> None:
        if bus := self._bus:
            self._bus = None
            for task in self._answering:
                task.cancel()
            bus.disconnect()
            with contextlib.suppress(EOFError, OSError):  # The bus may have gone first.
                await bus.wait_for_disconnect()
        self.agent = None
        self._reset_adapter()

    async def _plug_adapter(self, present: bool) -> None:
        self._reset_adapter()
        self._has_adapter = present
        if present:
            self._signal("/", OBJECT_MANAGER, "InterfacesAdded", "oa{sa{sv}}", ADAPTER, self._adapter_interfaces())
        else:
            self._signal("/", OBJECT_MANAGER, "InterfacesRemoved", "oas", ADAPTER, list(self._adapter_interfaces()))

    def _receive(self, message: Message) -> bool:
        if message.message_type == MessageType.METHOD_CALL:
            self.calls.append((message.member, time.monotonic()))
            task = self._loop.create_task(self._answer(message))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)
            return True
        if message.member == "NameOwnerChanged" and not message.body[2]:
            self._forget_owner(message.body[0])
        elif message.member == "PropertiesChanged":
            self._remote_changed(Remote(message.sender, message.path), plain(message.body[1]))
        return False

    async def _answer(self, call: Message) -> None:
        try:
            method = getattr(self, f"_{call.member}", None)
            if not method or (call.path.startswith(ADAPTER) and not self._has_adapter):
                raise DBusError("org.freedesktop.DBus.Error.UnknownMethod", f"No {call.member} at {call.path}")
            result = await method(call)
            reply = Message.new_method_return(call, *((result[0], [result[1]]) if result else ()))
        except DBusError as error:
            reply = Message.new_error(call, error.type, error.text)
        except KeyError:
            reply = Message.new_error(call, "org.bluez.Error.DoesNotExist", "Does Not Exist")
        if not call.flags & MessageFlag.NO_REPLY_EXPECTED:
            self._send(reply)

    def _remote_changed(self, remote: Remote, changes: dict[str, Any]) -> None:
        if remote in self.advertisements:
            self.advertisements[remote] = self.advertisements[remote] | changes
        for characteristic in self.characteristics.values():
            if characteristic.remote == remote and "Value" in changes:
                value = bytes(changes["Value"])
                self.notifications.append((characteristic.uuid, value))
                for device in characteristic.subscribers:
                    if device.connected:
                        device.on_notification(characteristic.uuid, value[: device.mtu - 3])

    def _forget_owner(self, owner: str) -> None:
        self.characteristics = {uuid: c for uuid, c in self.characteristics.items() if c.remote.owner != owner}
        self.advertisements = {remote: a for remote, a in self.advertisements.items() if remote.owner != owner}
        if self.agent and self.agent.owner == owner:
            self.agent = None

    def _reset_adapter(self) -> None:
        self.characteristics, self.advertisements = {}, {}
        self.adapter["Powered"] = False
        for device in self.devices.values():
            if device.connected:
                self._drop_link(device)
        self.devices = {path: device for path, device in self.devices.items() if device.bonded}

    def _drop_link(self, device: Device) -> None:
        if timer := self._leaving.pop(device, None):
            timer.cancel()
        device.connected = device.authenticated = False
        device.on_disconnection()

    async def _remove(self, device: Device) -> None:
        for characteristic in self.characteristics.values():
            await self.unsubscribe(device, characteristic)
        del self.devices[device.path]
        self._signal("/", OBJECT_MANAGER, "InterfacesRemoved", "oas", device.path, [DEVICE1])

    def _adapter_interfaces(self) -> dict[str, dict[str, Variant]]:
        instances = {"ActiveInstances": len(self.advertisements), "SupportedInstances": 5 - len(self.advertisements)}
        return {
            ADAPTER1: variants({"Name": "raspberrypi", "Alias": "raspberrypi"} | self.adapter),
            "org.bluez.GattManager1": {},
            "org.bluez.LEAdvertisingManager1": {name: Variant("y", count) for name, count in instances.items()},
        }

    def _objects(self) -> dict[str, dict[str, dict[str, Variant]]]:
        objects: dict[str, Any] = {"/org/bluez": {"org.bluez.AgentManager1": {}}}
        if self._has_adapter:
            objects[ADAPTER] = self._adapter_interfaces()
            objects |= {path: {DEVICE1: device.properties} for path, device in self.devices.items()}
        return objects

    def _options(self, device: Device) -> dict[str, Variant]:
        return {"device": Variant("o", device.path), "mtu": Variant("q", device.mtu), "link": Variant("s", "LE")}

    async def _ask_agent(self, member: str, signature: str, *body: Any) -> None:
        if not self.agent:
            raise DBusError("org.bluez.Error.Rejected", "No agent")
        await self._call(self.agent, "org.bluez.Agent1", member, signature, *body)

    async def _call(self, remote: Remote, interface: str, member: str, signature: str = "", *body: Any) -> list[Any]:
        call = Message(remote.owner, remote.path, interface, member, signature=signature, body=list(body))
        reply = await self._bus.call(call)
        if reply.message_type == MessageType.ERROR:
            raise DBusError(reply.error_name, str(reply.body))
        return reply.body

    def _tell(self, remote: Remote, interface: str, member: str, signature: str = "", *body: Any) -> None:
        """A call whose reply bluetoothd ignores."""
        self._send(Message(remote.owner, remote.path, interface, member, signature=signature, body=list(body)))

    def _changed(self, path: str, interface: str, **values: str | bool) -> None:
        self._signal(path, PROPERTIES, "PropertiesChanged", "sa{sv}as", interface, variants(values), [])

    def _signal(self, path: str, interface: str, member: str, signature: str, *body: Any) -> None:
        self._send(Message.new_signal(path, interface, member, signature, list(body)))

    def _send(self, message: Message) -> None:
        if self._bus and self._bus.connected:
            self._bus.send(message)
