import Glibc

public enum Files {
  /// At most `limit` bytes, so that a huge or endless file is no burden.
  public static func read(_ path: String, limit: Int) throws -> [UInt8] {
    let file = try Descriptor(opening: path)
    var bytes: [UInt8] = []
    while bytes.count < limit {
      let chunk = try file.read(upTo: min(4096, limit - bytes.count))
      if chunk.isEmpty { break }
      bytes += chunk
    }
    return bytes
  }

  /// Writes to a file that exists, such as one in sysfs.
  public static func write(_ text: String, to path: String) throws {
    try Descriptor(opening: path, flags: O_WRONLY).write(value: text)
  }

  /// Renames a file that cannot be used, and returns its new path.
  public static func setAside(_ path: String) throws -> String {
    let aside = unusedName("\(path).damaged-")
    try attempt("set aside", path) { Glibc.rename(path, aside) }
    return aside
  }

  /// The prefix with the first number that no file has.
  public static func unusedName(_ prefix: String) -> String {
    var number = 1
    while exists("\(prefix)\(number)") { number += 1 }
    return "\(prefix)\(number)"
  }

  public static func isWritable(_ path: String) -> Bool { faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 }
  public static func remove(_ path: String) { unlink(path) }
  public static func move(_ path: String, to destination: String) { Glibc.rename(path, destination) }
  public static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

  public static func makeDirectory(_ path: String, mode: mode_t) throws {
    guard !exists(path) else { return }
    if directory(of: path) != path { try makeDirectory(directory(of: path), mode: 0o755) }
    try attempt("create", path) { mkdir(path, mode) }
  }

  /// Sorted, and empty if the directory cannot be read.
  public static func names(in path: String) -> [String] {
    guard let stream = opendir(path) else { return [] }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream), let offset = MemoryLayout<dirent>.offset(of: \.d_name) {
      names.append(String(cString: (UnsafeRawPointer(entry) + offset).assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { !$0.hasPrefix(".") }.sorted()
  }

  /// With every link followed.
  public static func resolve(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  public static func directory(of path: String) -> String {
    guard let slash = path.lastIndex(of: "/") else { return "." }
    return slash == path.startIndex ? "/" : String(path[..<slash])
  }

  /// A short file's text without its line end, or nil.
  public static func line(_ path: String) -> String? {
    (try? read(path, limit: 4096)).map { String(decoding: $0.prefix { $0 != 0x0A && $0 != 0 }, as: UTF8.self) }
  }
}
