import DoorConfig
import LinuxSystem
import PlainText

/// A file that a key of the config names, and that only one program's group should be able to read.
public struct SecretFile {
  private let untrimmed: [String]

  private static let sizeLimit: Int = 64 * 1024

  public init(_ path: String, key: String, group: String) throws {
    do {
      untrimmed = try Files.read(path, limit: Self.sizeLimit).upgradedToUTF8.textLines
    } catch {
      throw ConfigError(problems: ["\(key): \(error); it must be readable by group \(group)"])
    }
  }

  /// Trimmed, and without the empty ones.
  public var lines: [String] { untrimmed.map(\.trimmed).filter { !$0.isEmpty } }
  public var firstLine: String { untrimmed.first ?? "" }
}
