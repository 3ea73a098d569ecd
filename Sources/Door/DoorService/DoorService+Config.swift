import DoorConfig
import DoorCore
import DoorProtocol
import DoorStore
import DoorText
import PlainText

extension DoorService {
  /// Reads the file again. A bad one is a fault, and the settings stay as they are.
  public func reload(then finish: @escaping (Reply) -> Void = { _ in }) {
    guard shutdown == nil else { return finish(Reply(refused: Shutdown.refusal, as: .badConfiguration)) }
    readConfig { [self] loaded in
      var reply = Reply(ok: "reloaded")
      if let loaded { reply.lines += adopt(loaded, changesIn: store.state).map { "Note: \($0)" } } else { refresh() }
      finish(configProblem.map { Reply(refused: $0, as: .badConfiguration) } ?? reply)
    }
  }

  /// Gives nil for a file that is bad, which is then a fault.
  func readConfig(then finish: @escaping (ConfigSource.Loaded?) -> Void) {
    // Even this small read can stall on a bad card.
    reloader.run(
      { [read = configSource.read] in Result { try read() } },
      then: { [self] result in
        if case .failure(let error) = result {
          refuseConfig(error as? ConfigError ?? ConfigError(problems: ["\(error)"]))
        }
        finish(try? result.get())
      })
  }

  func apply(_ new: Configuration, with news: [Event] = []) {
    configuration = new
    if settings.notify.passesAlertsOn { openOutbox() }
    outbox.passagesAreWanted = settings.notify.alerts.contains(where: \.isPassage)
    store.remember(changesIn: new)
    runner.configure(simulation?.wire(as: settings) ?? settings.wiring, rules: settings.rules, news: news)
  }

  func refuseConfig(_ error: ConfigError) {
    configProblem = "\(error.problems.first ?? ""); the last good settings stay in force"
    for line in error.problems.dropFirst() { output(.furtherMistake(line.printable)) }
  }

  func logConfigWarnings(droppedOverrides: [String]) {
    log.add(droppedOverrides.map { LogEntry(.setting, $0, priority: .notice) })
    log.add(
      settings.warnings(in: runner.door.zone, at: runner.now.wall).map {
        LogEntry(.service, "Warning: \($0)", priority: .warning)
      })
  }

  /// `news` reaches the door together with the settings, so that the latch moves for neither alone. Without
  /// `loaded`, the file's settings stay as they are. Returns what has become of any commands that the file overrules.
  @discardableResult
  func adopt(_ loaded: ConfigSource.Loaded?, changesIn state: StoredState, with news: [Event] = []) -> [String] {
    var dropped: [String] = []
    configuration = Configuration(
      file: loaded?.file ?? configuration.file, overrides: state.overrides, petChanges: state.petChanges ?? [],
      dropped: &dropped)
    log.add(LogEntry(.setting, "Reloaded the config: \(settings.summary)"))
    logConfigWarnings(droppedOverrides: dropped)
    if let loaded {
      configProblem = nil
      store.keep(goodConfig: loaded.bytes)
    }
    if !settings.notify.passesAlertsOn { outbox.closeIfUnread() }
    apply(configuration, with: news)
    store.flush()
    return dropped
  }
}
