import DoorConfig
import DoorCore
import Glibc

/// Undoes what the kernel keeps doing after the daemon has died.
public func restOutputs(_ wiring: Wiring, rule: LatchRule, keepingHeldRelay: Bool, on board: any Board) throws {
  StatusLight(wiring.led, chip: wiring.gpioChip, on: board).show(.off)
  if rule.driver == .servo {
    guard let channel = try? PWMChannel(wiring.servo, files: board.files), channel.isPulsing else { return }
    try channel.silence()
    usleep(useconds_t(2 * PWMChannel.periodInNanoseconds / 1000))
    try channel.disable()
  } else if !(rule.isHeld && keepingHeldRelay) {
    try Output(pin: wiring.relay.pin, active: wiring.relay.active, chip: wiring.gpioChip, on: board).set(false)
  }
}
