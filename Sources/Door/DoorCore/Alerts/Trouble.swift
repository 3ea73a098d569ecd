import Timekeeping

/// Something that is wrong, and stays so for a while. `AlertWatch` tells the owner of it.
public struct Trouble: Equatable, Codable, Sendable {
  public enum Cause: Equatable, Codable, Sendable {
    case shutOut(Barrier)
    case stillOut
    case longOut(after: Span)
    case indoorPetOut
    case escaped
    case tagUnread
    case lockedTooLong
    case released
    case leftOpen(Opener)
    case jam(shortOf: Position)
    case entryJam(shortOf: Position)
    case leftBehind(Away.Sign)
    case flapOpen
    case fault(Fault)
    /// It has noticed nothing for days behind a locked door, which may only mean that nobody came.
    case unchecked(Fault)
    case restarts
  }

  /// What holds a door open that should be locked.
  public enum Opener: Equatable, Codable, Sendable { case hand, outsideSensor, rules }

  /// What a button in an alert can do about it.
  public enum Offer: Equatable, Codable, Sendable {
    case unlock
    case markHome(pet: String)
  }

  public let cause: Cause
  public var pets: Absentees = Absentees()
  /// The way in cannot be opened, so a pet that the door does not know of may be shut out.
  public var isStuckShut: Bool = false
  /// How long it must have been true before the owner is told.
  var opensAfter: Span = .zero

  init(_ cause: Cause, pets: Absentees = Absentees(), opensAfter: Span = .zero) {
    self.cause = cause
    self.pets = pets
    self.opensAfter = opensAfter
  }

  public var alert: Alert {
    switch cause {
    case .shutOut: .shutOut
    case .stillOut: .stillOut
    case .longOut: .longOut
    case .indoorPetOut: .indoorPetOut
    case .escaped: .escaped
    case .tagUnread: .tagUnread
    case .lockedTooLong: .lockedTooLong
    case .released: .released
    case .leftOpen: .leftOpen
    case .jam, .entryJam: .jam
    case .leftBehind: .leftBehind
    case .flapOpen: .flapOpen
    case .fault(let fault), .unchecked(let fault): fault.reporting.alert
    case .restarts: .restarts
    }
  }

  public var fault: Fault? {
    switch cause {
    case .fault(let fault), .unchecked(let fault): fault
    case .jam: .latch
    case .entryJam: .entryLatch
    case .flapOpen: .flap
    default: nil
    }
  }

  /// The same for as long as one trouble lasts, even if its details change.
  public var subject: String { alert.rawValue + (fault.map { " \($0.rawValue)" } ?? "") }

  public var priority: Int {
    if isStuckShut { return Alert.topPriority }
    if case .fault(let fault) = cause { return fault.reporting.priority }
    return alert.usualPriority
  }

  var repeatsAfter: Span { priority == Alert.topPriority ? .hours(1) : .days(1) }

  public func offers(on door: Door) -> [Offer] {
    let mayBeOut: Set<Alert> = [.shutOut, .stillOut, .longOut, .indoorPetOut, .escaped]
    let corrections = door.rules.flap.isFitted && mayBeOut.contains(alert) ? pets.names.map(Offer.markHome) : []
    guard case .shutOut(let barrier) = cause, [.manualLock, .away, .houseRule, .hearsay, .selective].contains(barrier)
    else {
      return corrections
    }
    return [.unlock] + corrections
  }

  /// Whether `other` already tells the owner what this would, so that one cause gives one alert.
  func isCovered(by other: Trouble) -> Bool {
    switch (cause, other.cause) {
    case (.lockedTooLong, .shutOut), (.jam, .shutOut(.jam)), (.fault(.latch), .shutOut(.deadActuator)),
      (.entryJam, .shutOut(.jam)), (.fault(.entryLatch), .shutOut(.deadActuator)),
      (.lockedTooLong, .jam), (.tagUnread, .fault(.reader)), (.tagUnread, .unchecked(.reader)),
      (.leftOpen(.outsideSensor), .fault(.outside)):
      true
    case (.stillOut, .shutOut), (.stillOut, .escaped), (.stillOut, .indoorPetOut), (.longOut, .shutOut),
      (.indoorPetOut, .escaped), (.indoorPetOut, .shutOut):
      Set(pets.names).isSubset(of: other.pets.names)
    case (.leftOpen, .released), (.leftOpen, .flapOpen), (.leftOpen, .jam), (.leftOpen, .fault(.latch)),
      (.leftOpen(.rules), .fault(.outside)), (.leftOpen(.rules), .fault(.reader)), (.leftOpen(.rules), .fault(.flap)):
      true
    default: false
    }
  }
}
