import DoorConfig
import DoorDevices
import DoorProtocol
import DoorSimulator
import LinuxSystem
import PlainText
import Timekeeping

/// Where `setup` and `calibrate` try the parts that no running door holds.
final class Workbench {
  let loop: EventLoop
  let board: any Board
  private let simulated: SimulatedBoard?

  /// How long an owner may take to walk to the door and do something there.
  private static let patience: Span = .minutes(2)

  /// On the Pi's own pins.
  init() throws {
    loop = try EventLoop()
    board = KernelBoard(loop: loop)
    simulated = nil
  }

  /// On a simulated board, where it also does whatever the owner is asked to do.
  init(simulating settings: Settings) throws {
    loop = try EventLoop()
    let world = SimulatedBoard(settings: settings, bolt: .unlocked, scheduler: loop)
    board = world
    simulated = world
  }

  var isSimulated: Bool { simulated != nil }

  /// Returns the wiring for the drivers to use.
  @discardableResult
  func wire(as settings: Settings) -> Wiring { simulated?.wire(as: settings) ?? settings.wiring }

  /// Asks the owner to do something at the door. In a simulation, `event` does that.
  func request(_ action: String, simulatedBy event: WorldEvent) throws {
    Terminal.say(action + (isSimulated ? " (The simulation does that for you.)" : " If nothing happens, press Enter."))
    try simulated?.apply(event)
  }

  /// Looks until `look` finds something. Nil if the owner gives up by pressing Enter, or nothing is found in time.
  func wait<Finding>(for look: () throws -> Finding?) throws -> Finding? {
    let deadline = loop.now + (isSimulated ? .seconds(3) : Self.patience)
    while loop.now < deadline {
      if let finding = try look() { return finding }
      // A simulation needs no help, so what has been typed there is the answer to a later question.
      if !isSimulated, Descriptor.standardInput.hasInput(within: 0) {
        _ = try Terminal.ask("")
        return nil
      }
      try loop.run(for: .milliseconds(20))
    }
    return nil
  }

  /// A device that fails becomes a mistake which the owner can mend, so that its trial can be repeated.
  func explainingFailure<Value>(_ work: () throws -> Value) throws -> Value {
    do { return try work() } catch { throw InputError("\(explain(error))") }
  }
}
