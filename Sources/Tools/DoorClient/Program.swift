import DoorConfig
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText

/// A failure with its own exit status.
public struct Failure: Error, CustomStringConvertible {
  public let status: ExitStatus
  public let description: String

  public init(_ status: ExitStatus, _ description: String) {
    self.status = status
    self.description = description
  }
}

/// Runs a program's body, and turns whatever it throws into a message and an exit status.
public func runProgram(_ body: ([String]) throws -> ExitStatus) -> Never {
  signal(SIGPIPE, SIG_IGN)
  var status = ExitStatus.failed
  do {
    status = try body(Array(Process.arguments.dropFirst()))
  } catch let error as ConfigError {
    Descriptor.standardError.say(error.description.withoutDirectionChanges)
    status = .badConfiguration
  } catch let error as SystemError where error.code == EPIPE {
    // The reader has seen enough, as `head` does.
    status = .done
  } catch {
    Descriptor.standardError.say("\(Process.name): \(error)".withoutDirectionChanges)
    status = error is Unreachable ? .unreachable : (error as? Failure)?.status ?? .failed
  }
  Process.end(status: status.rawValue)
}

/// Makes whatever is wrong with the command line a usage error.
public func checkingUsage<Value>(_ body: () throws -> Value) throws -> Value {
  do { return try body() } catch { throw Failure(.usage, "\(error)") }
}

public func printLines(_ lines: [String]) throws {
  try Descriptor.standardOutput.write(Array(lines.map { $0 + "\n" }.joined().withoutDirectionChanges.utf8))
}

/// Answers `--help` or `--version`, and returns whether either was asked.
public func answerAbout(_ flags: Flags, program: String, help: [String]) throws -> Bool {
  let asksHelp = flags.has("--help") || flags.has("-h")
  guard asksHelp || flags.has("--version") else { return false }
  try printLines(asksHelp ? help : ["\(program) \(version)"])
  return true
}
