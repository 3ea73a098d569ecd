import DoorCore

/// What is in force on a door that a setter may not end, shorten or take over. Each is in words, or nil if there is none.
struct OthersOrders {
  private let byHand: Manual
  private let keepInSetter: Setter?
  private let awaySetter: Setter?
  private let setter: Setter

  init(on door: Door, apartFrom setter: Setter) {
    byHand = door.manual
    keepInSetter = door.keepIn?.setter
    awaySetter = door.away?.period.setter
    self.setter = setter
  }

  var manual: String? { lock ?? unlock }
  var unlock: String? { order(to: .unlocked).map { "\($0) unlock" } }
  var lock: String? { order(to: .locked).map { "\($0) lock" } }
  var keepIn: String? { keepInSetter.flatMap(whose).map { "\($0) keep-in" } }
  var away: String? { awaySetter.flatMap(whose).map { "\($0) away" } }

  func indoorPetAtHome(on door: Door) -> String? {
    door.indoorPetsAtHome.lazy.compactMap { pet in
      door.indoor.isInOnlyForCurfew(pet.name) && setter != .owner
        ? "\(pet.name)'s curfew" : order(toKeepIn: pet, on: door)
    }.first
  }

  /// The setter has something of its own for `auto` to end, which leaves the rest alone.
  var hasOwnToo: Bool {
    keepInSetter.map(setter.mayEnd) == true || byHand.orders.contains { setter.mayEnd(whatWasSetBy: $0.setter) }
  }

  func indoor(_ typed: String, on door: Door) -> String? {
    (try? door.rules.pet(called: typed)).flatMap { order(toKeepIn: $0, on: door) }
  }

  private func order(toKeepIn pet: Pet, on door: Door) -> String? {
    door.indoor.keeper(of: pet).flatMap(whose).map { "\($0) order to keep \(pet.name) in" }
  }

  private func order(to position: Position) -> String? {
    byHand.orders.lazy.filter { $0.position == position }.compactMap { whose($0.setter) }.first
  }

  private func whose(_ other: Setter) -> String? {
    guard !setter.mayEnd(whatWasSetBy: other) else { return nil }
    return switch other {
    case .owner, .stranger: "the owner's"
    case .mqtt: "MQTT's"
    case .guest: "a guest's"
    }
  }
}
