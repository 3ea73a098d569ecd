import DoorClient
import DoorProtocol
import LinuxSystem

/// Asks the daemon for an invitation, and shows it. The daemon has no network, so the Pi's address is filled in here.
public func invite(_ line: String, through client: ControlClient) throws -> ExitStatus {
  try client.run(line) { lines in
    for case .output(let given) in lines { try Terminal.show(codeFor: withOwnAddress(given)) }
    showNotes(in: lines)
  }
}
