import Explorer
import Glibc

let arguments = CommandLine.arguments.dropFirst()
let keepsGoing = arguments.contains("--keep-going")
let numbers = arguments.filter { $0 != "--keep-going" }.map { Int($0) ?? -1 }
guard numbers.count <= 2, numbers.allSatisfy({ (0...1_000_000_000).contains($0) }), numbers.first != 0 else {
  print("Usage: explore [--keep-going] [LIVES [FIRST_SEED]]")
  exit(64)
}
let lives = numbers.first ?? 5000
let firstSeed = numbers.count > 1 ? numbers[1] : 0

var exploration = Exploration()
var kinds: Set<Set<String>> = []
var breaches: [Clause: [Int]] = [:]
for seed in firstSeed..<firstSeed + lives {
  do {
    guard let clause = try exploration.live(seed: seed) else { continue }
    if let find = try exploration.shrink(seed: seed), kinds.insert(find.kind).inserted { print(find) }
    fflush(nil)
    breaches[clause, default: []].append(seed)
  } catch {
    print("Life \(seed) could not be lived: \(error)")
    exit(70)
  }
  if !keepsGoing { break }
}

let coverage = exploration.coverage
print(
  "\(coverage.lives) lives, with \(coverage.time.seconds / 3600) hours, \(coverage.passages) passages and",
  "\(coverage.crashes) crashes. Times checked, and lives that broke it:")
for clause in Clause.allCases {
  let seeds = breaches[clause] ?? []
  let figures = [coverage.clauses[clause] ?? 0, seeds.count].map { ("        " + String($0)).suffix(8) }
  let examples = seeds.isEmpty ? "" : " (\(seeds.prefix(12).map(String.init).joined(separator: " ")))"
  print(figures.joined() + "  \(clause.rawValue)\(examples)")
}
exit(breaches.isEmpty ? 0 : 1)
