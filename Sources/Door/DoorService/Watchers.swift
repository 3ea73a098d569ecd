import DoorProtocol
import DoorStore
import DoorText
import Timekeeping

/// The clients that have given `watch`.
final class Watchers {
  private struct Watcher {
    let client: any Client
    let wantsJSON: Bool
    let sender: Sender

    var origin: Origin { sender.origin }
  }

  private var all: [Watcher] = []
  private let zone: Zone

  init(zone: Zone) { self.zone = zone }

  /// A bridge watches all the time, and is no reason to read the sensors more often.
  var includeAPerson: Bool { all.contains { $0.origin.isLocal || $0.origin.isOverWeb } }
  var includeTheBridge: Bool { all.contains(where: \.origin.isBridge) }

  func add(_ client: any Client, from sender: Sender, json: Bool, showing status: Status, at time: WallTime) {
    let watcher = Watcher(client: client, wantsJSON: json, sender: sender)
    client.role = .watching
    all.append(watcher)
    show(status, at: time, to: [watcher])
  }

  func remove(_ client: any Client) { all.removeAll { $0.client === client } }

  func show(_ status: Status, at time: WallTime) { show(status, at: time, to: all) }

  func show(_ record: LogRecord) {
    guard !all.isEmpty else { return }
    let report = EventReport(record.entry, at: record.time, in: zone)
    send(json: report, text: report.line, to: all)
  }

  private func show(_ status: Status, at time: WallTime, to watchers: [Watcher]) {
    for group in Dictionary(grouping: watchers, by: \.sender.role).values {
      send(json: status.shown(to: group[0].sender), text: status.line(at: time, in: zone), to: group)
    }
  }

  /// Each form is made only if someone wants it, and then once.
  private func send(json value: some Encodable, text: @autoclosure () -> String, to watchers: [Watcher]) {
    for isJSON in [true, false] {
      let readers = watchers.filter { $0.wantsJSON == isJSON }
      guard !readers.isEmpty else { continue }
      let line = isJSON ? JSON.text(value) : text()
      for reader in readers { reader.client.send([line], then: nil) }
    }
  }
}
