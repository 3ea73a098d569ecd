import DoorCore
import LinuxSystem
import PlainText

/// Whole copies, for `backup` and `restore`.
extension HistoryDatabase {
  public func export(to path: String) throws {
    Files.remove(path)
    let copy = try Database(path: path)
    try database.copy(to: copy)
    try copy.makeOneFile()
  }

  /// Throws unless the file can take the place of the door's history, just by being renamed.
  static func prepareReplacement(_ path: String, tracked: [PetIdentity]) throws {
    let verdict: [String]
    do {
      let other = try HistoryDatabase(path: path, tracked: tracked).database
      verdict = try other.query("PRAGMA quick_check(1)") { $0.text(0) }
      try other.makeOneFile()
    } catch {
      // As a `DatabaseError` it would be blamed on the door's own database.
      throw InputError("its history cannot be used: \(error)")
    }
    guard verdict == ["ok"] else { throw InputError("its history is damaged") }
  }
}

extension Database {
  fileprivate func makeOneFile() throws { try execute("PRAGMA journal_mode = DELETE") }
}
