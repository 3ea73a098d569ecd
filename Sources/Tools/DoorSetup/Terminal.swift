import DoorClient
import Glibc
import LinuxSystem
import PlainText
import QRCode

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

  static func show(_ findings: [Finding]) throws {
    try printLines(findings.flatMap { $0.lines(width: width, inColour: hasColour) })
  }

  /// Two rows of the code go to a line of text. On a terminal it is black on white whatever the theme, as cameras expect.
  static func show(codeFor address: String) throws {
    guard let code = QRCode(address) else { return try printLines([address]) }
    let span = -QRCode.margin..<code.size + QRCode.margin
    let rows = stride(from: span.lowerBound, to: span.upperBound, by: 2).map { y in
      span.map { x in code.isDark(x, y) ? (code.isDark(x, y + 1) ? "█" : "▀") : (code.isDark(x, y + 1) ? "▄" : " ") }
        .joined()
    }
    let isTerminal = Descriptor.standardOutput.isTerminal
    try printLines(rows.map { isTerminal ? "\u{1B}[38;5;16;48;5;231m\($0)\u{1B}[0m" : $0 } + [address])
  }

  /// The answer is in lower case.
  static func ask(_ prompt: String) throws -> String { try askForText(prompt).lowercased() }

  static func askForText(_ prompt: String) throws -> String {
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
    return String(decoding: line, as: UTF8.self).trimmed
  }

  /// Asks until `read` takes the answer. What that throws is shown as the reason for asking again.
  static func ask<Answer>(_ prompt: String, read: (String) throws -> Answer) throws -> Answer {
    while true {
      let typed = try askForText(prompt)
      do {
        return try read(typed)
      } catch let mistake as InputError {
        say(mistake.description.asSentence)
      }
    }
  }

  static func choose<Choice: Equatable>(_ question: String, _ options: [(Choice, String)], unlessTold usual: Choice)
    throws -> Choice
  {
    say(question)
    for (number, option) in zip(1..., options) {
      let lines = wrap(option.1, to: width - 5)
      try printLines(lines.enumerated().map { ($0 == 0 ? "  \(number)  " : "     ") + $1 })
    }
    let preset = options.firstIndex { $0.0 == usual } ?? 0
    return try ask("Type a number [\(preset + 1)]:") { typed in
      guard let index = typed.isEmpty ? preset : UInt8(typed).map({ Int($0) - 1 }), options.indices.contains(index)
      else {
        throw InputError("please type a number from 1 to \(options.count)")
      }
      return options[index].0
    }
  }

  static func heading(_ title: String) { say("", hasColour ? "\u{1B}[1m\(title)\u{1B}[0m" : "== \(title)") }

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
