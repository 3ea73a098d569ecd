import DoorText
import Glibc
import LinuxSystem

/// The machine that is being set up, and the user that the service runs as.
enum Machine {
  static let user: String = "petdoor"

  static var isRoot: Bool { geteuid() == 0 }
  static var hasUser: Bool { getpwnam(user) != nil }
  static var kernel: String { Files.line("/proc/sys/kernel/osrelease") ?? "" }

  static func canRead(_ path: String) -> Bool { faccessat(AT_FDCWD, path, R_OK, AT_EACCESS) == 0 }

  /// With the service's rights if this is root, so that what works here will work there.
  static func asServiceUser<Value>(_ body: () -> Value) -> Value {
    guard isRoot, let account = getpwnam(user)?.pointee else { return body() }
    let groups = [account.pw_gid] + (getgrnam("dialout").map { [$0.pointee.gr_gid] } ?? [])
    let before = getegid()
    defer { _ = (seteuid(0), setegid(before)) }
    _ = (setgroups(groups.count, groups), setegid(account.pw_gid), seteuid(account.pw_uid))
    return body()
  }
}
