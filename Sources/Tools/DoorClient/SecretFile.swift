import DoorConfig
import LinuxSystem
import PlainText

/// A file that a key of the config names, and that only one program's group should be able to read.
public struct SecretFile {
  /// Trimmed, and without the empty ones.
  public private(set) var lines: [String] = []

  private static let sizeLimit: Int = 64 * 1024

  public init(_ path: String, key: String, group: String) throws {
    var reader = LineReader(longestLine: Self.sizeLimit * 3)
    do {
      try reader.read(Files.read(path, limit: Self.sizeLimit)) { line, _ in
        lines.append(LineReader.text(of: line).trimmed)
      }
      try reader.finish { line, _ in lines.append(LineReader.text(of: line).trimmed) }
    } catch {
      throw ConfigError(problems: ["\(key): \(error); it must be readable by group \(group)"])
    }
    lines.removeAll(where: \.isEmpty)
  }
}
