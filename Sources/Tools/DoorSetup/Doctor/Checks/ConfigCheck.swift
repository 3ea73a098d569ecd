import DoorClient
import DoorConfig
import DoorProtocol
import LinuxSystem

/// The config file, and whether a running daemon has read it.
struct ConfigCheck {
  let status: Status?

  /// The settings are nil if the file is bad.
  func examine(fileAt given: String?) -> (settings: Settings?, findings: [Finding]) {
    let path = given ?? status?.service.config ?? ConfigFile.defaultPath
    guard Files.exists(path) else {
      if given == nil, status?.service.simulated == true, status?.faults.contains(.config) == false {
        return (Settings(), [.good("config", "there is no \(path), so the defaults apply")])
      }
      let cure = Finding.Cure.advise("An empty one gives the defaults:", "sudo touch \(path.shellWord)")
      return (nil, [.failure("config", "there is no \(path)", cure: cure)])
    }
    do {
      return (try ConfigFile.load(path).file.settings, [finding(forGoodFileAt: path)])
    } catch {
      let problems = (error as? ConfigError)?.problems ?? ["\(error)"]
      let cure: Finding.Cure =
        if !Machine.isRoot, !Machine.canRead(path) { .run("sudo petdoorctl doctor") } else {
          Finding.Cure(
            advice: "Until it is mended, the checks below assume the default settings.",
            commands: ["sudoedit \(path.shellWord)"] + (status == nil ? [] : ["sudo systemctl reload petdoord"]))
        }
      let findings = problems.enumerated().map {
        Finding.failure("config", $1, cure: $0 == problems.count - 1 ? cure : Finding.Cure())
      }
      return (nil, findings)
    }
  }

  private func finding(forGoodFileAt path: String) -> Finding {
    if path == ConfigFile.defaultPath, !Machine.asServiceUser({ Machine.canRead(path) }) {
      return .failure(
        "config", "user \(Machine.user) cannot read \(path)",
        cure: .run("sudo chgrp \(Machine.user) \(path)", "sudo chmod 640 \(path)"))
    }
    guard path == status?.service.config, status?.faults.contains(.config) == true else {
      return .good("config", "\(path) is good")
    }
    if let problem = status?.problem(.config)?.description, problem.hasPrefix(Delivery.cannotUseConfig) {
      return .failure("config", problem, cure: .advise("Mend that, and then:", "sudo systemctl reload petdoord"))
    }
    return .failure(
      "config", "\(path) is good now, but petdoord has not read it since it was bad",
      cure: .run("sudo systemctl reload petdoord"))
  }
}
