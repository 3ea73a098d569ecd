import DoorConfig
import DoorCore

/// What the three-colour LED shows.
public enum Signal: Equatable, Sendable {
  case off, unlocked, locked, waitingForPet, fault, pairing

  public init(_ door: Door, hasProblem: Bool, isPairing: Bool) {
    self =
      if isPairing { .pairing } else if hasProblem { .fault } else if door.decision?.reason == .petOutside {
        .waitingForPet
      } else { door.latch.position == .locked ? .locked : .unlocked }
  }

  var colour: (red: Bool, green: Bool, blue: Bool) {
    switch self {
    case .off: (false, false, false)
    case .unlocked: (false, true, false)
    case .locked: (true, false, false)
    case .waitingForPet: (true, true, false)
    case .fault: (true, false, true)
    case .pairing: (false, false, true)
    }
  }
}

final class StatusLight {
  private(set) var problem: Problem?
  private let outputs: [Output?]
  private var shown: Signal?

  init(_ wiring: Wiring.LED, chip: String?, on board: any Board) {
    outputs = [wiring.redPin, wiring.greenPin, wiring.bluePin].map { pin in
      pin.map { Output(pin: $0, active: wiring.active, chip: chip, on: board) }
    }
  }

  /// An LED left burning would claim to know something.
  deinit { show(.off) }

  func tick() {
    guard problem != nil, let signal = shown else { return }
    shown = nil
    show(signal)
  }

  func show(_ signal: Signal) {
    guard signal != shown else { return }
    shown = signal
    problem = nil
    let (red, green, blue) = signal.colour
    for (output, isLit) in zip(outputs, [red, green, blue]) {
      do { try output?.set(isLit) } catch { problem = explain(error, cause: .gpio) }
    }
  }
}
