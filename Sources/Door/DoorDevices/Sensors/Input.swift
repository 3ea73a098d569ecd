import DoorConfig
import DoorCore

/// The switches that a door can have.
public enum Input: CaseIterable {
  /// Active while the bolt is drawn back.
  case bolt, entryBolt
  case outward, inward, outside, release, button

  public var fault: Fault {
    switch self {
    case .bolt: .latch
    case .entryBolt: .entryLatch
    case .outward, .inward: .flap
    case .outside: .outside
    case .release: .release
    case .button: .button
    }
  }

  /// Nil if it is not fitted.
  public func place(in wiring: Wiring) -> Contact.Place? {
    let chip = wiring.gpioChip
    let reed = wiring.boltSwitch
    return switch self {
    case .bolt: Contact.Place(pin: reed.pin, chip: chip, active: reed.open, bias: reed.bias)
    case .entryBolt: wiring.entry.isFitted ? Input.bolt.place(in: wiring.ofEntryLatch) : nil
    case .outward: Contact.Place(pin: wiring.flap.outPin, chip: chip, active: wiring.flap.active)
    case .inward: Contact.Place(pin: wiring.flap.inPin, chip: chip, active: wiring.flap.active)
    case .outside: Contact.Place(pin: wiring.outside.pin, chip: chip, active: wiring.outside.active)
    case .release: Contact.Place(pin: wiring.release.pin, chip: chip, active: wiring.release.active)
    case .button: Contact.Place(pin: wiring.button.pin, chip: chip, active: wiring.button.active)
    }
  }
}
