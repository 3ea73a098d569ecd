import DoorConfig
import DoorCore
import DoorProtocol
import Timekeeping

/// All that a running door keeps: its state, its history and its signs of life. Only `init` and `downtime` wait for
/// the disk.
public final class Store {
  public let directory: StateDirectory
  public let history: HistoryKeeper
  private let keeper: StateKeeper
  private let downtimeWatch: DowntimeWatch

  public init(directory: StateDirectory, lifeSignFile: LifeSignFile, scheduler: any Scheduler) {
    self.directory = directory
    keeper = StateKeeper(directory: directory, scheduler: scheduler)
    history = HistoryKeeper(directory: directory, tracked: keeper.state.door.pets.map(\.identity), scheduler: scheduler)
    downtimeWatch = DowntimeWatch(file: lifeSignFile, scheduler: scheduler)
  }

  public var state: StoredState { keeper.state }
  public var problem: String? { keeper.problem ?? history.problem }

  /// What a door with these pets starts from.
  public func memory(for pets: [Pet], at now: Moment) -> Memory {
    keeper.beganAfresh ? Memory(losing: pets, at: now.wall) : state.door
  }

  public func downtime(until now: Moment) -> Downtime { downtimeWatch.downtime(since: state.lastSeen, at: now) }

  /// Neither `onChange` nor `log` is ever called from inside a method of the store.
  public func start(
    context: @escaping () -> UpkeepContext, onChange: @escaping () -> Void, log: @escaping (LogEntry) -> Void
  ) {
    keeper.onChange = onChange
    history.onChange = onChange
    keeper.onSetAside = { log(LogEntry(.service, "The unusable state file is kept as \($0)")) }
    history.onSetAside = { log(LogEntry(.fault, $0, priority: .error, fault: .storage)) }
    history.start(context: context)
    keeper.state.runs.begin(at: context().now)
  }

  /// To be called at every step. It writes only what has changed.
  public func remember(_ door: Door, at now: Moment, isExact: Bool, expectsReturn: Bool) {
    let memory = door.memory(at: now, isExact: isExact)
    let doubtHasEnded = state.door.tracking?.doubt != nil && memory.tracking?.doubt == nil
    var sign = LifeSign(at: now)
    sign.expectsReturn = expectsReturn
    // Downtime matters only to a door that tracks its pets, or has yet to store them.
    keeper.lifeSign = door.rules.flap.isFitted || memory.pets != keeper.storedPets ? sign : nil
    keeper.state.door = memory
    if doubtHasEnded { keeper.forgetDamage() }
    leaveLifeSign()
  }

  public func remember(changesIn configuration: Configuration) {
    var state = keeper.state
    state.overrides = configuration.overrides
    state.petChanges = configuration.petChanges.isEmpty ? nil : configuration.petChanges
    keeper.state = state
  }

  public func remember(outbox: AlertBatch?) { keeper.state.outbox = outbox }

  public func remember(alerts: [AlertWatch.Record]) { keeper.state.alerts = alerts }
  public func remember(buttons: [StoredState.Button]) { keeper.state.buttons = buttons }

  public func keep(goodConfig bytes: [UInt8]) { keeper.keep(goodConfig: bytes) }

  public func remember(access: Access.Stored) { keeper.state.access = access }

  /// The owner has given the door a mode again, so a lost state is no longer a fault.
  public func forgetDamage() { keeper.forgetDamage() }

  /// Calls back when the present state is on disk, or with the reason why it is not.
  public func whenStored(_ finish: @escaping (_ problem: String?) -> Void) { keeper.whenStored(finish) }

  /// Begins any write that is still waiting.
  public func flush() { keeper.whenStored { _ in } }

  /// A card that takes no writes now probably took none before the reboot, and then the state is out of date.
  public func ifStateMayBeStale(_ action: @escaping () -> Void) {
    guard !downtimeWatch.foundLastRun else { return }
    keeper.markForWriting()
    keeper.whenStored { problem in if problem != nil { action() } }
  }

  public func close(then finish: @escaping () -> Void) {
    keeper.state.runs.end()
    keeper.whenStored { [self] _ in
      leaveLifeSign(isLast: true)
      downtimeWatch.whenWritten { [self] in history.close(then: finish) }
    }
  }

  private func leaveLifeSign(isLast: Bool = false) {
    var sign = keeper.lifeSign
    sign?.hasUnsavedPets = keeper.hasUnsavedPets
    downtimeWatch.update(sign, isLast: isLast)
  }
}
