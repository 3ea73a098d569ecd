/// The models that differ in how their header is wired. A 400, a 500 and a compute module count as their families.
enum PiModel {
  case zero2, pi3, pi4, pi5

  /// `name` is the device tree's. Nil for anything else.
  init?(_ name: String?) {
    let families: [(String, PiModel)] = [("pi02", .zero2), ("pi3", .pi3), ("pi4", .pi4), ("pi5", .pi5)]
    guard let family = families.first(where: { BootConfig.filters(for: name).contains($0.0) }) else { return nil }
    self = family.1
  }

  var sharesPWMWithAudio: Bool { self == .zero2 || self == .pi3 }
  var pwmChannels: Int { self == .pi5 ? 4 : 2 }
}

/// The 40-pin header, which is the same on every model.
enum Header {
  /// The position of each GPIO, from 0.
  private static let positions: [Int] = [
    27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13,
  ]
  /// The pins that can carry PWM, in the order of a Pi 5's channels, each with the `func` that selects that.
  static let pwmPins: [(gpio: Int, function: Int)] = [(12, 4), (13, 4), (18, 2), (19, 2)]

  static func position(ofGPIO gpio: Int) -> Int? { positions.indices.contains(gpio) ? positions[gpio] : nil }
  static func gpio(atPosition position: Int) -> Int? { positions.firstIndex(of: position) }
}
