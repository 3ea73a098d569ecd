import CLinux
import CSystemd
import Glibc
import PlainText

/// This process and its surroundings.
public enum Process {
  /// Use this in place of `CommandLine.arguments`, which can be empty.
  public static var arguments: [String] {
    var all: [String] = []
    while let argument = pd_argument(all.count) { all.append(String(cString: argument)) }
    return all
  }

  public static var name: String { String(arguments.first?.split(separator: "/").last ?? "") }

  public static func variable(_ name: String) -> String? { getenv(name).map { String(cString: $0) } }

  /// `sd_notify`. Does nothing outside systemd.
  public static func notifySystemd(_ state: String) { sd_notify(0, state) }

  /// Not `exit`: nothing is buffered, and a thread may be stuck in the kernel. Such a thread outlives the
  /// process, and would keep its pins and locks from the next one.
  public static func end(status: Int32) -> Never {
    pd_close_descriptors()
    _exit(status)
  }

  /// Runs this program again in the same process. If that fails it ends, and systemd starts it.
  public static func startAfresh() {
    execvp(arguments.first ?? "", arguments.map { strdup($0) } + [nil])
    end(status: 1)
  }

  /// Does nothing unless this is root and there is such a user.
  public static func giveUpRoot(for name: String) throws {
    guard geteuid() == 0, let user = getpwnam(name)?.pointee else { return }
    try attempt("become", name) { initgroups(name, user.pw_gid) }
    try attempt("become", name) { setgid(user.pw_gid) }
    try attempt("become", name) { setuid(user.pw_uid) }
  }

  /// Hands memory that start-up or a large reply has freed back to the kernel.
  public static func trimMemory() { pd_trim_heap() }

  /// A short name for this machine that does not give its machine-id away.
  public static var machineSerial: String {
    let id = Files.line("/etc/machine-id") ?? Files.line("/etc/hostname") ?? ""
    let hash = "petdoord \(id)".utf8.reduce(UInt32(2_166_136_261)) { ($0 ^ UInt32($1)) &* 16_777_619 }
    return hash.zeroPadded(to: 8, radix: 16).lowercased()
  }
}
