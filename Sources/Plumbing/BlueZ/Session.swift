import DBus
import LinuxSystem

/// Contact with one run of bluetoothd. It starts afresh when the bus or bluetoothd goes away.
final class Session {
  var onCall: (Message) -> Result<[Value], BusError> = { _ in .failure(.unknownMethod) }
  /// With the devices as they were before.
  var onChange: ([String: Device]) -> Void = { _ in }
  var onReset: () -> Void = {}

  private(set) var objects: Objects = Objects()
  private(set) var bus: Connection?
  private var owner: String?
  private var epoch: Int = 0
  private let loop: EventLoop

  static let properties: String = "org.freedesktop.DBus.Properties"
  static let objectManager: String = "org.freedesktop.DBus.ObjectManager"

  init(loop: EventLoop) { self.loop = loop }

  var isEstablished: Bool { owner != nil }

  func establish(then finish: @escaping (_ problem: BluetoothProblem?) -> Void) {
    do {
      if bus == nil { bus = try connect() }
    } catch {
      return finish(.noBus((error as? BusError)?.text ?? "\(error)"))
    }
    call("/", Self.objectManager, "GetManagedObjects") { [weak self] result in
      guard let self else { return }
      switch result {
      case .failure(let error):
        finish(error.isTimeout ? .silent : .notRunning)
      case .success(let reply):
        owner = reply.sender
        update { for (path, interfaces) in reply.arguments[0].entries { $0.add(path, interfaces: interfaces) } }
        finish(nil)
      }
    }
  }

  /// The answer is dropped if the session has been reset meanwhile.
  func call(
    _ path: String, _ interface: String, _ member: String, _ arguments: [Value] = [],
    then finish: @escaping Connection.Completion = { _ in }
  ) {
    bus?.call("org.bluez", path, interface, member, arguments) { [weak self, epoch] result in
      if self?.epoch == epoch { finish(result) }
    }
  }

  private func connect() throws -> Connection {
    let connection = try Connection(on: loop)
    connection.onLoss = { [weak self] in
      self?.bus = nil
      self?.reset()
    }
    connection.onSignal = { [weak self] in self?.hear($0) }
    connection.onCall = { [weak self] call in
      guard let self else { return }
      // Anyone else on the bus could otherwise pose as a paired phone.
      let refusal = BusError("org.freedesktop.DBus.Error.AccessDenied", "only bluetoothd may call")
      bus?.reply(to: call, call.sender == owner ? onCall(call) : .failure(refusal))
    }
    connection.callBus("AddMatch", [.string("type='signal',sender='org.bluez'")])
    connection.callBus(
      "AddMatch", [.string("type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='org.bluez'")])
    return connection
  }

  private func hear(_ signal: Message) {
    let arguments = signal.arguments
    if signal.sender == "org.freedesktop.DBus", signal.member == "NameOwnerChanged" { return reset() }
    guard signal.sender == owner else { return }
    switch signal.member {
    case "InterfacesAdded": update { $0.add(arguments[0].text ?? "", interfaces: arguments[1]) }
    case "InterfacesRemoved": update { $0.remove(arguments[0].text ?? "", interfaces: arguments[1]) }
    case "PropertiesChanged":
      update { $0.change(signal.path, interface: arguments[0].text ?? "", properties: arguments[1].entries) }
    default: break
    }
  }

  private func update(_ change: (inout Objects) -> Void) {
    let before = objects
    change(&objects)
    if before.devices != objects.devices || before.adapters != objects.adapters { onChange(before.devices) }
  }

  private func reset() {
    owner = nil
    epoch = epoch + 1
    onReset()
    update { $0 = Objects() }
  }
}
