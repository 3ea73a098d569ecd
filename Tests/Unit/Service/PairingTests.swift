import DoorProtocol
import DoorText
import Testing
import Timekeeping

struct PairingTests {
  let door = try! RunningDoor()

  @Test func aPhoneIsInvitedOnceBluetoothIsReadyAndIsStoredBeforeTheOwnerIsTold() throws {
    let owner = try door.begin("pair")
    #expect(owner.lines.isEmpty && door.snapshot?.access.isPairing == true)
    door.service.pairingIsReady()
    #expect(door.service.pairingBegan(by: "AA", code: 42, hasOldKeys: false) == .codeIsShown)
    #expect(owner.lines.first?.hasPrefix("Within two minutes") == true && owner.lines.last == "Code: 000042")
    door.service.paired("AA", name: "Ann's")
    #expect(
      owner.reply == nil && door.snapshot?.access.isPairing == false && door.snapshot?.access.strangers == .unpaired)
    door.time.run(for: .zero)
    #expect(owner.reply?.summary == "paired AA (Ann's)" && door.stored.access.phones.map(\.address) == ["AA"])
  }

  @Test(arguments: ["two minutes", "cancelled", "guessing"]) func aClosedWindowTakesNobody(cause: String) throws {
    let owner = try door.begin("pair")
    door.time.run(for: .seconds(119))
    #expect(try owner.reply == nil && door.begin("pair").reply?.summary == "a pairing window is open already")
    if cause == "two minutes" { door.time.run(for: .seconds(1)) }
    if cause == "cancelled" { door.service.clientLeft(owner) }
    if cause == "guessing" {
      for code in 0...5 { _ = door.service.pairingBegan(by: "BB", code: code, hasOldKeys: false) }
    }
    #expect(owner.reply?.summary.contains(cause) == true)
    #expect(door.service.pairingBegan(by: "AA", code: 1, hasOldKeys: false) == .refused)
    door.service.paired("AA", name: nil)
    #expect(try door.ask("phones").lines == ["No phone is paired."])
  }

  @Test func aPhoneWithOldKeysHasToPairAfresh() throws {
    try door.pair("AA")
    try door.begin("pair")
    #expect(door.service.pairingBegan(by: "AA", code: 1, hasOldKeys: true) == .deleteOldKeys)
    #expect(door.snapshot?.access.phones == [] && door.snapshot?.access.strangers == .unpaired)
  }

  @Test func forgettingTheLastPhoneDoesNotOpenTheDoor() throws {
    try door.pair("AA")
    #expect(try door.ask("forget BB").outcome == .failed && door.ask("forget aa").outcome == .done)
    #expect(try door.outputs.contains(.phonesForgotten(["AA"])) && door.status.access == .paired)
  }

  @Test func thereIsNoWindowWithoutBluetoothOrRoom() throws {
    #expect(try RunningDoor("[bluetooth]\nenabled = no").ask("pair").summary == "Bluetooth is off in the config")
    for number in 0..<32 { try door.pair("\(number)") }
    #expect(try door.ask("pair").summary == "32 phones are paired; forget one first")
    door.service.bluetoothChanged(BluetoothState(problem: "no adapter"))
    #expect(try door.ask("pair").summary == "Bluetooth is not working: no adapter")
  }
}
