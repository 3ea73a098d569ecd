import DoorCore
import DoorProtocol
import Timekeeping

/// Shared by phones and MQTT, so that a flood can wear out neither the servo nor the SD card.
struct ChangeLimit {
  private var changes: TokenBucket = TokenBucket(burst: 100, thenEvery: .seconds(30))
  private var refusalsLogged: TokenBucket = TokenBucket(burst: 5, thenEvery: .minutes(5))

  mutating func allows(_ command: Command, on door: @autoclosure () -> Door, at now: Uptime) -> Bool {
    // Someone else's flood must not keep a pet out.
    changes.take(at: now) || Self.liftsLock(command, on: door())
  }

  mutating func mayLogRefusal(at now: Uptime) -> Bool { refusalsLogged.take(at: now) }

  private static func liftsLock(_ command: Command, on door: Door) -> Bool {
    if command.verb == .auto {
      return door.manual.position == .locked
        || ((door.keepIn != nil || door.away != nil) && command != .digit(locks: false))
    }
    if command == .endManual(.locked) { return door.manual.position == .locked }
    if command == .endKeepIn { return door.keepIn != nil }
    if command == .endAway { return door.away != nil }
    let isLocked = door.decision?.position == .locked || door.wayInDecision?.position == .locked
    guard case .manual(.unlocked, let until) = command, isLocked else { return false }
    return if case .after(let duration) = until { duration >= .minutes(1) } else { true }
  }
}
