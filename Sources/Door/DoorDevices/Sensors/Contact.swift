import DoorConfig
import DoorCore
import LinuxSystem
import Timekeeping

/// A switch on a GPIO line, debounced here because libgpiod 1.6 cannot.
public final class Contact {
  public struct Place: Equatable {
    public let pin: Int
    let chip: String?
    let active: Wiring.Level
    public let pull: GPIOLine.Pull

    /// Pulled away from its active level, so that a cut wire reads as inactive.
    init?(pin: Int?, chip: String?, active: Wiring.Level, bias: Wiring.Bias? = nil) {
      guard let pin else { return nil }
      self.pin = pin
      self.chip = chip
      self.active = active
      pull =
        switch bias ?? (active == .low ? .up : .down) {
        case .up: .up
        case .down: .down
        case .none: .none
        }
    }
  }

  /// Nil while the line cannot be read.
  public private(set) var isActive: Bool?
  public private(set) var problem: Problem?
  private let place: Place
  /// It is believed as soon as it is found active. Only its end is debounced.
  private let isEager: Bool
  private let board: any Board
  private let scheduler: any Scheduler
  private let changed: (Bool?) -> Void
  private lazy var alarm: any Alarm = scheduler.makeAlarm { [weak self] in self?.sample() }
  private var line: (any InputLine)?
  private var firstEdge: Uptime?

  public static let quiet: Span = .milliseconds(20)
  /// A contact that keeps chattering is still heard; the release must act within 100 ms.
  private static let longestWait: Span = .milliseconds(60)

  public init(
    _ place: Place, isEager: Bool = false, on board: any Board, scheduler: any Scheduler,
    changed: @escaping (Bool?) -> Void
  ) {
    self.place = place
    self.isEager = isEager
    self.board = board
    self.scheduler = scheduler
    self.changed = changed
    sample()
  }

  /// Claims a line that was lost, and catches a level whose edge went missing.
  public func tick() { if firstEdge == nil { sample() } }

  private func edge() {
    // A spike on the wire is over before the level can be read.
    if isEager, isActive == false, firstEdge == nil { sample() }
    let first = firstEdge ?? scheduler.now
    firstEdge = first
    alarm.set(min(scheduler.now + Self.quiet, first + Self.longestWait))
  }

  private func sample() {
    firstEdge = nil
    let before = isActive
    let hadProblem = problem != nil
    do {
      let open =
        try line
        ?? board.openInput(place.pin, chip: ChipSearch.gpio(place.chip, on: board), pull: place.pull) { [weak self] in
          self?.edge()
        }
      line = open
      isActive = try open.level() == (place.active == .high)
      problem = nil
    } catch {
      line = nil
      isActive = nil
      problem = explain(error, cause: .gpio)
    }
    if isActive != before || (problem != nil) != hadProblem { changed(isActive) }
  }
}
