import DoorConfig
import DoorProtocol
import FoundationEssentials
import LinuxSystem
import PlainText

/// The files that the daemon keeps. Every method blocks on the disk.
public struct StateDirectory: Sendable {
  public static let defaultPath: String = "/var/lib/petdoor"
  public static let sizeLimit: Int = 256 * 1024
  private static let block: Int = 4096

  public let path: String

  public init(path: String) { self.path = path }

  public var statePath: String { "\(path)/state.json" }
  public var historyPath: String { "\(path)/history.db" }
  public var lastGoodConfigPath: String { "\(path)/last-good.conf" }
  /// Apart from the state, so that losing that does not open the door to everyone.
  private var pairedMarker: String { "\(path)/paired" }

  /// There is no state file, though the daemon has run here before.
  public var hasLostState: Bool { !Files.exists(statePath) && Files.exists(lastGoodConfigPath) }

  /// A fresh state if there is no file. If the file cannot be used, `damage` says why.
  public func load() -> (state: StoredState, damage: String?) {
    var state = StoredState()
    var damage = String?.none
    do {
      state = try Self.decode(Files.read(statePath, limit: Self.sizeLimit))
    } catch {
      if Files.exists(statePath) {
        damage = "\(error)"
      } else if Files.names(in: path).contains(where: { $0.hasPrefix("state.json.damaged-") }) {
        damage = "it was damaged, and no new one was written"
      }
    }
    if Files.exists(pairedMarker) { state.access.hasEverPaired = true }
    return (state, damage)
  }

  public static func decode(_ bytes: [UInt8]) throws -> StoredState {
    // Foundation's parser must not see bytes that are not UTF-8.
    try StoredState(stored: String(decoding: bytes, as: UTF8.self))
  }

  public func save(_ state: StoredState) throws {
    let encoder = JSONEncoder()
    encoder.outputFormatting = [.sortedKeys]
    try create()
    if state.access.hasEverPaired, !Files.exists(pairedMarker) { try Files.replace(pairedMarker, with: []) }
    let json = Array(try encoder.encode(state))
    // Padded to whole blocks, so that its size seldom changes.
    let padding = [UInt8](repeating: 0x20, count: Self.block - 1 - json.count % Self.block)
    try Files.exchange(statePath, for: json + padding + [0x0A])
  }

  public func saveLastGoodConfig(_ bytes: [UInt8]) throws {
    guard (try? Files.read(lastGoodConfigPath, limit: ConfigFile.sizeLimit + 1)) != bytes else { return }
    try create()
    try Files.replace(lastGoodConfigPath, with: bytes)
  }

  /// Keeps a second daemon out for as long as the result is held. Nil if the directory cannot be opened.
  public func claim() throws -> Descriptor? {
    try? create()
    let directory = try? Descriptor(opening: path)
    guard directory?.lock() != false else { throw InputError("another petdoord is already using \(path)") }
    return directory
  }

  public func create() throws { try Files.makeDirectory(path, mode: 0o750) }
}
