import DoorConfig
import DoorProtocol
import DoorText
import LinuxSystem

/// Whether the door can reach its owner, and the owner the door's page.
enum ReachChecks {
  static func alerts(_ delivery: Delivery?) -> Finding {
    guard let delivery else { return .skipped("alerts", until: "petdoord is running") }
    if let problem = delivery.problem {
      return .failure(
        "alerts", problem,
        cure: .advise(
          "These explain a failure, start the service, and show what it says:", "sudo petdoor-notify --test",
          "sudo systemctl enable --now petdoor-notify", "sudo journalctl -u petdoor-notify -n 5"))
    }
    guard delivery.via.isEmpty else { return .good("alerts", "are \(delivery.summary)") }
    return .warning(
      "alerts", "nothing passes them on, so only the journal would hear of a pet that is shut out",
      cure: .advise("See /usr/share/doc/petdoord/guide/phones.md"))
  }

  /// Nil unless it is configured.
  static func web(_ settings: WebSettings) -> Finding? {
    guard let listen = settings.listen else { return nil }
    guard OtherProcesses.commandLine(of: "petdoor-web") == nil else { return .good("web", "petdoor-web is running") }
    return .failure(
      "web", "petdoor-web is not running, so nothing serves the page on port \(listen.port)",
      cure: .run("sudo systemctl enable --now petdoor-web", "sudo journalctl -u petdoor-web -n 5"))
  }
}
