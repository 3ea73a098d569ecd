import DoorProtocol
import PlainText
import Timekeeping

/// The text of `doctor --report`. It is meant to be published, so a value is shown only if it is known to be harmless.
struct BugReport {
  var facts: [(name: String, value: String?)]
  var bootLines: [String]
  /// Those that differ from the defaults.
  var settings: [(key: String, value: String)]
  var findings: [Finding]
  /// Oldest first; nil if the daemon could not be asked.
  var events: [EventReport]?
  var now: WallTime

  private static let harmlessSections: Set<String> = [
    "light", "temperature", "latch", "gpio", "flap", "rfid", "outside", "release", "button", "led",
  ]
  private static let harmlessKeys: Set<String> = [
    "curfew.window", "bluetooth.enabled", "bluetooth.access", "bluetooth.bthome", "mqtt.tls", "mqtt.allow_unlock",
  ]
  private static let hidden: String = "(hidden)"
  private static let mostFaults: Int = 20

  var lines: [String] {
    let parts: [(String, [String])] = [
      ("Boot settings", bootLines), ("Settings that differ from the defaults", settings.map(line)),
      ("Checks", findings.map(line)), ("Faults in the last 7 days", faults ?? ["not known: petdoord does not answer"]),
    ]
    var all: [String] = facts.map { "\($0.name):".padded(to: 10) + ($0.value ?? "not known") }
    for (title, lines) in parts {
      let shown: [String] = lines.isEmpty ? ["none"] : lines
      all += ["", "\(title):"]
      all += shown.map { "  \($0)" }
    }
    return all.map {
      $0.printable.split(separator: " ", omittingEmptySubsequences: false).map(Self.scrub).joined(separator: " ")
    }
  }

  private func line(key: String, value: String) -> String {
    let isHarmless = Self.harmlessKeys.contains(key) || Self.harmlessSections.contains(String(key.prefix { $0 != "." }))
    return "\(key) = \(isHarmless ? value : Self.hidden)"
  }

  private func line(for finding: Finding) -> String {
    // A mistake in the config is quoted, and could be a password. The door's name could be an address, and
    // the checks of pets name them.
    let isPrivate =
      ["config", "way in", "indoor"].contains(finding.subject)
      || (finding.subject == "advertising" && finding.level == .good)
    return (finding.level.rawValue.padded(to: 6) + finding.subject.padded(to: 13) + (isPrivate ? "" : finding.text))
      .trimmed
  }

  /// Ages, because a local time would give the time zone away.
  private var faults: [String]? {
    events?.filter { $0.kind == .fault || $0.kind == .recovery }.suffix(Self.mostFaults).map { event in
      let age = Self.time(of: event).map { max(now - $0, .zero).roundedDown(to: .seconds(1)).spoken } ?? "some time"
      return "\(age) ago: " + (event.kind == .fault && event.fault == .config ? "Fault: config" : event.text)
    }
  }

  private static func time(of event: EventReport) -> WallTime? {
    let numbers = event.time.split { !$0.isNumber }.compactMap { Int($0) }
    guard numbers.count == 8, let day = Day(year: numbers[0], month: numbers[1], day: numbers[2]) else { return nil }
    let offset = Span.hours(numbers[6]) + .minutes(numbers[7])
    let local = Span.days(day.number) + .hours(numbers[3]) + .minutes(numbers[4]) + .seconds(numbers[5])
    return WallTime(sinceEpoch: event.time.contains("+") ? local - offset : local + offset)
  }

  /// Hides Bluetooth addresses, serial numbers, tags, and paths that could hold a user's name.
  private static func scrub(_ word: Substring) -> String {
    let runs = word.split { !$0.isHexDigit && $0 != ":" }
    let isNumber = runs.contains { $0.count(where: \.isHexDigit) >= 10 }
    let folders = word.split(separator: "/").dropLast()
    return isNumber || folders.contains { ["home", "by-id", "media"].contains($0) } ? hidden : String(word)
  }
}
