import PlainText

/// What the owner has said of a file that does not say it itself.
public struct TraceOptions {
  enum DateOrder: String { case dmy, mdy }

  /// A heading or an entity, or `none`.
  private(set) var columns: [Measure: String] = [:]
  private(set) var timeColumn: String?
  private(set) var units: [Measure: Unit] = [:]
  private(set) var dates: DateOrder?
  private(set) var zone: NamedZone?

  public static let flags: [String] = ["--time", "--light", "--temperature", "--units", "--dates", "--zone"]

  public init(valueOf flag: (String) -> String? = { _ in nil }) throws {
    timeColumn = flag("--time")
    for quantity in Measure.allCases { columns[quantity] = flag("--\(quantity.rawValue)") }
    for word in flag("--units")?.lowercased().split(separator: ",") ?? [] {
      guard let unit = Unit(word: word.trimmed), let quantity = unit.quantity else {
        throw InputError("--units takes C or F, count or lux, or one of each such as F,lux; not \(word.quoted)")
      }
      units[quantity] = unit
    }
    zone = try flag("--zone").map { typed in
      guard let zone = typed.lowercased() == "local" ? .local : NamedZone(offsetIn: typed) else {
        throw InputError("--zone takes local or an offset such as UTC-05:00, not \(typed.quoted)")
      }
      return zone
    }
    dates = try flag("--dates").map { typed in
      guard let order = DateOrder(rawValue: typed.lowercased()) else {
        throw InputError("--dates takes dmy or mdy, not \(typed.quoted)")
      }
      return order
    }
  }
}
