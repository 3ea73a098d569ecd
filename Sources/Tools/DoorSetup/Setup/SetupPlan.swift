import DoorProtocol
import LinuxSystem

/// What `setup` has yet to do. It is kept beside the config until it is done, so that it outlasts a reboot and Ctrl-C.
struct SetupPlan {
  enum Task: String, CaseIterable, Codable {
    case system, latch, entryLatch, light, temperature, flap, outside, button, release, led, reader, insideReader
    case pets, curfew, start, alerts, bluetooth, page
  }

  struct Step: Codable, Equatable {
    let task: Task
    /// What fits its part, which the config does not have yet.
    var settings: [Setting]

    init(_ task: Task, _ settings: [Setting] = []) {
      self.task = task
      self.settings = settings
    }
  }

  var steps: [Step]
  private let path: String

  static let lastTasks: [Task] = [.pets, .curfew, .start, .alerts, .bluetooth, .page]

  /// The plan is empty if there is none, or if the config has been edited so that it no longer fits.
  static func load(beside config: SettingsFile) -> SetupPlan {
    let path = config.path + ".setup"
    let text = String(decoding: (try? Files.read(path, limit: 64 * 1024)) ?? [], as: UTF8.self)
    let steps = (try? JSON.decode([Step].self, from: text)) ?? []
    let fits = (try? config.settings(with: steps.flatMap(\.settings))) != nil
    return SetupPlan(steps: fits ? steps : [], path: path)
  }

  func save() throws {
    guard !steps.isEmpty else { return Files.remove(path) }
    try Files.replace(path, with: Array(JSON.text(steps).utf8), mode: 0o600)
  }
}
