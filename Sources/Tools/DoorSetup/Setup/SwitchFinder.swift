import DoorConfig
import DoorDevices
import DoorProtocol
import LinuxSystem
import PlainText

/// Finds by watching which of some pins a switch is on, and which level means that it is active.
struct SwitchFinder {
  struct Candidate: Equatable {
    let pin: Int
    let active: Wiring.Level
  }

  private let bench: Workbench
  private let chip: String
  /// Those that are not active while the switch is at rest.
  private var candidates: [Candidate] = []

  /// The switch must be at rest.
  init(pins: [Int], chip: String?, on bench: Workbench) throws {
    self.bench = bench
    self.chip = try bench.explainingFailure { try ChipSearch.gpio(chip, on: bench.board) }
    candidates = try pins.flatMap { pin in Wiring.Level.allCases.map { Candidate(pin: pin, active: $0) } }
      .filter { try !isActive($0) }
  }

  /// It has to become active and come to rest again. A motion sensor that was still active at the start would otherwise be
  /// taken the wrong way round.
  func find(when action: (text: String, event: WorldEvent), undoneBy undoing: (text: String, event: WorldEvent)) throws
    -> Candidate
  {
    try bench.request(action.text, simulatedBy: action.event)
    let seen = try bench.wait { try candidates.first { try isActive($0) && isActive($0) } }
    guard let seen else {
      throw InputError("nothing changed; the switch must be open at rest, and join its pin to ground or to 3.3 V")
    }
    try bench.request("Seen. \(undoing.text)", simulatedBy: undoing.event)
    guard try bench.wait(for: { try isActive(seen) ? nil : true }) != nil else {
      throw InputError("it did not come to rest again, so it may not have been at rest when this began")
    }
    return seen
  }

  /// With the pull that the door would use, which is away from the active level.
  private func isActive(_ candidate: Candidate) throws -> Bool {
    try bench.explainingFailure {
      let line = try bench.board.openInput(candidate.pin, chip: chip, pull: candidate.active == .low ? .up : .down) {}
      // A long wire takes a moment to follow the pull.
      try bench.loop.run(for: .milliseconds(5))
      return try line.level() == (candidate.active == .high)
    }
  }
}
