import DoorConfig
import DoorCore
import LinuxSystem

/// The questions of `calibrate`, and the settings that their answers give.
struct Interview {
  private typealias End = (angle: Int, level: Wiring.Level?)

  private(set) var answers: [Setting] = []
  private let settings: Settings
  private let section: String
  private let hardware: any CalibrationHardware
  private let knowsAngles: Bool

  private static let step: Int = 5
  private static let middle: Int = 90
  /// Five minutes. Readings keep a running door paused, which a forgotten terminal must not do for ever.
  private static let mostReadings: Int = 1000

  /// Unless it `knowsAngles`, those in the settings are only defaults, which could strip the servo's gears.
  /// The latch of `settings` is the one in that section of the config.
  init(settings: Settings, section: String, knowsAngles: Bool, hardware: any CalibrationHardware) {
    self.settings = settings
    self.section = section
    self.knowsAngles = knowsAngles
    self.hardware = hardware
  }

  mutating func askAboutLatch() throws {
    if settings.rules.latch.driver == .servo {
      try findEnds()
    } else if settings.rules.latch.hasSwitch {
      try askWhereTheRelayIs()
    }
  }

  mutating func askWhatItBars() throws {
    guard settings.rules.entryLatch == nil else { return }
    Terminal.say("", "A one-way catch always lets a pet in. A bolt that bars both ways can shut one out.")
    let barsBoth = try Terminal.confirm(
      "When locked, does the latch also stop a pet coming in?", unlessTold: settings.rules.latch.blocks == .both)
    answers.append(Setting("latch.blocks", barsBoth ? "both" : "exit"))
  }

  private mutating func findEnds() throws {
    // A switch that cannot be read should stop this before anything has moved.
    _ = try switchLevel()
    Terminal.say(
      "", "Keep fingers and pets clear of the bolt. To turn the servo, type:", "  0 to 180    to go to that angle",
      "  + or -      to move by \(Self.step)°; also +1, -20 and so on", "Stop just short of where the servo strains.")
    let servo = settings.wiring.servo
    var starts = knowsAngles ? (servo.lockedAngle, servo.unlockedAngle) : (Self.middle, Self.middle)
    while true {
      let locked = try findEnd(.locked, from: starts.0)
      let unlocked = try findEnd(.unlocked, from: starts.1)
      starts = (locked.angle, unlocked.angle)
      if locked.angle == unlocked.angle {
        Terminal.say("The two angles must differ.")
        continue
      }
      if let level = unlocked.level, level == locked.level {
        Terminal.say(
          "The reed switch is \(level.rawValue) at both ends, so it cannot confirm a move. Check its magnet and wires.")
        if try Terminal.confirm("Try again? (No runs the door without the switch.)", unlessTold: true) { continue }
        answers.append(Setting("\(section).switch_gpio", "none"))
      } else if let level = unlocked.level {
        learn(open: level)
      }
      answers += [
        Setting("\(section).locked_angle", "\(locked.angle)"),
        Setting("\(section).unlocked_angle", "\(unlocked.angle)"),
      ]
      return
    }
  }

  /// An angle is taken only once the owner has seen the bolt there.
  private func findEnd(_ position: Position, from start: Int) throws -> End {
    Terminal.say("", "Turn the servo until the \(section == "latch" ? "door" : "way in") is \(position.rawValue).")
    var end: End?
    while true {
      let place = end.map { "At \($0.angle)°\($0.level.map { ", switch \($0.rawValue)" } ?? "")." }
      let typed = try Terminal.ask(
        place.map { "\($0) Angle, or Enter if this is \(position.rawValue):" } ?? "Angle, or Enter to go to \(start)°:")
      if typed.isEmpty, let end { return end }
      guard let angle = Self.angle(for: typed, from: end?.angle ?? start) else {
        Terminal.say("Type a whole number from 0 to 180, + or -, or press Enter.")
        continue
      }
      try hardware.turn(to: angle)
      if end == nil, position == .locked, !knowsAngles { Terminal.say("If the servo's arm is still off, fit it now.") }
      end = (angle, try switchLevel())
    }
  }

  static func angle(for typed: String, from angle: Int) -> Int? {
    guard
      let number = ["": angle, "+": step, "-": -step][typed]
        ?? (try? Quantity.integer(typed, in: -180...180, units: ["°"]))
    else { return nil }
    let isRelative = number < 0 || typed.hasPrefix("+") || typed.hasPrefix("-")
    return min(max(isRelative ? angle + number : number, 0), 180)
  }

  private func switchLevel() throws -> Wiring.Level? {
    settings.rules.latch.hasSwitch ? try hardware.switchLevel() : nil
  }

  /// A relay is not worked here: one pulse too many could set a door going.
  private mutating func askWhereTheRelayIs() throws {
    let isOpen = try Terminal.confirm("Is the door unlocked now?", unlessTold: true)
    learn(open: try isOpen == (hardware.switchLevel() == .high) ? .high : .low)
  }

  private mutating func learn(open level: Wiring.Level) {
    Terminal.say("The reed switch is \(level.rawValue) when the door is unlocked.")
    answers.append(Setting("\(section).switch_open", level.rawValue))
  }

  mutating func askAboutLight() throws {
    let rule = settings.rules.light
    guard rule.sensor.isEnabled else { return }
    Terminal.say("", "The light reading should fall when you shade the sensor. Uncover it, then press Enter.")
    var shown: String?
    for _ in 0..<Self.mostReadings {
      let line = "Light: \(try hardware.light().map { "\($0)" } ?? "no reading") (the threshold is \(rule.threshold))"
      if line != shown {
        Descriptor.standardOutput.say(
          Descriptor.standardOutput.isTerminal ? "\r\(line)\u{1B}[K " : line + "\n", end: "")
      }
      shown = line
      if Descriptor.standardInput.hasInput(within: 300) { break }
    }
    _ = try Terminal.ask("")
    guard let level = try hardware.light() else {
      return Terminal.say("There is no reading, so the threshold stays; run sudo petdoorctl doctor.")
    }
    guard try Terminal.confirm("Is it dusk now, as dark as when the door should lock?", unlessTold: false) else {
      return Terminal.say("The threshold stays. At dusk, run: sudo petdoorctl set light.threshold now")
    }
    guard level > rule.margin, level + rule.margin < 1023 else {
      return Terminal.say("\(level) is too near the end of the range to tell day from night, so the threshold stays.")
    }
    Terminal.say("The threshold will be \(level).")
    answers.append(Setting("light.threshold", "\(level)"))
  }
}
