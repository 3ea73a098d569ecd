import DBus

/// What bluetoothd has been told, and the one call that comes next to make it what is wanted.
struct Registration {
  struct Step {
    let path: String
    let interface: String
    let member: String
    let arguments: [Value]
    /// Words a failure; nil when one does not matter.
    var problem: ((BusError) -> String)?
    let record: (inout Registration) -> Void
  }

  var hasAgent: Bool = false
  var isDefaultAgent: Bool = false
  var adapter: String?
  var isPairable: Bool?
  var application: String?
  /// The object paths of the advertisements.
  var advertisements: Set<String> = []

  static let agentPath: String = "/peripheral/agent"

  mutating func forgetAdapter() { self = Registration(hasAgent: hasAgent, isDefaultAgent: isDefaultAgent) }

  func nextStep(on adapter: Adapter, pairable: Bool, application wanted: String, advertisements wantedAdverts: [String])
    -> Step?
  {
    func call(
      _ interface: String, _ member: String, _ arguments: [Value], problem: ((BusError) -> String)? = nil,
      record: @escaping (inout Registration) -> Void
    ) -> Step {
      Step(
        path: adapter.path, interface: interface, member: member, arguments: arguments, problem: problem, record: record
      )
    }
    func property(_ name: String, _ value: Bool) -> [Value] {
      [.string(Objects.adapterInterface), .string(name), .variant(.bool(value))]
    }
    func agent(_ member: String, _ arguments: [Value], record: @escaping (inout Registration) -> Void) -> Step {
      Step(
        path: "/org/bluez", interface: "org.bluez.AgentManager1", member: member,
        arguments: [.path(Self.agentPath)] + arguments, problem: { "\(member) failed (\($0))" }, record: record)
    }

    if !adapter.isPowered {
      return call(
        Session.properties, "Set", property("Powered", true),
        problem: { "the adapter will not power on (\($0)); try: rfkill unblock bluetooth" },
        record: { _ in })
    }
    if let application, application != wanted {
      return call(Adapter.gattManager, "UnregisterApplication", [.path(application)]) { $0.application = nil }
    }
    if application == nil {
      return call(
        Adapter.gattManager, "RegisterApplication", [.path(wanted), .properties([:])],
        problem: { "the services were refused (\($0))" },
        record: { $0.application = wanted })
    }
    // With a display and no keys, the phone must type our code; Just Works can then be told apart and refused.
    if !hasAgent { return agent("RegisterAgent", [.string("DisplayOnly")]) { $0.hasAgent = true } }
    if !isDefaultAgent { return agent("RequestDefaultAgent", []) { $0.isDefaultAgent = true } }
    if isPairable != pairable {
      return call(Session.properties, "Set", property("Pairable", pairable)) { $0.isPairable = pairable }
    }
    if let stale = advertisements.subtracting(wantedAdverts).first {
      return call(Adapter.advertisingManager, "UnregisterAdvertisement", [.path(stale)]) {
        $0.advertisements.remove(stale)
      }
    }
    guard let missing = wantedAdverts.first(where: { !advertisements.contains($0) }) else { return nil }
    return call(
      Adapter.advertisingManager, "RegisterAdvertisement", [.path(missing), .properties([:])],
      problem: Self.advertisingProblem
    ) {
      $0.advertisements.insert(missing)
    }
  }

  private static func advertisingProblem(_ error: BusError) -> String {
    let cure =
      "; some kernels (6.12.93, 6.18.34) refuse all advertising: update the kernel, or BlueZ to 5.87, and run petdoorctl doctor"
    return "advertising was refused (\(error.name))" + (error.name == "org.bluez.Error.Failed" ? cure : "")
  }
}
