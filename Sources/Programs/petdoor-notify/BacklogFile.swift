import DoorProtocol
import LinuxSystem

/// The contents of backlog.json. A field may be added only as an optional; any other change needs a new version.
struct BacklogFile: Codable, Equatable, Sendable {
  private(set) var version: Int = Self.currentVersion
  /// By outlet.
  var waiting: [String: AlertBatch] = [:]
  /// The latest alerts from the daemon, which offers them again until it hears that they are stored.
  var taken: [String] = []
  var doorIsDown: Bool = false
  var buttons: ButtonListener.Memory?

  static let defaultDirectory: String = "/var/lib/petdoor-notify"
  private static let currentVersion: Int = 1
  private static let sizeLimit: Int = 4 << 20

  /// One that cannot be used is set aside, and `complain` is told.
  static func load(_ path: String, complain: (String) -> Void) -> BacklogFile {
    guard Files.exists(path) else { return BacklogFile() }
    let text = (try? Files.read(path, limit: sizeLimit)).map { String(decoding: $0, as: UTF8.self) } ?? ""
    if let file = try? JSON.decode(BacklogFile.self, from: text), file.version == currentVersion { return file }
    complain("\(path) cannot be used" + ((try? Files.setAside(path)).map { "; it is kept as \($0)" } ?? ""))
    return BacklogFile()
  }

  /// Returns why that failed.
  func save(to path: String) -> String? {
    do {
      try Files.makeDirectory(Files.directory(of: path), mode: 0o700)
      try Files.replace(path, with: Array(JSON.text(self).utf8), mode: 0o600)
      return nil
    } catch {
      return "\(error)"
    }
  }
}
