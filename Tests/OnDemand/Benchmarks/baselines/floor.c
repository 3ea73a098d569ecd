// The least that a program can do between WriteValue and the servo: no sensors, rules, storage or frames.
// Usage: floor PWM_DIRECTORY
#include <dbus/dbus.h>
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define UUID(number) "6e40000" #number "-b5a3-f393-e0a9-e50e24dcca9e"
#define SERVICE "/door/uart"
#define CHARACTERISTIC "org.bluez.GattCharacteristic1"

// The type is `s`, `o`, or `as` with one element.
struct property {
  const char *name, *type, *value;
};

static const struct object {
  const char *path, *interface;
  struct property properties[4];
} objects[] = {
    {SERVICE, "org.bluez.GattService1", {{"UUID", "s", UUID(1)}}},
    {SERVICE "/rx", CHARACTERISTIC,
     {{"UUID", "s", UUID(2)}, {"Service", "o", SERVICE}, {"Flags", "as", "write-without-response"}}},
    {SERVICE "/tx", CHARACTERISTIC, {{"UUID", "s", UUID(3)}, {"Service", "o", SERVICE}, {"Flags", "as", "notify"}}},
};
static const struct property advertisement[] = {{"Type", "s", "peripheral"}, {"ServiceUUIDs", "as", UUID(1)}, {0}};

static int duty_cycle, enable;

static void move(int locked) {
  if (write(duty_cycle, locked ? "2400000" : "1214000", 7) < 0 || pwrite(enable, "1", 1, 0) < 0) err(1, "write");
}

static void append_properties(DBusMessageIter *to, const struct property *property) {
  DBusMessageIter all, entry, variant, list;
  dbus_message_iter_open_container(to, DBUS_TYPE_ARRAY, "{sv}", &all);
  for (; property && property->name; property++) {
    dbus_message_iter_open_container(&all, DBUS_TYPE_DICT_ENTRY, NULL, &entry);
    dbus_message_iter_append_basic(&entry, DBUS_TYPE_STRING, &property->name);
    dbus_message_iter_open_container(&entry, DBUS_TYPE_VARIANT, property->type, &variant);
    if (property->type[0] == DBUS_TYPE_ARRAY) {
      dbus_message_iter_open_container(&variant, DBUS_TYPE_ARRAY, "s", &list);
      dbus_message_iter_append_basic(&list, DBUS_TYPE_STRING, &property->value);
      dbus_message_iter_close_container(&variant, &list);
    } else {
      dbus_message_iter_append_basic(&variant, property->type[0], &property->value);
    }
    dbus_message_iter_close_container(&entry, &variant);
    dbus_message_iter_close_container(&all, &entry);
  }
  dbus_message_iter_close_container(to, &all);
}

static void append_objects(DBusMessageIter *to) {
  DBusMessageIter all, object, interfaces, interface;
  dbus_message_iter_open_container(to, DBUS_TYPE_ARRAY, "{oa{sa{sv}}}", &all);
  for (size_t i = 0; i < sizeof objects / sizeof *objects; i++) {
    dbus_message_iter_open_container(&all, DBUS_TYPE_DICT_ENTRY, NULL, &object);
    dbus_message_iter_append_basic(&object, DBUS_TYPE_OBJECT_PATH, &objects[i].path);
    dbus_message_iter_open_container(&object, DBUS_TYPE_ARRAY, "{sa{sv}}", &interfaces);
    dbus_message_iter_open_container(&interfaces, DBUS_TYPE_DICT_ENTRY, NULL, &interface);
    dbus_message_iter_append_basic(&interface, DBUS_TYPE_STRING, &objects[i].interface);
    append_properties(&interface, objects[i].properties);
    dbus_message_iter_close_container(&interfaces, &interface);
    dbus_message_iter_close_container(&object, &interfaces);
    dbus_message_iter_close_container(&all, &object);
  }
  dbus_message_iter_close_container(to, &all);
}

static void offer(DBusConnection *bus, const char *interface, const char *member, const char *path) {
  DBusMessage *call = dbus_message_new_method_call("org.bluez", "/org/bluez/hci0", interface, member);
  DBusMessageIter arguments;
  dbus_message_iter_init_append(call, &arguments);
  dbus_message_iter_append_basic(&arguments, DBUS_TYPE_OBJECT_PATH, &path);
  append_properties(&arguments, NULL);
  dbus_connection_send(bus, call, NULL);
  dbus_message_unref(call);
}

static void serve(DBusConnection *bus, DBusMessage *call) {
  const char *member = dbus_message_get_member(call), *bytes;
  int count;
  if (!strcmp(member, "WriteValue") &&
      dbus_message_get_args(call, NULL, DBUS_TYPE_ARRAY, DBUS_TYPE_BYTE, &bytes, &count, DBUS_TYPE_INVALID))
    move(count == 1 && bytes[0] == '1');

  DBusMessage *reply = dbus_message_new_method_return(call);
  DBusMessageIter results;
  dbus_message_iter_init_append(reply, &results);
  if (!strcmp(member, "GetManagedObjects")) append_objects(&results);
  if (!strcmp(member, "GetAll")) append_properties(&results, advertisement);
  dbus_connection_send(bus, reply, NULL);
  dbus_message_unref(reply);
}

int main(int argc, char **argv) {
  if (argc != 2) errx(64, "usage: floor PWM_DIRECTORY");
  if (chdir(argv[1]) < 0 || (duty_cycle = open("duty_cycle", O_WRONLY)) < 0 || (enable = open("enable", O_WRONLY)) < 0)
    err(1, "%s", argv[1]);
  move(0);

  DBusConnection *bus = dbus_bus_get(DBUS_BUS_SYSTEM, NULL);
  if (!bus) errx(1, "there is no bus");
  offer(bus, "org.bluez.GattManager1", "RegisterApplication", "/door");
  offer(bus, "org.bluez.LEAdvertisingManager1", "RegisterAdvertisement", "/advertisement");
  while (dbus_connection_read_write(bus, -1)) {
    for (DBusMessage *message; (message = dbus_connection_pop_message(bus)); dbus_message_unref(message))
      if (dbus_message_get_type(message) == DBUS_MESSAGE_TYPE_METHOD_CALL) serve(bus, message);
  }
}
