import DoorCore
import DoorProtocol
import DoorStore
import LinuxSystem
import PlainText

/// The daemon's part in `backup` and `restore`. All of the disk's work is on the history's worker.
extension DoorService {
  var archiveFiles: Archive {
    Archive(
      config: configSource.path, lastGoodConfig: store.directory.lastGoodConfigPath, directory: store.directory.path)
  }

  func archive(_ step: Archive.Step, for client: any Client) {
    guard shutdown == nil else { return client.finish(Reply(refused: Shutdown.refusal)) }
    let files = archiveFiles
    switch step {
    case .paths:
      client.finish(Reply(ok: "paths", lines: [JSON.text(files)]))
    case .export:
      archiveClient = client
      var state = store.state
      state.outbox = nil
      state.buttons = []
      withHistory(for: client) { [state] database in
        var state = state
        state.zone = SystemClock.zoneName
        try database.export(to: files.history)
        try Files.replace(files.state, with: Array(JSON.text(state).utf8))
      }
    case .prepare:
      archiveClient = client
      let watched = settings.rules.flap.isFitted ? settings.rules.roster : []
      withHistory(for: client) { _ in try PendingRestore(files).prepare(watched: watched) }
    case .settle:
      settleRestore(then: client.finish)
    }
  }

  /// However `petdoorctl` has ended, it leaves nothing half done.
  func archiveClientLeft() {
    archiveClient = nil
    settleRestore { [self] reply in
      guard reply.outcome == .done, archiveClient == nil else { return }
      store.history.clearAway(PendingRestore(archiveFiles)) {}
    }
  }

  /// A failure here is the backup's, and no fault of the door's history.
  private func withHistory(for client: any Client, _ body: @escaping @Sendable (HistoryDatabase) throws -> Void) {
    store.history.query { database in
      Result { try body(database) }
    } then: { result in
      do {
        try result.get().get()
        client.finish(Reply(ok: "archive", lines: []))
      } catch {
        client.finish(Reply(refused: "\(error)"))
      }
    }
  }
}
