import DoorProtocol
import Timekeeping

extension DoorService: BluetoothHost {
  public func bluetoothChanged(_ state: BluetoothState) {
    guard state != bluetooth else { return }
    bluetooth = state
    refreshSoon()
  }

  public func record(_ entry: LogEntry) { log.add(entry) }
  public func pairingIsReady() { pairing.invite() }

  public func pairingBegan(by address: String, code: Int, hasOldKeys: Bool) -> PairingAnswer {
    pairing.answer(address, code: code, hasOldKeys: hasOldKeys)
  }

  public func paired(_ address: String, name: String?) {
    pairing.add(Phone(address: address, name: name, pairedAt: runner.now.wall))
  }

  public func learnName(_ name: String, ofPhone address: String) { pairing.learnName(name, ofPhone: address) }
}

/// Who may use the door over Bluetooth.
extension DoorService {
  var strangers: StrangerRights { StrangerRights(settings.bluetooth.access, hasEverPaired: store.state.hasEverPaired) }
  var access: Status.Access { !settings.bluetooth.isEnabled ? .off : strangers == .nothing ? .paired : .anyone }

  var phoneAccess: Snapshot.Access {
    Snapshot.Access(
      settings: settings.bluetooth, strangers: strangers, phones: store.state.phones, isPairing: pairing.isOpen)
  }

  var accessWarning: String? {
    guard access == .anyone else { return nil }
    let cure = strangers == .full ? "set bluetooth.access = guarded and pair a phone" : "run petdoorctl pair"
    return "anyone in Bluetooth range can lock the door; to end that, \(cure)"
  }
}
