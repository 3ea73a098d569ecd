import CSQLite

public struct DatabaseError: Error, CustomStringConvertible {
  public let description: String
  /// Trying again will not help; the file has to be set aside.
  public let isDamage: Bool
}

/// A thin layer over SQLite. Values are always bound, never spliced into SQL.
final class Database {
  enum Value {
    case integer(Int)
    case real(Double?)
    case text(String?)
    case bytes([UInt8])
  }

  struct Row {
    fileprivate let statement: OpaquePointer?

    func integer(_ column: Int32) -> Int { Int(sqlite3_column_int64(statement, column)) }

    func real(_ column: Int32) -> Double? {
      let value =
        sqlite3_column_type(statement, column) == SQLITE_NULL ? .nan : sqlite3_column_double(statement, column)
      return value.magnitude < 1e6 ? value : nil
    }

    func text(_ column: Int32) -> String? { sqlite3_column_text(statement, column).map { String(cString: $0) } }

    func bytes(_ column: Int32) -> [UInt8] {
      let start = sqlite3_column_blob(statement, column)
      return Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
    }
  }

  private let path: String
  private var handle: OpaquePointer?
  /// While this is set, only statements that are known to be right are run. If one fails, the file is to blame.
  var isCheckingFile: Bool = false

  init(path: String) throws {
    self.path = path
    try check(sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, nil))
    sqlite3_busy_timeout(handle, 2000)
  }

  deinit { sqlite3_close_v2(handle) }

  func execute(_ script: String) throws { try check(sqlite3_exec(handle, script, nil, nil, nil)) }

  /// Runs one statement once for each list of values.
  func execute(_ sql: String, each rows: [[Value]]) throws {
    try prepared(sql) { statement in
      for values in rows { try run(statement, values) { _ in } }
    }
  }

  func query<Item>(_ sql: String, _ values: [Value] = [], _ read: (Row) -> Item?) throws -> [Item] {
    var items: [Item] = []
    try forEachRow(sql, values) { row in if let item = read(row) { items.append(item) } }
    return items
  }

  /// For more rows than should be held at once.
  func forEachRow(_ sql: String, _ values: [Value] = [], _ take: (Row) throws -> Void) throws {
    try prepared(sql) { try run($0, values, each: take) }
  }

  /// The first column of the first row. Nil if there is no row, or that is NULL.
  func integer(_ sql: String, _ values: [Value] = []) throws -> Int? {
    try query(sql, values) { $0.text(0) == nil ? nil : $0.integer(0) }.first
  }

  /// With SQLite's backup API, which changes the other database in one transaction.
  func copy(to other: Database) throws {
    guard let backup = sqlite3_backup_init(other.handle, "main", handle, "main") else {
      return try other.check(sqlite3_errcode(other.handle))
    }
    let result = sqlite3_backup_step(backup, -1)
    sqlite3_backup_finish(backup)
    try other.check(result == SQLITE_DONE ? SQLITE_OK : result)
  }

  func releaseMemory() { sqlite3_db_release_memory(handle) }

  private func prepared(_ sql: String, _ body: (OpaquePointer?) throws -> Void) throws {
    var statement: OpaquePointer?
    try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil))
    defer { sqlite3_finalize(statement) }
    try body(statement)
  }

  private func run(_ statement: OpaquePointer?, _ values: [Value], each take: (Row) throws -> Void) throws {
    let copyText = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    sqlite3_reset(statement)
    for (index, value) in zip(Int32(1)..., values) {
      switch value {
      case .integer(let number): try check(sqlite3_bind_int64(statement, index, Int64(number)))
      case .real(let number?): try check(sqlite3_bind_double(statement, index, number))
      case .text(let text?): try check(sqlite3_bind_text(statement, index, text, -1, copyText))
      case .bytes(let bytes): try check(sqlite3_bind_blob(statement, index, bytes, Int32(bytes.count), copyText))
      case .real(nil), .text(nil): try check(sqlite3_bind_null(statement, index))
      }
    }
    while true {
      let result = sqlite3_step(statement)
      guard result == SQLITE_ROW else { return try check(result == SQLITE_DONE ? SQLITE_OK : result) }
      try take(Row(statement: statement))
    }
  }

  private func check(_ result: Int32) throws {
    guard result != SQLITE_OK else { return }
    let code = result & 0xFF
    throw DatabaseError(
      description: "\(path): \(String(cString: sqlite3_errmsg(handle)))",
      isDamage: code == SQLITE_CORRUPT || code == SQLITE_NOTADB || (code == SQLITE_ERROR && isCheckingFile))
  }
}
