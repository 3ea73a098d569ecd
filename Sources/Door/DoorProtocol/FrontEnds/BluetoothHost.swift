/// The door, as the Bluetooth front end sees it.
public protocol BluetoothHost: CommandHandler {
  // These three may be called while a snapshot is being shown, so none of them makes another at once.
  func bluetoothChanged(_ state: BluetoothState)
  func record(_ entry: LogEntry)
  /// The pairing window is open, and BlueZ has taken the changes that it needs.
  func pairingIsReady()

  /// A device has begun to pair, and would have to type this code.
  func pairingBegan(by address: String, code: Int, hasOldKeys: Bool) -> PairingAnswer
  /// A device that was shown a code has typed it.
  func paired(_ address: String, name: String?)
  func learnName(_ name: String, ofPhone address: String)
}

public enum PairingAnswer: Sendable {
  case codeIsShown
  /// BlueZ gives no sign when new keys replace old ones, so the old must go first.
  case deleteOldKeys
  case refused
}

public struct BluetoothState: Equatable, Sendable {
  public let problem: String?
  public let isAdvertising: Bool
  public let hasListeners: Bool

  public init(problem: String? = nil, isAdvertising: Bool = false, hasListeners: Bool = false) {
    self.problem = problem
    self.isAdvertising = isAdvertising
    self.hasListeners = hasListeners
  }
}
