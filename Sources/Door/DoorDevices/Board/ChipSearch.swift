import DoorCore

/// Finds chips by what they are, because their numbers change with the model and the kernel.
public enum ChipSearch {
  public static let pwmClass: String = "/sys/class/pwm"
  /// The header's GPIO on a Pi 5, 4 and 3.
  private static let headerLabels: [String] = ["pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835"]
  /// A Pi's other GPIO chips, which work its lights and radios.
  private static let internalLabels: [String] = ["gpio-brcmstb", "raspberrypi-exp-gpio", "brcmvirt-gpio"]
  /// The header's PWM on a Pi 5, 4 and 3.
  private static let headerPWM: [String] = ["1f00098000.pwm", "fe20c000.pwm", "3f20c000.pwm"]
  /// Chips that reach no pin of the header: a Pi 5's fan and its processor's own, a Pi 4's audio, and a PoE HAT's fan.
  private static let otherPWM: [String] = ["1f0009c000.pwm", "107d517a80.pwm", "fe20c800.pwm", "soc:firmware:pwm"]
  private static let debugSocket: String = "/dev/ttyAMA10"

  /// The device path. `wanted` is a name, a number or a label; nil is the header's chip, or the only one.
  public static func gpio(_ wanted: String?, on board: any Board) throws -> String {
    let names = board.files.names(in: "/dev").filter { $0.hasPrefix("gpiochip") }
    if let name = names.first(where: { [$0, "/dev/\($0)", String($0.dropFirst(8))].contains(wanted) }) {
      if let label = try? board.label(ofChip: "/dev/\(name)"), internalLabels.contains(where: label.hasPrefix) {
        throw Problem("\(name) is \(label), which reaches no pin of the header; set gpio.chip = auto")
      }
      return "/dev/\(name)"
    }
    var failure: (any Error)?
    let chips: [(path: String, label: String)] = names.compactMap { name in
      do {
        return ("/dev/\(name)", try board.label(ofChip: "/dev/\(name)"))
      } catch {
        failure = error
        return nil
      }
    }
    if let chip = chips.first(where: { (wanted.map { [$0] } ?? headerLabels).contains($0.label) }) { return chip.path }
    if let failure { throw failure }
    if wanted == nil, chips.count == 1 { return chips[0].path }
    guard !chips.isEmpty else { throw Problem("there is no GPIO chip in /dev") }
    throw Problem("set gpio.chip to one of \(chips.map(\.label).joined(separator: ", "))", cause: .setting)
  }

  /// True too while the chip cannot be found, unless the settings name another.
  public static func isHeaderGPIO(_ wanted: String?, on board: any Board) -> Bool {
    wanted == nil || (try? board.label(ofChip: gpio(wanted, on: board))).map(headerLabels.contains) == true
  }

  public static func hasPWM(in files: any DeviceFiles) -> Bool { !pwmChips(in: files).isEmpty }

  /// Whether this is the Pi's own, rather than one that an overlay or a HAT adds.
  public static func isHeaderPWM(_ directory: String, in files: any DeviceFiles) -> Bool {
    headerPWM.contains(device(of: directory, in: files))
  }

  /// The chip's directory. Nil is the header's chip, or the only one that could drive a servo.
  public static func pwm(_ wanted: Int?, in files: any DeviceFiles) throws -> String {
    let chips = pwmChips(in: files)
    let found =
      if let wanted { chips.first { $0 == "pwmchip\(wanted)" } } else {
        chips.first { isHeaderPWM("\(pwmClass)/\($0)", in: files) } ?? (chips.count == 1 ? chips.first : nil)
      }
    if let found { return "\(pwmClass)/\(found)" }
    guard !chips.isEmpty else {
      throw Problem("there is no PWM chip for the servo; config.txt needs dtoverlay=pwm,pin=12,func=4")
    }
    throw Problem("set latch.pwm_chip to the number of one of \(chips.joined(separator: ", "))", cause: .setting)
  }

  private static func pwmChips(in files: any DeviceFiles) -> [String] {
    files.names(in: pwmClass).filter { !otherPWM.contains(device(of: "\(pwmClass)/\($0)", in: files)) }
  }

  private static func device(of directory: String, in files: any DeviceFiles) -> String {
    String(files.resolve("\(directory)/device")?.split(separator: "/").last ?? "")
  }

  /// Throws for a port that opens and can never hear a reader on the header.
  public static func checkSerialPort(_ path: String, in files: any DeviceFiles) throws {
    // Whoever names the debug socket itself has wired the reader to it.
    guard path != debugSocket, files.resolve(path) == debugSocket else { return }
    throw Problem(
      "\(path) is the Pi 5's debug socket, not the header; config.txt needs dtparam=uart0=on, and rfid.device "
        + "must be /dev/ttyAMA0")
  }
}
