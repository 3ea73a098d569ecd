import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem

/// `setup [--config FILE]`
public func setUp(_ arguments: some Collection<String>, socket: String) throws -> ExitStatus {
  let flags = try checkingUsage { try Flags(arguments, options: ["--config"]).alone() }
  return try Setup(configPath: flags["--config"], socket: socket).run()
}

/// Takes an owner from an installed package to a working door. A part goes into the config only once it has been tried,
/// so a running door never drives a latch, or trusts a switch, that is only half set up.
final class Setup {
  /// The owner has something to do before the rest can follow.
  struct Pause: Error {
    let advice: String
  }

  let config: SettingsFile
  let door: DoorUnderSetup
  let bench: Workbench
  var plan: SetupPlan

  init(configPath: String?, socket: String) throws {
    door = try DoorUnderSetup(socket: socket)
    config = try SettingsFile(path: configPath ?? door.configPath)
    door.use(config)
    plan = SetupPlan.load(beside: config)
    bench = door.isSimulated ? try Workbench(simulating: config.settings) : try Workbench()
  }

  func run() throws -> ExitStatus {
    Terminal.say(
      plan.steps.isEmpty
        ? "This sets up the door by questions. Enter takes the answer in brackets." : "Carrying on where you left off.",
      "Ctrl-C is safe at any point: run this again, and it carries on.")
    if try plan.steps.isEmpty || !Terminal.confirm("Keep your earlier answers about what is fitted?", unlessTold: true)
    {
      try planSteps()
    }
    do {
      while let step = plan.steps.first {
        try take(step)
        plan.steps.removeFirst()
        try plan.save()
      }
    } catch let pause as Pause {
      Terminal.say("", pause.advice)
    }
    return .done
  }

  /// The settings that the present step's part is tried with.
  var planned: Settings { get throws { try config.settings(with: plan.steps.first?.settings ?? []) } }

  /// Writes the present step's part, with what its trial has found.
  func fit(with found: [Setting] = []) throws { try write((plan.steps.first?.settings ?? []) + found) }

  func write(_ changes: [Setting]) throws {
    try config.write(changes)
    try door.reload(after: changes)
  }

  private func planSteps() throws {
    let file = try config.load().file
    let hasLatch = file.lines["latch.locked_angle"] != nil || file.settings.rules.latch.driver == .relay
    let untried = Set(door.isInUse || hasLatch ? plan.steps.map(\.task) : SetupPlan.Task.allCases)
    let before = Build(file.settings)
    var build = before
    try build.ask()
    var change = build.steps(from: before, untried: untried, readerPort: Self.readerPort)
    try moveOffPinsInUse(&change.steps, after: change.atOnce)
    Terminal.heading("What this door can do")
    for line in try build.abilities(of: config.settings(with: change.atOnce + change.steps.flatMap(\.settings))) {
      Terminal.say("- \(line)")
    }
    plan.steps = [SetupPlan.Step(.system)] + change.steps + SetupPlan.lastTasks.map { SetupPlan.Step($0) }
    try write(change.atOnce)
    try plan.save()
  }

  /// The owner's own wiring may have taken a pin that a new part would usually get.
  private func moveOffPinsInUse(_ steps: inout [SetupPlan.Step], after atOnce: [Setting]) throws {
    var settled = atOnce
    for index in steps.indices {
      do {
        _ = try config.settings(with: settled + steps[index].settings)
      } catch let error as ConfigError where steps[index].settings.contains(where: \.isPlace) {
        Terminal.say("The usual place for a new part is taken: \(error.cause).")
        steps[index].settings = try askForPlaces(of: steps[index].settings, after: settled)
      }
      settled += steps[index].settings
    }
  }

  private func take(_ step: SetupPlan.Step) throws {
    switch step.task {
    case .system: try prepareSystem()
    case .latch, .entryLatch: try tryLatch(isEntry: step.task == .entryLatch)
    case .light: try tryLight()
    case .temperature: try tryThermometer()
    case .flap: try tryFlap()
    case .outside, .button, .release: try trySwitch(step.task)
    case .led: try tryStatusLight()
    case .reader, .insideReader: try tryReader(isInside: step.task == .insideReader)
    case .pets: try namePets()
    case .curfew: try askAboutCurfew()
    case .start: try startDoor()
    case .alerts: try setUpAlerts()
    case .bluetooth: try pairPhone()
    case .page: try showPage()
    }
  }

  /// A Pi 5's /dev/serial0 is its debug socket.
  private static var readerPort: String { PiModel(SystemTree().model) == .pi5 ? "/dev/ttyAMA0" : "/dev/serial0" }
}
