import DoorCore
import DoorDevices
import DoorProtocol
import DoorStore
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// The daemon's part in `backup` and `restore`. All of the disk's work is on the history's worker.
extension DoorService {
  func archive(_ step: Archive.Step, then finish: @escaping (Reply) -> Void) {
    guard shutdown == nil else { return finish(Reply(refused: Shutdown.refusal)) }
    let files = Archive(
      config: configSource.path, lastGoodConfig: store.directory.lastGoodConfigPath, directory: store.directory.path)
    switch step {
    case .paths:
      finish(Reply(ok: "paths", lines: [JSON.text(files)]))
    case .export:
      var state = store.state
      state.outbox = nil
      state.buttons = []
      withHistory(orElse: finish) { [state] database in
        try database.export(to: files.history)
        try Files.replace(files.state, with: Array(JSON.text(state).utf8))
      } then: {
        finish(Reply(ok: "exported", lines: []))
      }
    case .check:
      withHistory(orElse: finish) { database in
        _ = try Self.state(in: files)
        try database.checkReplacement(files.history)
      } then: {
        finish(Reply(ok: "checked", lines: []))
      }
    case .import:
      withHistory(orElse: finish) { _ in
        try Self.state(in: files)
      } then: { [self] backup in
        restore(backup, history: files.history, then: finish)
      }
    }
  }

  private static func state(in files: Archive) throws -> StoredState {
    do {
      return try StateDirectory.decode(Files.read(files.state, limit: StateDirectory.sizeLimit))
    } catch {
      throw InputError("its state cannot be used: \(error)")
    }
  }

  /// A failure here is the backup's, and no fault of the door's history.
  private func withHistory<Value: Sendable>(
    orElse refuse: @escaping (Reply) -> Void, _ body: @escaping @Sendable (HistoryDatabase) throws -> Value,
    then next: @escaping (Value) -> Void
  ) {
    store.history.query { database in
      Result { try body(database) }
    } then: { result in
      do { next(try result.get().get()) } catch { refuse(Reply(refused: "\(error)")) }
    }
  }

  /// What can fail comes first, so that a failure changes nothing.
  private func restore(_ backup: StoredState, history: String, then finish: @escaping (Reply) -> Void) {
    withHistory(orElse: finish) { [read = configSource.read] _ in
      try read()
    } then: { [self] loaded in
      store.history.replace(with: history) { [self] result in
        if case .failure(let error) = result { return finish(Reply(refused: "\(error)")) }
        log.add(LogEntry(.command, "Command from user root: restore", priority: .notice, origin: "user root"))
        checkpointer.request()
        adopt(loaded, overrides: backup.overrides, with: [.staleMemory])
        let notes = restoreRulesAndAccess(from: backup)
        store.whenStored { [self] problem in
          var reply = Reply(ok: "restored", lines: notes + accessLines)
          if let problem { reply.warn("the state is not stored yet, so a restart would undo part of this: \(problem)") }
          finish(reply)
        }
      }
    }
  }

  private func restoreRulesAndAccess(from backup: StoredState) -> [String] {
    var events: [Event] = backup.door.indoor.filter { $0.period?.duration == nil }.map {
      .indoor(pet: $0.name, $0.isOutdoor ? nil : Term())
    }
    var phones = store.state.phones
    var leftOut: [String] = []
    for phone in backup.phones where !phones.contains(where: { $0.address == phone.address }) {
      let term = phone.isGuest == true ? remainingTerm(backup.door.guests[phone.address]) : Term()
      guard let term, store.state.forgotten?.contains(phone.address) != true else {
        leftOut.append(phone.label)
        continue
      }
      phones.append(phone)
      if phone.isGuest == true { events.append(.guest(id: phone.address, term)) }
    }
    runner.tell(all: events) {
      store.remember(phones: phones, andAccessOf: backup)
      store.forgetDamage()
    }
    var notes = leftOut.isEmpty ? [] : ["Not restored, because their access has ended: \(leftOut.listed("and"))."]
    if backup.door.manual != nil || !backup.door.timed.isEmpty || backup.door.button != nil || backup.door.keepIn != nil
    {
      notes.append("The backup's lock, unlock or keep-in was not brought back.")
    }
    if settings.rules.flap.isFitted {
      notes.append("Every pet counts as outside until the door sees it, or you say: petdoorctl pet NAME home")
    }
    return notes
  }

  /// Nil if a guest's time is up, or there is no clock to tell.
  private func remainingTerm(_ period: Memory.Period?) -> Term? {
    guard let period else { return nil }
    guard let length = period.duration else { return Term() }
    guard let end = period.end, runner.now.clockIsTrusted, end > runner.now.wall else { return nil }
    return Term(length: min(end - runner.now.wall, length))
  }

  private var accessLines: [String] {
    let phones = store.state.phones
    let listed = narrator.reply(listing: phones).lines.map { "  \($0)" }
    let keys = "Bluetooth's keys are not in a backup. On a new card, forget each paired phone and pair it again."
    return ["Who has access now:"] + listed + (accessWarning.map { ["  \($0.asSentence)"] } ?? [])
      + (phones.allSatisfy(\.isInvited) ? [] : [keys])
  }
}
