import DoorConfig
import DoorCore
import DoorSimulator
import ShutOutModel
import Testing

@testable import DoorDevices

struct SensorTests {
  static func slave(_ bytes: String, _ millidegrees: String, crc: String = "YES") -> String {
    "\(bytes) : crc=\(bytes.suffix(2)) \(crc)\n\(bytes) t=\(millidegrees)\n"
  }

  @Test(arguments: [
    (slave("58 01 4b 46 7f ff 08 10 f9", "21500"), Double(21.5)),
    (slave("5e ff 4b 46 7f ff 0c 10 6a", "4085875"), -10.125),
    (slave("00 00 4b 46 1f ff 10 10 48", "0"), 0.0),
  ])
  func goodProbeReadings(text: String, celsius: Double) throws { #expect(try Probe.parse(text).celsius == celsius) }

  @Test(arguments: [
    "", "\n", slave("50 05 4b 46 7f ff 0c 10 1c", "85000"), slave("21 f9 4b 46 7f ff 0f 10 00", "-109937"),
    slave("00 00 00 00 00 00 00 00 00", "0"), slave("ff ff ff ff ff ff ff ff ff", "-62"),
    slave("50 05 4b 46 7f ff 10 10 bd", "85000"), slave("ff 07 4b 46 7f ff 01 10 2f", "127937"),
    slave("58 01 4b 46 7f ff 08 10 f9", "21500", crc: "NO"),
    slave("58 01 4b 46 7f ff 08 10 f9", "99999999999999999999"), "58 01 : crc=f9 YES\n",
  ])
  func badProbeReadings(text: String) { #expect(throws: Problem.self) { try Probe.parse(text) } }

  @Test func adcRequestsAndRepliesFollowTheDatasheets() {
    typealias Chip = Wiring.Light.Chip
    #expect(Chip.mcp3008.request(channel: 5) == [0x01, 0xD0, 0] && Chip.mcp3008.level(in: [0xFF, 0xFA, 0xA7]) == 679)
    #expect(Chip.mcp3208.request(channel: 5) == [0x07, 0x40, 0] && Chip.mcp3208.level(in: [0xFF, 0xEF, 0xFF]) == 1023)
    #expect(Chip.mcp3002.request(channel: 1) == [0x78, 0] && Chip.mcp3002.level(in: [0xF9, 0x00]) == 256)
    #expect(Chip.allCases.allSatisfy { $0.level(in: [0xFF, 0xFF, 0xFF]) == nil })
  }

  @Test(arguments: [
    (Wiring.Reader.Format.em4100, Array("\u{2}0A004C2F91F8\u{3}".utf8), "0A004C2F91"),
    (.em4100, Array("\u{2}0A004C2F91F8\r\n\u{3}".utf8), "0A004C2F91"),
    (.em4100, Array("\u{2}0a004c2f91f8\u{3}".utf8), "0A004C2F91"),
    (.em4100, Array("\u{2}0A004C2F91".utf8) + [0xF8, 0x03], "0A004C2F91"),
    (.fdxB, Array("\u{2}41A199EBC19D30010000000000".utf8) + [0x7F, 0x80, 0x03], "985123456789012"),
  ])
  func tagsSurviveNoiseAndAnySplitButNoFlippedBit(format: Wiring.Reader.Format, frame: [UInt8], tag: String) {
    var (frames, dice) = (TagFrames(format: format), Dice(seed: 3))
    for _ in 0..<200 {
      let noise = (0..<dice.roll(0...9)).map { _ in UInt8(dice.pick([2, 3, 0x30, 0xFF])) }
      let bytes = noise + frame.prefix(dice.roll(0...10)) + frame
      let cut = dice.roll(0...bytes.count)
      #expect(frames.read(Array(bytes[..<cut])) + frames.read(Array(bytes[cut...])) == [tag])
    }
    #expect(frames.isSentOnce == (format == .fdxB || frame.contains(0x0D)))
    for index in frame.indices {
      var (damaged, fresh) = (frame, TagFrames(format: format))
      damaged[index] ^= 1
      #expect(fresh.read(damaged).isEmpty)
    }
  }

  @Test(arguments: ["000000000000", "FFFFFFFFFFFF"]) func aFrameThatAReaderInventsIsNoise(digits: String) throws {
    var frames = TagFrames(format: .em4100)
    #expect(frames.read(Array("\u{2}\(digits)\u{3}".utf8)).isEmpty && frames.noise == 14)

    var door = try VirtualDoor(withMia)
    door.tell(.readerNoise)
    door.tell(.tag(String(digits.prefix(10))))
    #expect(door.door.symptoms[.reader] != nil && door.door.doorway.sensors.tags.unknown.isEmpty)
  }

  struct Chips: DeviceFiles {
    let devices: [String: String]

    func read(_ path: String) -> String { "" }
    func write(_ text: String, to path: String) {}
    func names(in directory: String) -> [String] { devices.keys.sorted() }
    func resolve(_ path: String) -> String? {
      devices.first { path.contains("/\($0.key)/") }.map { "/sys/devices/\($0.value)" }
    }
  }

  @Test(arguments: [
    (["pwmchip0": "1f0009c000.pwm", "pwmchip2": "1f00098000.pwm", "pwmchip6": "107d517a80.pwm"], "pwmchip2"),
    (["pwmchip0": "1f00098000.pwm", "pwmchip1": "1f0009c000.pwm"], "pwmchip0"),
    (["pwmchip0": "fe20c800.pwm", "pwmchip2": "fe20c000.pwm"], "pwmchip2"), (["pwmchip3": "other.pwm"], "pwmchip3"),
    (["pwmchip0": "1f0009c000.pwm"], nil), (["pwmchip0": "a", "pwmchip1": "b"], nil),
    (["pwmchip0": "107d517a80.pwm"], nil), (["pwmchip0": "soc:firmware:pwm"], nil),
    (["pwmchip0": "107d517a80.pwm", "pwmchip2": "other.pwm"], "pwmchip2"),
  ])
  func thePWMChipIsFoundByWhatItIs(devices: [String: String], chip: String?) {
    #expect((try? ChipSearch.pwm(nil, in: Chips(devices: devices))) == chip.map { "/sys/class/pwm/\($0)" })
  }

  @Test func aChipThatReachesNoPinIsRefusedEvenByNumber() {
    let chips = Chips(devices: ["pwmchip0": "1f0009c000.pwm", "pwmchip2": "1f00098000.pwm"])
    #expect(throws: Problem("set latch.pwm_chip to the number of one of pwmchip2", cause: .setting)) {
      try ChipSearch.pwm(0, in: chips)
    }
  }
}
