import DoorCore
import FoundationEssentials
import Glibc
import LinuxSystem

/// Says when the daemon last ran, so that the next run can tell a crash from a long absence. It lives beside the
/// socket, in memory, where writing it often wears nothing out and a full card cannot stop it.
public struct LifeSignFile: Sendable {
  private let path: String
  private static let size: Int = 256

  public init(besideSocket socket: String) { path = socket + ".alive" }

  public func load() -> LifeSign? {
    guard let bytes = try? Files.read(path, limit: Self.size) else { return nil }
    return try? JSONDecoder().decode(LifeSign.self, from: Data(String(decoding: bytes, as: UTF8.self).utf8))
  }

  /// In place and always the same size, so that it needs no free space. If it fails, the next run only doubts more.
  public func save(_ sign: LifeSign) {
    guard let json = try? JSONEncoder().encode(sign) else { return }
    let padding = [UInt8](repeating: 0x20, count: max(0, Self.size - json.count))
    try? Descriptor(opening: path, flags: O_WRONLY | O_CREAT | O_NOFOLLOW).write(Array(json) + padding)
  }

  public func remove() { Files.remove(path) }
}
