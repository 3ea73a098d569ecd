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
    pairing.answer(address, code: code, hasOldKeys: hasOldKeys)
  }

  public func paired(_ address: String, name: String?) {
    guard let invitation = pairing.invitation else { return }
    let phone = Phone(address: address, name: invitation.name ?? name, pairedAt: runner.now.wall)
    admit(phone, as: invitation)
    pairing.close(Reply(ok: "paired \(phone.label)" + (narrator.role(of: phone).map { " as a \($0)" } ?? "")))
  }

  public func learnName(_ name: String, ofPhone address: String) { pairing.learnName(name, ofPhone: address) }
}

/// Which phones may use the door.
extension DoorService {
  var strangers: StrangerRights { StrangerRights(settings.bluetooth.access, hasEverPaired: store.state.hasEverPaired) }
  var access: Status.Access { !settings.bluetooth.isEnabled ? .off : strangers == .nothing ? .paired : .anyone }

  var phoneAccess: Snapshot.Access {
    Snapshot.Access(
      settings: settings.bluetooth, strangers: strangers, phones: store.state.phones.filter { !$0.isInvited },
      isPairing: pairing.isOpen)
  }

  func admit(_ phone: Phone, as invitation: Invitation) {
    var phone = phone
    phone.isGuest = invitation.isGuest ? true : nil
    // The door hears first, because a guest's phone that it does not know of is dropped.
    runner.tell(.guest(id: phone.address, invitation.isGuest ? Term(length: invitation.length) : nil)) {
      pairing.keep(phone)
    }
  }

  /// Ends the connections of phones that have lost their access.
  func sendAway(_ phones: [Phone]) {
    output(.phonesForgotten(phones.filter { !$0.isInvited }.map(\.address)))
    watchers.dismiss(where: isRevoked, saying: Self.wrongToken)
  }

  func dropGuestsWhoseTimeIsUp() {
    let gone = store.state.phones.filter { $0.isGuest == true && runner.door.guests.access[$0.address] == nil }
    guard !gone.isEmpty else { return }
    store.remember(phones: store.state.phones.filter { !gone.contains($0) })
    sendAway(gone)
    log.add(
      gone.map { LogEntry(.bluetooth, "Guest access has ended for \($0.label)", priority: .notice, origin: "timer") })
  }

  var accessWarning: String? {
    guard access == .anyone else { return nil }
    let cure = strangers == .full ? "set bluetooth.access = guarded and pair a phone" : "run petdoorctl pair"
    return "anyone in Bluetooth range can lock the door; to end that, \(cure)"
  }
}
