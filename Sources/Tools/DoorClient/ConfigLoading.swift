import DoorConfig
import LinuxSystem

extension ConfigFile {
  /// The one way in which a config is read from disk. With no path it is the default file, which may be absent.
  public static func load(_ path: String?) throws -> (file: ConfigFile, bytes: [UInt8]) {
    do {
      let bytes = try Files.read(path ?? defaultPath, limit: sizeLimit + 1)
      return (try ConfigFile(bytes, path: path ?? defaultPath), bytes)
    } catch let error as SystemError {
      let cure = error.isDenied && path ?? defaultPath == defaultPath ? "; use sudo, or join group petdoor" : ""
      guard path == nil, error.isMissing else { throw ConfigError(problems: [error.description + cure]) }
      return (ConfigFile(), [])
    }
  }
}
