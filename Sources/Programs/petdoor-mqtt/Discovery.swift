import DoorCore
import DoorProtocol

/// The messages from which Home Assistant makes one device.
struct Discovery {
  private struct Device: Encodable {
    let identifiers: [String]
    let name: String
    let model: String = "petdoord"
    let swVersion: String
  }

  private struct Entity: Encodable {
    var name: String
    var stateTopic: String?
    var valueTemplate: String?
    var commandTopic: String?
    var deviceClass: String?
    var stateClass: String?
    var unitOfMeasurement: String?
    var entityCategory: String?
    var icon: String?
    var options: [String]?
    var eventTypes: [String]?
    var payloadPress: String?
    var min: Double?
    var max: Double?
    var step: Double?
    var mode: String?
    var jsonAttributesTopic: String?
    var jsonAttributesTemplate: String?
    var uniqueId: String?
    var availabilityTopic: String?
    var device: Device?
  }

  let topics: Topics
  let name: String

  /// By topic.
  func messages(for status: Status) -> [String: String] {
    let device = Device(identifiers: ["petdoord_\(topics.node)"], name: name, swVersion: status.service.version)
    return Dictionary(
      entities(for: status).map { component, id, entity in
        var entity = entity
        entity.uniqueId = "petdoord_\(topics.node)_\(id)"
        entity.availabilityTopic = topics.availability
        entity.device = device
        return (topics.discovery(component, id), JSON.text(entity, snakeCase: true))
      }
    ) { $1 }
  }

  private func entities(for status: Status) -> [(component: String, id: String, entity: Entity)] {
    func field(_ path: String) -> String { "{{ value_json.\(path) }}" }
    let state = topics.status
    let fixed: [(String, String, Entity)] = [
      ("lock", "lock", Entity(name: "Lock", stateTopic: topics.lock, commandTopic: topics.command("lock"))),
      (
        "button", "auto",
        Entity(
          name: "Back to automatic", commandTopic: topics.command("lock"), icon: "mdi:autorenew", payloadPress: "AUTO")
      ),
      (
        "switch", "keep_in",
        Entity(
          name: "Keep in", stateTopic: topics.keepIn, commandTopic: topics.command("keep-in"), icon: "mdi:home-lock",
          jsonAttributesTopic: state, jsonAttributesTemplate: "{{ (value_json.keep_in or {'until': none}) | tojson }}")
      ),
      (
        "switch", "away",
        Entity(
          name: "Away", stateTopic: topics.away, commandTopic: topics.command("away"), icon: "mdi:bag-suitcase",
          jsonAttributesTopic: state, jsonAttributesTemplate: "{{ (value_json.away or {'until': none}) | tojson }}")
      ),
      (
        "sensor", "mode",
        Entity(
          name: "Mode", stateTopic: state, valueTemplate: field("mode"), deviceClass: "enum",
          options: Mode.allCases.map(\.rawValue))
      ),
      (
        "sensor", "reason",
        Entity(
          name: "Reason", stateTopic: state, valueTemplate: field("reason"), deviceClass: "enum",
          options: Reason.allCases.map(\.rawValue), jsonAttributesTopic: state,
          jsonAttributesTemplate:
            "{{ {'why': value_json.why, 'next': value_json.next, 'since': value_json.since} | tojson }}")
      ),
      (
        "sensor", "temperature",
        Entity(
          name: "Temperature", stateTopic: state, valueTemplate: field("temperature"), deviceClass: "temperature",
          stateClass: "measurement", unitOfMeasurement: "°C")
      ),
      (
        "sensor", "light",
        Entity(
          name: "Light", stateTopic: state, valueTemplate: field("light"), stateClass: "measurement",
          icon: "mdi:brightness-6")
      ),
      (
        "binary_sensor", "problem",
        Entity(
          name: "Problem", stateTopic: state, valueTemplate: "{{ 'ON' if value_json.faults else 'OFF' }}",
          deviceClass: "problem", jsonAttributesTopic: state, jsonAttributesTemplate: field("problems | tojson"))
      ),
      (
        "event", "event",
        Entity(
          name: "Event", stateTopic: topics.event, icon: "mdi:paw",
          eventTypes: Alert.allCases.filter(\.isRaisedByDoor).map(\.rawValue))
      ),
    ]
    let numbers = Topics.thresholds.map { threshold -> (String, String, Entity) in
      let isLight = threshold.id == "light"
      let entity = Entity(
        name: isLight ? "Light threshold" : threshold.id == "low" ? "Lock below" : "Lock above", stateTopic: state,
        valueTemplate: field("thresholds.\(threshold.id)"), commandTopic: topics.command(threshold.id),
        deviceClass: isLight ? nil : "temperature",
        unitOfMeasurement: isLight ? nil : "°C", entityCategory: "config", min: isLight ? 0 : -55,
        max: isLight ? 1023 : 125, step: isLight ? 1 : 0.5, mode: "box")
      return ("number", "\(threshold.id)_threshold", entity)
    }
    let indoors = status.pets.map { pet -> (String, String, Entity) in
      let entity = Entity(
        name: "\(pet.name) stays in", stateTopic: topics.indoor(pet.name), commandTopic: topics.indoorCommand(pet.name),
        icon: "mdi:home-heart")
      return ("switch", "indoor_\(Topics.id(ofPet: pet.name))", entity)
    }
    // It is unknown while it moves or is jammed.
    let entry = Entity(
      name: "Entry latch", stateTopic: state,
      valueTemplate:
        "{{ {'locked': 'OFF', 'unlocked': 'ON'}.get((value_json.get('entry') or {}).get('latch'), 'None') }}",
      deviceClass: "lock", jsonAttributesTopic: state,
      jsonAttributesTemplate: "{{ (value_json.get('entry') or {}) | tojson }}"
    )
    let latches = status.entry == nil ? [] : [("binary_sensor", "entry_latch", entry)]
    return fixed + latches + numbers + indoors
      + status.pets.filter { $0.where != nil }.flatMap { entities(forPet: $0.name) }
  }

  /// Buttons rather than a choice, because confirming the door's guess is a correction too.
  private func entities(forPet name: String) -> [(component: String, id: String, entity: Entity)] {
    let id = Topics.id(ofPet: name)
    let presence = Entity(name: name, stateTopic: topics.pet(name), deviceClass: "presence")
    let corrections = [Whereabouts.home, .out].map { place in
      let button = Entity(
        name: "Mark \(name) \(place.rawValue)", commandTopic: topics.petCommand(name), icon: "mdi:paw",
        payloadPress: place.rawValue.uppercased())
      return ("button", "\(place.rawValue)_\(id)", button)
    }
    return [("binary_sensor", "pet_\(id)", presence)] + corrections
  }
}
