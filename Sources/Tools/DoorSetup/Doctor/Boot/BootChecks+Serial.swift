import DoorText
import PlainText

/// Follows the reader's port to the header, and sees that no login console listens on it.
extension BootChecks {
  private static let builtInPorts: [String] = ["/dev/serial0", "/dev/serial1", "/dev/ttyS0", "/dev/ttyAMA0"]

  /// The port on GPIO 14 and 15, whether or not it is on yet.
  private var headerPort: String {
    if model == .pi5 { return "ttyAMA0" }
    let swapsPorts = config.overlay("disable-bt") != nil || config.overlay("miniuart-bt") != nil
    return port(at: "/dev/serial0") ?? (swapsPorts ? "ttyAMA0" : "ttyS0")
  }

  private func port(at device: String) -> String? { tree.resolve(device)?.split(separator: "/").last.map(String.init) }

  mutating func checkReaders() {
    let reader = settings.wiring.reader
    if let device = reader.device { checkSerial(device, key: "rfid.device") }
    guard let inside = reader.insideDevice else { return }
    let ports = reader.devices.map { Self.builtInPorts.contains($0) && model != nil ? headerPort : port(at: $0) ?? $0 }
    guard Set(ports).count == ports.count else {
      let advice = "Give the inside reader a USB serial adapter, and name it by its link in /dev/serial/by-path."
      return fail(.serial, "rfid.device and rfid.inside_device cannot both use \(ports[0])", cure: .advise(advice))
    }
    checkSerial(inside, key: "rfid.inside_device")
    if reader.devices.count(where: { $0.hasPrefix("/dev/ttyUSB") }) > 1 {
      findings.append(
        .warning(
          "serial", "two USB adapters can change numbers at a boot, which would swap inside and outside",
          cure: .advise("Name each in the config by its link:", "ls -l /dev/serial/by-path")))
    }
  }

  private mutating func checkSerial(_ device: String, key: String) {
    if let number = (1...5).first(where: { device == "/dev/ttyAMA\($0)" }), model != nil {
      checkExtraPort(number, key: key)
    }
    guard Self.builtInPorts.contains(device), model != nil || device == "/dev/serial0" else {
      if let port = port(at: device) { checkConsole(on: port) }
      return
    }
    let isPi5 = model == .pi5
    let port = headerPort
    let rightName = isPi5 ? "/dev/ttyAMA0" : "/dev/serial0"
    let isRight = [rightName, "/dev/\(port)"].contains(device) || self.port(at: device) == port
    if !isRight {
      let user = isPi5 && device == "/dev/serial0" ? "the debug socket" : "Bluetooth's port"
      fail(.serial, "\(device) is \(user), not the header's", cure: .advise("Set \(key) = \(rightName)."))
    }
    if !tree.exists(rightName) {
      let line = isPi5 ? "dtparam=uart0=on" : "enable_uart=1"
      turnOn(.serial, by: line, taking: [14, 15], isConfigured: config.hasHeaderUART)
    } else if isRight {
      checkReceiver(at: 15, of: "the serial port")
    }
    checkConsole(on: port)
  }

  /// A Pi 4 or 5 has more ports, each numbered after the overlay that turns it on.
  private mutating func checkExtraPort(_ number: Int, key: String) {
    let overlay = config.overlays.last { $0.isVariant(of: "uart\(number)") }
    guard let overlay, let pin = overlay.claim(on: model).pins.last, tree.exists("/dev/ttyAMA\(number)") else {
      let usual = model == .pi5 ? "/dev/ttyAMA0" : "/dev/serial0"
      let advice =
        "Set \(key) = \(usual), as in the wiring guide. On a Pi 4 or 5, dtoverlay=uart\(number) adds it."
      return fail(.serial, "/dev/ttyAMA\(number) reaches no pin", cure: .advise(advice))
    }
    checkReceiver(at: pin, of: overlay.name)
  }

  private mutating func checkReceiver(at gpio: Int, of port: String) {
    guard let rival = config.claims.first(where: { $0.pin == gpio && $0.user != port }) else {
      return findings.append(.good("serial", "is on, and listens at \(Self.place(ofGPIO: gpio))"))
    }
    fail(
      .serial, "shares GPIO \(gpio) with \(rival.user)",
      cure: .advise("Move one of them, and reboot.", "sudoedit \(path)"))
  }

  /// A console takes what the reader sends. Turning the port on brings one to life that was only named before.
  private mutating func checkConsole(on port: String) {
    let file = Self.sibling(config.values(of: "cmdline").last ?? "cmdline.txt", of: path)
    let old = tree.bytes(of: file) ?? []
    // Before the Pi 5, the firmware takes any of these names for the header's port.
    let headerNames = model == .pi5 ? [] : ["serial0", "ttyAMA0", "ttyS0"]
    let names =
      [port] + (port == headerPort ? headerNames : []) + (self.port(at: "/dev/serial0") == port ? ["serial0"] : [])
    let lineEnd = old.firstIndex { $0 == 0x0A || $0 == 0x0D } ?? old.endIndex
    let words = old[..<lineEnd].split(separator: 0x20)
    let consoles = words.filter { word in
      names.contains { word.prefix { $0 != 0x2C }.elementsEqual("console=\($0)".utf8) }
    }
    let login = "serial-getty@\(port).service"
    if let console = consoles.first.map({ String(decoding: $0, as: UTF8.self).printable }) {
      let kept = words.filter { !consoles.contains($0) }.joined(separator: [0x20])
      firstRepair = repair(of: file, from: old, to: Array(kept) + old[lineEnd...])
      fail(
        .serial, subject: "console", "\(console) in \(file) puts a login on the reader's port",
        cure: .advise("Remove it, and reboot, or:", "sudo petdoorctl doctor --fix", "sudo reboot"))
    } else if tree.line("/sys/class/tty/console/active")?.words.contains(port) == true {
      fail(.serial, subject: "console", "is still on the reader's port", cure: .run("sudo reboot"))
    } else if tree.names(in: "/etc/systemd/system/getty.target.wants").contains(login) {
      fail(
        .serial, subject: "console", "a login runs on the reader's port",
        cure: .run("sudo systemctl disable --now \(login)"))
    }
  }
}
