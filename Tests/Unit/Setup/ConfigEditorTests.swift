import DoorConfig
import DoorProtocol
import Testing

struct ConfigEditorTests {
  private func edited(_ bytes: [UInt8]) throws -> [UInt8] {
    var editor = try ConfigEditor(bytes)
    editor.set("locked_angle", in: "latch", to: "150")
    #expect(try ConfigFile(editor.bytes, path: "test").settings.wiring.servo.lockedAngle == 150)
    var again = try ConfigEditor(editor.bytes)
    again.set("locked_angle", in: "latch", to: "150")
    #expect(again.bytes == editor.bytes)
    return editor.bytes
  }

  @Test(arguments: [
    ("", "[latch]\nlocked_angle = 150\n"),
    ("[light]\nmargin = 9", "[light]\nmargin = 9\n\n[latch]\nlocked_angle = 150\n"),
    ("[latch]\nretries = 2\n", "[latch]\nlocked_angle = 150\nretries = 2\n"),
    ("[latch]\n# a\n# locked_angle = 180 # b\n", "[latch]\n# a\n# locked_angle = 180 # b\nlocked_angle = 150\n"),
    ("[Latch]\n\tLocked-Angle: \"170\"  ; stiff\n", "[Latch]\n\tLocked-Angle: 150  ; stiff\n"),
    ("[latch]\nlocked_angle = # later\n", "[latch]\nlocked_angle = 150 # later\n"),
    ("# Tür\r\n\r\n[latch]\r\n", "# Tür\r\n\r\n[latch]\r\nlocked_angle = 150\r\n"),
    ("[latch]\rretries = 2\r", "[latch]\r\nlocked_angle = 150\r\nretries = 2\r\n"),
    ("\u{FEFF}[latch]\n", "\u{FEFF}[latch]\nlocked_angle = 150\n"),
  ])
  func onlyTheValueChanges(before: String, after: String) throws {
    #expect(try edited(Array(before.utf8)) == Array(after.utf8))
  }

  @Test func latin1BecomesUTF8WithItsLetters() throws {
    func file(_ angle: Int) -> String { "# Tür\n[latch]\nlocked_angle = \(angle) # 5° zurück\n" }
    #expect(try edited(file(170).unicodeScalars.map { UInt8($0.value) }) == Array(file(150).utf8))
  }

  @Test(arguments: ["url = http://a/b#c # mine", "URL=\"http://a/b#c\" # mine"]) func aKeyThatIsReplacedKeepsItsComment(
    line: String
  ) throws {
    var editor = try ConfigEditor(Array("[notify]\n\(line)\n".utf8))
    editor.replace("url", in: "notify", with: "url_file", value: "/etc/x")
    #expect(editor.bytes == Array("[notify]\nurl_file = /etc/x # mine\n".utf8))
  }

  /// One byte of "č" is a carriage return's.
  @Test(arguments: [true, false], ["\n", "\r\n"])
  func utf16ComesOutAsUTF8(isLittleEndian: Bool, end: String) throws {
    let bytes = "\u{FEFF}# kočka 🐈\(end)[latch]\(end)".utf16.flatMap { unit -> [UInt8] in
      let pair = [UInt8(unit & 0xFF), UInt8(unit >> 8)]
      return isLittleEndian ? pair : pair.reversed()
    }
    #expect(try edited(bytes) == Array("# kočka 🐈\(end)[latch]\(end)locked_angle = 150\(end)".utf8))
  }

  @Test func aValueIsReadFromItsOwnSectionOnly() throws {
    let editor = try ConfigEditor(Array("[General]\n#Name = a\nClass = b\nClass = c\n[LE]\nName = d\n".utf8))
    #expect(editor.value(of: "Name", in: "General") == nil)
    #expect(editor.value(of: "Class", in: "General") == "c")
  }
}
