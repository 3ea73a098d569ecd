import Timekeeping

extension Door {
  /// The latches, as the doorway needs to know of them.
  var bolt: Doorway.Bolt {
    let isConfirmed = !latch.isJammed && !latch.isOpening && (latch.sensed != nil || !rules.latch.hasSwitch)
    let isOpenForCaller = decision?.reason == .letIn && reasonToLock != nil
    let isOpenAnyway = !isOpenForCaller || wayOut.position == .unlocked || waitsForAPet
    let wayOutIsOpen = decision?.position == .unlocked && isOpenAnyway
    let entryIsOpenForCaller = entry?.decision?.reason == .letIn
    let mayPass = latch.position != .locked || (decision?.reason == .indoorPet && !petsThatCanAskOut.isEmpty)
    return Doorway.Bolt(
      seemsLocked: latch.position == .locked, isSurelyLocked: latch.position == .locked && isConfirmed,
      seemsToBarWayIn: wayInLatch?.position == .locked,
      openingSince: (entry?.latch ?? latch).isOpening ? (entry == nil ? decidedAt.uptime : nil) ?? .zero : nil,
      isOpenForCaller: isOpenForCaller || entryIsOpenForCaller,
      isOpenOnlyForCaller: entry == nil ? isOpenForCaller && !wayOutIsOpen : entryIsOpenForCaller && !waitsForAPet,
      wayOutIsOpen: wayOutIsOpen, petsMayPass: mayPass && away == nil, petsAreAway: away != nil)
  }
}
