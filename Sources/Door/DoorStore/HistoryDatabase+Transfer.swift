import LinuxSystem
import PlainText

/// Whole copies, for `backup` and `restore`.
extension HistoryDatabase {
  public func export(to path: String) throws {
    Files.remove(path)
    let copy = try Database(path: path)
    try database.copy(to: copy)
    // So that it is one file.
    try copy.execute("PRAGMA journal_mode = DELETE")
  }

  /// Throws unless the file could take this database's place.
  public func checkReplacement(_ path: String) throws {
    let verdict: [String]
    let pageSizes: [Int]
    do {
      let other = try HistoryDatabase(path: path).database
      verdict = try other.query("PRAGMA quick_check(1)") { $0.text(0) }
      pageSizes = try [database, other].flatMap { try $0.query("PRAGMA page_size") { $0.integer(0) } }
    } catch {
      // As a `DatabaseError` it would be blamed on this database.
      throw InputError("its history cannot be used: \(error)")
    }
    guard verdict == ["ok"], pageSizes.first == pageSizes.last else { throw InputError("its history is damaged") }
  }

  func replaceContents(with path: String) throws {
    try HistoryDatabase(path: path).database.copy(to: database)
    try database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
  }
}
