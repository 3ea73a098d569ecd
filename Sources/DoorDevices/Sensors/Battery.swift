/// A UPS battery that the kernel reports.
public enum Battery {
  public static let supplies: String = "/sys/class/power_supply"

  /// In per cent. A mouse's battery, whose scope is "Device", does not count.
  public static func charge(in files: any DeviceFiles) -> UInt8? {
    files.names(in: supplies).lazy.compactMap { name -> UInt8? in
      func read(_ file: String) -> String? {
        (try? files.read("\(supplies)/\(name)/\(file)")).map { $0.filter { !$0.isWhitespace } }
      }
      guard ["Battery", "UPS"].contains(read("type")), read("scope") != "Device", read("present") != "0" else {
        return nil
      }
      return read("capacity").flatMap { UInt8($0) }.map { min($0, 100) }
    }.first
  }
}
