import CQREncode

/// A square of dark and light modules, from libqrencode. Whoever draws it must leave a light margin around it.
public struct QRCode: Sendable {
  public let size: Int
  private let modules: [Bool]

  /// The margin that the standard asks for, in modules.
  public static let margin: Int = 4

  /// Nil if the text is empty, or too long for a code.
  public init?(_ text: String) {
    guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else { return nil }
    defer { QRcode_free(code) }
    size = Int(code.pointee.width)
    modules = (0..<size * size).map { code.pointee.data[$0] & 1 == 1 }
  }

  /// False outside the square.
  public func isDark(_ x: Int, _ y: Int) -> Bool {
    (0..<size).contains(x) && (0..<size).contains(y) && modules[y * size + x]
  }
}
