import DoorCore
import ShutOutModel
import Timekeeping

enum Cat: String, CaseIterable {
  case mia = "Mia"
  case tom = "Tom"
  case kitten = "Kitten"

  var tag: String {
    switch self {
    case .mia: "0F00A1B2C1"
    case .tom: "0F00A1B2C2"
    case .kitten: "0F00A1B2C3"
    }
  }
}

/// What is fitted to a door, and who lives behind it. The judge reads this, and the door reads its `config`.
struct House: Equatable {
  var isTwoWay: Bool = true
  var hasEntryLatch: Bool = false
  var hasFlap: Bool = false
  /// Nil without an outside reader.
  var readerSide: ReaderRule.Side?
  var isSelective: Bool = false
  var hasInsideReader: Bool = false
  var hasSensor: Bool = false
  var cats: [Cat] = [.mia]
  var tagged: Set<Cat> = []
  var indoor: Set<Cat> = []
  var onStop: LatchRule.OnStop = .unlock
  var tagSilence: Span = House.usualSilence
  var sensorSilence: Span = House.usualSilence
  var flapSilence: Span = House.usualSilence

  /// No life is this long.
  static let usualSilence: Span = .days(3)
  static let tagOpenTime: Span = .seconds(10)
  static let sensorOpenTime: Span = .seconds(30)

  var hasReader: Bool { readerSide != nil }
  /// A read of a cat that is believed to be home is no request, because the antenna reads through the door.
  var ignoresTagsAtHome: Bool { hasFlap && readerSide == .both }

  var config: String {
    var lines = ["[latch]", "blocks = \(isTwoWay ? "both" : "exit")"]
    func silence(_ limit: Span) -> [String] { limit == Self.usualSilence ? [] : ["max_silence = \(limit.compact)"] }
    if onStop != .unlock { lines.append("on_stop = \(onStop.rawValue)") }
    if hasEntryLatch { lines += ["[entry_latch]", "driver = servo"] }
    if hasFlap { lines += ["[flap]", "out_gpio = 23", "in_gpio = 24"] + silence(flapSilence) }
    if hasReader || hasInsideReader { lines += ["[rfid]"] + silence(tagSilence) }
    if let readerSide { lines += ["device = /dev/serial0", "side = \(readerSide.rawValue)"] }
    if isSelective { lines.append("selective = yes") }
    if hasInsideReader { lines.append("inside_device = /dev/ttyUSB0") }
    if hasSensor { lines += ["[outside]", "gpio = 26"] + silence(sensorSilence) }
    for cat in cats {
      lines.append("[pet \(cat.rawValue)]")
      if tagged.contains(cat) { lines.append("tag = \(cat.tag)") }
      if indoor.contains(cat) { lines.append("indoor = yes") }
    }
    return lines.joined(separator: "\n") + "\n"
  }

  /// Each lacks one thing that this house has.
  var simplerOnes: [House] {
    var changes: [(inout House) -> Void] = [
      { $0.hasFlap = false }, { $0.hasSensor = false }, { $0.hasInsideReader = false }, { $0.isSelective = false },
      { ($0.readerSide, $0.isSelective) = (nil, false) }, { $0.readerSide = $0.readerSide.map { _ in .outside } },
      { $0.onStop = .unlock }, { $0.tagSilence = Self.usualSilence }, { $0.sensorSilence = Self.usualSilence },
      { $0.flapSilence = Self.usualSilence }, { $0.hasEntryLatch = false },
    ]
    for cat in cats {
      changes.append { $0.indoor.remove(cat) }
      changes.append { house in
        house.cats.removeAll { $0 == cat }
        house.tagged.remove(cat)
        house.indoor.remove(cat)
      }
    }
    return changes.compactMap { change in
      var house = self
      change(&house)
      return house == self || house.cats.isEmpty ? nil : house
    }
  }
}

extension House {
  init(chosenBy dice: inout Dice) {
    isTwoWay = dice.chance(80)
    hasFlap = dice.chance(60)
    readerSide = dice.chance(65) ? dice.pick([.outside, .outside, .both]) : nil
    isSelective = hasReader && dice.chance(20)
    hasInsideReader = dice.chance(35)
    hasSensor = dice.chance(50)
    cats = dice.pick([[.mia], [.mia, .tom], [.mia, .kitten], [.mia, .kitten], [.mia, .tom, .kitten]])
    tagged = Set(cats.filter { _ in dice.chance(80) })
    indoor = cats.contains(.kitten) && dice.chance(85) ? [.kitten] : []
    onStop = dice.pick([.unlock, .unlock, .hold, .lock])
    tagSilence = dice.pick([.minutes(8), .minutes(25), Self.usualSilence, Self.usualSilence])
    sensorSilence = dice.pick([.minutes(8), .minutes(25), Self.usualSilence, Self.usualSilence])
    flapSilence = dice.chance(15) ? .minutes(20) : Self.usualSilence
    guard !isTwoWay, dice.chance(65) else { return }
    hasEntryLatch = true
    isSelective = hasReader && dice.chance(80)
  }
}
