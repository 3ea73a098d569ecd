import Glibc
import LinuxSystem
import Testing
import Timekeeping

/// Alarms that are set while input is being handled, which the loop treats apart so that the latch moves sooner.
@Suite final class EventLoopTests {
  let loop: EventLoop
  var rung: [String] = []

  init() throws { loop = try EventLoop() }

  func alarm(_ name: String) -> any Alarm { loop.makeAlarm { [unowned self] in rung.append(name) } }

  /// Runs `action` as the handler of one byte of input, and then lets the loop turn for a while.
  func onInput(_ action: @escaping () -> Void) throws {
    var ends: [Int32] = [0, 0]
    try attempt("make", "a pipe") { pipe(&ends) }
    let (input, output) = (Descriptor(owning: ends[0], name: "pipe"), Descriptor(owning: ends[1], name: "pipe"))
    try output.write([1])
    let watch = try Watch(input, on: loop) { [unowned self] _ in
      _ = try? input.read(upTo: 1)
      // On a busy machine, an alarm that was set earlier may have rung already.
      rung = []
      action()
      rung.append("input")
    }
    try withExtendedLifetime((watch, output)) {
      // In several turns, because a busy machine can use up the time of one before anything has happened.
      for _ in 0..<5 { try loop.run(for: .milliseconds(20)) }
    }
  }

  @Test func oneThatIsDueRingsOnceAfterTheInputAndBeforeALaterOne() throws {
    let (due, later) = (alarm("due"), alarm("later"))
    due.set(loop.now + .milliseconds(30))
    try onInput { [loop] in
      due.set(loop.now)
      due.set(loop.now)
      later.set(loop.now + .milliseconds(10))
    }
    #expect(rung == ["input", "due", "later"])
  }

  @Test func oneThatIsCancelledOrDroppedStaysSilent() throws {
    let cancelled = alarm("cancelled")
    cancelled.set(loop.now + .milliseconds(30))
    try onInput { [unowned self] in
      cancelled.set(loop.now)
      cancelled.set(nil)
      alarm("dropped").set(loop.now)
    }
    #expect(rung == ["input"])
  }

  @Test func oneThatSetsItselfAgainRingsAgain() throws {
    var again: (any Alarm)?
    again = loop.makeAlarm { [unowned self] in
      if !rung.contains("again") { again?.set(loop.now + .milliseconds(10)) }
      rung.append("again")
    }
    defer { again = nil }
    try onInput { [loop] in again?.set(loop.now) }
    #expect(rung == ["input", "again", "again"])
  }
}
