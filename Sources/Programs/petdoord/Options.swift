import DoorClient
import DoorConfig
import DoorProtocol
import DoorService
import DoorStore
import LinuxSystem

/// What the command line decides.
struct Options {
  /// Nil is the default file, which may be absent.
  let configPath: String?
  let directory: StateDirectory
  let socketPath: String
  let simulates: Bool

  init(_ flags: Flags) {
    configPath = flags["--config"]
    directory = StateDirectory(path: flags["--state-dir"] ?? StateDirectory.defaultPath)
    socketPath = flags["--socket"] ?? ControlLine.defaultSocket
    simulates = flags.has("--simulate")
  }

  func readConfig() throws -> ConfigSource {
    let absolutePath = configPath.map { $0.hasPrefix("/") ? $0 : Files.resolve($0) ?? $0 } ?? ConfigFile.defaultPath
    return try ConfigSource(
      path: absolutePath, read: { [configPath] in try ConfigFile.load(configPath) },
      readLastGood: { try ConfigFile.load(directory.lastGoodConfigPath) })
  }
}
