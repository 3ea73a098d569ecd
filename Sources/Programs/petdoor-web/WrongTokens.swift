import LinuxSystem
import Timekeeping

/// Slows an address that keeps showing wrong tokens, and never a token that has been right before.
struct WrongTokens {
  private var allowances: [String: TokenBucket] = [:]
  private var goodHashes: [String] = []

  private static let mostAddresses: Int = 256
  private static let mostGood: Int = 64

  func wasRight(_ token: Token) -> Bool { goodHashes.contains(token.hash) }

  func isOverLimit(_ address: String, at now: Uptime) -> Bool {
    var allowance = allowances[address]
    return allowance?.take(at: now) == false
  }

  mutating func noteRight(_ token: Token) {
    if !wasRight(token) { goodHashes = goodHashes.suffix(Self.mostGood - 1) + [token.hash] }
  }

  /// Returns whether that was still within the limit.
  mutating func noteWrong(_ token: Token, from address: String, at now: Uptime) -> Bool {
    let hash = token.hash
    goodHashes.removeAll { $0 == hash }
    if allowances.count >= Self.mostAddresses { allowances = [:] }
    return allowances[address, default: TokenBucket(burst: 20, thenEvery: .seconds(3))].take(at: now)
  }
}
