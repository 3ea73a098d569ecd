import Timekeeping

/// A secret that gives access to whoever shows it.
public struct Token: Equatable, Sendable {
  public let text: String

  /// That makes 256 bits.
  private static let length: Int = 43
  private static let alphabet: [Character] = Array("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789")

  public init(shown text: String) { self.text = text }

  public static func random() -> Token {
    Token(shown: String((0..<length).map { _ in alphabet[Int.random(in: alphabet.indices)] }))
  }

  public var isWellFormed: Bool { text.utf8.count == Self.length && text.allSatisfy(Self.alphabet.contains) }

  /// SHA-256, in hex. A token is too long to guess, so it needs neither a salt nor a slow hash.
  public var hash: String {
    var sum = SHA256()
    sum.add(Array(text.utf8))
    return sum.hex
  }
}
