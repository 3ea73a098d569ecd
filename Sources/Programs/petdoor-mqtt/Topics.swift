import DoorConfig
import DoorCore
import DoorProtocol
import PlainText
import Timekeeping

/// The door's topics, and what a message on one of them means.
struct Topics {
  struct Threshold {
    let id: String
    let key: String
  }

  let root: String
  let discoveryPrefix: String

  static let thresholds: [Threshold] = [
    Threshold(id: "light", key: "light.threshold"), Threshold(id: "low", key: "temperature.low"),
    Threshold(id: "high", key: "temperature.high"),
  ]

  var availability: String { "\(root)/availability" }
  var status: String { "\(root)/status" }
  var lock: String { "\(root)/lock" }
  var keepIn: String { "\(root)/keep-in" }
  var away: String { "\(root)/away" }
  var event: String { "\(root)/event" }
  var result: String { "\(root)/result" }
  var commands: String { "\(root)/+/set" }
  var petCommands: String { "\(root)/pet/+/set" }
  var indoorCommands: String { "\(root)/pet/+/indoor/set" }
  var homeAssistant: String { "\(discoveryPrefix)/status" }
  var node: String { String(root.map { $0 == "/" ? "_" : $0 }) }

  func command(_ id: String) -> String { "\(root)/\(id)/set" }
  func pet(_ name: String) -> String { "\(root)/pet/\(Self.id(ofPet: name))" }
  func petCommand(_ name: String) -> String { "\(pet(name))/set" }
  func indoor(_ name: String) -> String { "\(pet(name))/indoor" }
  func indoorCommand(_ name: String) -> String { "\(indoor(name))/set" }
  func discovery(_ component: String, _ id: String) -> String { "\(discoveryPrefix)/\(component)/\(node)/\(id)/config" }

  /// Anything but a plain letter or digit is spelt in hex, so no name can reach into another topic.
  static func id(ofPet name: String) -> String {
    name.lowercased().utf8.map { byte in
      (0x61...0x7A).contains(byte) || (0x30...0x39).contains(byte)
        ? String(Unicode.Scalar(byte)) : "_" + byte.zeroPadded(to: 2, radix: 16).lowercased()
    }.joined()
  }

  /// A pet called Set has a state topic that ends like a command's.
  func isCommand(_ topic: String) -> Bool { topic.hasSuffix("/set") && topic != pet("set") }

  /// The door's command for a message. The payload itself never becomes part of it.
  func doorCommand(topic: String, payload: [UInt8], pets: [Status.PetStatus]) throws -> String {
    guard payload.count <= 64 else { throw InputError("the payload is longer than 64 bytes") }
    let text = String(decoding: payload, as: UTF8.self).trimmed
    if topic == command("lock") {
      guard let command = ["LOCK": "lock", "UNLOCK": "unlock 10m", "AUTO": "auto"][text.uppercased()] else {
        throw InputError("\(text.quoted) is not LOCK, UNLOCK or AUTO")
      }
      return command
    }
    if let verb = ["keep-in", "away"].first(where: { command($0) == topic }) {
      if let command = ["ON": verb, "OFF": "\(verb) off"][text.uppercased()] { return command }
      try Quantity.checkHasUnit(text)
      guard let span = try? Quantity.duration(text, in: .seconds(1)...Command.longestOverride) else {
        throw InputError("\(text.quoted) is not ON, OFF or a duration from 1s to \(Command.longestOverride.compact)")
      }
      return "\(verb) \(span.compact)"
    }
    if let name = pets.first(where: { indoorCommand($0.name) == topic })?.name {
      guard let word = ["ON": "indoor", "OFF": "outdoor"][text.uppercased()] else {
        throw InputError("\(text.quoted) is not ON or OFF")
      }
      return "pet \(name) \(word)"
    }
    if topic.hasPrefix("\(root)/pet/") {
      guard let name = pets.first(where: { $0.where != nil && petCommand($0.name) == topic })?.name else {
        throw InputError("\(topic.quoted) is not the topic of a pet that the door tracks")
      }
      guard let place = Whereabouts(rawValue: text.lowercased()) else {
        throw InputError("\(text.quoted) is not HOME or OUT")
      }
      return "pet \(name) \(place.rawValue)"
    }
    guard let threshold = Self.thresholds.first(where: { command($0.id) == topic }) else {
      throw InputError("\(topic.quoted) is not a command topic")
    }
    guard let number = Quantity.number(text) else { throw InputError("\(text.quoted) is not a number") }
    // The key's own parser judges it, as for petdoorctl: 1,000 is not a light level of 1.
    try Key.named(threshold.key).check(text)
    return "set \(threshold.key) \(number.plain(decimals: 2))"
  }
}
