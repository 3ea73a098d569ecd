import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem

/// A key by its full name, such as `latch.blocks`, with its value as the file would have it.
struct Setting: Codable, Equatable {
  let key: String
  let value: String

  init(_ key: String, _ value: String) {
    self.key = key
    self.value = value
  }
}

/// The owner's config, as `setup` and `calibrate` change it. Each change is checked first and then made in one rename,
/// so the file is good whenever they are interrupted.
struct SettingsFile {
  let path: String

  /// Throws unless the file is good, and can be replaced.
  init(path: String) throws {
    self.path = path
    _ = try load()
    guard Files.isWritable(Files.directory(of: Files.resolve(path) ?? path)) else {
      throw Failure(.failed, "the result could not be written to \(path); use sudo")
    }
  }

  /// It is read afresh each time, in case it was edited meanwhile.
  func load() throws -> (file: ConfigFile, bytes: [UInt8]) {
    Files.exists(path) ? try ConfigFile.load(path) : (ConfigFile(), [])
  }

  var settings: Settings { get throws { try load().file.settings } }

  /// What the settings would be. Nothing is written.
  func settings(with changes: [Setting]) throws -> Settings { try edited { try $0.set(changes) }.file.settings }

  func write(_ changes: [Setting]) throws { try write { try $0.set(changes) } }

  func write(_ edit: (inout ConfigEditor) throws -> Void) throws {
    let bytes = try edited(edit).bytes
    guard try bytes != load().bytes else { return }
    try Files.replace(path, with: bytes, mode: 0o644)
    if path == ConfigFile.defaultPath, Machine.isRoot { try printLines(protectSecrets()) }
  }

  func edited(_ edit: (inout ConfigEditor) throws -> Void) throws -> (file: ConfigFile, bytes: [UInt8]) {
    var editor = try ConfigEditor(load().bytes)
    try edit(&editor)
    return (try ConfigFile(editor.bytes, path: path), editor.bytes)
  }
}

extension ConfigEditor {
  fileprivate mutating func set(_ changes: [Setting]) throws {
    for change in changes {
      let key = try Key.named(change.key)
      set(key.shortName, in: key.section, to: change.value)
    }
  }
}

extension ControlClient {
  /// Nil if the installed door is not running. A door on a socket of its own has to be.
  static func ifRunning(at socket: String) throws -> ControlClient? {
    do {
      return try ControlClient(path: socket)
    } catch let error as Unreachable where !error.mayBeRunning && socket == ControlLine.defaultSocket {
      return nil
    }
  }

  /// What the owner has just answered must not stay hidden under an earlier `set`.
  func dropOverrides(of changes: [Setting]) throws {
    for change in changes where try Key.named(change.key).scope == .rule { try expect("reset \(change.key)") }
  }
}
