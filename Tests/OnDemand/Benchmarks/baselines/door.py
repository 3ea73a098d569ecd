"""The Arduino's loop in plain Python: the light every second, the temperature every five. It stores nothing.

Usage: door.py SPI_DEVICE PROBE_FILE PWM_DIRECTORY
"""

import asyncio
import ctypes
import fcntl
import os
import struct
import sys

from dbus_fast import BusType, Message, PropertyAccess
from dbus_fast.aio import MessageBus
from dbus_fast.service import ServiceInterface, dbus_method, dbus_property

UART, RX, TX = (f"6e40000{number}-b5a3-f393-e0a9-e50e24dcca9e" for number in (1, 2, 3))
SPI_IOC_MESSAGE_1 = 0x40206B00
SPI_DEVICE, PROBE, PWM = sys.argv[1:]


def write(name, value):
    file = os.open(f"{PWM}/{name}", os.O_WRONLY)
    os.write(file, value)
    os.close(file)


def read_light(spi):
    frame = ctypes.create_string_buffer(b"\x01\x80\x00", 3)
    address = ctypes.addressof(frame)
    fcntl.ioctl(spi, SPI_IOC_MESSAGE_1, struct.pack("QQII8x", address, address, 3, 1_000_000))
    return int.from_bytes(frame.raw[1:]) & 1023


def read_temperature():
    with open(PROBE) as file:
        return int(file.read().rpartition("t=")[2]) / 1000


class Door:
    def __init__(self):
        self.light = self.celsius = self.locked = None
        self.by_hand = False
        self.transmit = Transmit()

    def decide(self):
        mild = self.celsius is None or 2 <= self.celsius <= 33
        if self.by_hand or self.light < 670 or not mild:
            self.move(locked=True)
        elif self.light > 730:
            self.move(locked=False)

    def move(self, locked):
        if locked != self.locked:
            self.locked = locked
            write("duty_cycle", b"2400000" if locked else b"1214000")
            write("enable", b"1")
            self.transmit.send(f"s:{int(not locked)};t:{self.celsius or 0:.2f}")

    async def watch_light(self):
        spi = os.open(SPI_DEVICE, os.O_RDWR)
        while True:
            self.light = read_light(spi)
            self.decide()
            await asyncio.sleep(1)

    async def watch_temperature(self):
        while True:
            self.celsius = await asyncio.to_thread(read_temperature)
            await asyncio.sleep(5)


class Service(ServiceInterface):
    def __init__(self):
        super().__init__("org.bluez.GattService1")

    @dbus_property(PropertyAccess.READ)
    def UUID(self) -> "s":  # noqa: F821
        return UART


class Characteristic(ServiceInterface):
    def __init__(self, uuid, flags):
        super().__init__("org.bluez.GattCharacteristic1")
        self.uuid, self.flags = uuid, flags

    @dbus_property(PropertyAccess.READ)
    def UUID(self) -> "s":  # noqa: F821
        return self.uuid

    @dbus_property(PropertyAccess.READ)
    def Service(self) -> "o":  # noqa: F821
        return "/door/uart"

    @dbus_property(PropertyAccess.READ)
    def Flags(self) -> "as":  # noqa: F722
        return self.flags


class Receive(Characteristic):
    def __init__(self, door):
        super().__init__(RX, ["write", "write-without-response"])
        self.door = door

    @dbus_method()
    def WriteValue(self, value: "ay", options: "a{sv}"):  # noqa: F821, F722
        self.door.by_hand = value == b"1"
        self.door.decide()
        self.door.transmit.send(f"m:{int(self.door.by_hand)}")


class Transmit(Characteristic):
    def __init__(self):
        super().__init__(TX, ["notify"])
        self.subscribed = False

    def send(self, frame):
        if self.subscribed:
            self.emit_properties_changed({"Value": frame.encode()})

    @dbus_property(PropertyAccess.READ)
    def Value(self) -> "ay":  # noqa: F821
        return b""

    @dbus_method()
    def StartNotify(self):
        self.subscribed = True

    @dbus_method()
    def StopNotify(self):
        self.subscribed = False


class Advertisement(ServiceInterface):
    def __init__(self):
        super().__init__("org.bluez.LEAdvertisement1")

    @dbus_property(PropertyAccess.READ)
    def Type(self) -> "s":  # noqa: F821
        return "peripheral"

    @dbus_property(PropertyAccess.READ)
    def ServiceUUIDs(self) -> "as":  # noqa: F722
        return [UART]


async def register(door):
    bus = await MessageBus(bus_type=BusType.SYSTEM).connect()
    bus.export("/door/uart", Service())
    bus.export("/door/uart/rx", Receive(door))
    bus.export("/door/uart/tx", door.transmit)
    bus.export("/advertisement", Advertisement())
    for interface, member, path in (
        ("org.bluez.GattManager1", "RegisterApplication", "/door"),
        ("org.bluez.LEAdvertisingManager1", "RegisterAdvertisement", "/advertisement"),
    ):
        await bus.call(Message("org.bluez", "/org/bluez/hci0", interface, member, signature="oa{sv}", body=[path, {}]))
    await bus.wait_for_disconnect()


async def main():
    write("period", b"20000000")
    door = Door()
    await asyncio.gather(door.watch_light(), door.watch_temperature(), register(door))


asyncio.run(main())
