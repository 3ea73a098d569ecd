import FoundationEssentials
import PlainText

public enum JSON {
  /// On one line, with its keys in order.
  public static func text(_ value: some Encodable, snakeCase: Bool = false) -> String {
    let encoder = JSONEncoder()
    if snakeCase { encoder.keyEncodingStrategy = .convertToSnakeCase }
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    // Encoding fails only for a number that is not finite, and no reading is one.
    let text = (try? encoder.encode(value)).map { String(decoding: $0, as: UTF8.self) } ?? "null"
    guard text.unicodeScalars.contains(where: \.changesDirection) else { return text }
    // Escaped, these cannot upset a terminal, and a program still gets the real name.
    return text.unicodeScalars.map { $0.changesDirection ? "\\u\($0.value.zeroPadded(to: 4, radix: 16))" : String($0) }
      .joined()
  }

  public static func decode<Value: Decodable>(_ type: Value.Type, from text: String) throws -> Value {
    try JSONDecoder().decode(type, from: Data(text.utf8))
  }
}

/// Written as `null` instead of being left out.
@propertyWrapper
public struct Nullable<Value: Codable & Equatable & Sendable>: Codable, Equatable, Sendable {
  public var wrappedValue: Value?

  public init(wrappedValue: Value?) { self.wrappedValue = wrappedValue }
  public init(from decoder: any Decoder) throws { wrappedValue = try Value?(from: decoder) }
  public func encode(to encoder: any Encoder) throws { try wrappedValue.encode(to: encoder) }
}
