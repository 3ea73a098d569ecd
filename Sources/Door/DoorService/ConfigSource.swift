import DoorConfig

/// Where the config comes from, and the one to start with: the file, or if that is bad, the last one that was good.
public struct ConfigSource: Sendable {
  public typealias Loaded = (file: ConfigFile, bytes: [UInt8])

  public let first: ConfigFile
  /// The file's bytes, or what is wrong with it.
  let firstRead: Result<[UInt8], ConfigError>
  let path: String
  /// May block.
  let read: @Sendable () throws -> Loaded

  public init(path: String, read: @escaping @Sendable () throws -> Loaded, readLastGood: () throws -> Loaded) throws {
    self.path = path
    self.read = read
    do {
      let loaded = try read()
      first = loaded.file
      firstRead = .success(loaded.bytes)
    } catch let error as ConfigError {
      guard let earlier = try? readLastGood() else { throw error }
      first = earlier.file
      firstRead = .failure(error)
    }
  }
}
