import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem

/// `--test`. Only the running service shows that alerts get through: it has the settings in force, and its own sandbox.
func sendTest(with path: String, socket: String, stateDirectory: String) throws -> ExitStatus {
  // The service's user reaches the socket and the config only inside its unit.
  let door = try? ControlClient(path: socket)
  let file = Result { try ConfigFile.load(path).file.settings }
  // Root could read and run what the service cannot.
  if path == ConfigFile.defaultPath { try Process.giveUpRoot(for: "petdoor-notify") }
  let status = try? door?.status()
  let isItsConfig = [path, Files.resolve(path)].contains(status?.service.config ?? "")
  guard let door, isItsConfig, status?.alerts.problem != Delivery.notRunning else {
    return try sendWithoutService(to: checked(file.get(), from: path), isInstalled: path == ConfigFile.defaultPath)
  }
  let test = Result { try printLines(door.expect("alerts test")) }
  // A mistake in the file comes first, since it may be why the test failed.
  let wanted = try file.get()
  _ = try checked(wanted, from: path)
  try test.get()
  let inForce = try? ConfigFile.load(lastGoodConfig(in: stateDirectory)).file.settings
  guard inForce.map({ $0.notify == wanted.notify }) ?? true else {
    throw Failure(
      .failed,
      "that was with earlier settings than those in \(path); run sudo systemctl reload petdoord, and test again")
  }
  return .done
}

private func checked(_ settings: Settings, from path: String) throws -> Destinations {
  do {
    return try destinations(in: settings)
  } catch let off as SwitchedOff {
    throw off.asError(in: path)
  }
}

private func sendWithoutService(to destinations: Destinations, isInstalled: Bool) throws -> ExitStatus {
  let reply = Reply(destinations.trials.map { $0() })
  try printLines(reply.lines)
  guard reply.outcome == .done else { throw Failure(.failed, reply.summary) }
  let warning = "no running service has these settings, so the test was sent without it"
  guard !isInstalled else {
    throw Failure(
      .failed, "\(warning), and alerts will not be; run: sudo systemctl enable --now petdoord petdoor-notify")
  }
  Descriptor.standardError.say("petdoor-notify: \(warning)")
  return .done
}
