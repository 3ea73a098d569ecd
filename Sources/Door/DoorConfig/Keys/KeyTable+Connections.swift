import PlainText
import Timekeeping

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
            "With paired, only paired phones may. With guarded, anyone in range may also lock, and end that lock, until the first phone is paired. With open, anyone may do anything."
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
          "mqtt.password_file", .file, \.mqtt.passwordFile, F.path.or("none"), "readable by the group petdoor-mqtt",
          example: "/etc/petdoor-mqtt.password"),
        Key("mqtt.tls", .file, \.mqtt.usesTLS, F.flag, "encrypt, and check the broker's certificate", example: "yes"),
        Key(
          "mqtt.ca_file", .file, \.mqtt.caFile, F.path.or("none"), "to trust instead of the system's certificates",
          example: "/etc/petdoor-mqtt.crt"),
        Key(
          "mqtt.allow_unlock", .file, \.mqtt.allowsUnlock, F.flag,
          "give MQTT an owner's rights: to bar the way home, unlock, and change settings"),
        Key("mqtt.topic", .file, \.mqtt.topic, F.topic, "the root of this door's topics"),
        Key("mqtt.discovery_prefix", .file, \.mqtt.discoveryPrefix, F.topic, "where Home Assistant looks for devices"),
      ])
  }

  static var notify: Section {
    let file = F.secretPath.or("none")
    return Section(
      "Read by petdoor-notify. Its files must be readable by the group petdoor-notify.",
      [
        Key(
          "notify.url_file", .file, \.notify.urlFile, file,
          "holds the address of an ntfy topic or a webhook, for alerts",
          example: "/etc/petdoor-notify.url"),
        Key(
          "notify.url", .file, \.notify.url, F.url.or("none"), "that address itself",
          detail: "Every service of the door can read it here, so doctor --fix and an upgrade move it to url_file."),
        Key("notify.format", .file, \.notify.format, F.keyword(), "a sentence, or the event's object"),
        Key(
          "notify.token_file", .file, \.notify.tokenFile, file, "holds a bearer token for the url",
          example: "/etc/petdoor-notify.token"),
        Key(
          "notify.ca_file", .file, \.notify.caFile, file, "to trust instead of the system's certificates",
          detail: "The heartbeat trusts both."),
        Key(
          "notify.command", .file, \.notify.command, F.command.or("none"),
          "a program that gets each alert's JSON on standard input",
          detail: "It is run without a shell. Arguments may follow it, with spaces between them; quotes mean nothing.",
          example: "/usr/local/bin/tell-me"),
        Key(
          "notify.alerts", .file, \.notify.alerts, F.alerts, "problems, all, or a list of names",
          detail: "The problems are all but came-in and went-out. An alert that is sent always gets its all-clear."),
        Key(
          "notify.buttons", .file, \.notify.hasButtons, F.flag, "give ntfy alerts a button that works from anywhere",
          detail: "Whoever can read the topic can press it."),
        Key(
          "notify.heartbeat_url_file", .file, \.notify.heartbeatURLFile, file,
          "holds an address to fetch while alerts can get through", example: "/etc/petdoor-notify.heartbeat_url"),
        Key(
          "notify.heartbeat_url", .file, \.notify.heartbeatURL, F.url.or("none"), "that address itself",
          detail: "It is moved to heartbeat_url_file, as url is."),
        Key(
          "notify.heartbeat_every", .file, \.notify.heartbeatEvery, F.duration(.seconds(10) ... .days(1)), "how often"),
      ])
  }

  static var web: Section {
    let host = F.text("a host name") {
      $0.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || ".-".contains($0)) }
    }
    return Section(
      "Read by petdoor-web. Its files must be readable by the group petdoor-web.",
      [
        Key(
          "web.listen", .file, \.web.listen, F.listen.or("none"), "where the page is served", example: "0.0.0.0:8080"),
        Key(
          "web.tls", .file, \.web.usesTLS, F.flag.or("auto"),
          "encrypt the page; auto does, except on a loopback address",
          detail: "Without cert_file, the door makes and renews a certificate of its own."),
        Key(
          "web.host", .file, \.web.host, host.or("auto"), "the Pi's name in invitations",
          detail:
            "With auto it is the Pi's address. Without cert_file, no other name with a public ending is answered.",
          example: "petdoor.local"),
        Key(
          "web.cert_file", .file, \.web.certFile, F.path.or("none"),
          "a certificate chain in PEM, in place of the door's own",
          example: "/etc/petdoor-web.crt"),
        Key("web.key_file", .file, \.web.keyFile, F.path.or("none"), "its key", example: "/etc/petdoor-web.key"),
      ])
  }
}
