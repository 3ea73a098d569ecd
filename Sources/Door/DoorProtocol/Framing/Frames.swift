import PlainText

/// Notifications. Each is a whole `key:value` list, because the original app gets them all and
/// crashes on a part without a colon.
public struct Frames {
  /// What every link can carry.
  public static let safeSize: Int = 20

  private let room: Int
  private let ending: [UInt8]

  public init(size: Int, endsLines: Bool) {
    ending = endsLines ? [0x0A] : []
    room = max(size, Self.safeSize) - ending.count
  }

  public func mode(isLockedByHand: Bool) -> [UInt8] { Array("m:\(isLockedByHand ? 1 : 0)".utf8) + ending }

  public func status(isOpen: Bool, celsius: Double?) -> [UInt8] {
    Array("s:\(isOpen ? 1 : 0);t:\(celsius?.fixed(decimals: 2) ?? "--")".utf8) + ending
  }

  public func frames(for field: Field) -> [[UInt8]] {
    var frames: [[UInt8]] = []
    var frame = Array("\(field.key):".utf8)
    let text = String(String.UnicodeScalarView(field.value.printable.unicodeScalars.map { $0 == ";" ? "," : $0 }))
    for character in text.isEmpty ? "-" : text {
      // Only a character too large for any frame is split, and then between its code points.
      let whole = Array(character.utf8)
      for piece in whole.count <= room - 2 ? [whole] : character.unicodeScalars.map({ Array($0.utf8) }) {
        if frame.count + piece.count > room {
          frames.append(frame + ending)
          frame = Array("+:".utf8)
        }
        frame += piece
      }
    }
    return frames + [frame + ending]
  }
}
