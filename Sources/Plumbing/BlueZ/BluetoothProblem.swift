import DBus

/// Why a peripheral is not on the air.
public enum BluetoothProblem: Equatable, CustomStringConvertible {
  case noBus(String)
  case notRunning
  case silent
  /// With the name or address that was asked for.
  case noAdapter(String?)
  case noLowEnergy
  case refused(String)

  public var description: String {
    switch self {
    case .noBus(let cause): "there is no system bus: \(cause)"
    case .notRunning: "bluetoothd is not running; try: systemctl start bluetooth"
    case .silent: "bluetoothd does not answer"
    case .noAdapter(let wanted): "there is no Bluetooth adapter" + (wanted.map { " \($0)" } ?? "")
    case .noLowEnergy: "the adapter has no Bluetooth LE"
    case .refused(let text): text
    }
  }
}

extension BusError {
  static let rejected: BusError = BusError("org.bluez.Error.Rejected", "not now")
  static let notAuthorized: BusError = BusError("org.bluez.Error.NotAuthorized", "not a paired phone")

  var isBusy: Bool { name == "org.bluez.Error.Busy" }
  var isAlreadyDone: Bool { name == "org.bluez.Error.AlreadyExists" }
  var isGeneralFailure: Bool { name == "org.bluez.Error.Failed" }
}
