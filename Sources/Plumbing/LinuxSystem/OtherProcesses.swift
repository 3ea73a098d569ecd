import Glibc
import Timekeeping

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
  public static func run(_ arguments: String...) -> Bool { run(arguments) }
  public static func run(_ arguments: [String]) -> Bool { run(arguments, output: nil) }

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

  /// Returns its exit status, or nil if it was killed: by a signal, or with its children for taking too long.
  public static func run(_ arguments: [String], input: [UInt8], patience: Span) throws -> Int? {
    // A pipe could fill up and hold the writer.
    guard let scratch = tmpfile() else { throw SystemError("make", "a temporary file", code: errno) }
    defer { fclose(scratch) }
    guard fwrite(input, 1, input.count, scratch) == input.count, fseek(scratch, 0, SEEK_SET) == 0,
      lseek(fileno(scratch), 0, SEEK_SET) == 0
    else { throw SystemError("write", "a temporary file", code: errno) }
    let child = try spawn(arguments, using: [STDIN_FILENO: fileno(scratch)], isOwnGroup: true)
    let deadline = Uptime.now + patience
    var status = Int32(1)
    while waitpid(child, &status, WNOHANG) == 0 {
      if Uptime.now >= deadline { kill(-child, SIGKILL) }
      usleep(20_000)
    }
    return status & 0x7F == 0 ? Int(status >> 8) : nil
  }

  private static func run(_ arguments: [String], output: Int32?) -> Bool {
    guard let child = try? spawn(arguments, using: output.map { [STDOUT_FILENO: $0] } ?? [:]) else { return false }
    var status = Int32(1)
    return waitpid(child, &status, 0) == child && status == 0
  }

  /// `descriptors` maps the child's to ours.
  private static func spawn(_ arguments: [String], using descriptors: [Int32: Int32], isOwnGroup: Bool = false) throws
    -> pid_t
  {
    let vector = arguments.map { strdup($0) }
    let environment = [strdup("PATH=/usr/sbin:/usr/bin:/sbin:/bin")]
    defer { for pointer in vector + environment { free(pointer) } }
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    for (theirs, ours) in descriptors { posix_spawn_file_actions_adddup2(&actions, ours, theirs) }
    // The child must not inherit the signals that this thread blocks or ignores.
    var attributes = posix_spawnattr_t()
    var all = sigset_t()
    sigfillset(&all)
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    posix_spawnattr_setsigdefault(&attributes, &all)
    posix_spawnattr_setflags(
      &attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (isOwnGroup ? POSIX_SPAWN_SETPGROUP : 0)))
    var child = pid_t(0)
    let failure = posix_spawnp(&child, arguments[0], &actions, &attributes, vector + [nil], environment + [nil])
    guard failure == 0 else { throw SystemError("run", arguments[0], code: failure) }
    return child
  }
}
