import DoorCore
import DoorSimulator
import Timekeeping

/// The state file of a `VirtualDoor`. A write takes time, so a crash can lose it.
struct VirtualDisk: VirtualDoor.Disk {
  /// It takes no writes.
  var isFull: Bool = false
  private let writeTime: Span
  private var stored: Memory = Memory()
  private var underWay: (memory: Memory, doneAt: Uptime)?

  init(writeTime: Span) { self.writeTime = writeTime }

  mutating func write(_ memory: Memory, at now: Uptime) {
    stored = contents(at: now, flushing: nil)
    if isFull || memory == stored {
      underWay = nil
    } else if memory != underWay?.memory {
      underWay = (memory, now + writeTime)
    }
  }

  func contents(at now: Uptime, flushing last: Memory?) -> Memory {
    if let last, !isFull { return last }
    return underWay.flatMap { now >= $0.doneAt ? $0.memory : nil } ?? stored
  }
}
