import CSystemd
import Glibc
import Timekeeping

/// Writes lines to the journal under systemd, and otherwise to standard error. Either can stall, so a
/// worker does it.
public final class Journal {
  private let worker: any Worker
  private let isNative: Bool = Journal.standardErrorIsJournal
  private var waiting: Int = 0
  private var dropped: Int = 0

  private static let mostWaiting: Int = 256

  public init(scheduler: any Scheduler) { worker = scheduler.makeWorker(name: "journal") }

  public func write(_ message: String, priority: Int, fields: [String: String] = [:]) {
    guard waiting < Self.mostWaiting else {
      dropped += 1
      return
    }
    waiting += 1
    worker.run(
      { [isNative] in
        guard isNative else { return Descriptor.standardError.say(message) }
        let known = ["MESSAGE=\(message)", "PRIORITY=\(priority)", "SYSLOG_IDENTIFIER=\(Process.name)"]
        Self.send(known + fields.map { "\($0.key)=\($0.value)" })
      },
      then: { [self] in
        waiting -= 1
        guard waiting == 0, dropped > 0 else { return }
        write("\(dropped) lines were lost while the log was not taking any", priority: 4)
        dropped = 0
      })
  }

  public func whenWritten(_ action: @escaping () -> Void) { worker.run({}, then: action) }

  private static func send(_ fields: [String]) {
    let parts = fields.map { iovec(iov_base: strdup($0), iov_len: strlen($0)) }
    sd_journal_sendv(parts, Int32(parts.count))
    for part in parts { free(part.iov_base) }
  }

  private static var standardErrorIsJournal: Bool {
    var facts = stat()
    return fstat(2, &facts) == 0 && Process.variable("JOURNAL_STREAM") == "\(facts.st_dev):\(facts.st_ino)"
  }
}
