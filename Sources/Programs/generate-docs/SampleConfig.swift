import DoorConfig
import DoorCore
import DoorProtocol
import PlainText

/// etc/petdoor.conf, in which every key is a comment.
enum SampleConfig {
  static var lines: [String] {
    var lines = [
      "# petdoord's settings. Every key is optional; the values shown are the defaults,",
      "# which drive the reference wiring. petdoor.conf(5) explains each key.", "#",
      "# Check a change:  petdoord --check-config", "# Apply it:        sudo systemctl reload petdoord",
    ]
    lines += Section.referenceDoor.flatMap { section($0, heading: "[\($0.name)]", defaults: Settings()) }
    lines += ["", "# The rest is off until it is set. These values are examples."]
    lines += Section.additions.flatMap { section($0, heading: "[\($0.name)]", defaults: Settings()) }
    return lines + section(.pet, heading: "# [pet Mia]", defaults: Pet(name: "Mia"))
  }

  private static func section<Owner>(_ section: Section<Owner>, heading: String, defaults: Owner) -> [String] {
    let entries = section.keys.map { key in
      let entry = "# \(key.shortName) = \(key.example ?? key.show(defaults))".padded(to: 26)
      guard case .words(let words) = key.accepted else { return "\(entry) # \(key.help)" }
      return "\(entry) # \(key.help) (\(words.listed("or")))"
    }
    return [""] + (section.about.map { ["# \($0)"] } ?? []) + [heading] + entries
  }
}
