import DoorProtocol
import Foundation
import PlainText
import Testing

@testable import DoorSetup

/// `doctor` on trees that look like each model.
struct ModelOfPiTests {
  static func reader(_ device: String) -> String { "[rfid]\ndevice = \(device)\n" }

  @Test(arguments: FakePi.Model.allCases) func oneFixAndOneRebootSetUpAStockPi(model: FakePi.Model) throws {
    let (pi, config) = (try FakePi(model), Self.reader(model == .pi5 ? "/dev/ttyAMA0" : "/dev/serial0"))
    let audio = model == .zero2 || model == .pi3 ? ["audio"] : []
    let failing = try pi.check(config).findings.filter { $0.level == .failure }.map(\.subject)
    #expect(failing == ["SPI"] + audio + ["1-Wire", "PWM", "serial"] + (model == .pi5 ? [] : ["console"]))
    try pi.fix(config)
    #expect(try pi.check(config).repairs.isEmpty)
    try pi.boot()
    let findings = try pi.check(config).findings
    #expect(findings.allSatisfy { $0.level == .good })
    #expect(findings.map(\.text).contains("is on, at GPIO 12 (pin 32)"))
    let cmdline = model == .pi5 ? FakePi.stockCmdline : "console=tty1 root=PARTUUID=5e3da3da-02 rootwait\n"
    #expect(try pi.text(of: FakePi.cmdline) == cmdline)
  }

  @Test(arguments: [
    (FakePi.Model.pi5, "dtparam=uart0=on", "/dev/serial0", "debug socket", "/dev/ttyAMA0"),
    (.pi5, "dtparam=uart0=on", "/dev/ttyS0", "Bluetooth's", "/dev/ttyAMA0"),
    (.pi4, "enable_uart=1", "/dev/ttyAMA0", "Bluetooth's", "/dev/serial0"),
    (.pi3, "dtoverlay=disable-bt", "/dev/ttyS0", "Bluetooth's", "/dev/serial0"),
  ])
  func aPortThatIsNotTheHeadersIsNamed(model: FakePi.Model, line: String, device: String, user: String, cure: String)
    throws
  {
    let pi = try FakePi(model, lines: FakePi.wired + line, isQuiet: true)
    try pi.put(FakePi.cmdline, "console=tty1")
    try pi.boot()
    #expect(try pi.check(Self.reader(device)).fails(onlyWith: user, "Set rfid.device = \(cure)"))
    #expect(try pi.check(Self.reader(cure)).failures.isEmpty)
  }

  @Test(arguments: FakePi.Model.allCases, ["", FakePi.wired])
  func oneFixBringsOutTheSecondChannelForAnEntryLatch(model: FakePi.Model, lines: String) throws {
    let pi = try FakePi(model, lines: lines)
    #expect(try pi.check(withEntryLatch).newLines.contains("dtoverlay=pwm-2chan,pin=12,func=4,pin2=13,func2=4"))
    try pi.fix(withEntryLatch)
    try pi.boot()
    let findings = try pi.check(withEntryLatch).findings
    #expect(findings.allSatisfy { $0.level == .good }, "\(findings)")
    #expect(findings.map(\.text).contains("is on, at GPIO 13 (pin 33)"))
  }

  @Test func aPi5sHeaderPortIsTurnedOnItsOwnWay() throws {
    let pi = try FakePi(.pi5, lines: FakePi.wired)
    #expect(try pi.check(Self.reader("/dev/serial0")).newLines == ["dtparam=uart0=on"])
  }

  @Test func aConsoleIsAFaultUntilItHasReallyGone() throws {
    let (pi, config) = (try FakePi(.pi4, lines: FakePi.wired + "enable_uart=1"), Self.reader("/dev/serial0"))
    #expect(try pi.check().failures.isEmpty && pi.check().repairs.isEmpty)
    #expect(try pi.check(config).fails(onlyWith: "console=serial0,115200 in \(FakePi.cmdline)"))
    try pi.fix(config)
    #expect(try pi.text(of: FakePi.cmdline + ".petdoor-backup-1") == FakePi.stockCmdline)
    #expect(try pi.check(config).fails(onlyWith: "console: is still on"))
    try pi.boot()
    #expect(try pi.check(config).failures.isEmpty)
    try pi.put("/etc/systemd/system/getty.target.wants/serial-getty@ttyS0.service")
    #expect(try pi.check(config).fails(onlyWith: "a login runs"))
  }

  @Test(arguments: [(FakePi.Model.pi5, ""), (.pi4, "dtoverlay=rpi-poe")])
  func anotherPWMChipIsNotTheHeaders(model: FakePi.Model, line: String) throws {
    #expect(try FakePi(model, lines: line).check().newLines.contains("dtoverlay=pwm,pin=12,func=4"))
  }

  @Test(arguments: [
    (FakePi.Model.pi4, "pwm,pin=12,func=4", 1, String?.some("reaches no pin")),
    (.pi4, "pwm,pin=12", 0, "reaches no pin"),
    (.pi4, "pwm,pin=18,func=2", 2, "has no channel 2"), (.pi5, "pwm", 0, "set latch.pwm_channel = 2"),
    (.pi5, "pwm,pin=12,func=4\ndtoverlay=gpio-fan", 0, "shares GPIO 12 with gpio-fan"),
    (.pi4, "pwm,pin=12,func=4\ndtoverlay=pwm,pin=13,func=4", 0, "reaches no pin"),
    (.pi4, "pwm-2chan", 1, nil), (.pi5, "pwm-2chan", 3, nil), (.pi3, "pwm\ndtparam=pin=13,func=4", 1, nil),
  ])
  func theServosChannelIsFollowedToAPin(model: FakePi.Model, overlay: String, channel: Int, fault: String?) throws {
    let pi = try FakePi(model, lines: "dtparam=spi=on\ndtoverlay=w1-gpio\ndtoverlay=\(overlay)", isQuiet: true)
    let checks = try pi.check("[latch]\npwm_channel = \(channel)")
    #expect(fault.map { checks.fails(onlyWith: $0) } ?? checks.failures.isEmpty, "\(checks.failures)")
    #expect(checks.repairs.isEmpty)
  }

  @Test(arguments: [
    ("", "[button]\ngpio = 4", "w1-gpio"), ("", "[button]\ngpio = 8", "spi=on"), ("", "[led]\nred_gpio = 12", "=pwm"),
    ("dtoverlay=gpio-fan", "", "=pwm"), ("dtoverlay=uart3", "", "w1-gpio"), ("dtoverlay=uart4", "", "spi=on"),
    ("", "[rfid]\ndevice = /dev/serial0\n[release]\ngpio = 15", "enable_uart"),
  ])
  func fixNeverTakesAPinThatIsInUse(lines: String, config: String, withheld: String) throws {
    let pi = try FakePi(.pi4, lines: lines)
    try pi.fix(config)
    try pi.boot()
    #expect(try !pi.text(of: FakePi.config).contains(withheld))
    #expect(try pi.check(config).fails(onlyWith: "which is used by"))
  }

  @Test(arguments: [
    ("", "[outside]\ngpio = 37", "Pin 37 of the header is GPIO 26"), ("", "[button]\ngpio = 7", "gives to SPI"),
    ("dtparam=i2c_arm=on", "[button]\ngpio = 3", "gives to I²C"), ("", "[latch]\nswitch_gpio = 2", "pulled up"),
    ("dtoverlay=gpio-poweroff", "[outside]\ngpio = 26", "gives to gpio-poweroff"),
    ("", "[light]\ndevice = /dev/spidev10.0", "not the header's"),
    ("dtoverlay=spi0-1cs", "[button]\ngpio = 8", "gives to SPI"),
    ("", "[light]\ndevice = /dev/spidev3.0", "bus 3 is off"),
    ("dtparam=uart0=on\ndtoverlay=gpio-fan,gpiopin=15", reader("/dev/ttyAMA0"), "shares GPIO 15 with gpio-fan"),
    ("", reader("/dev/ttyAMA2"), "reaches no pin"),
  ])
  func eachPinIsFollowedToTheHeader(lines: String, config: String, fault: String) throws {
    #expect(try FakePi(.pi5, lines: FakePi.wired + lines).check(config).fails(onlyWith: fault))
  }

  @Test(arguments: [(FakePi.Model.pi4, "uart3", 3), (.pi5, "uart2-pi5", 2)])
  func anExtraPortIsFollowedToItsPin(model: FakePi.Model, overlay: String, number: Int) throws {
    let pi = try FakePi(model, lines: "dtoverlay=\(overlay)")
    try pi.put("/dev/ttyAMA\(number)")
    let findings = try pi.check(Self.reader("/dev/ttyAMA\(number)")).findings
    #expect(findings.contains(.good("serial", "is on, and listens at GPIO 5 (pin 29)")))
  }

  @Test func theSecondSPIBusGetsItsOwnOverlay() throws {
    let pi = try FakePi(.pi4, lines: FakePi.wired)
    #expect(try pi.check("[light]\ndevice = /dev/spidev1.0").newLines == ["dtoverlay=spi1-1cs"])
  }

  @Test func anIncludedFileCountsEvenIfItIncludesItself() throws {
    let pi = try FakePi(.pi4, lines: "include mine.txt")
    try pi.put("/boot/firmware/mine.txt", "include mine.txt\n" + FakePi.wired)
    #expect(try pi.check().newLines.isEmpty)
  }

  @Test(arguments: [
    ("/dev/mmcblk0p2 / ext4 rw,noatime 0 0\ntmpfs /var/lib/pet tmpfs rw 0 0", "", "ok"),
    ("/dev/mmcblk0p2 / ext4 ro 0 0", "", "FAIL"), ("/dev/sda / ext4 rw 0 0\ntmpfs /var tmpfs rw 0 0", "", "FAIL"),
    ("t /media/root-rw tmpfs rw 0 0\noverlayroot / overlay rw,upperdir=/media/root-rw/overlay 0 0", "", "FAIL"),
    ("overlay / overlay rw,upperdir=/upper/data 0 0", "boot=overlay quiet", "FAIL"),
    ("overlay / overlay rw,upperdir=/u 0 0\n/dev/sda1 /var/lib/petdoor ext4 rw 0 0", "boot=overlay", "ok"),
  ])
  func aFileSystemThatForgetsIsAFault(mounts: String, cmdline: String, level: String) throws {
    let pi = try FakePi(.pi4)
    try pi.put("/proc/mounts", mounts)
    try pi.put("/proc/cmdline", cmdline)
    #expect(StorageCheck(tree: pi.tree).finding.level.rawValue == level)
  }

  @Test(arguments: [("5.66", true), ("5.76", true), ("5.77", false), ("5.82", false)])
  func onlyAnOlderBlueZNeedsItsIntervalSet(version: String, isSet: Bool) throws {
    let stock = Array("[General]\n[LE]\n#MinAdvertisementInterval=\n[GATT]\n".utf8)
    let mended = try #require(BlueZConfig(bytes: stock, daemonArguments: [], version: version).mended)
    #expect(mended.textLines.contains("MaxAdvertisementInterval = 244") == isSet)
    let after = BlueZConfig(bytes: mended, daemonArguments: [], version: version)
    #expect(after.mended == nil && after.findings.map(\.level) == [.good])
  }
}
