import PlainText

/// Everything that is wrong with a configuration, each as `FILE:LINE: what`.
public struct ConfigError: Error, CustomStringConvertible {
  public let problems: [String]

  public init(problems: [String]) { self.problems = problems }
  public var description: String { problems.joined(separator: "\n") }
}

/// A petdoor.conf that has been read and found right.
public struct ConfigFile: Equatable, Sendable {
  public static let defaultPath: String = "/etc/petdoor.conf"
  public static let sizeLimit: Int = 64 * 1024
  static let mostPets: Int = 16

  public let settings: Settings
  /// The line of each key that the file gives.
  public let lines: [String: Int]

  /// An empty file.
  public init() {
    settings = Settings()
    lines = [:]
  }

  public init(_ bytes: [UInt8], path: String) throws {
    guard bytes.count <= Self.sizeLimit else {
      throw ConfigError(problems: ["\(path): the file is larger than the limit of 64 KiB"])
    }
    var parser = ConfigParser()
    var reader = LineReader(longestLine: Self.sizeLimit * 3)
    try reader.read(bytes.upgradedToUTF8) { parser.read($0, number: $1) }
    try reader.finish { parser.read($0, number: $1) }
    parser.finish()
    guard parser.problems.isEmpty else {
      throw ConfigError(problems: parser.problems.sorted { $0.line < $1.line }.map { "\(path):\($0.line): \($0.text)" })
    }
    settings = parser.settings
    lines = parser.lines
  }

  /// A pet's name as the door keeps it. Throws if it cannot be one.
  public static func petName(_ typed: String) throws -> String {
    try Formats.text("a name", longest: 64).parse(typed.words.joined(separator: " "))
  }

  static func nameIsTaken(_ name: String) -> String {
    "there is already a pet called \(name.quoted); give each its own name"
  }

  static func key(_ name: String, ofPet pet: String) -> String { "pet \(pet).\(name)" }
}
