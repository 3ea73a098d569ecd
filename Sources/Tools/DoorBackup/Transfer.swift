import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// Root's part in `backup` and `restore`; `Archive` has the daemon's. The state directory is another user's, so no link in
/// it is followed.
public final class Transfer {
  let door: ControlClient
  let files: Archive
  private let lock: Descriptor

  public init(socket: String) throws {
    door = try ControlClient(path: socket)
    files = try JSON.decode(Archive.self, from: door.expect("archive paths").joined())
    lock = try Descriptor(
      opening: "\(files.directory)/transfer.lock", flags: O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK)
    guard lock.lock() else { throw InputError("another backup or restore is under way") }
    // One that was cut short comes first, or its files would be taken for this one's.
    try door.expect("archive settle", mayStaySilent: true)
  }

  /// Returns what the owner should know.
  public func backUp(to path: String) throws -> [String] {
    try checkMayOverwrite(path)
    var notes: [String] = []
    var config = try? ConfigFile.load(files.config)
    if config == nil, Files.exists(files.config) {
      config = try ConfigFile.load(files.lastGoodConfig)
      notes.append("Warning: \(files.config) has a mistake, so the backup holds the last good config.")
    }
    try save(config: config?.bytes ?? [], to: path)
    let others = Self.namedFiles(in: config?.file ?? ConfigFile())
    return ["Saved config, state and history in \(path), which only root can read."] + notes
      + (others.isEmpty ? [] : ["It does not hold \(others.listed("or")); keep a copy yourself."])
  }

  func save(config: [UInt8], to path: String) throws {
    defer { removeHandOver() }
    removeHandOver()
    try door.expect("archive export", mayStaySilent: true)
    var rest = config[...]
    let configPart: BackupFile.Source = { count in
      defer { rest = rest.dropFirst(count) }
      return Array(rest.prefix(count))
    }
    let stored = try [files.state, files.history].map { try Descriptor(opening: $0, flags: O_NOFOLLOW | O_NONBLOCK) }
    try Files.createPrivately(path) { file in
      try BackupFile.write(
        [(config.count, configPart)] + stored.map { ($0.size ?? 0, $0.read) }, at: .now, to: file.write)
    }
  }

  /// A slip of the tab key must not cost a file.
  private func checkMayOverwrite(_ path: String) throws {
    let folder = Files.directory(of: path)
    guard Files.exists(folder) else { throw InputError("there is no directory \(folder)") }
    guard Files.exists(path) else { return }
    let file = try Descriptor(opening: path, flags: O_NONBLOCK)
    guard let size = file.size, try size == 0 || BackupFile.isOne(beginning: file.read(upTo: 100)) else {
      throw InputError("\(path) exists and is not a backup; give the name of a new file")
    }
  }

  func removeHandOver() { for path in files.handOver { Files.remove(path) } }

  /// Passwords, tokens and certificates.
  static func namedFiles(in config: ConfigFile) -> [String] {
    Key.all.filter { $0.name.hasSuffix("_file") }.map { $0.show(config.settings) }.filter { $0.hasPrefix("/") }
  }
}
