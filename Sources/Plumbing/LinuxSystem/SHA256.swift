import CNettle
import PlainText

public struct SHA256 {
  private var context: sha256_ctx = sha256_ctx()

  public init() { nettle_sha256_init(&context) }

  public mutating func add(_ bytes: [UInt8]) { nettle_sha256_update(&context, bytes.count, bytes) }

  public var hex: String {
    var last = context
    var digest = [UInt8](repeating: 0, count: Int(SHA256_DIGEST_SIZE))
    nettle_sha256_digest(&last, digest.count, &digest)
    return digest.map { $0.zeroPadded(to: 2, radix: 16) }.joined().lowercased()
  }
}
