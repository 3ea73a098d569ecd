import CLinux
import Timekeeping

public enum SystemClock {
  public static let batteryClocks: String = "/sys/class/rtc"

  /// Whether the wall clock is known to be right: synchronised, or kept by a battery clock.
  public static var isTrusted: Bool { isSynchronised || agreesWithBatteryClock(among: batteryClocks, at: .now) }

  /// The test that timedatectl uses.
  public static var isSynchronised: Bool {
    var state = timex()
    return adjtimex(&state) >= 0 && state.maxerror < 16_000_000
  }

  /// A Pi 5's own clock starts in 1970 when it has no battery, and one that is added to it comes second.
  public static func agreesWithBatteryClock(among directory: String, at now: WallTime) -> Bool {
    let year2025 = 1_735_689_600
    return Files.names(in: directory).compactMap { Files.line("\(directory)/\($0)/since_epoch").flatMap { UInt32($0) } }
      .contains { $0 > year2025 && abs(Int($0) - now.sinceEpoch.seconds) <= 60 }
  }

  /// Such as `Europe/Berlin`.
  public static var zoneName: String {
    let path = Process.variable("TZ") ?? Files.resolve("/etc/localtime") ?? "UTC"
    return String(path.firstRange(of: "zoneinfo/").map { path[$0.upperBound...] } ?? path.drop { $0 == ":" })
  }
}
