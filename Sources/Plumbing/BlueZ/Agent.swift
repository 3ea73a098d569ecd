/// What bluetoothd needs to know of our pairing agent.
enum Agent {
  /// What the Pi claims to have, which decides how a pairing is checked.
  enum Capability: String {
    /// The phone must type our code. bluetoothd only shows it to us and waits for no answer, so this cannot be refused.
    case showsCode = "DisplayOnly"
    /// We would have to type the phone's code. bluetoothd waits for that, so it can be refused, and there is no code
    /// to guess. Turning `Pairable` off is not enough: that stops only pairings that bond.
    case asksForCode = "KeyboardOnly"
  }

  static let manager: String = "org.bluez.AgentManager1"
  static let path: String = "/peripheral/agent"
  /// The calls that mean that a device has begun to pair.
  static let pairingRequests: Set<String> = [
    "DisplayPasskey", "DisplayPinCode", "RequestPasskey", "RequestPinCode", "RequestConfirmation",
    "RequestAuthorization",
  ]
}
