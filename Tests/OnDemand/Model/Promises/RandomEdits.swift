import DoorConfig
import DoorCore
import DoorSimulator
import Timekeeping

/// An owner who keeps editing the config, on a Pi that keeps failing, while the pets come and go. It follows each
/// animal through its changes of name, and throws if the door stops allowing that one may be outside.
public struct RandomEdits {
  private struct Animal {
    var name: String
    var tag: String?
    var isListed: Bool = true
    var isOutside: Bool = false
  }

  public private(set) var doubtsChecked: Int = 0
  private var dice: Dice
  private var animals: [Animal]
  private var hasFlap: Bool = true
  private var house: VirtualDoor
  private var story: [String]

  public init(seed: Int) throws {
    dice = Dice(seed: seed)
    animals = (1...dice.roll(1...4)).map { Animal(name: "Pet\($0)") }
    story = ["seed \(seed), \(animals.count) pets"]
    house = VirtualDoor(rules: try Self.rules(for: animals, hasFlap: true), zone: .utc, at: Climate.start)
    house.disk = VirtualDisk(writeTime: .seconds(2))
    house.run(for: .seconds(10))
  }

  public mutating func takeTurn() throws {
    var inDoubt: [Int] = []
    if dice.chance(35) {
      if hasFlap { pass(thenCrash: dice.chance(15)) }
    } else {
      if hasFlap { inDoubt = animals.indices.filter { animals[$0].isListed && mayBeOutside(animals[$0]) } }
      try editOrFail()
    }
    guard hasFlap else { return }
    for (index, animal) in animals.enumerated() where animal.isListed && (animal.isOutside || inDoubt.contains(index)) {
      doubtsChecked += 1
      guard !mayBeOutside(animal) else { continue }
      throw Violation(description: "\(animal.name) counts as home after: \(story.joined(separator: "; "))")
    }
  }

  private func mayBeOutside(_ animal: Animal) -> Bool {
    house.door.doorway.household.member(animal.name)?.mayBeOutside == true
  }

  private mutating func pass(thenCrash: Bool) {
    let index = dice.pick(animals.indices.filter { animals[$0].isListed })
    if animals[index].isOutside, let tag = animals[index].tag { house.apply([.tag(tag)]) }
    house.apply([animals[index].isOutside ? .comeIn : .goOut])
    animals[index].isOutside.toggle()
    story.append("\(animals[index].name) \(animals[index].isOutside ? "out" : "in")")
    // By now the passage has been counted, but not yet stored.
    house.run(for: .seconds(4))
    guard thenCrash else { return house.run(for: .seconds(20)) }
    story.append("crash")
    house.restart(afterCrash: true)
    house.run(for: .seconds(20))
  }

  private mutating func editOrFail() throws {
    switch dice.roll(1...10) {
    case 1...5:
      house.reconfigure(try edit())
      story.append("reload")
    case 6:
      let isFull = dice.chance(40)
      var disk = house.disk as? VirtualDisk
      disk?.isFull = isFull
      house.disk = disk
      story.append(isFull ? "disk full" : "disk free")
    default:
      let (isCrash, isDamaged, isLong) = (dice.chance(50), dice.chance(15), dice.chance(20))
      house.halt(byCrash: isCrash)
      story.append(isCrash ? "crash" : "stop")
      if isLong { house.run(for: .hours(1)) }
      if isLong, hasFlap { pass(thenCrash: false) }
      let rules = dice.chance(50) ? try edit() : nil
      // No door can know of an animal that is in neither its config nor its state file.
      for index in animals.indices where isDamaged && !animals[index].isListed { animals[index].isOutside = false }
      house.start(with: rules, isDamaged: isDamaged)
      story.append("start" + (isLong ? " late" : "") + (isDamaged ? " damaged" : ""))
    }
    house.run(for: .seconds(20))
  }

  private mutating func edit() throws -> Rules {
    let index = dice.roll(0...animals.count - 1)
    let before = animals[index].name
    switch dice.roll(1...8) {
    case 1...3:
      animals[index].name = "Name\(story.count)"
      story.append("\(before) becomes \(animals[index].name)")
    case 4...5:
      animals[index].tag = animals[index].tag == nil ? Build.tag(ofCat: index) : nil
      story.append("\(before) gets tag \(animals[index].tag ?? "none")")
    case 6...7 where !animals[index].isListed || animals.count(where: \.isListed) > 1:
      animals[index].isListed.toggle()
      story.append("\(before) is \(animals[index].isListed ? "added" : "removed")")
    default:
      hasFlap = !hasFlap || dice.chance(50)
      story.append(hasFlap ? "flap" : "no flap")
    }
    return try Self.rules(for: animals, hasFlap: hasFlap)
  }

  private static func rules(for animals: [Animal], hasFlap: Bool) throws -> Rules {
    let pets = animals.filter(\.isListed).map { "[pet \($0.name)]\ntag = \($0.tag ?? "none")\n" }
    let text =
      (hasFlap ? "[flap]\nout_gpio = 23\nin_gpio = 24\n" : "") + "[rfid]\ndevice = /dev/serial0\n" + pets.joined()
    return try ConfigFile(Array(text.utf8), path: "model").settings.rules
  }
}
