import DoorClient
import DoorText
import LinuxSystem
import PlainText

// Writes what follows from the declarations of keys and commands. Scripts/generate runs it in the project's root.
runProgram { arguments in
  let flags = try checkingUsage { try Flags(arguments, switches: ["--check"]).alone() }
  let parts: [(path: String, lines: [String])] = [
    ("etc/petdoor.conf", SampleConfig.lines), ("docs/man/petdoor.conf.5", ManPages.keys),
    ("docs/man/petdoorctl.1", ManPages.commands), ("docs/reference/commands.md", CommandLists.markdown),
    ("packaging/petdoorctl.bash", CommandLists.completion),
  ]
  for (path, lines) in parts {
    let old = try Files.read(path, limit: 1 << 20)
    let new = Array(replacingGeneratedPart(of: String(decoding: old, as: UTF8.self), with: lines).utf8)
    guard new != old else { continue }
    if flags.has("--check") { throw Failure(.failed, "\(path) is out of date; run Scripts/generate") }
    try Files.replace(path, with: new)
  }
  return .done
}

/// The part between the two lines that name Scripts/generate, or without those the whole file.
func replacingGeneratedPart(of text: String, with part: [String]) -> String {
  var lines = text.split(separator: "\n", omittingEmptySubsequences: false).map(String.init)
  let marks = lines.indices.filter { lines[$0].words.contains("Scripts/generate") }
  lines.replaceSubrange(marks.count == 2 ? marks[0] + 1..<marks[1] : lines.indices.dropLast(), with: part)
  return lines.joined(separator: "\n")
}
