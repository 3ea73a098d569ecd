import DoorText
import PlainText

/// Whether what the door stores outlasts a reboot.
struct StorageCheck {
  private struct Mount {
    let point: String
    let type: String
    let options: [Substring]
  }

  let tree: SystemTree
  private static let directory: String = "/var/lib/petdoor"

  var finding: Finding {
    guard let mount = mount(holding: tree.resolve(Self.directory) ?? Self.directory) else {
      return .skipped("storage", until: "/proc is mounted")
    }
    if mount.options.contains("ro") {
      return .failure(
        "storage", "\(Self.directory) is read-only",
        cure: .advise("The card may be failing; see what the kernel says:", "sudo dmesg | tail"))
    }
    guard isInMemory(mount) else { return .good("storage", "keeps \(Self.directory) across reboots") }
    let text = "forgets \(Self.directory) at each boot: locks, paired phones, where the pets are, and history"
    guard mount.type == "overlay" else {
      return .failure("storage", text, cure: .advise("Take the \(mount.type) on \(mount.point) out of /etc/fstab."))
    }
    return .failure(
      "storage", text,
      cure: .advise(
        "Turn the overlay file system off, before calibrate and --fix, whose changes it forgets too:",
        "sudo raspi-config nonint disable_overlayfs", "sudo reboot"))
  }

  private func isInMemory(_ mount: Mount) -> Bool {
    guard mount.type == "overlay" else { return mount.type == "tmpfs" || mount.type == "ramfs" }
    // The older kind mounts its upper layer before the system starts, out of sight.
    if tree.line("/proc/cmdline")?.words.contains("boot=overlay") == true { return true }
    let upper = mount.options.first { $0.hasPrefix("upperdir=") }?.dropFirst("upperdir=".count)
    return upper.flatMap { self.mount(holding: String($0)) }?.type == "tmpfs"
  }

  /// Of the mounts above a path, the last one made hides the others.
  private func mount(holding path: String) -> Mount? {
    let mounts = (tree.bytes(of: "/proc/mounts") ?? []).textLines.map(\.words).filter { $0.count >= 4 }
      .map { Mount(point: $0[1], type: $0[2], options: $0[3].split(separator: ",")) }
    let above = mounts.filter { $0.point == "/" || (path + "/").hasPrefix($0.point + "/") }
    return above.reversed().max { $0.point.count < $1.point.count }
  }
}
