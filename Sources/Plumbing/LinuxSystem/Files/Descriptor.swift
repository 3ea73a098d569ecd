import Glibc

/// An open file descriptor, closed when dropped.
public final class Descriptor: Sendable {
  public let number: Int32
  public let name: String

  public static let standardInput: Descriptor = Descriptor(owning: 0, name: "standard input")
  public static let standardOutput: Descriptor = Descriptor(owning: 1, name: "standard output")
  public static let standardError: Descriptor = Descriptor(owning: 2, name: "standard error")

  public init(owning number: Int32, name: String) {
    self.number = number
    self.name = name
  }

  public convenience init(opening path: String, flags: Int32 = O_RDONLY, mode: mode_t = 0o640) throws {
    self.init(owning: try attempt("open", path) { open(path, flags | O_CLOEXEC | O_NOCTTY, mode) }, name: path)
  }

  deinit { close(number) }

  public var isTerminal: Bool { isatty(number) == 1 }

  /// Nil unless this is a regular file.
  public var size: Int? {
    var facts = stat()
    return fstat(number, &facts) == 0 && facts.st_mode & S_IFMT == S_IFREG ? facts.st_size : nil
  }

  /// One `read`. Empty at the end of the input.
  public func read(upTo limit: Int) throws -> [UInt8] {
    try [UInt8](unsafeUninitializedCapacity: limit) { buffer, count in
      count = try attempt("read", name) { Glibc.read(number, buffer.baseAddress, limit) }
    }
  }

  /// One `write`. Returns how much was taken.
  public func write(some bytes: ArraySlice<UInt8>) throws -> Int {
    try bytes.withUnsafeBytes { buffer in
      try attempt("write", name) { Glibc.write(number, buffer.baseAddress, buffer.count) }
    }
  }

  public func write(_ bytes: [UInt8]) throws {
    var rest = bytes[...]
    while !rest.isEmpty { rest = rest.dropFirst(try write(some: rest)) }
  }

  /// One `write` of the whole text, as a file in sysfs needs.
  public func write(value text: String) throws {
    _ = try text.withCString { bytes in try attempt("write", name) { Glibc.write(number, bytes, strlen(bytes)) } }
  }

  /// For messages to a person: if they cannot be written, there is nowhere left to say so.
  public func say(_ line: String, end: String = "\n") { try? write(Array((line + end).utf8)) }

  public func hasInput(within milliseconds: Int32) -> Bool {
    var request = pollfd(fd: number, events: Int16(POLLIN), revents: 0)
    return poll(&request, 1, milliseconds) > 0
  }

  /// `flock`. False only if another process holds it.
  public func lock() -> Bool { flock(number, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK }

  public func sync() throws { try attempt("sync", name) { fsync(number) } }
  /// `fdatasync`, which does not wait for the file's times.
  public func syncContents() throws { try attempt("sync", name) { fdatasync(number) } }
}
