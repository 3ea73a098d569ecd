import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

extension Transfer {
  private struct Backup {
    let made: WallTime
    var config: [UInt8]
    let file: ConfigFile
  }

  /// They were measured on this door's servo, and others could strip its gears.
  private static let calibrated: [String] = ["locked_angle", "unlocked_angle", "min_pulse", "max_pulse"]

  public var configPath: String { files.config }

  /// Returns what the owner should know.
  public func restore(from path: String) throws -> [String] {
    let kept = Files.unusedName("\(files.directory)/before-restore-")
    let unfinished = kept + ".part"
    let config = Files.resolve(files.config) ?? files.config
    var backup: Backup
    var notes: [String]
    do {
      let source = try Descriptor(opening: path, flags: O_RDONLY | O_NONBLOCK)
      guard source.size != nil else { throw InputError("it is not a file") }
      backup = try read(source, state: nil, history: nil)
      notes = try keepCalibration(in: &backup)
      removeLeftovers()
      let present = Files.exists(config) ? try Files.read(config, limit: ConfigFile.sizeLimit + 1) : []
      try save(config: present, to: unfinished)
      try decide(on: source, config: backup.config, at: config) { try Files.rename(unfinished, over: kept) }
    } catch {
      giveUp(draft: Archive.draft(of: config))
      for copy in [unfinished, kept] { Files.remove(copy) }
      throw InputError("\(path) cannot be restored: \(error). Nothing was changed.")
    }
    do {
      notes += try door.expect("archive settle", mayStaySilent: true)
    } catch {
      notes.append("The door will finish this by itself as soon as it can (\(error)).")
    }
    let missing = Self.namedFiles(in: backup.file).filter { !Files.exists($0) }
    let made = Zone.system.local(backup.made)
    return [
      "Restored config, state and history as of \(made.day.iso) \(made.time.clockFace).",
      "To go back to those that the door had before: petdoorctl restore \(kept)",
    ] + notes
      + (missing.isEmpty ? [] : ["Warning: the config names \(missing.listed("and")), which this machine lacks."])
  }

  /// Unless this throws, the restore has happened, whatever becomes of either program.
  private func decide(on source: Descriptor, config bytes: [UInt8], at config: String, lastStep: () throws -> Void)
    throws
  {
    let state = try create(files.state, withRightsOf: nil)
    let history = try create(files.history, withRightsOf: nil)
    guard state.lock() else { throw InputError("\(files.state) is in use") }
    _ = try read(source, state: state, history: history)
    Files.remove(Archive.draft(of: config))
    let draft = try create(Archive.draft(of: config), withRightsOf: config)
    try draft.write(bytes)
    for file in [state, history, draft] { try file.sync() }
    try Files.syncDirectory(of: config)
    try door.expect("archive prepare", mayStaySilent: true)
    // From here on Ctrl-C could stop nothing, and would only hide what has happened.
    signal(SIGINT, SIG_IGN)
    try lastStep()
    try Files.syncDirectory(of: files.state)
    try withExtendedLifetime(state) { try Files.rename(draft.name, over: config) }
    try? Files.syncDirectory(of: config)
  }

  /// The draft goes last, because its absence is what tells the daemon to go ahead.
  private func giveUp(draft: String) {
    removeHandOver()
    if (try? Files.syncDirectory(of: files.state)) != nil, !Files.exists(files.state) { Files.remove(draft) }
  }

  /// Checks all of a backup, and copies its state and history to these files.
  private func read(_ source: Descriptor, state: Descriptor?, history: Descriptor?) throws -> Backup {
    guard lseek(source.number, 0, SEEK_SET) == 0 else { throw InputError("it cannot be read again") }
    var config: [UInt8] = []
    let made = try BackupFile.read(from: source.read) { part, bytes in
      switch part {
      case .config: config += bytes
      case .state: try state?.write(bytes)
      case .history: try history?.write(bytes)
      }
    }
    return Backup(made: made, config: config, file: try ConfigFile(config, path: "its config"))
  }

  private func keepCalibration(in backup: inout Backup) throws -> [String] {
    guard
      let present = (try? ConfigFile.load(files.config))?.file ?? (try? ConfigFile.load(files.lastGoodConfig))?.file,
      Self.calibrated.contains(where: { present.lines["latch.\($0)"] != nil })
    else { return [] }
    let differing = try Self.calibrated.map { try Key.named("latch.\($0)") }.filter {
      $0.show(present.settings) != $0.show(backup.file.settings)
    }
    guard !differing.isEmpty else { return [] }
    var editor = try ConfigEditor(backup.config)
    for key in differing { editor.set(key.shortName, in: key.section, to: key.show(present.settings)) }
    backup.config = editor.bytes
    _ = try ConfigFile(backup.config, path: "its config")
    let kept = differing.map { "\($0.name) is \($0.show(present.settings)), not \($0.show(backup.file.settings))" }
    return ["This door's own calibration was kept: \(kept.listed("and"))."]
  }

  /// Without another file's rights to copy, it is the daemon's.
  private func create(_ path: String, withRightsOf other: String?) throws -> Descriptor {
    let file = try Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_EXCL, mode: 0o600)
    if let other, Files.copyRights(of: other, to: file) { return file }
    var owner = stat()
    guard stat(files.directory, &owner) == 0, fchmod(file.number, other == nil ? 0o600 : 0o640) == 0,
      fchown(file.number, other == nil ? owner.st_uid : 0, owner.st_gid) == 0
    else { throw InputError("\(path) cannot be given to the daemon") }
    return file
  }

  /// What a restore that was killed had written of the copy that undoes it.
  private func removeLeftovers() {
    for name in Files.names(in: files.directory) where name.hasPrefix("before-restore-") && name.contains(".") {
      if name.drop(while: { $0 != "." }).hasPrefix(".part") { Files.remove("\(files.directory)/\(name)") }
    }
  }
}
