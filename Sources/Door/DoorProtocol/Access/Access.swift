import DoorConfig
import DoorCore
import PlainText
import Timekeeping

/// Who may use the door: the phones that were paired or invited, which of them are guests, and until when.
public struct Access: Equatable, Sendable {
  /// It changes only as `Memory` may.
  public struct Stored: Equatable, Codable, Sendable {
    public var phones: [Phone] = []
    /// By the phone's id, for each guest whose access ends by itself.
    public var visits: [String: Memory.Period] = [:]
    /// The ids of phones that have lost their access, so that no backup brings them back.
    public var forgotten: [String] = []
    public var hasEverPaired: Bool = false

    public init() {}
  }

  public private(set) var phones: [Phone]
  public private(set) var hasEverPaired: Bool
  private var visits: [String: Period]
  private var forgotten: [String]

  private static let mostPhones: Int = 32
  /// Far more than a household ever has, and few enough for the state file's size limit.
  private static let mostForgotten: Int = 2000

  public init(_ stored: Stored, at now: Moment) {
    phones = stored.phones
    hasEverPaired = stored.hasEverPaired
    visits = stored.visits.mapValues { Period($0, at: now) }
    forgotten = stored.forgotten
  }

  public func stored(at now: Uptime, isExact: Bool) -> Stored {
    var stored = Stored()
    stored.phones = phones
    stored.visits = visits.mapValues { $0.memory(at: now, isExact: isExact) }
    stored.forgotten = forgotten
    stored.hasEverPaired = hasEverPaired
    return stored
  }

  /// Nil if its access lasts until it is forgotten.
  public func visit(of phone: Phone) -> Period? { visits[phone.id] }

  public func phone(with proof: Phone.Proof) -> Phone? { phones.first { $0.proof == proof } }

  /// By name or id.
  public func phone(meantBy typed: String) throws -> Phone {
    if let phone = phones.first(where: { $0.id.uppercased() == typed.uppercased() }) { return phone }
    let named = phones(called: typed).isEmpty ? phones(called: typed.unquoted) : phones(called: typed)
    guard named.count <= 1 else {
      throw InputError("\(named.count) phones are called \(typed.quoted); give \(named.map(\.id).listed("or"))")
    }
    guard let phone = named.first else { throw InputError("\(typed.quoted) is not a paired phone; phones lists them") }
    return phone
  }

  /// The role of a Bluetooth device that is not paired.
  public func roleOfStrangers(_ settings: BluetoothSettings) -> Role {
    switch settings.access {
    case .open: .owner
    case .guarded: hasEverPaired ? .unpaired : .stranger
    case .paired: .unpaired
    }
  }

  /// Nil for a phone whose access has ended.
  public func sender(from origin: Origin, under settings: Settings, at now: Uptime) -> Sender? {
    switch origin {
    case .user(let name): return Sender(origin, as: name == "root" ? .root : .user)
    case .stranger: return Sender(origin, as: roleOfStrangers(settings.bluetooth))
    case .bridge(let mayUnlock):
      return Sender(origin, as: mayUnlock && settings.mqtt.allowsUnlock ? .trustedBridge : .bridge)
    case .webServer: return Sender(origin, as: .webServer)
    case .notifier: return Sender(origin, as: .notifier)
    case .phone(let claimed):
      guard let phone = phone(with: claimed.proof) else { return nil }
      guard phone.isGuest else { return Sender(origin, as: phone.isInvited ? .ownersToken : .owner) }
      let timeLeft = visit(of: phone)?.endsAt.map { $0 - now }
      return timeLeft.map { $0 > .zero } == false ? nil : Sender(guest: phone, timeLeft: timeLeft)
    }
  }

  public func checkRoom(for invitation: Invitation) throws {
    guard phones.count < Self.mostPhones else {
      throw InputError("\(Self.mostPhones) phones are paired; forget one first")
    }
    if let name = invitation.name, !phones(called: name).isEmpty {
      throw InputError("a phone is called \(name.quoted) already; forget it first, or choose another name")
    }
  }

  public mutating func admit(_ phone: Phone, for term: Term?, at now: Moment) {
    phones = phones.filter { $0.id != phone.id } + [phone]
    visits[phone.id] = term.map { Period($0, from: now) }
    forgotten.removeAll { $0 == phone.id }
    hasEverPaired = hasEverPaired || !phone.isInvited
  }

  /// A name that the owner gave stays.
  public mutating func learnName(_ name: String, ofPhone address: String) {
    if let index = phones.firstIndex(where: { $0.address == address && $0.name == nil }) { phones[index].name = name }
  }

  public mutating func forget(_ gone: [Phone]) {
    let ids = gone.map(\.id)
    phones.removeAll { ids.contains($0.id) }
    for id in ids { visits[id] = nil }
    keepOut(ids)
  }

  /// Forgets the guests whose time is up, and returns them.
  public mutating func advance(to now: Moment) -> [Phone] {
    guard !visits.isEmpty else { return [] }
    let going = visits.compactMapValues { $0.advanced(to: now) }
    let gone = phones.filter { visits[$0.id] != nil && going[$0.id] == nil }
    visits = going
    if !gone.isEmpty { forget(gone) }
    return gone
  }

  /// Adds the phones of a backup. Returns those that stay out, because they have been forgotten since, or their time is
  /// up, or there is no clock to tell.
  public mutating func add(backup: Stored, at now: Moment) -> [Phone] {
    var leftOut: [Phone] = []
    for phone in backup.phones where self.phone(with: phone.proof) == nil {
      let timeLeft = backup.visits[phone.id].map { visit -> Span in
        guard let end = visit.end, let length = visit.duration, now.clockIsTrusted else { return .zero }
        return min(end - now.wall, length)
      }
      if forgotten.contains(phone.id) || timeLeft.map({ $0 <= .zero }) == true {
        leftOut.append(phone)
      } else {
        admit(phone, for: timeLeft.map { Term(length: $0) }, at: now)
      }
    }
    keepOut(backup.forgotten)
    hasEverPaired = hasEverPaired || backup.hasEverPaired
    return leftOut
  }

  private mutating func keepOut(_ ids: [String]) {
    var seen = Set(phones.map(\.id))
    forgotten = (forgotten + ids).filter { seen.insert($0).inserted }.suffix(Self.mostForgotten)
  }

  private func phones(called name: String) -> [Phone] {
    phones.filter { $0.name?.words.joined(separator: " ").lowercased() == name.lowercased() }
  }
}
