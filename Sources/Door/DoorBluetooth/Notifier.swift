import DoorProtocol
import Timekeeping

/// Sends notifications. BlueZ gives each to every subscriber, so while one may be an eavesdropper, all have to wait.
final class Notifier {
  private let links: LinkGuard
  private let scheduler: any Scheduler
  private var withheld: [(uuid: String, bytes: [UInt8])] = []
  private lazy var retry: any Alarm = scheduler.makeAlarm { [weak self] in self?.sendWithheld() }

  private static let mostWithheld: Int = 256

  init(links: LinkGuard, scheduler: any Scheduler) {
    self.links = links
    self.scheduler = scheduler
  }

  func notify(_ uuid: String, _ bytes: [UInt8]) {
    if withheld.count < Self.mostWithheld { withheld.append((uuid, bytes)) }
    sendWithheld()
  }

  func reset() { withheld = [] }

  private func sendWithheld() {
    guard !withheld.isEmpty else { return }
    switch links.audience {
    // Nothing announces that a link has been encrypted, so this has to look again.
    case .inDoubt: return retry.set(scheduler.now + .milliseconds(100))
    case .trusted: for (uuid, bytes) in withheld { links.peripheral?.notify(uuid, bytes) }
    case .nobody: break
    }
    withheld = []
  }
}
