import PlainText

private typealias F = Formats

/// How the door is reached.
extension Section where Owner == Settings {
  static var bluetooth: Section {
    Section(
      nil,
      [
        Key("bluetooth.enabled", .file, \.bluetooth.isEnabled, F.flag, "offer the Nordic UART service"),
        Key(
          "bluetooth.adapter", .file, \.bluetooth.adapter, F.adapter.or("auto"), "a name such as hci0, or an address"),
        Key(
          "bluetooth.name", .file, \.bluetooth.name, F.text("a name", longest: 29), "what phones see, up to 29 bytes"),
        Key(
          "bluetooth.access", .file, \.bluetooth.access, F.keyword(), "who may use the door",
          detail:
            "With guarded, anyone in range may see the status, lock, and return to the rules until the first phone is paired; then only paired phones may do anything. With paired, only they ever may. With open, anyone may do anything."
        ),
        Key(
          "bluetooth.bthome", .file, \.bluetooth.broadcastsBTHome, F.flag,
          "broadcast the temperature and the lock to anyone nearby"),
      ])
  }

  static var ibeacon: Section {
    Section(
      nil,
      [
        Key(
          "ibeacon.uuid", .file, \.bluetooth.beacon.uuid, F.uuid.or("none"), "broadcast an iBeacon",
          example: "7d3c9a52-1f64-4b0e-9c1a-5e8b2d40f6a7"),
        Key("ibeacon.major", .file, \.bluetooth.beacon.major, F.integer(0...65535), "its major number"),
        Key("ibeacon.minor", .file, \.bluetooth.beacon.minor, F.integer(0...65535), "its minor number"),
        Key(
          "ibeacon.power", .file, \.bluetooth.beacon.power, F.integer(-127...20, units: ["dbm"]),
          "its strength at 1 m, in dBm"),
      ])
  }

  static var mqtt: Section {
    let host = F.text("a host name or address") { !$0.contains { $0.isBlank || $0 == "/" } }
    return Section(
      "Read by petdoor-mqtt.",
      [
        Key("mqtt.host", .file, \.mqtt.host, host.or("none"), "the broker", example: "homeassistant.local"),
        Key("mqtt.port", .file, \.mqtt.port, F.integer(1...65535).or("auto"), "with auto, 1883, or 8883 for TLS"),
        Key(
          "mqtt.user", .file, \.mqtt.user, F.text("a user name").or("none"), "the name to log in with",
          example: "petdoor"),
        Key(
          "mqtt.password_file", .file, \.mqtt.passwordFile, F.path.or("none"), "readable by the group petdoor",
          example: "/etc/petdoor-mqtt.password"),
        Key("mqtt.tls", .file, \.mqtt.usesTLS, F.flag, "encrypt, and check the broker's certificate", example: "yes"),
        Key(
          "mqtt.ca_file", .file, \.mqtt.caFile, F.path.or("none"), "to trust instead of the system's certificates",
          example: "/etc/petdoor-mqtt.crt"),
        Key("mqtt.allow_unlock", .file, \.mqtt.allowsUnlock, F.flag, "let MQTT lift a lock and change settings"),
        Key("mqtt.topic", .file, \.mqtt.topic, F.topic, "the root of this door's topics"),
        Key("mqtt.discovery_prefix", .file, \.mqtt.discoveryPrefix, F.topic, "where Home Assistant looks for devices"),
      ])
  }
}
