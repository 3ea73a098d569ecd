import DoorProtocol
import LinuxSystem
import PlainText
import Timekeeping

/// The format of a backup: the line `petdoor-backup VERSION SECONDS CONFIG STATE HISTORY`, which gives its time and three
/// sizes in bytes; those three files; and a line with the SHA-256 of all that. It is streamed, because a history is large.
public enum BackupFile {
  public enum Part: Int, CaseIterable, Sendable {
    case config, state, history

    var sizeLimit: Int { self == .history ? BackupFile.mostMegabytes << 20 : 1 << 20 }
  }

  /// Returns at most that many bytes, and none at the end.
  public typealias Source = (Int) throws -> [UInt8]

  private static let name: String = "petdoor-backup"
  private static let version: Int = 1
  /// Twice what the limits of a history allow.
  private static let mostMegabytes: Int = 512
  private static let longestHeader: Int = 100
  private static let sumLength: Int = 65

  public static func isOne(beginning bytes: [UInt8]) -> Bool { bytes.starts(with: "\(name) ".utf8) }

  /// `parts` are in the order of `Part`.
  public static func write(_ parts: [(size: Int, read: Source)], at time: WallTime, to sink: ([UInt8]) throws -> Void)
    throws
  {
    guard zip(parts, Part.allCases).allSatisfy({ $0.size <= $1.sizeLimit }) else {
      throw InputError("there is more than the \(mostMegabytes) MB that a backup may hold")
    }
    var sum = SHA256()
    func put(_ bytes: [UInt8]) throws {
      sum.add(bytes)
      try sink(bytes)
    }
    let numbers = [version, time.sinceEpoch.seconds] + parts.map(\.size)
    try put(Array("\(name) \(numbers.map(String.init).joined(separator: " "))\n".utf8))
    for part in parts { try copy(part.size, from: part.read, to: put) }
    try sink(Array("\(sum.hex)\n".utf8))
  }

  /// Returns when it was made. Nothing that `sink` was given may be used unless this returns.
  public static func read(from source: Source, to sink: (Part, [UInt8]) throws -> Void) throws -> WallTime {
    var line: [UInt8] = []
    while line.count < longestHeader, line.last != 0x0A, let byte = try source(1).first { line.append(byte) }
    let words = String(decoding: line, as: UTF8.self).words
    guard words.first == name else { throw InputError("it is not a backup of a pet door") }
    let numbers = words.dropFirst().compactMap { Int($0) }
    if let found = numbers.first, found != version {
      throw InputError("it has format version \(found), and this release reads \(version)")
    }
    guard numbers.count == 5, numbers.allSatisfy({ $0 >= 0 }), numbers[1] < 1 << 37 else {
      throw InputError("it is damaged or cut off")
    }
    let sizes = zip(Part.allCases, numbers.dropFirst(2))
    guard sizes.allSatisfy({ $1 <= $0.sizeLimit }) else {
      throw InputError("it is larger than a backup may be (\(mostMegabytes) MB)")
    }
    var sum = SHA256()
    sum.add(line)
    for (part, size) in sizes {
      try copy(size, from: source) { bytes in
        sum.add(bytes)
        try sink(part, bytes)
      }
    }
    var stored: [UInt8] = []
    try copy(sumLength, from: source) { stored += $0 }
    guard stored == Array("\(sum.hex)\n".utf8) else { throw InputError("it is damaged: its checksum is wrong") }
    guard try source(1).isEmpty else { throw InputError("it is damaged: something has been added to its end") }
    return WallTime(sinceEpoch: .seconds(numbers[1]))
  }

  private static func copy(_ size: Int, from source: Source, to sink: ([UInt8]) throws -> Void) throws {
    var left = size
    while left > 0 {
      let bytes = try source(min(left, 1 << 16))
      guard !bytes.isEmpty else { throw InputError("it is cut off") }
      left -= bytes.count
      try sink(bytes)
    }
  }
}
