import DoorClient
import DoorConfig
import Glibc
import LinuxSystem
import PlainText

/// Mends whatever lets a secret be read by more than the service that needs it, and returns what it did.
public func protectSecrets() -> [String] {
  SecretChecks().repairs.flatMap { repair in
    do { return try repair.apply() } catch { return ["Warning: \(error); run sudo petdoorctl doctor"] }
  }
}

/// Who can read the installed config, which holds the home's position, and the secrets that go with it.
struct SecretChecks {
  private var leaks: [(text: String, repair: Repair)] = []
  private let config: String = ConfigFile.defaultPath

  init() {
    guard Machine.hasUser else { return }
    // Editors and dpkg leave copies beside it.
    let folder = Files.directory(of: config)
    for copy in Files.names(in: folder).map({ "\(folder)/\($0)" }) where copy.hasPrefix(config) && copy != config {
      check(copy, isFor: "root")
    }
    check(config, isFor: Machine.user)
    guard let settings = try? ConfigFile.load(config).file.settings else { return }
    let notify = settings.notify
    for path in [notify.urlFile, notify.tokenFile, notify.heartbeatURLFile] { check(path, isFor: "petdoor-notify") }
    check(settings.mqtt.passwordFile, isFor: "petdoor-mqtt")
    check(settings.web.keyFile, isFor: "petdoor-web")
    checkIsNotInConfig(notify.url, key: "url")
    checkIsNotInConfig(notify.heartbeatURL, key: "heartbeat_url")
  }

  var repairs: [Repair] { leaks.map(\.repair) }

  var findings: [Finding] {
    guard Machine.hasUser else { return [] }
    guard !leaks.isEmpty else { return [.good("secrets", "are readable only by the services that need them")] }
    return [.warning("secrets", leaks.map(\.text).joined(separator: "; "), cure: .run("sudo petdoorctl doctor --fix"))]
  }

  /// Every service is in the daemon's group, for the control socket. Any other group is the owner's own choice.
  private mutating func check(_ path: String?, isFor group: String) {
    var facts = stat()
    guard let path, stat(path, &facts) == 0, facts.st_mode & S_IFMT == S_IFREG else { return }
    let isForAll = facts.st_mode & S_IROTH != 0
    let isForServices = group != Machine.user && facts.st_gid == getgrnam(Machine.user)?.pointee.gr_gid
    guard isForAll || (isForServices && facts.st_mode & S_IRGRP != 0) else { return }
    let repair = Repair(description: ["Let only the group \(group) read \(path)."]) {
      try Self.give(path, to: group)
      return ["Only the group \(group) can read \(path) now."]
    }
    leaks.append(("\(isForAll ? "every user" : "every service of the door") can read \(path)", repair))
  }

  private mutating func checkIsNotInConfig(_ address: WebAddress?, key: String) {
    guard let address else { return }
    let usual = "\(Files.directory(of: config))/petdoor-notify.\(key)"
    let repair = Repair(description: ["Move notify.\(key) to a file that only petdoor-notify can read."]) { [config] in
      let holdsAnother = Files.exists(usual) && Files.line(usual) != address.whole
      let path = holdsAnother ? Files.unusedName("\(usual)-") : usual
      var editor = try ConfigEditor(Files.read(config, limit: ConfigFile.sizeLimit + 1))
      editor.replace(key, in: "notify", with: "\(key)_file", value: path)
      _ = try ConfigFile(editor.bytes, path: config)
      try Files.createPrivately(path) { try $0.write(Array((address.whole + "\n").utf8)) }
      try Self.give(path, to: "petdoor-notify")
      try Files.replace(config, with: editor.bytes)
      return ["Moved notify.\(key) to \(path), which only petdoor-notify can read. A backup does not hold that file."]
    }
    leaks.append(("notify.\(key) is in the config, which every service of the door can read", repair))
  }

  static func give(_ path: String, to group: String) throws {
    guard let id = getgrnam(group)?.pointee.gr_gid, chown(path, uid_t.max, id) == 0, chmod(path, 0o640) == 0 else {
      throw InputError("\(path) cannot be given to the group \(group)")
    }
  }
}
