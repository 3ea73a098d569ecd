/// How `petdoorctl` and the daemon share the work of `backup` and `restore`. The daemon cannot reach the owner's file or
/// write its own config, and root should not open a database that another user controls. So state and history change
/// hands as two files in the state directory.
public struct Archive: Codable, Equatable, Sendable {
  public enum Step: String, Sendable {
    /// Answers with an `Archive`.
    case paths
    /// Writes the two files.
    case export
    /// Says whether the two files could be imported.
    case check
    /// Reloads the config, and takes over the two files.
    case `import`
  }

  public let config: String
  public let lastGoodConfig: String
  public let directory: String

  public static let onlyRoot: String = "only root may back up and restore; use sudo"

  public init(config: String, lastGoodConfig: String, directory: String) {
    self.config = config
    self.lastGoodConfig = lastGoodConfig
    self.directory = directory
  }

  public var state: String { "\(directory)/transfer.json" }
  public var history: String { "\(directory)/transfer.db" }
}
