import DoorProtocol
import PlainText
import ShutOutModel
import Testing
import Timekeeping

struct UARTTests {
  var input = UARTInput()

  mutating func write(_ text: String, at milliseconds: Int = 0) -> [UARTInput.Message] {
    input.receive(Array(text.utf8), at: .zero + .milliseconds(milliseconds))
  }

  @Test(arguments: ["1", "1\n", "1\r\n", "\u{1}", "1\0\n"]) mutating func aDigitActsAtOnce(text: String) {
    #expect(write(text) == [.digit(locks: true)] && input.deadline == nil)
  }

  @Test mutating func aDigitThatContinuesACommandIsPartOfIt() {
    #expect(write("set light.threshold 70").isEmpty && write("1", at: 299).isEmpty)
    #expect(input.expire(at: .zero + .milliseconds(598)) == nil)
    #expect(input.expire(at: .zero + .milliseconds(599)) == .words("set light.threshold 701", endedInSilence: true))
  }

  @Test mutating func digitsAreRefusedForFiveSecondsAfterARefusalInSilence() {
    input.holdDigits(at: .zero)
    #expect(write("1", at: 4999) == [.refused("1 and 0 are ignored for 5 s after a refused command")])
    #expect(write("0", at: 5000) == [.digit(locks: false)])
  }

  @Test mutating func aLongCommandIsDiscardedToItsEnd() {
    #expect(write(String(repeating: "x", count: 257)).isEmpty && write("1").isEmpty)
    #expect(write("\nstatus\r\n") == [.refused("longer than 256 bytes"), .words("status", endedInSilence: false)])
  }

  @Test func theOriginalAppsFramesAreByteForByte() {
    let frames = Frames(size: 20, endsLines: false)
    #expect(frames.status(isOpen: true, celsius: 21.5) == Array("s:1;t:21.50".utf8))
    #expect(frames.status(isOpen: false, celsius: -0.5) == Array("s:0;t:-0.50".utf8))
    #expect(frames.status(isOpen: false, celsius: nil) == Array("s:0;t:--".utf8))
    #expect(frames.mode(isLockedByHand: true) == Array("m:1".utf8))
  }

  @Test func anyTextArrivesWholeInFramesThatTheOriginalAppSurvives() {
    var dice = Dice(seed: 7)
    for _ in 0..<500 {
      let text = (0...dice.roll(0...40)).map { _ in dice.pick(["a", " ", ";", ":", "é", "猫", "🐈", "👨‍👩‍👧‍👦", "e\u{301}"]) }
        .joined()
      let (size, endsLines) = (dice.pick([20, 21, 100]), dice.chance(50))
      var received: [UInt8] = []
      for (index, frame) in Frames(size: size, endsLines: endsLines).frames(for: Field("temperature", text))
        .enumerated()
      {
        let key = index == 0 ? "temperature:" : "+:"
        #expect(frame.count <= size && frame.starts(with: key.utf8) && !frame.contains(0x3B))
        #expect(Array(String(decoding: frame, as: UTF8.self).utf8) == frame && (frame.last == 0x0A) == endsLines)
        received += frame.dropFirst(key.count).dropLast(endsLines ? 1 : 0)
      }
      #expect(received == text.utf8.map { $0 == 0x3B ? 0x2C : $0 })
    }
  }
}
