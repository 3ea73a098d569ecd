import DoorClient
import Glibc
import LinuxSystem
import PlainText

/// Questions to the owner, one line for each answer.
enum Terminal {
  /// Output that goes to a file or a program is not wrapped.
  static var width: Int {
    var size = winsize()
    return ioctl(STDOUT_FILENO, UInt(TIOCGWINSZ), &size) == 0 && size.ws_col >= 40 ? Int(size.ws_col) - 1 : .max
  }

  static var hasColour: Bool {
    Descriptor.standardOutput.isTerminal && Process.variable("NO_COLOR") == nil && Process.variable("TERM") != "dumb"
  }

  /// Breaks at spaces only, so that a path or a setting stays whole.
  static func wrap(_ text: String, to width: Int) -> [String] {
    guard text.count > width else { return [text] }
    return text.split(separator: " ").reduce(into: []) { lines, word in
      if let last = lines.last, last.count + 1 + word.count <= width {
        lines[lines.count - 1] += " \(word)"
      } else {
        lines.append(String(word))
      }
    }
  }

  static func say(_ paragraphs: String...) {
    for line in paragraphs.flatMap({ wrap($0, to: width) }) {
      Descriptor.standardOutput.say(line.withoutDirectionChanges)
    }
  }

  static func ask(_ prompt: String) throws -> String {
    Descriptor.standardOutput.say(wrap(prompt, to: width).joined(separator: "\n"), end: prompt.isEmpty ? "" : " ")
    var line: [UInt8] = []
    // Byte by byte, so that `hasInput` still sees what has been typed ahead.
    while true {
      guard let byte = try Descriptor.standardInput.read(upTo: 1).first else {
        if !line.isEmpty { break }
        say("")
        throw Failure(.failed, "the input ended before the question was answered, so nothing more was changed")
      }
      if byte == 0x0A { break }
      if line.count < 256 { line.append(byte) }
    }
    if !Descriptor.standardInput.isTerminal { say("") }
    return String(decoding: line, as: UTF8.self).trimmed.lowercased()
  }

  static func confirm(_ question: String, unlessTold answer: Bool) throws -> Bool {
    while true {
      switch try ask("\(question) [\(answer ? "Y/n" : "y/N")]") {
      case "": return answer
      case "y", "yes": return true
      case "n", "no": return false
      default: say("Please answer y or n.")
      }
    }
  }
}

extension String {
  /// As it must be typed in a shell.
  var shellWord: String {
    allSatisfy { $0.isLetter || $0.isNumber || "/._-".contains($0) }
      ? self : "'" + map { $0 == "'" ? "'\\''" : String($0) }.joined() + "'"
  }
}
