import DoorConfig
import DoorCore
import PlainText

extension Rules {
  public func trackedPet(called typed: String) throws -> Pet {
    guard flap.isFitted else { throw InputError("without [flap] switches the door does not track who is home") }
    return try pet(called: typed)
  }

  /// A pet of which the door keeps a record of ways in.
  public func measuredPet(called typed: String) throws -> Pet {
    guard flap.isFitted, reader.isFitted || outside.isFitted else {
      throw InputError(
        "there is no record to reset; one is kept only with [flap] switches and a reader or an [outside] sensor")
    }
    return try pet(called: typed)
  }

  /// The pet that a person means.
  public func pet(called typed: String) throws -> Pet {
    guard !pets.isEmpty else {
      throw InputError("no pet is called \(typed.quoted); name each with pets add NAME")
    }
    let spellings = [typed.lowercased(), typed.unquoted.lowercased()]
    if let pet = pets.first(where: { spellings.contains($0.name.lowercased()) }) { return pet }
    // As it is shown, which is how it will have been copied.
    if let pet = pets.first(where: { spellings.contains($0.name.printable.lowercased()) }) { return pet }
    throw InputError("no pet is called \(typed.quoted); \(typed.hint(among: pets.map(\.name)))")
  }
}

extension Configuration {
  /// `set` and `reset`, where `now` stands for the present light. Returns the key.
  public mutating func set(_ name: String, to value: String?, light: Double?) throws -> Key<Settings> {
    let key = try Key.named(name)
    let takesReading = key.name == "light.threshold" && value?.lowercased() == "now"
    guard !takesReading || light != nil else { throw InputError("there is no light reading now") }
    var changed = self
    try changed.set(key, to: takesReading ? light?.plain(decimals: 0) : value)
    let rule = changed.settings.rules.light
    // A threshold that is typed as 0 means "never", and `reset` always works.
    let isDeliberate = value == nil || (rule.threshold == 0 && !takesReading)
    if ["light.threshold", "light.margin"].contains(key.name), !isDeliberate, let why = changed.settings.neverDark {
      throw InputError(why)
    }
    self = changed
    return key
  }
}
