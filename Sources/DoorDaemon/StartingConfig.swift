import DoorClient
import DoorConfig

/// The config to start with: the file, or if that is bad, the last one that was good.
public struct StartingConfig {
  public let file: ConfigFile
  /// The file's bytes, if it is good.
  let bytes: [UInt8]?
  let error: ConfigError?

  public init(_ options: Options) throws {
    do {
      let loaded = try ConfigFile.load(options.configPath)
      file = loaded.file
      bytes = loaded.bytes
      error = nil
    } catch let problem as ConfigError {
      guard let earlier = try? ConfigFile.load(options.directory.lastGoodConfigPath) else { throw problem }
      file = earlier.file
      bytes = nil
      error = problem
    }
  }
}
