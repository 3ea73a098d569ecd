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
    var startsAdvertisement: Bool = false
  }

  var agent: Agent.Capability?
  var isDefaultAgent: Bool = false
  var adapter: String?
  var isPairable: Bool?
  var name: String?
  var application: String?
  /// The object paths of the advertisements.
  var advertisements: Set<String> = []

  mutating func forgetAdapter() { self = Registration(agent: agent, isDefaultAgent: isDefaultAgent) }

  /// Registering an agent makes the adapter pairable, so that has to be set again too.
  mutating func forgetAgent() {
    agent = nil
    isDefaultAgent = false
    isPairable = nil
  }

  func nextStep(
    on adapter: Adapter, name wantedName: String, pairable: Bool, application wanted: String,
    advertisements wantedAdverts: [String]
  ) -> Step? {
    func call(
      _ interface: String, _ member: String, _ arguments: [Value], problem: ((BusError) -> String)? = nil,
      record: @escaping (inout Registration) -> Void
    ) -> Step {
      Step(
        path: adapter.path, interface: interface, member: member, arguments: arguments, problem: problem, record: record
      )
    }
    func property(_ name: String, _ value: Value) -> [Value] {
      [.string(Objects.adapterInterface), .string(name), .variant(value)]
    }
    func agentCall(_ member: String, _ arguments: [Value], record: @escaping (inout Registration) -> Void) -> Step {
      Step(
        path: "/org/bluez", interface: Agent.manager, member: member,
        arguments: [.path(Agent.path)] + arguments, problem: { "\(member) failed (\($0))" }, record: record)
    }

    if !adapter.isPowered {
      return call(
        Session.properties, "Set", property("Powered", .bool(true)),
        problem: { "the adapter will not power on (\($0)); try: rfkill unblock bluetooth" },
        record: { _ in })
    }
    let capability: Agent.Capability = pairable ? .showsCode : .asksForCode
    if let agent, agent != capability {
      var step = agentCall("UnregisterAgent", []) { $0.forgetAgent() }
      step.problem = nil
      return step
    }
    if agent == nil { return agentCall("RegisterAgent", [.string(capability.rawValue)]) { $0.agent = capability } }
    if !isDefaultAgent { return agentCall("RequestDefaultAgent", []) { $0.isDefaultAgent = true } }
    if let application, application != wanted {
      return call(Adapter.gattManager, "UnregisterApplication", [.path(application)]) { $0.application = nil }
    }
    if application == nil {
      return call(
        Adapter.gattManager, "RegisterApplication", [.path(wanted), .properties([:])],
        problem: { "the services were refused (\($0))" },
        record: { $0.application = wanted })
    }
    if isPairable != pairable {
      return call(Session.properties, "Set", property("Pairable", .bool(pairable))) { $0.isPairable = pairable }
    }
    // Once connected, apps show the adapter's name in place of the advertised one.
    if name != wantedName {
      return call(Session.properties, "Set", property("Alias", .string(wantedName))) { $0.name = wantedName }
    }
    if let stale = advertisements.subtracting(wantedAdverts).first {
      return call(Adapter.advertisingManager, "UnregisterAdvertisement", [.path(stale)]) {
        $0.advertisements.remove(stale)
      }
    }
    guard let missing = wantedAdverts.first(where: { !advertisements.contains($0) }) else { return nil }
    var step = call(
      Adapter.advertisingManager, "RegisterAdvertisement", [.path(missing), .properties([:])],
      problem: Self.advertisingProblem
    ) {
      $0.advertisements.insert(missing)
    }
    step.startsAdvertisement = true
    return step
  }

  private static func advertisingProblem(_ error: BusError) -> String {
    let cure =
      "; some kernels (6.12.93, 6.18.34) refuse all advertising: update the kernel, or BlueZ to 5.87, and run petdoorctl doctor"
    return "advertising was refused (\(error.name))" + (error.isGeneralFailure ? cure : "")
  }
}
