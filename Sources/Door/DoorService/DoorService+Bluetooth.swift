import DoorCore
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
    let answer = pairing.answer(address, code: code, hasOldKeys: hasOldKeys)
    if answer == .deleteOldKeys, let phone = access.phone(with: .pairing(address: address)) {
      access.forget([phone])
      runner.tell(.guestLeft(id: phone.id))
    }
    return answer
  }

  public func paired(_ address: String, name: String?) {
    guard let invitation = pairing.invitation else { return }
    let phone = admit(.pairing(address: address), called: invitation.name ?? name, as: invitation)
    let role = narrator.role(of: phone, in: access)
    pairing.close(Reply(ok: "paired \(phone.label)" + (role.map { " as a \($0)" } ?? "")))
  }

  public func learnName(_ name: String, ofPhone address: String) {
    access.learnName(name, ofPhone: address)
    refresh()
  }
}

/// To whom Bluetooth is open.
extension DoorService {
  var bluetoothAccess: Status.Access {
    !settings.bluetooth.isEnabled ? .off : access.roleOfStrangers(settings.bluetooth) == .unpaired ? .paired : .anyone
  }

  var phoneAccess: Snapshot.Access {
    Snapshot.Access(
      settings: settings.bluetooth, strangers: access.roleOfStrangers(settings.bluetooth),
      phones: access.phones.filter { !$0.isInvited }, isPairing: pairing.isOpen)
  }

  var accessWarning: String? {
    switch bluetoothAccess {
    case .off: return nil
    case .paired: return access.phones.allSatisfy(\.isInvited) ? Status.noPhoneIsPaired : nil
    case .anyone:
      let cure =
        settings.bluetooth.access == .open ? "set bluetooth.access = paired and pair a phone" : "run petdoorctl pair"
      return "anyone in Bluetooth range can lock the door; to end that, \(cure)"
    }
  }
}
