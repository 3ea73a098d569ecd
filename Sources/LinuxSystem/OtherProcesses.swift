import Glibc

public enum OtherProcesses {
  /// The arguments of a running program, or nil if it is not running.
  public static func commandLine(of program: String) -> [String]? {
    let process = Files.names(in: "/proc").first { Int($0) != nil && Files.line("/proc/\($0)/comm") == program }
    return process.map {
      ((try? Files.read("/proc/\($0)/cmdline", limit: 4096)) ?? []).split(separator: 0).map {
        String(decoding: $0, as: UTF8.self)
      }
    }
  }

  /// Runs a program without a shell, and returns whether it succeeded.
  public static func run(_ arguments: String...) -> Bool { run(arguments, output: nil) }

  /// For a program that prints little: its output is read only once it has ended.
  public static func firstLine(from arguments: String...) -> String? {
    var ends: [Int32] = [0, 0]
    guard pipe(&ends) == 0 else { return nil }
    defer { close(ends[0]) }
    let succeeded = run(arguments, output: ends[1])
    close(ends[1])
    var bytes = [UInt8](repeating: 0, count: 256)
    guard succeeded, read(ends[0], &bytes, bytes.count) > 0 else { return nil }
    return String(decoding: bytes.prefix { $0 != 0x0A && $0 != 0 }, as: UTF8.self)
  }

  private static func run(_ arguments: [String], output: Int32?) -> Bool {
    let vector = arguments.map { strdup($0) }
    let environment = [strdup("PATH=/usr/sbin:/usr/bin:/sbin:/bin")]
    defer { for pointer in vector + environment { free(pointer) } }
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    if let output { posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) }
    var child = pid_t(0)
    var status = Int32(1)
    guard posix_spawnp(&child, arguments[0], &actions, nil, vector + [nil], environment + [nil]) == 0 else {
      return false
    }
    return waitpid(child, &status, 0) == child && status == 0
  }
}
