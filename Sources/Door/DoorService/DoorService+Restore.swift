import DoorConfig
import DoorCore
import DoorProtocol
import DoorStore
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// Finishes a restore that has been decided. Each step can be repeated, so after a crash it all begins again.
extension DoorService {
  private static let restoreRetry: Span = .seconds(1)

  /// This is also called at each start. `finish` is refused unless no restore is left under way.
  func settleRestore(then finish: @escaping (Reply) -> Void = { _ in }) {
    guard !isRestoring else { return finish(Reply(refused: "an earlier restore is still being stored")) }
    isRestoring = true
    func lookAgain(because reason: String) {
      isRestoring = false
      restoreAlarm = scheduler.makeAlarm { [weak self] in self?.settleRestore() }
      restoreAlarm?.set(scheduler.now + Self.restoreRetry)
      finish(Reply(refused: reason))
    }
    store.history.settle(PendingRestore(archiveFiles)) { [weak self] result in
      guard let self else { return }
      refreshSoon()
      switch result {
      case .failure(let error): lookAgain(because: "\(error)")
      case .success(.undecided): lookAgain(because: "another restore is under way")
      case .success(.nothingToDo):
        isRestoring = false
        finish(Reply(ok: "settled", lines: []))
      case .success(.decided(let backup, let watched)):
        readConfig { [self] loaded in
          let notes = take(backup, with: loaded, watched: watched)
          endRestoreOnceStored { problem in
            var reply = Reply(ok: "restored", lines: notes)
            if let problem { reply.warn("the state is not stored yet, and the door keeps trying: \(problem)") }
            finish(reply)
          }
        }
      }
    }
  }

  private func endRestoreOnceStored(then finish: @escaping (_ problem: String?) -> Void) {
    store.whenStored { [weak self] problem in
      guard let self else { return }
      guard problem == nil else {
        restoreAlarm = scheduler.makeAlarm { [weak self] in self?.endRestoreOnceStored { _ in } }
        restoreAlarm?.set(scheduler.now + .seconds(10))
        return finish(problem)
      }
      store.history.clearAway(PendingRestore(archiveFiles)) { [weak self] in
        self?.isRestoring = false
        self?.refreshSoon()
        finish(nil)
      }
    }
  }

  /// Returns what the owner should know.
  private func take(_ backup: StoredState, with loaded: ConfigSource.Loaded?, watched: [PetIdentity]) -> [String] {
    log.add(LogEntry(.command, "Command from user root: restore", priority: .notice, origin: "user root"))
    checkpointer.request()
    var restored = Configuration(file: loaded?.file ?? configuration.file)
    restored.follow(backup.petChanges ?? [])
    let rules = restored.settings.rules
    let change = RosterChange(from: watched, to: rules.roster)
    let unwatched = rules.flap.isFitted ? rules.pets.map(\.name).filter { change.provenOldName(of: $0) == nil } : []
    let leftOut = access.add(backup: backup.access, at: runner.now).map(\.label)
    store.forgetDamage()
    let curfews = (backup.door.petCurfews ?? []).map { Event.petCurfew(pet: $0.name, $0.commanded ?? $0.inFile) }
    adopt(
      loaded, changesIn: backup,
      with: [.petsRestored(unwatched)] + backup.door.indoor.flatMap(orders) + curfews)

    var notes = leftOut.isEmpty ? [] : ["Not restored, because their access has ended: \(leftOut.listed("and"))."]
    let old = backup.door
    if old.manual != nil || !old.timed.isEmpty || old.button != nil || old.keepIn != nil {
      notes.append("The backup's lock, unlock or keep-in was not brought back.")
    }
    if old.away != nil { notes.append("The backup's away was not brought back.") }
    let indoor = runner.door.indoor.keptByOrder.map(\.name)
    if !indoor.isEmpty { notes.append("Indoor now: \(indoor.listed("and")). To end that: petdoorctl pet NAME outdoor") }
    if !unwatched.isEmpty {
      notes.append(
        "The door counts \(unwatched.listed("and")) as outside until it sees otherwise, or you say: petdoorctl pet NAME home"
      )
    }
    return notes + zoneLines(backupsZone: backup.zone) + accessLines
  }

  /// An order that is in force on this door stays, as its keep-in does.
  private func orders(from stored: Memory.Indoor) -> [Event] {
    guard runner.door.indoor.period(of: stored.name) == nil else { return [] }
    let outdoor: [Event] = stored.isOutdoor ? [.indoor(pet: stored.name, nil)] : []
    guard let period = stored.period else { return outdoor }
    let left = period.duration.map { whole in period.end.map { $0 - runner.now.wall } ?? whole - (period.ran ?? .zero) }
    if let left, left <= .zero { return outdoor }
    return outdoor + [.indoor(pet: stored.name, Term(length: left, setter: period.setter))]
  }

  /// A backup of an earlier release does not say where it was made.
  private func zoneLines(backupsZone: String?) -> [String] {
    let here = SystemClock.zoneName
    let goesByClock = "Curfews and times go by this machine's time zone, \(here)."
    guard let backupsZone else { return settings.rules.curfew.windows.isEmpty ? [] : [goesByClock] }
    guard backupsZone != here else { return [] }
    let name = backupsZone.printable
    return [
      "Warning: \(goesByClock) The backup was made in \(name); for that, run: sudo timedatectl set-timezone \(name)"
    ]
  }

  private var accessLines: [String] {
    let listed = narrator.reply(listing: access).lines.map { "  \($0)" }
    let keys = "Bluetooth's keys are not in a backup. On a new card, forget each paired phone and pair it again."
    return ["A restore takes nobody's access away; petdoorctl forget does. Who has access now:"] + listed
      + (accessWarning.map { ["  \($0.asSentence)"] } ?? [])
      + (access.phones.allSatisfy(\.isInvited) ? [] : [keys])
  }
}
