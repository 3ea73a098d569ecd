import DoorConfig
import DoorCore

/// A random but valid config for a door with flap switches.
func randomRules(_ dice: inout Dice) throws -> Rules {
  let hasReader = dice.chance(65)
  var text = """
    [light]
    on_failure = \(dice.pick(["ignore", "lock"]))
    dark_delay = \(dice.pick(["0", "1m"]))
    [temperature]
    on_failure = \(dice.pick(["ignore", "lock"]))
    delay = \(dice.pick(["0", "1m"]))
    [latch]
    blocks = \(dice.chance(85) ? "both" : "exit")
    driver = \(dice.chance(75) ? "servo" : "relay")
    switch_gpio = \(dice.chance(85) ? "17" : "none")
    [flap]
    out_gpio = 23
    in_gpio = 24
    [curfew]
    latitude = \(dice.roll(-60...70))
    longitude = \(dice.roll(-20...20))
    window = \(dice.pick(["none", "21:30 to 06:30", "sat,sun sunset+30m to sunrise", "sunset to 23:00 and 02:00 to 05:00"]))
    [rfid]
    device = \(hasReader ? "/dev/serial0" : "none")
    side = \(dice.pick(["outside", "both"]))
    selective = \(hasReader && dice.chance(30) ? "yes" : "no")

    """
  for number in 1...dice.roll(1...4) {
    text += "[pet P\(number)]\ntag = \(dice.chance(70) ? "000000000\(number)" : "none")\n"
  }
  return try ConfigFile(Array(text.utf8), path: "model").settings.rules
}
