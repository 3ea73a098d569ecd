import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem
import PlainText

/// Starts the door, and connects the owner's phone to it.
extension Setup {
  private static let publicServer: String = "https://ntfy.sh"

  func startDoor() throws {
    guard door.readsTheConfig else {
      plan.steps = []
      try plan.save()
      throw Pause(
        advice: "The settings are in \(config.path). The door reads \(door.configPath), so it does not use them yet.")
    }
    if try door.client == nil {
      Terminal.heading("Starting the door")
      guard try Terminal.confirm("Start the door now, and at every boot? It may lock at once.", unlessTold: true) else {
        throw Pause(advice: "When you are ready, run sudo petdoorctl setup again, and it carries on from here.")
      }
    }
    try door.start("petdoord")
    guard door.wait(until: { _ in true }) else {
      throw Failure(.failed, "the door does not answer; run: sudo petdoorctl doctor")
    }
  }

  func setUpAlerts() throws {
    Terminal.heading("Alerts")
    if try !config.settings.notify.passesAlertsOn {
      let question = "Send your phone an alert when a pet is shut out, or a part fails?"
      guard try Terminal.confirm(question, unlessTold: true) else { return }
      try makeTopic()
    } else if try !Terminal.confirm("Alerts are on. Subscribe a phone, and send a test?", unlessTold: true) {
      return
    }
    while try !testArrives() {
      let options: [(Remedy, String)] = [
        (.again, "Try again"), (.elsewhere, "Use a new topic, or another server"), (.leaveOut, "Leave it for now"),
      ]
      switch try Terminal.choose("What now?", options, unlessTold: .again) {
      case .again: continue
      case .elsewhere: try makeTopic()
      case .leaveOut: return Terminal.say("Warning: until a test arrives, do not count on alerts.")
      }
    }
  }

  private func testArrives() throws -> Bool {
    try door.start("petdoor-notify")
    let address = try config.settings.notify.urlFile.flatMap(Files.line).flatMap { try? WebAddress($0) }
    // It takes a moment to start with new settings, and would send to the old topic meanwhile.
    let isRunning = door.wait { status in
      let topic = try? door.client?.expect("alerts subscribe").first
      return status.alerts.via.contains("petdoor-notify")
        && (topic == nil || address == nil || topic == address?.withoutLogin)
    }
    guard isRunning else {
      Terminal.say("petdoor-notify is not running with these settings; see: sudo journalctl -u petdoor-notify -n 5")
      return false
    }
    if let topic = try? door.client?.expect("alerts subscribe").first {
      Terminal.say("", "Install the ntfy app on your phone, and subscribe to this topic. Keep its address secret.")
      try Terminal.show(codeFor: topic)
      _ = try Terminal.ask("Press Enter when you have subscribed.")
    }
    return try door.client?.show("alerts test") == .done && Terminal.confirm("Has it arrived?", unlessTold: true)
  }

  func pairPhone() throws {
    guard try config.settings.bluetooth.isEnabled else { return }
    Terminal.heading("Bluetooth")
    var question = "Pair a phone now? You need the Arduino's app, or a Bluetooth UART app."
    while try Terminal.confirm(question, unlessTold: false) {
      let name = try askForPhoneName(usually: "My phone")
      _ = door.wait { $0.service.advertising || $0.faults.contains(.bluetooth) }
      let isPaired = try door.client?.show("pair \"\(name)\"", mayStaySilent: true) == .done
      question = isPaired ? "Pair another?" : "Try again?"
    }
  }

  /// The last step, so that its QR code stays on the screen.
  func showPage() throws {
    Terminal.heading("The page")
    let isServed = try config.settings.web.listen != nil
    let question = isServed ? "Invite a phone to the door's page?" : "Serve the door's page to the phones in your home?"
    let name = try Terminal.confirm(question, unlessTold: true) ? try askForPhoneName(usually: "Me") : nil
    if name != nil, !isServed {
      try write([Setting("web.listen", door.isSimulated ? "127.0.0.1:8080" : "0.0.0.0:8080")])
    }
    if name != nil || isServed {
      try door.start("petdoor-web")
      let web = try config.settings.web
      _ = door.wait { _ in ReachChecks.web(web)?.level != .failure }
    }

    Terminal.heading("The door is running")
    try Terminal.show(
      Examination(configPath: nil, socket: door.socket).findings.filter { [.warning, .failure].contains($0.level) })
    Terminal.say(
      "Before a pet uses it, go through /usr/share/doc/petdoord/guide/checklist.md. To add a part, run setup again.")
    guard let name, let client = try door.client else { return }
    Terminal.say("", "Scan this with your phone. The page does everything from here on.")
    _ = try invite("invite \"\(name)\"", through: client)
  }

  private func makeTopic() throws {
    Terminal.say("Alerts come through the free ntfy app. Its public server needs no account, and can read the alerts.")
    let address = try Terminal.ask("Your own ntfy server's address, or Enter for \(Self.publicServer):") { typed in
      let parts = try WebAddress(typed.isEmpty ? Self.publicServer : typed).whole.split(separator: "/")
      // ntfy would take the first part of a path for the topic, and that would be no secret.
      guard parts.count == 2, !parts[1].contains("?") else {
        throw InputError("give the server alone, with no topic after it")
      }
      return try WebAddress("\(parts[0])//\(parts[1])/petdoor-\(Token.random().text.prefix(24))")
    }
    let usual = "\(Files.directory(of: Files.resolve(config.path) ?? config.path))/petdoor-notify.url"
    let path = Files.exists(usual) ? Files.unusedName("\(usual)-") : usual
    try Files.createPrivately(path) { try $0.write(Array((address.whole + "\n").utf8)) }
    if door.isInstalled { try SecretChecks.give(path, to: "petdoor-notify") }
    let before = try config.settings.notify
    var changes = [Setting("notify.url_file", path)]
    if before.format != .ntfy { changes.append(Setting("notify.format", "ntfy")) }
    // The old server's token must not be sent to the new one.
    if before.tokenFile != nil { changes.append(Setting("notify.token_file", "none")) }
    if before.url != nil { changes.append(Setting("notify.url", "none")) }
    try write(changes)
  }

  private func askForPhoneName(usually usual: String) throws -> String {
    let listed = try door.client?.expect("phones --json").joined() ?? "[]"
    let taken = try JSON.decode([PhoneReport].self, from: listed).compactMap { $0.name?.lowercased() }
    let preset = taken.contains(usual.lowercased()) ? nil : usual
    return try Terminal.ask("A name for the phone" + (preset.map { " [\($0)]:" } ?? ":")) { typed in
      guard let name = typed.isEmpty ? preset : typed.unquoted else { throw InputError("give the phone a name") }
      guard !taken.contains(name.lowercased()) else { throw InputError("a phone is called \(name.quoted) already") }
      _ = try Command("invite \"\(name)\"")
      return name
    }
  }
}
