/// How `petdoorctl` and the daemon share the work of `backup` and `restore`. The daemon cannot reach the owner's file or
/// write its own config, and root should not open a database that another user controls. So state and history change
/// hands as two files in the state directory.
///
/// A restore is all or nothing because one rename decides it. `petdoorctl` leaves the two files, and a draft beside the
/// config. The daemon checks them, and writes a note. Then the draft is renamed over the config. So a daemon that finds
/// its note and no draft knows that it has to finish, and that takes no more room on the disk.
public struct Archive: Codable, Equatable, Sendable {
  public enum Step: String, Sendable {
    /// Answers with an `Archive`.
    case paths
    /// Writes the two files.
    case export
    /// Checks the two files, and writes the note.
    case prepare
    /// Finishes a restore that has been decided, or clears one away that was given up.
    case settle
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

  /// In a restore, `petdoorctl` holds a lock on it for as long as it may yet rename the draft.
  public var state: String { "\(directory)/transfer.json" }
  public var history: String { "\(directory)/transfer.db" }
  public var note: String { "\(directory)/transfer.note" }

  /// In the order in which they must be removed: without the state, a note means nothing.
  public var handOver: [String] { [state, note] + ["", "-wal", "-shm", "-journal"].map { history + $0 } }

  /// `config` is the file itself, with any links followed.
  public static func draft(of config: String) -> String { config + ".restoring" }
}
