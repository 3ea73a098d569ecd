import LinuxSystem
import PlainText

/// A change that `doctor --fix` can make.
struct Repair {
  let description: [String]
  /// Returns what to tell the owner.
  let apply: () throws -> [String]
}

extension Repair {
  init(editing path: String, from old: [UInt8], to new: [UInt8], note: String, afterwards: @escaping () -> String) {
    self.init(description: ["In \(path) (\(note)):"] + Self.changes(from: old, to: new)) {
      // The question may have stood for a long time.
      guard try !Files.exists(path) || Files.read(path, limit: old.count + 1) == old else {
        throw InputError("\(path) has been edited meanwhile, so it was left alone; run this again")
      }
      let backup = Files.exists(path) ? Files.unusedName("\(path).petdoor-backup-") : nil
      if let backup { try Files.createPrivately(backup) { try $0.write(old) } }
      try Files.replace(path, with: new, mode: 0o644)
      return [backup.map { "Changed \(path); the old one is \($0)." } ?? "Wrote \(path).", afterwards()]
    }
  }

  static func changes(from old: [UInt8], to new: [UInt8]) -> [String] {
    let before = old.textLines
    let after = new.textLines
    let difference = after.difference(from: before)
    return (difference.removals + difference.insertions).map {
      switch $0 {
      case .remove(_, let line, _): "  - \(line.printable)"
      case .insert(_, let line, _): "  + \(line.printable)"
      }
    }
  }
}
