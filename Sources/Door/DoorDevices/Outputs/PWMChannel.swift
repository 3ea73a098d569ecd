import DoorConfig
import Glibc
import LinuxSystem

/// The servo's channel in sysfs.
public final class PWMChannel {
  public static let periodInNanoseconds: Int = 20_000_000

  private let files: any DeviceFiles
  private let chip: String
  private let number: Int
  private var dutyCycle: ((String) throws -> Void)?

  public init(_ wiring: Wiring.Servo, files: any DeviceFiles) throws {
    self.files = files
    number = wiring.channel
    chip = try ChipSearch.pwm(wiring.chip, in: files)
  }

  public var isPulsing: Bool { (try? files.read(path("enable")))?.hasPrefix("1") == true }

  /// Opens a file for writing, and writes nothing.
  public func checkAccess() throws { try files.write("", to: files.resolve(path("period")) ?? "\(chip)/export") }

  /// Gives no pulse. It is denied for a moment after the export, until udev has done its work.
  public func prepare() throws {
    do {
      if files.resolve(path("period")) == nil { try files.write("\(number)", to: "\(chip)/export") }
    } catch let error as SystemError where error.code == EBUSY {}
    if isPulsing {
      try silence()
      try disable()
    }
    try files.write("\(Self.periodInNanoseconds)", to: path("period"))
  }

  public func pulse(microseconds: Int) throws {
    try setDutyCycle(String(microseconds * 1000))
    try files.write("1", to: path("enable"))
  }

  /// Comes a period before `disable`, which could cut a pulse short and make the servo jump.
  public func silence() throws { try setDutyCycle("0") }
  public func disable() throws { try files.write("0", to: path("enable")) }

  private func setDutyCycle(_ nanoseconds: String) throws {
    if dutyCycle == nil { dutyCycle = try files.keepOpen(path("duty_cycle")) }
    try dutyCycle?(nanoseconds)
  }

  private func path(_ name: String) -> String { "\(chip)/pwm\(number)/\(name)" }
}
