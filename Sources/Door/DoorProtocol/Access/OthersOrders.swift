import DoorCore

/// What is in force on a door that a setter may not end, shorten or take over. Each is in words, or nil if there is none.
struct OthersOrders {
  private let door: Door
  private let setter: Setter

  init(on door: Door, apartFrom setter: Setter) {
    self.door = door
    self.setter = setter
  }

  var manual: String? { lock ?? unlock }
  var unlock: String? { order(to: .unlocked).map { "\($0) unlock" } }
  var lock: String? { order(to: .locked).map { "\($0) lock" } }
  var keepIn: String? { door.keepIn.flatMap { whose($0.setter) }.map { "\($0) keep-in" } }

  var away: String? { door.away.flatMap { whose($0.period.setter) }.map { "\($0) away" } }

  var indoorPetAtHome: String? {
    door.indoorPetsAtHome.lazy.compactMap { pet in
      door.indoor.isInOnlyForCurfew(pet.name) && setter != .owner ? "\(pet.name)'s curfew" : order(toKeepIn: pet)
    }.first
  }

  /// The setter has something of its own for `auto` to end, which leaves the rest alone.
  var hasOwnToo: Bool {
    (door.manual.orders.map(\.setter) + [door.keepIn?.setter].compactMap { $0 }).contains(where: setter.mayEnd)
  }

  func indoor(_ typed: String) -> String? { (try? door.rules.pet(called: typed)).flatMap(order(toKeepIn:)) }

  private func order(toKeepIn pet: Pet) -> String? {
    door.indoor.keeper(of: pet).flatMap(whose).map { "\($0) order to keep \(pet.name) in" }
  }

  private func order(to position: Position) -> String? {
    door.manual.orders.lazy.filter { $0.position == position }.compactMap { whose($0.setter) }.first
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
