import DoorClient
import DoorProtocol
import DoorText
import Glibc
import LinuxSystem

/// Whether the daemon runs, answers, and starts at boot.
struct ServiceChecks {
  private(set) var status: Status?
  private var silence: (any Error)?
  /// It is the installed service that is meant, and not a daemon on a socket of its own.
  private let isInstalled: Bool

  private static let bootLink: String = "/etc/systemd/system/multi-user.target.wants/petdoord.service"

  init(socket: String) {
    isInstalled = socket == ControlLine.defaultSocket
    do {
      let client = try ControlClient(path: socket)
      status = try client.status()
      // A daemon that has only just started is still registering with BlueZ.
      for _ in 0..<40 where status.map(Self.awaitsBluetooth) == true {
        usleep(250_000)
        status = try client.status()
      }
    } catch {
      status = nil
      silence = error
    }
  }

  private static func awaitsBluetooth(_ status: Status) -> Bool {
    status.access != .off && !status.service.advertising && !status.faults.contains(.bluetooth)
  }

  /// A daemon that cannot be asked may still hold the devices.
  var isAbsent: Bool { (silence as? Unreachable)?.mayBeRunning == false }

  var daemon: Finding {
    let startsAtBoot = isInstalled && Files.exists(Self.bootLink)
    if let status {
      if status.service.simulated { return .good("petdoord", "is running with simulated devices") }
      guard isInstalled, !startsAtBoot else { return .good("petdoord", "is running") }
      return .warning(
        "petdoord", "is running, but will not start after a power cut", cure: .run("sudo systemctl enable petdoord"))
    }
    guard isAbsent else {
      return .failure(
        "petdoord", silence.map { "\($0)" } ?? "",
        cure: .run(Machine.isRoot ? "sudo systemctl restart petdoord" : "sudo petdoorctl doctor"))
    }
    guard startsAtBoot else {
      return .warning(
        "petdoord", "is not running",
        cure: .advise("Set the door up, which also starts it:", "sudo petdoorctl setup")
      )
    }
    return .failure(
      "petdoord", "is not running, though it should start at boot",
      cure: .advise(
        "Mend any other failure, start it, and see what it says:", "sudo systemctl restart petdoord",
        "sudo journalctl -u petdoord -n 20"))
  }
}
