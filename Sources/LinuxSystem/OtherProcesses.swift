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
  public static func run(_ arguments: String...) -> Bool {
    let (vector, environment) = (arguments.map { strdup($0) }, [strdup("PATH=/usr/sbin:/usr/bin:/sbin:/bin")])
    defer { for pointer in vector + environment { free(pointer) } }
    var (child, status) = (pid_t(0), Int32(1))
    guard posix_spawnp(&child, arguments[0], nil, nil, vector + [nil], environment + [nil]) == 0 else { return false }
    return waitpid(child, &status, 0) == child && status == 0
  }
}
