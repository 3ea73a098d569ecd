import DoorCore
import Timekeeping

/// A fault in an owner's words.
extension Narrator {
  static func name(of fault: Fault) -> String {
    switch fault {
    case .light: "light sensor"
    case .temperature: "thermometer"
    case .latch: "latch"
    case .entryLatch: "entry latch"
    case .bluetooth: "Bluetooth radio"
    case .clock: "clock"
    case .storage: "memory card"
    case .config: "settings file"
    case .reader: "tag reader"
    case .insideReader: "inside tag reader"
    case .flap: "flap switches"
    case .outside: "outside sensor"
    case .release: "emergency release"
    case .button: "button"
    case .led: "status light"
    case .control: "connection to the door's other programs"
    case .power: "power supply"
    }
  }

  func wording(of fault: Fault, isStuckShut: Bool) -> Wording {
    let doctor = "run sudo petdoorctl doctor on the Pi"
    func stopped(so meaning: String, _ advice: String = "check its wires, and \(doctor)") -> Wording {
      ("The \(Self.name(of: fault)) \(fault == .flap ? "have" : "has") stopped working, so \(meaning)", advice)
    }
    switch fault {
    case .light:
      let meaning = rules.light.sensor.onFailure == .lock ? "the door stays locked" : "the door will not lock at dusk"
      guard door.weather.isDarkTooLong else { return stopped(so: meaning) }
      return (
        "The light sensor has seen only darkness for \(rules.light.maxDark.spoken), so \(meaning)",
        "see whether it is covered, or a wire is broken"
      )
    case .temperature:
      let locks = rules.temperature.sensor.onFailure == .lock
      return stopped(so: locks ? "the door stays locked" : "the door will not lock in frost or heat")
    case .latch where door.latch.actuator != .failed && !isStuckShut:
      return ("The door cannot tell where its bolt is, so it may not be locked or unlocked when it should be", doctor)
    case .latch:
      let meaning =
        isStuckShut ? "it may stay shut, and a pet outside cannot get in" : "it will neither lock nor unlock"
      return ("The door cannot move its bolt, so \(meaning)", (isStuckShut ? "open it by hand now, and " : "") + doctor)
    case .entryLatch where isStuckShut:
      return (
        "The door cannot open its entry latch, so a pet outside cannot get in", "open it by hand now, and \(doctor)"
      )
    case .entryLatch: return stopped(so: "any animal may be able to come in")
    case .reader:
      return stopped(
        so: "no pet is let in by its tag" + standsOpen, "check its wires and the collars, and hold a tag to it")
    case .outside:
      return stopped(
        so: "the door does not count on it to let a pet in" + standsOpen,
        "check its wires and its view, and walk past it")
    case .insideReader: return stopped(so: "a pet may not be let out")
    case .flap: return stopped(so: "the door does not know who is home" + standsOpen)
    case .release: return stopped(so: "it would not unlock the door")
    case .button: return stopped(so: "it will not unlock the door")
    case .led: return stopped(so: "it shows nothing; the door itself works as usual")
    case .bluetooth: return stopped(so: "no phone can connect by Bluetooth; the door itself works as usual", doctor)
    case .control: return stopped(so: "the page and these alerts may fail; the door itself works as usual", doctor)
    case .clock: return ("The door does not know the time, so it is not keeping its curfew", "check the Pi's network")
    case .storage:
      return (
        "The door cannot rely on its memory card, so a restart could make it forget its rules and who is out", doctor
      )
    case .config:
      return (
        "The door's settings file has a mistake in it, so the door goes on with its earlier settings",
        "run sudo petdoorctl status on the Pi to see which"
      )
    case .power:
      return (
        "The Pi's power supply is too weak, so the door may freeze or restart, with the bolt where it is",
        "fit a stronger supply, and give the servo its own"
      )
    }
  }

  private var standsOpen: String {
    guard door.away == nil else { return "" }
    return door.rules.latch.blocks == .both && rules.pets.contains { !door.hasTrustedWayIn($0) }
      || decision.reason == .petOutside
      ? ", and the door may stay open at night" : ""
  }
}
