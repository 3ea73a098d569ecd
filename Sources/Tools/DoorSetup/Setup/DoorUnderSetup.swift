import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import LinuxSystem

/// The daemon and the other services, as far as they run while `setup` does.
final class DoorUnderSetup {
  let socket: String
  let isSimulated: Bool
  /// The file that the door reads.
  let configPath: String
  /// False when `setup` has been given some other file.
  private(set) var readsTheConfig: Bool = true

  init(socket: String) throws {
    self.socket = socket
    let service = try ControlClient.ifRunning(at: socket)?.status().service
    isSimulated = service?.simulated == true
    configPath = service?.config ?? ConfigFile.defaultPath
  }

  func use(_ config: SettingsFile) {
    readsTheConfig = config.path == configPath || Files.resolve(config.path) ?? "" == Files.resolve(configPath)
  }

  /// A new connection each time, because the owner may take long over a question. Nil while the door is not running.
  var client: ControlClient? { get throws { try ControlClient.ifRunning(at: socket) } }

  /// A real door that runs has been set up before, by hand if not by `setup`.
  var isInUse: Bool { !isSimulated && (try? client) != nil }

  /// The door under systemd, rather than one that was started by hand.
  var isInstalled: Bool { socket == ControlLine.defaultSocket && !isSimulated }

  func reload(after changes: [Setting] = []) throws {
    guard readsTheConfig, let client = try client else { return }
    try client.expect("reload")
    try client.dropOverrides(of: changes)
  }

  /// Starts it now and at every boot, with the settings as they are now.
  func start(_ service: String) throws {
    guard isInstalled else { return }
    guard OtherProcesses.run("systemctl", "--quiet", "enable", service),
      OtherProcesses.run("systemctl", "--quiet", "reload-or-restart", service)
    else { throw Failure(.failed, "\(service) did not start; see why with: sudo journalctl -u \(service) -n 20") }
  }

  /// Returns false if that has not come about within a quarter of a minute.
  func wait(until isSo: (Status) -> Bool) -> Bool {
    (0..<75).contains { _ in
      if let status = try? client?.status(), isSo(status) { return true }
      usleep(200_000)
      return false
    }
  }
}
