import DoorConfig

/// A GPIO output that is claimed when first set, and again after a failure.
public final class Output {
  private let pin: Int
  private let active: Wiring.Level
  private let chip: String?
  private let board: any Board
  private var line: (any OutputLine)?

  public init(pin: Int, active: Wiring.Level, chip: String?, on board: any Board) {
    self.pin = pin
    self.active = active
    self.chip = chip
    self.board = board
  }

  public func set(_ isActive: Bool) throws {
    let level = isActive == (active == .high)
    do {
      if let line { return try line.set(level) }
      line = try board.openOutput(pin, chip: ChipSearch.gpio(chip, on: board), level: level)
    } catch {
      line = nil
      throw error
    }
  }
}
