/// A length of time, to the millisecond. Cheaper than `Duration`, which matters when replaying years.
public struct Span: Hashable, Comparable, Sendable {
  public let milliseconds: Int

  public init(milliseconds: Int) { self.milliseconds = milliseconds }

  public static let zero: Span = .milliseconds(0)
  public static func milliseconds(_ count: Int) -> Span { Span(milliseconds: count) }
  public static func seconds(_ count: Int) -> Span { Span(milliseconds: count * 1000) }
  public static func minutes(_ count: Int) -> Span { .seconds(count * 60) }
  public static func hours(_ count: Int) -> Span { .seconds(count * 3600) }
  public static func days(_ count: Int) -> Span { .seconds(count * 86400) }

  public var seconds: Int { milliseconds / 1000 }
  public var magnitude: Span { Span(milliseconds: abs(milliseconds)) }

  public func roundedDown(to step: Span) -> Span {
    step > .zero ? step * milliseconds.flooredQuotient(by: step.milliseconds) : self
  }

  public func clamped(to range: ClosedRange<Span>) -> Span { min(max(self, range.lowerBound), range.upperBound) }

  public static func < (left: Span, right: Span) -> Bool { left.milliseconds < right.milliseconds }
  public static func + (left: Span, right: Span) -> Span { Span(milliseconds: left.milliseconds + right.milliseconds) }
  public static func - (left: Span, right: Span) -> Span { Span(milliseconds: left.milliseconds - right.milliseconds) }
  public static func * (span: Span, factor: Int) -> Span { Span(milliseconds: span.milliseconds * factor) }
}

extension Span {
  /// As it would be typed: `1h30m`.
  public var compact: String {
    self == .zero ? "0s" : parts(["d", "h", "m", "s", "ms"]).joined()
  }

  /// For a sentence: `1 h 30 min`. Anything below the two largest units is left out.
  public var spoken: String {
    let rounded = self < .seconds(10) ? self : (self + .milliseconds(500)).roundedDown(to: .seconds(1))
    return self <= .zero ? "0 s" : rounded.parts([" d", " h", " min", " s", " ms"]).prefix(2).joined(separator: " ")
  }

  private func parts(_ names: [String]) -> [String] {
    var rest = abs(milliseconds)
    return zip([86_400_000, 3_600_000, 60_000, 1000, 1], names).compactMap { size, name in
      defer { rest %= size }
      return rest >= size ? "\(rest / size)\(name)" : nil
    }
  }
}

extension Span: Codable {
  /// Larger stored values are damage, and could overflow.
  private static let storable: ClosedRange<Int> = -(1 << 50)...(1 << 50)

  public init(from decoder: any Decoder) throws {
    milliseconds = try decoder.singleValueContainer().decode(Int.self)
    guard Self.storable.contains(milliseconds) else {
      throw DecodingError.dataCorrupted(.init(codingPath: decoder.codingPath, debugDescription: "time out of range"))
    }
  }

  public func encode(to encoder: any Encoder) throws { try milliseconds.encode(to: encoder) }
}

extension Int {
  func flooredQuotient(by divisor: Int) -> Int { self / divisor - (self % divisor < 0 ? 1 : 0) }
}
