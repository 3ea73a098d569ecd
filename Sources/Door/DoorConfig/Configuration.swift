import DoorCore
import PlainText

/// The file, with what the owner has `set` on top of it.
public struct Configuration: Equatable, Sendable {
  /// Stored in the state file.
  public struct Override: Equatable, Codable, Sendable {
    public let value: String
    /// What the file gave when this was set. Once that changes, the file wins again.
    public let fileValue: String?
  }

  public enum Source: String, Sendable {
    case `default`, file, set
  }

  public private(set) var file: ConfigFile
  public private(set) var overrides: [String: Override]
  public internal(set) var petChanges: [PetChange] = []
  public private(set) var settings: Settings

  public init(file: ConfigFile) {
    self.file = file
    overrides = [:]
    settings = file.settings
  }

  /// `dropped` explains each override that no longer holds.
  public init(file: ConfigFile, overrides: [String: Override], petChanges: [PetChange] = [], dropped: inout [String]) {
    self.init(file: file)
    adopt(petChanges, dropped: &dropped)
    for (name, override) in overrides.sorted(by: { $0.key < $1.key }) {
      guard let key = try? Key.named(name), key.scope == .rule, (try? key.assign(override.value, &settings)) != nil
      else {
        dropped.append("\(name.quoted) cannot be set to \(override.value.quoted), so the file's value applies")
        continue
      }
      if override.fileValue == fileValue(of: key) {
        self.overrides[key.name] = override
      } else {
        dropped.append(
          "\(name) was edited in the file, so \(key.show(file.settings)) replaces \(override.value), which was set by command"
        )
      }
    }
    while let clash = rebuild().first {
      let culprits = self.overrides.keys.filter(clash.keys.contains).sorted()
      guard !culprits.isEmpty else { break }
      for name in culprits {
        self.overrides[name] = nil
        dropped.append("\(name) goes back to the file's value, because \(clash.text)")
      }
    }
  }

  public func source(of key: Key<Settings>) -> Source {
    overrides[key.name] != nil ? .set : file.lines[key.name] != nil ? .file : .default
  }

  /// Sets a rule, or with nil resets it. Nothing changes if the config's own checks refuse the result.
  public mutating func set(_ key: Key<Settings>, to text: String?) throws {
    guard key.scope == .rule else {
      throw InputError("\(key.name) is wiring or access, which can be changed only in the config file")
    }
    var changed = self
    changed.overrides[key.name] = try text.map { text in
      var tried = settings
      try key.assign(text.trimmed.unquoted, &tried)
      return Override(value: key.show(tried), fileValue: fileValue(of: key))
    }
    if let clash = changed.rebuild().first { throw InputError(clash.text) }
    self = changed
  }

  private func fileValue(of key: Key<Settings>) -> String? {
    file.lines[key.name] == nil ? nil : key.show(file.settings)
  }

  mutating func rebuild() -> [Contradiction] {
    settings = file.settings
    settings.namedPets = changedPets
    settings.derive()
    guard !overrides.isEmpty else { return [] }
    for key in Key.all {
      // Each override has been parsed once already.
      if let override = overrides[key.name] { try? key.assign(override.value, &settings) }
    }
    return settings.contradictions
  }
}
