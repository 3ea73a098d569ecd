import Glibc
import ShutOutModel

guard CommandLine.arguments.count == 2, let years = Int(CommandLine.arguments[1]), (1...100_000).contains(years)
else {
  print("Usage: shut-out-model YEARS")
  exit(64)
}

let runs: [(title: String, change: (inout Habits) -> Void)] = [
  ("Two cats", { _ in }), ("Three times the miscounts", { $0.miscounts = 3 }), ("One cat", { $0.cats = 1 }),
  ("Four cats", { $0.cats = 4 }), ("Upsets", { $0.hasUpsets = true }),
]

func figure(_ value: Double) -> String {
  let hundredths = Int((value * 100).rounded())
  return "\(hundredths / 100).\(hundredths % 100 < 10 ? "0" : "")\(hundredths % 100)"
}

do {
  for (title, change) in runs {
    var habits = Habits()
    change(&habits)
    print("\(title), \(years) years. Nights a year: shut out, of which by a breakdown, and left open")
    for build in Build.all {
      let tally = try Home.live(with: build, habits: habits, seeds: 0..<years)
      let figures = [\Tally.nightsShutOut, \.nightsShutOutByBreakdown, \.nightsLeftOpen].map(tally.yearly)
      print(figures.map { String(("       " + figure($0)).suffix(8)) }.joined() + "  \(build)")
      fflush(nil)
    }
  }
  let households = years * 365 / RandomLife.daysPerHousehold
  print("No promise broken in \(households) random households: \(try RandomLife.run(seeds: 0..<households))")
} catch {
  print("Violation: \(error)")
  exit(1)
}
