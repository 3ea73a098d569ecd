import PlainText
import Testing

@testable import DoorSetup

struct BootConfigTests {
  private func boot(_ text: String, on model: String? = "Raspberry Pi 4 Model B Rev 1.4") -> BootConfig {
    BootConfig(Array(text.utf8), model: model)
  }

  @Test(arguments: [
    ("dtparam=spi=on", true), ("dtparam=spi", true), ("dtparam=i2c_arm=on,spi=on\r\n", true),
    ("  dtparam=spi=on # for the ADC", true), ("#dtparam=spi=on", false), ("dtparam=spi=on\ndtparam=spi=off", false),
    ("[pi4]\ndtparam=spi=on", true), ("[pi5]\ndtparam=spi=on", false), ("[cm4]\ndtparam=spi=on", false),
    ("[pi5]\n[pi4] # mine\ndtparam=spi=on", true), ("[pi5]\n[all]\ndtparam=spi=on", true),
    ("[none]\n[pi4]\ndtparam=spi=on", false), ("[gpio4=1]\ndtparam=spi=on", false), ("", false),
  ])
  func aLineCountsOnlyWhereThisModelReadsIt(text: String, isOn: Bool) {
    #expect(boot(text).isOn(parameter: "spi") == isOn)
  }

  @Test(arguments: [
    ("Raspberry Pi 3 Model B Plus Rev 1.3", ["pi3", "pi3+"]), ("Raspberry Pi 5 Model B Rev 1.0", ["pi5"]),
    ("Raspberry Pi 400 Rev 1.0", ["pi4", "pi400"]), ("Raspberry Pi Compute Module 4 Rev 1.0", ["pi4", "cm4"]),
    ("Raspberry Pi Zero 2 W Rev 1.0", ["pi0", "pi0w", "pi02"]), ("", []),
  ])
  func eachModelAnswersToItsFilters(model: String, filters: [String]) {
    #expect(BootConfig.filters(for: model) == Set(filters))
  }

  @Test func anOverlayIsKnownByItsVariantsButNotByAPrefix() {
    #expect(boot("dtoverlay=pwm-2chan,pin=12,func=4").overlay("pwm") == "pwm-2chan,pin=12,func=4")
    #expect(boot("dtoverlay=w1-gpio:gpiopin=4").overlay("w1-gpio") != nil)
    #expect(boot("dtoverlay=pwm-ir-tx\n#dtoverlay=pwm").overlay("pwm") == nil)
  }

  @Test(arguments: ["", "[cm5]\ndtoverlay=dwc2", "[none]\n", "# Grüße\r\n[pi5]\r\n"])
  func addedLinesApplyHoweverTheFileEnds(text: String) {
    let bytes = boot(text).adding(["dtparam=spi=on"])
    #expect(bytes.starts(with: text.utf8))
    #expect(BootConfig(bytes, model: nil).isOn(parameter: "spi"))
    #expect(bytes.count { $0 == 0x0D } == (text.utf8.contains(0x0D) ? bytes.count { $0 == 0x0A } : 0))
  }

  @Test func busesTakeThePinsThatTheirLinesName() {
    #expect(boot("dtoverlay=pwm\ndtoverlay=w1-gpio").takenPins == [18: "PWM", 4: "1-Wire"])
    #expect(
      boot("dtoverlay=pwm-2chan,pin=12,func=4\ndtoverlay=w1-gpio:gpiopin=21").takenPins == [
        12: "PWM", 19: "PWM", 21: "1-Wire",
      ])
    #expect(boot("dtparam=spi=on\n[pi5]\ndtoverlay=pwm").takenPins == [9: "SPI", 10: "SPI", 11: "SPI"])
  }

  @Test func audioIsTurnedOffOutsideTheVideoOverlay() {
    let bytes = boot("dtparam=audio=on\ndtoverlay=vc4-kms-v3d\n").adding(["dtparam=audio=off"])
    #expect(bytes.textLines.suffix(2) == ["dtoverlay=", "dtparam=audio=off"])
  }
}
