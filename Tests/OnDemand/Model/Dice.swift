import Glibc
import Timekeeping

/// Seeded randomness (SplitMix64), the same on every machine and Swift version.
public struct Dice {
  private var state: UInt64

  public init(seed: Int) { state = UInt64(truncatingIfNeeded: seed) }

  public mutating func roll(_ range: ClosedRange<Int>) -> Int {
    state &+= 0x9E37_79B9_7F4A_7C15
    var bits = (state ^ state >> 30) &* 0xBF58_476D_1CE4_E5B9
    bits = (bits ^ bits >> 27) &* 0x94D0_49BB_1331_11EB
    return range.lowerBound + Int((bits ^ bits >> 31) % UInt64(range.count))
  }

  public mutating func chance(_ percent: Int) -> Bool { roll(1...100) <= percent }
  public mutating func pick<Item>(_ items: [Item]) -> Item { items[roll(0...items.count - 1)] }
  public mutating func milliseconds(_ range: ClosedRange<Int>) -> Span { .milliseconds(roll(range)) }

  /// Above 0, and below 1.
  mutating func fraction() -> Double { (Double(roll(0...(1 << 40) - 1)) + 0.5) / Double(1 << 40) }
  mutating func happens(_ probability: Double) -> Bool { fraction() < probability }
  /// The wait for something that is as likely at one moment as at any other.
  mutating func wait(mean: Span) -> Span { mean.scaled(by: -log(fraction())) }
  /// From the standard normal distribution.
  mutating func bell() -> Double { (-2 * log(fraction())).squareRoot() * cos(2 * .pi * fraction()) }
}

extension Span {
  func scaled(by factor: Double) -> Span { .milliseconds(Int(Double(milliseconds) * factor)) }
}
