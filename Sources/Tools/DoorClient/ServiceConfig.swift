import DoorConfig
import LinuxSystem
import PlainText

/// What a service beside the daemon starts with: the file's settings, or if it cannot use those, the last that it ran
/// with. A typo and a reboot must not silence the alerts that would tell of it.
public struct ServiceConfig<Prepared> {
  public let settings: Settings
  public let prepared: Prepared
  /// What is wrong with the file, if these are the last good settings.
  public private(set) var mistake: String?
  private let bytes: [UInt8]
  private let copyPath: String?

  /// `prepare` makes what the service needs of the settings, such as the secrets in the files that they name.
  public init(path: String, stateDirectory: String?, prepare: (Settings) throws -> Prepared) throws {
    let copyPath = stateDirectory.map(lastGoodConfig)
    do {
      self = try ServiceConfig(loading: path, copyPath: copyPath, prepare: prepare)
    } catch let off as SwitchedOff {
      throw off.asError(in: path)
    } catch {
      guard let copyPath, let earlier = try? ServiceConfig(loading: copyPath, copyPath: copyPath, prepare: prepare)
      else { throw error }
      Descriptor.standardError.say("The last good settings stay in force: \(error)".printable)
      self = earlier
      mistake = "\(error)"
    }
  }

  private init(loading path: String, copyPath: String?, prepare: (Settings) throws -> Prepared) throws {
    let loaded = try ConfigFile.load(path)
    settings = loaded.file.settings
    prepared = try prepare(loaded.file.settings)
    bytes = loaded.bytes
    self.copyPath = copyPath
  }

  /// For when the service has found that it can run with them.
  public func keepAsLastGood() {
    guard let copyPath, (try? Files.read(copyPath, limit: ConfigFile.sizeLimit + 1)) != bytes else { return }
    do {
      try Files.makeDirectory(Files.directory(of: copyPath), mode: 0o700)
      try Files.replace(copyPath, with: bytes, mode: 0o600)
    } catch {
      Descriptor.standardError.say("There is no copy of the last good settings: \(error)".printable)
    }
  }
}

/// The settings leave a service nothing to do. That is the owner's choice, so earlier settings do not take their place.
public struct SwitchedOff: Error, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }

  public func asError(in path: String) -> ConfigError { ConfigError(problems: ["\(path): \(description)"]) }
}

public func lastGoodConfig(in stateDirectory: String) -> String { "\(stateDirectory)/last-good.conf" }
