import Glibc
import ShutOutModel

guard CommandLine.arguments.count == 2, let years = Int(CommandLine.arguments[1]), (1...100_000).contains(years)
else {
  print("Usage: shut-out-model YEARS")
  exit(64)
}

let runs: [(title: String, change: (inout Habits) -> Void)] = [
  ("Two cats", { _ in }), ("Keep-in evenings", { $0.hasKeepIn = true }),
  ("Three times the miscounts", { $0.miscounts = 3 }), ("One cat", { $0.cats = 1 }),
  ("Four cats", { $0.cats = 4 }), ("Upsets", { $0.hasUpsets = true }),
]

func figure(_ value: Double) -> String {
  let hundredths = Int((value * 100).rounded())
  return "\(hundredths / 100).\(hundredths % 100 < 10 ? "0" : "")\(hundredths % 100)"
}

func report(_ build: Build, _ habits: Habits, _ counts: KeyPath<Tally, Int>...) throws {
  let tally = try Home.live(with: build, habits: habits, seeds: 0..<years)
  print(counts.map { String(("       " + figure(tally.yearly($0))).suffix(8)) }.joined() + "  \(build)")
  fflush(nil)
}

do {
  var withKitten = Habits()
  withKitten.hasKitten = true
  print("An indoor kitten, \(years) years. A year: nights shut out, escapes by following and alone, others' outings")
  for build in Build.all.flatMap({ [$0, $0.with(.insideReader)] }) {
    try report(build, withKitten, \.nightsShutOut, \.escapesByFollowing, \.escapesAlone, \.outings)
  }
  for (title, change) in runs {
    var habits = Habits()
    change(&habits)
    print("\(title), \(years) years. Nights a year: shut out, of which by a breakdown, and left open")
    for build in Build.all { try report(build, habits, \.nightsShutOut, \.nightsShutOutByBreakdown, \.nightsLeftOpen) }
  }
  let households = years * 365 / RandomLife.daysPerHousehold
  print("No promise broken in \(households) random households: \(try RandomLife.run(seeds: 0..<households))")
} catch {
  print("Violation: \(error)")
  exit(1)
}
