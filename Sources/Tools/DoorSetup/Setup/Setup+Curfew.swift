import DoorConfig
import DoorCore
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

extension Setup {
  private enum Hours { case asTheyAre, none, bySun, typed }

  func askAboutCurfew() throws {
    Terminal.heading("A curfew")
    let settings = try config.settings
    let status = door.readsTheConfig ? try door.client?.status() : nil
    let inFile = settings.rules.curfew.windows.isEmpty ? nil : WindowSyntax.show(settings.rules.curfew.windows)
    let present = status.map(\.curfew.window) ?? inFile
    let options: [(Hours, String)] =
      (present.map { [(.asTheyAre, "As now: \($0)")] } ?? [])
      + [(.none, "No"), (.bySun, "From sunset to sunrise"), (.typed, "At hours that I type")]
    let windows: [Curfew.Window]
    switch try Terminal.choose("Should the door also lock at set hours?", options, unlessTold: options[0].0) {
    case .asTheyAre: return
    case .none: windows = []
    case .bySun: windows = try WindowSyntax.parse("sunset to sunrise")
    case .typed:
      windows = try Terminal.ask("The hours, such as 22:00 to 06:30, or sunset+30m to 7am:") { typed in
        let windows = try WindowSyntax.parse(typed)
        var somewhere = settings.rules.curfew
        (somewhere.latitude, somewhere.longitude) = (0, 0)
        if let problem = somewhere.problem(with: windows) { throw InputError(problem) }
        return windows
      }
    }
    guard present != nil || !windows.isEmpty else { return }
    let place = settings.rules.curfew.problem(with: windows) == nil ? [] : try askForPlace()
    try write([Setting("curfew.window", WindowSyntax.show(windows))] + place)
    guard !windows.isEmpty else { return }
    let now = Zone.system.local(.now).time.clockFace
    Terminal.say(
      "The Pi's time zone is \(SystemClock.zoneName), where it is \(now) now. If that is wrong, run: sudo raspi-config")
  }

  private func askForPlace() throws -> [Setting] {
    let offered = ZonePlace.ofThisMachine.map { "\($0.latitude.plain(decimals: 2)) \($0.longitude.plain(decimals: 2))" }
    Terminal.say(
      "To know when the sun sets, the door needs to know roughly where it is."
        + (offered == nil ? "" : " Enter takes the place that your time zone, \(SystemClock.zoneName), is named after.")
    )
    return try Terminal.ask("Latitude and longitude" + (offered.map { " [\($0)]:" } ?? ", such as 52.52 13.40:")) {
      typed in
      let place = try TypedPlace(typed.isEmpty ? offered ?? "" : typed).settings
      guard let doubt = try config.settings(with: place).placeFarFromZone(.system, at: .now) else { return place }
      Terminal.say("Warning: \(doubt).")
      guard try Terminal.confirm("Keep it all the same?", unlessTold: false) else {
        throw InputError("then type it again")
      }
      return place
    }
  }
}
