import DoorClient
import DoorConfig
import DoorProtocol
import DoorStore
import LinuxSystem

/// What the command line decides.
public struct Options {
  /// Nil is the default file, which may be absent.
  public let configPath: String?
  let absoluteConfigPath: String
  public let directory: StateDirectory
  public let socketPath: String
  public let simulates: Bool

  public init(_ flags: Flags) {
    configPath = flags["--config"]
    absoluteConfigPath = configPath.map { $0.hasPrefix("/") ? $0 : Files.resolve($0) ?? $0 } ?? ConfigFile.defaultPath
    directory = StateDirectory(path: flags["--state-dir"] ?? StateDirectory.defaultPath)
    socketPath = flags["--socket"] ?? ControlLine.defaultSocket
    simulates = flags.has("--simulate")
  }
}
