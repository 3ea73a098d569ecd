import DoorText
import LinuxSystem

enum SystemChecks {
  private static let timeServices: [String] = ["/lib/systemd/systemd-timesyncd", "/usr/sbin/chronyd", "/usr/sbin/ntpd"]

  static func clock(hasCurfew: Bool) -> Finding {
    guard !SystemClock.isTrusted else { return .good("clock", "is synchronised, or kept by a battery") }
    let install = timeServices.contains(where: Files.exists) ? [] : ["sudo apt install systemd-timesyncd"]
    let cure = Finding.Cure(
      advice: "Fit a battery clock, or connect the network and:", commands: install + ["sudo timedatectl set-ntp true"])
    return hasCurfew
      ? .failure("clock", "is not known to be right, so curfews are suspended", cure: cure)
      : .warning("clock", "is not known to be right, so times in history may be wrong", cure: cure)
  }

  static var journal: Finding {
    let storage = SystemTree().setting("Storage", in: "Journal", of: "systemd/journald.conf") ?? "auto"
    if storage == "persistent" || (storage == "auto" && Files.exists("/var/log/journal")) {
      return .good("journal", "is kept on disk")
    }
    let directory = "/etc/systemd/journald.conf.d"
    return .warning(
      "journal", storage == "none" ? "is not kept at all" : "is kept only in RAM, so a reboot loses it",
      cure: .run(
        "sudo mkdir -p \(directory)",
        "printf '[Journal]\\nStorage=persistent\\n' | sudo tee \(directory)/zz-persistent.conf",
        "sudo systemctl restart systemd-journald", "sudo journalctl --flush"))
  }
}
