import Glibc
import ShutOutModel

typealias Column = (title: String, count: KeyPath<Tally, Int>)

/// One household, in which every build is tried.
struct Part {
  let name: String
  var habits: Habits = Habits()
  var builds: [Build] = Build.all
  var columns: [Column] = [
    ("shut out", \.nightsShutOut), ("escape", \.nightsWithEscape), ("left open", \.nightsLeftOpen),
    ("strangers", \.strangersIn), ("trapped", \.strangersTrapped),
  ]

  init(_ name: String, _ change: (inout Part) -> Void = { _ in }) {
    self.name = name
    change(&self)
  }

  mutating func addKitten(withInsideReader: Bool) {
    habits.hasKitten = true
    if withInsideReader { builds = builds.map { $0.with(.insideReader) } }
    columns = [
      ("shut out", \.nightsShutOut), ("following", \.escapesByFollowing), ("alone", \.escapesAlone),
      ("outings", \.outings),
    ]
  }
}

let parts: [Part] = [
  Part("kind"),
  Part("harsh") { $0.habits = .harsh },
  Part("alerts") {
    $0.habits.countsAlerts = true
    $0.columns = [5, 4, 3, 2].map { ("priority \($0)", \.alertsByPriority[$0]) } + [("false", \.falseFaults)]
  },
  Part("keep-in") { $0.habits.hasKeepIn = true },
  Part("kitten") { $0.addKitten(withInsideReader: false) },
  Part("kitten-inside-reader") { $0.addKitten(withInsideReader: true) },
  Part("harsh-kitten") {
    $0.habits = .harsh
    $0.addKitten(withInsideReader: false)
  },
  Part("harsh-kitten-inside-reader") {
    $0.habits = .harsh
    $0.addKitten(withInsideReader: true)
  },
  Part("miscounts") { $0.habits.miscounts = 3 },
  Part("one-cat") { $0.habits.cats = 1 },
  Part("four-cats") { $0.habits.cats = 4 },
  Part("upsets") {
    $0.habits.hasUpsets = true
    $0.columns.append(("breakdown", \.nightsShutOutByBreakdown))
  },
]
let names: [String] = parts.map(\.name) + ["random"]
let arguments: [String] = Array(CommandLine.arguments.dropFirst())
let chosen: [String] = arguments.count > 1 ? Array(arguments.dropFirst()) : ["kind", "harsh"]

guard let years = arguments.first.flatMap(Int.init), (1...100_000).contains(years), chosen.allSatisfy(names.contains)
else {
  print("Usage: shut-out-model YEARS [PART...]\nThe parts are \(names.joined(separator: ", ")).")
  exit(64)
}

func cell(_ text: String) -> String { String(repeating: " ", count: max(10 - text.count, 1)) + text }

func figure(_ value: Double) -> String {
  let hundredths = Int((value * 100).rounded())
  return "\(hundredths / 100).\(hundredths % 100 < 10 ? "0" : "")\(hundredths % 100)"
}

/// Returns whether no build was the worse for a sensor.
func report(_ part: Part, years: Int) throws -> Bool {
  let study = try Study(of: part.builds, habits: part.habits, seeds: 0..<years)
  print(part.columns.map { cell($0.title) }.joined() + "  \(part.name): a year, over \(years)")
  for (build, tally) in study.results {
    print(part.columns.map { cell(figure(tally.yearly($0.count))) }.joined() + "  \(build)")
  }
  for pair in study.worseForASensor { print("Violation: \"\(pair.with)\" shuts out more than \"\(pair.without)\"") }
  fflush(nil)
  return study.worseForASensor.isEmpty
}

do {
  let verdicts = try parts.filter { chosen.contains($0.name) }.map { try report($0, years: years) }
  if chosen.contains("random") {
    let households = years * 365 / RandomLife.daysPerHousehold
    print("No promise broken in \(households) random households: \(try RandomLife.run(seeds: 0..<households))")
  }
  exit(verdicts.contains(false) ? 1 : 0)
} catch {
  print("Violation: \(error)")
  exit(1)
}
