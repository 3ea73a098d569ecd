import DoorCore
import Timekeeping

/// One thing that happens in a life. It is a row of a trace, together with the truth that no trace records.
enum Step: Equatable {
  case light(isDark: Bool)
  case temperature(Int)
  /// A cat that is on the other side already does nothing, and one that is barred stays where it is.
  case passes(Cat, Swing)
  /// The flap swings as for an entry, and the cat stays outside.
  case backsOut(Cat)
  case strangerComesIn
  /// The cat changes sides where no sensor sees it.
  case usesFrontDoor(Cat)
  case tag(Cat)
  case tagInside(Cat)
  case strangeTag
  case sensor(isActive: Bool)
  case readerPort(works: Bool)
  case jam(Bool)
  case jamEntry(Bool)
  case release(Bool)
  case button
  case order(Order)
  /// The door may refuse it.
  case othersOrder(Other, Order)
  /// The owner forgets the guest, and lets the next one pair.
  case forgetGuest
  /// Of a backup that was made as the life began. If it is cut short, the daemon crashes once the restore is decided.
  case restore(isCutShort: Bool)
  /// This also starts a daemon that has stopped.
  case restart
  case crash
  case stop(isForGood: Bool)

  /// In the language of traces, which is also how it reaches the simulated door.
  var event: String {
    switch self {
    case .light(let isDark): "light \(isDark ? 100 : 900)"
    case .temperature(let celsius): "temperature \(celsius)"
    case .passes(_, .outward): "out"
    case .passes, .backsOut, .strangerComesIn: "in"
    case .usesFrontDoor, .othersOrder, .forgetGuest, .restore(isCutShort: false): ""
    case .tag(let cat): "tag \(cat.tag)"
    case .tagInside(let cat): "tag \(cat.tag) inside"
    case .strangeTag: "tag 0F00DEAD00"
    case .sensor(let isActive): "outside \(isActive ? "on" : "off")"
    case .readerPort(let works): "reader \(works ? "ok" : "fail")"
    case .jam(let isOn): isOn ? "jam" : "unjam"
    case .jamEntry(let isOn): isOn ? "jam entry" : "unjam entry"
    case .release(let isOn): "release \(isOn ? "on" : "off")"
    case .button: "button"
    case .order(let order): order.command
    case .restart, .crash, .restore: "restart"
    case .stop: "stop"
    }
  }

  /// What the event leaves unsaid.
  var note: String {
    switch self {
    case .passes(let cat, _), .tag(let cat), .tagInside(let cat): cat.rawValue
    case .backsOut(let cat): "\(cat.rawValue) backs out"
    case .strangerComesIn, .strangeTag: "a stranger"
    case .usesFrontDoor(let cat): "\(cat.rawValue) uses the front door"
    case .othersOrder(let other, let order): "from \(other): \(order.command)"
    case .forgetGuest: "the guest is forgotten"
    case .restore(let isCutShort): isCutShort ? "a crash in a restore" : "a restore"
    case .crash: "a crash"
    case .stop(isForGood: true): "for good"
    default: ""
    }
  }

  /// Nil if it does not push the flap.
  var swing: Swing? {
    switch self {
    case .passes(_, let swing): swing
    case .backsOut, .strangerComesIn: .inward
    default: nil
    }
  }
}

/// Those who are not owners.
enum Other { case guest, mqtt }

/// A command. One without a length lasts until it is ended.
enum Order: Equatable {
  case manual(Position, Span?)
  case auto
  case keepIn(Span?)
  case endKeepIn
  case indoor(Cat, Span?)
  case outdoor(Cat)
  case correct(Cat, isOut: Bool)
  case reset(Cat)

  var command: String {
    func lasting(_ length: Span?) -> String { length.map { " \($0.compact)" } ?? "" }
    return switch self {
    case .manual(let position, let length): (position == .locked ? "lock" : "unlock") + lasting(length)
    case .auto: "auto"
    case .keepIn(let length): "keep-in" + lasting(length)
    case .endKeepIn: "keep-in off"
    case .indoor(let cat, let length): "pet \(cat.rawValue) indoor" + lasting(length)
    case .outdoor(let cat): "pet \(cat.rawValue) outdoor"
    case .reset(let cat): "pet \(cat.rawValue) reset"
    case .correct(let cat, let isOut): "pet \(cat.rawValue) \(isOut ? "out" : "home")"
    }
  }

  /// The door refuses a command about something that it cannot see.
  func makesSense(in house: House) -> Bool {
    switch self {
    case .correct: house.hasFlap
    case .reset: house.hasFlap && (house.hasReader || house.hasSensor)
    default: true
    }
  }

  var cat: Cat? {
    switch self {
    case .indoor(let cat, _), .outdoor(let cat), .correct(let cat, _), .reset(let cat): cat
    case .manual, .auto, .keepIn, .endKeepIn: nil
    }
  }
}
