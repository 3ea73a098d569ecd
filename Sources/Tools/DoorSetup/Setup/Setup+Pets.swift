import DoorClient
import DoorConfig
import DoorCore
import DoorDevices
import DoorProtocol
import PlainText

/// Tries the readers, and names each pet as its tag is read.
extension Setup {
  func tryReader(isInside: Bool) throws {
    try tryPart(isInside ? "The inside reader" : "The reader") { settings in
      let reader = settings.wiring.reader
      let device = (isInside ? reader.insideDevice : reader.device) ?? ""
      // An earlier run has fitted it already, and the door holds its port.
      if door.isInUse, try config.settings.wiring.reader.devices.contains(device) { return [] }
      Terminal.say("It is on \(device).")
      let (tag, format) = try listen(on: device, with: settings)
      Terminal.say("It reads \(format == .em4100 ? "collar tags" : "microchips"), and that was \(tag).")
      let hasOtherReader = try !config.settings.wiring.reader.devices.allSatisfy { $0 == device }
      guard format == reader.format || !hasOtherReader else {
        throw InputError("both readers must be of the same kind")
      }
      let found = [Setting("rfid.format", format.rawValue)]
      // The pet can be written only once its kind of tag has been.
      try fit(with: found)
      if try owner(of: tag) == nil { try name(tag) }
      return found
    }
  }

  func namePets() throws {
    Terminal.heading("The pets")
    let reader = try config.settings.wiring.reader
    if try !names.isEmpty { Terminal.say("The door knows \(try names.listed("and")).") }
    while let device = reader.devices.first,
      try Terminal.confirm("Is there \(names.isEmpty ? "a" : "another") pet with a tag?", unlessTold: names.isEmpty)
    {
      do {
        let tag = try door.isInUse ? unknownTagFromDoor() : listen(on: device, with: config.settings).tag
        if let name = try owner(of: tag) { Terminal.say("That is \(name)'s.") } else { try name(tag) }
      } catch let mistake as InputError {
        Terminal.say(mistake.description.asSentence)
      }
    }
    let whose = reader.devices.isEmpty ? "a pet" : "a pet without a tag"
    Terminal.say("Name every pet that uses the door, because it waits only for those that it knows of.")
    while try Terminal.ask("The name of \(whose), or Enter if there are no more:", read: { try add($0, tag: nil) }) {}
    try askAboutStrangers()
  }

  /// A running door may have been given more than the file has.
  private var names: [String] {
    get throws {
      if door.readsTheConfig, let status = try door.client?.status() { return status.pets.filter(\.named).map(\.name) }
      return try config.settings.rules.pets.filter { !$0.isUnnamed }.map(\.name)
    }
  }

  private func owner(of tag: String) throws -> String? { try config.settings.rules.pet(wearing: tag)?.name }

  private func name(_ tag: String) throws {
    _ = try Terminal.ask("Whose tag is that? Type a name, or Enter for nobody's:") { try add($0, tag: tag) }
  }

  /// Returns false if no name was typed.
  private func add(_ typed: String, tag: String?) throws -> Bool {
    // These questions follow many that take yes or no.
    guard !["", "n", "no", "none", "nobody"].contains(typed.lowercased()) else { return false }
    guard !["y", "yes"].contains(typed.lowercased()) else { throw InputError("type the pet's name") }
    let name = try ConfigFile.petName(typed.unquoted)
    if let known = try names.first(where: { $0.lowercased() == name.lowercased() }) {
      guard let tag else { throw InputError("the door knows \(known) already") }
      guard try Terminal.confirm("Make this \(known)'s tag, in place of any other?", unlessTold: false) else {
        throw InputError("then give this pet a name of its own")
      }
      // A pet that the running door has only by command gets its tag in the same way.
      if try !config.settings.rules.pets.contains(where: { $0.name == known }) {
        try door.client?.expect("pets add \(JSON.text(known)) \(tag)")
        Terminal.say("\(known) has that tag now.")
        return true
      }
    }
    func enter(_ editor: inout ConfigEditor) {
      editor.add(section: "pet \(name)")
      if let tag { editor.set("tag", in: "pet \(name)", to: tag) }
    }
    let pets = (try? config.edited(enter))?.file.settings.rules.pets ?? []
    guard pets.contains(where: { $0.name.lowercased() == name.lowercased() }) else {
      throw InputError("the config cannot hold that: it takes up to 16 pets, and no name with a # or a ; after a space")
    }
    try config.write(enter)
    try door.reload()
    // The file may have had this pet all along, hidden by pets remove.
    if try !names.contains(where: { $0.lowercased() == name.lowercased() }) {
      try door.client?.expect("pets add \(JSON.text(name)) \(tag ?? "")")
    }
    Terminal.say(tag == nil ? "\(name) is added." : "\(name) has that tag now.")
    return true
  }

  private func askAboutStrangers() throws {
    let rules = try config.settings.rules
    guard rules.entryLatch != nil, rules.reader.isFitted else { return }
    let isSelective = try door.client?.status().parts.selective ?? rules.reader.isSelective
    let isAsked = try config.load().file.lines["rfid.selective"] != nil
    let wanted = try Terminal.confirm(
      "Keep strangers out, by opening the way in only for your pets' tags?", unlessTold: isSelective || !isAsked)
    if wanted != isSelective || !isAsked { try write([Setting("rfid.selective", wanted ? "yes" : "no")]) }
  }

  /// Listens for either kind of tag.
  private func listen(on device: String, with settings: Settings) throws -> (tag: String, format: Wiring.Reader.Format)
  {
    let reader = bench.wire(as: settings).reader
    var parsers = Wiring.Reader.Format.allCases.map { (format: $0, frames: TagFrames(format: $0)) }
    var found: (String, Wiring.Reader.Format)?
    let port: AnyObject = try bench.explainingFailure {
      try bench.board.openSerial(device) { result in
        for index in parsers.indices {
          guard let tag = parsers[index].frames.read((try? result.get()) ?? []).first else { continue }
          found = found ?? (tag, parsers[index].format)
        }
      }
    }
    let tag = try simulatedTag(for: reader.format)
    try bench.request(
      "Hold a pet's tag to the reader.", simulatedBy: device == reader.device ? .tag(tag) : .tagInside(tag))
    if let tag = try withExtendedLifetime(port, { try bench.wait { found } }) { return tag }
    throw InputError(
      parsers.contains { $0.frames.noise > 0 }
        ? "the reader sends something, but no tag that the door can read; it must send at 9600 baud"
        : "the reader sent nothing; check its power, its antenna, and that its TX goes to the Pi's RX")
  }

  /// The running door holds the reader's port.
  private func unknownTagFromDoor() throws -> String {
    let before = try door.client?.status().unknownTags.first
    try bench.request("Hold the pet's tag to the reader.", simulatedBy: .propFlap(false))
    let newest = try bench.wait {
      try bench.loop.run(for: .milliseconds(200))
      return try door.client?.status().unknownTags.first.flatMap { $0 == before ? nil : $0.tag }
    }
    guard let newest else { throw InputError("no new tag was read; the door may know that one already") }
    return newest
  }

  /// One that no pet has yet.
  private func simulatedTag(for format: Wiring.Reader.Format) throws -> String {
    let tags = (0...16).map {
      format == .em4100 ? "0F00A1B2" + (0xC3 + $0).zeroPadded(to: 2, radix: 16) : "\(985_123_456_789_012 + $0)"
    }
    return try tags.first { try owner(of: $0) == nil } ?? tags[0]
  }
}
