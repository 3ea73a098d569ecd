import DoorCore
import DoorProtocol
import Timekeeping

/// Chooses the readings that history keeps: one a minute, and one when the latch arrives, which keeps the chart
/// and a replay true to the minute.
struct Sampler {
  private var due: Uptime = .zero
  private var last: Uptime = .zero
  private var latch: LatchState?

  /// A little short, so that an early tick is not passed over.
  private static let interval: Span = .milliseconds(59_500)

  mutating func sample(of door: Door, at now: Moment) -> Sample? {
    let before = latch
    let state = door.latch.state(door.rules.latch)
    latch = state
    if now.uptime >= due {
      due = now.uptime + Self.interval
    } else if state == before || state == .moving || now.uptime - last < .seconds(1) {
      return nil
    }
    last = now.uptime
    return Sample(
      time: now.wall, light: door.weather.light.value, temperature: door.weather.temperature.value,
      isLocked: door.latch.position == .locked)
  }
}
