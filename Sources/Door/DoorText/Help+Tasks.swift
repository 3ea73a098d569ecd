import DoorProtocol

extension Help {
  /// One way to use a verb.
  public struct Example: Sendable {
    public let line: String
    public let meaning: String

    public var verb: Verb? { Verb(typed: String(line.prefix { $0 != " " })) }
  }

  /// What an owner may want to do. Each verb that people use has an example here.
  public static let tasks: [(title: String, examples: [Example])] = [
    task(
      "See what is going on",
      [
        "status": "show the latch, why it is so, and what will change it", "pets": "show who is home",
        "history --since yesterday": "show what has happened", "stats": "show each pet's week",
        "watch": "follow changes as they happen",
      ]),
    task(
      "Keep them in, or let them out",
      [
        "keep-in until 7am": "let nobody out, and everybody home", "unlock 10m": "open the door for a while",
        "lock": "lock it, even against a pet outside", "away until monday": "shut the door while the pets are away",
        "auto": "go back to the rules",
      ]),
    task(
      "Look after a pet",
      [
        "pets add Mia last": "name the tag that was just read", "pets rename Mia Mimi": "change a name",
        "pets remove Mia": "take a pet off the door", "pet Mia indoor until 9am": "keep one pet in",
        "pet Mia curfew 18:00 to 07:00": "keep one pet in every night", "pet Mia home": "correct where a pet is",
      ]),
    task(
      "Change when it locks",
      [
        "set curfew.window 22:00 to 06:30": "lock at set hours too",
        "set light.threshold now": "make this light its dusk", "set temperature.low 5C": "lock below this temperature",
        "get": "list the settings", "reset temperature.low": "go back to the value in the file",
        "replay week.csv --compare new.conf": "try settings on a recorded week",
      ]),
    task(
      "Let people in",
      [
        "invite Sam --guest 7d": "show a QR code for the door's page", "pair Me": "let a phone in over Bluetooth",
        "phones": "list who has access", "forget Sam": "take access away",
        "alerts subscribe": "show the address for the ntfy app", "alerts test": "send a test alert",
      ]),
    task(
      "Set it up, and keep it well",
      [
        "setup": "set the door up, or add a part", "doctor": "find what is wrong, and how to mend it",
        "calibrate": "find the servo's angles again", "backup door.backup": "save settings and history",
        "restore door.backup": "put them back", "sim light 300": "change the world of a simulated door",
        "help keep-in": "say more about one command",
      ]),
  ]

  private static func task(_ title: String, _ examples: KeyValuePairs<String, String>) -> (String, [Example]) {
    (title, examples.map { Example(line: $0.key, meaning: $0.value) })
  }
}
