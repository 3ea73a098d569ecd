// Takes the place of navigator.bluetooth, and passes each call to the test through the `toRadio` binding.
(() => {
  const pending = new Map();
  let lastId = 0;
  const call = (method, ...args) =>
    new Promise((resolve, reject) => {
      pending.set(++lastId, { resolve, reject });
      toRadio(JSON.stringify({ id: lastId, method, args }));
    });

  let busy = false;
  // As on Android, a second operation fails while one is under way.
  async function operate(method, ...args) {
    if (!device.gatt.connected) throw new DOMException("GATT Server is disconnected.", "NetworkError");
    if (busy) throw new DOMException("GATT operation already in progress.", "NetworkError");
    busy = true;
    return call(method, ...args).finally(() => (busy = false));
  }

  let characteristics = new Map();
  async function getCharacteristic(uuid) {
    await operate("discover", uuid);
    const characteristic = Object.assign(new EventTarget(), {
      startNotifications: () => operate("subscribe", uuid),
      writeValueWithResponse: (bytes) => operate("write", uuid, [...bytes]),
    });
    characteristics.set(uuid, characteristic);
    return characteristic;
  }

  function dropped() {
    if (!device.gatt.connected) return;
    device.gatt.connected = false;
    characteristics = new Map();
    device.dispatchEvent(new Event("gattserverdisconnected"));
  }

  const device = Object.assign(new EventTarget(), {
    id: "the-only-device",
    forget: () => call("forget"),
    gatt: {
      connected: false,
      async connect() {
        await call("connect");
        return Object.assign(this, { connected: true });
      },
      disconnect() {
        if (this.connected) call("disconnect");
        dropped();
      },
      getPrimaryService: (uuid) => operate("discover", uuid).then(() => ({ getCharacteristic })),
    },
  });

  const bluetooth = {
    async requestDevice(options) {
      if (!navigator.userActivation.isActive)
        throw new DOMException("Must be handling a user gesture.", "SecurityError");
      return Object.assign(device, { name: await call("choose", options.filters[0].services[0]) });
    },
    getDevices: async () => (await call("recall")).map((name) => Object.assign(device, { name })),
  };
  Object.defineProperty(navigator, "bluetooth", { value: bluetooth, configurable: true });

  window.fromRadio = ({ id, result, error, uuid, value }) => {
    if (id) return error ? pending.get(id)?.reject(new DOMException(...error)) : pending.get(id)?.resolve(result);
    if (!uuid) return dropped();
    const characteristic = characteristics.get(uuid);
    if (!characteristic) return;
    characteristic.value = new DataView(Uint8Array.from(value).buffer);
    characteristic.dispatchEvent(new Event("characteristicvaluechanged"));
  };
})();
