import DoorConfig
import PlainText

/// A place as a map shows it: `52.52, 13.40`, `52,52 13,40` or `40.7° N, 74.0° W`.
package struct TypedPlace {
  package let latitude: String
  package let longitude: String

  package init(_ text: String) throws {
    let words = text.words
    let parts = words.count == 1 ? words[0].split(separator: ",").map(String.init) : words
    var numbers: [String] = []
    for part in parts.map({ String($0.dropLast(",;".contains($0.last ?? " ") ? 1 : 0)) }) where !part.isEmpty {
      if part.contains(where: \.isDigit) || numbers.isEmpty {
        numbers.append(part)
      } else {
        numbers[numbers.count - 1] += part
      }
    }
    guard numbers.count == 2 else {
      throw InputError("give two numbers of degrees, such as 52.52 13.40, or 40.7N 74.0W")
    }
    (latitude, longitude) = (numbers[0], numbers[1])
    for setting in settings { try Key.named(setting.key).check(setting.value) }
  }

  var settings: [Setting] { [Setting("curfew.latitude", latitude), Setting("curfew.longitude", longitude)] }
}
