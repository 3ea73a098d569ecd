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
  private let door: ControlClient
  private let files: Archive
  private let lock: Descriptor

  public init(socket: String) throws {
    door = try ControlClient(path: socket)
    files = try JSON.decode(Archive.self, from: door.expect("archive paths").joined())
    lock = try Descriptor(
      opening: "\(files.directory)/transfer.lock", flags: O_RDONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK)
    guard lock.lock() else { throw InputError("another backup or restore is under way") }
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

  public func restore(from path: String) throws -> [String] {
    defer { removeHandOver() }
    let kept = Files.unusedName("\(files.directory)/before-restore-")
    let before = Files.exists(files.config) ? try Files.read(files.config, limit: ConfigFile.sizeLimit + 1) : nil
    let backup: (made: WallTime, config: [UInt8], file: ConfigFile)
    do {
      let source = try Descriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
      guard source.size != nil else { throw InputError("it is not a file") }
      _ = try unpack(source)
      try save(config: before ?? [], to: kept)
      // Saving has used the same two files.
      guard lseek(source.number, 0, SEEK_SET) == 0 else { throw InputError("it cannot be read again") }
      backup = try unpack(source)
      try Files.replace(files.config, with: backup.config, mode: 0o644)
    } catch {
      throw InputError("\(path) cannot be restored: \(error). Nothing was changed.")
    }
    let missing = Self.namedFiles(in: backup.file).filter { !Files.exists($0) }
    let made = Zone.system.local(backup.made)
    return [
      "Restored config, state and history as of \(made.day.iso) \(made.time.clockFace).",
      "To undo this: petdoorctl restore \(kept)",
    ]
      + (try takeOver(orPutBack: before, keptIn: kept))
      + (missing.isEmpty ? [] : ["Warning: the config names \(missing.listed("and")), which this machine lacks."])
  }

  private func takeOver(orPutBack config: [UInt8]?, keptIn kept: String) throws -> [String] {
    do {
      return try door.expect("archive import", mayStaySilent: true)
    } catch let refusal as Failure {
      if let config { try Files.replace(files.config, with: config) } else { Files.remove(files.config) }
      throw InputError("the door could not take the backup: \(refusal). Nothing was changed.")
    } catch {
      throw InputError("\(error), so the restore may be half done. Run it again, or restore \(kept) to go back.")
    }
  }

  /// Checks all of a backup, and leaves its state and history where the daemon finds them.
  private func unpack(_ source: Descriptor) throws -> (made: WallTime, config: [UInt8], file: ConfigFile) {
    removeHandOver()
    var config: [UInt8] = []
    let state = try createForDaemon(files.state)
    let history = try createForDaemon(files.history)
    let made = try BackupFile.read(from: source.read) { part, bytes in
      switch part {
      case .config: config += bytes
      case .state: try state.write(bytes)
      case .history: try history.write(bytes)
      }
    }
    let file = try ConfigFile(config, path: "its config")
    try door.expect("archive check", mayStaySilent: true)
    return (made, config, file)
  }

  private func save(config: [UInt8], to path: String) throws {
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

  private func createForDaemon(_ path: String) throws -> Descriptor {
    let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_EXCL, mode: 0o600)
    var owner = stat()
    guard stat(files.directory, &owner) == 0, fchown(file.number, owner.st_uid, owner.st_gid) == 0 else {
      throw InputError("\(path) cannot be given to the daemon")
    }
    return file
  }

  private func removeHandOver() {
    for path in [files.state] + ["", "-wal", "-shm", "-journal"].map({ files.history + $0 }) { Files.remove(path) }
  }

  /// Passwords, tokens and certificates.
  private static func namedFiles(in config: ConfigFile) -> [String] {
    Key.all.filter { $0.name.hasSuffix("_file") }.map { $0.show(config.settings) }.filter { $0.hasPrefix("/") }
  }
}
