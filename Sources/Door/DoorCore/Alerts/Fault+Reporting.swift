import Timekeeping

extension Fault {
  /// How the owner hears of a fault.
  struct Reporting {
    let alert: Alert
    /// Devices and services can be late at boot, and an owner can be about to mend a typo.
    let after: Span
    var priority: Int = 3
  }

  /// There is no default, so that no new fault can go untold.
  var reporting: Reporting {
    switch self {
    case .light, .temperature: Reporting(alert: .sensorFailed, after: .zero)
    case .reader, .insideReader, .flap, .outside: Reporting(alert: .sensorFailed, after: .seconds(5))
    case .latch, .entryLatch: Reporting(alert: .fault, after: .seconds(10), priority: 4)
    case .storage: Reporting(alert: .fault, after: .seconds(10))
    case .release: Reporting(alert: .fault, after: .seconds(10), priority: 4)
    // That is three dips, each of which counts for a few seconds.
    case .power: Reporting(alert: .fault, after: .seconds(15), priority: 4)
    case .config, .control: Reporting(alert: .fault, after: .seconds(30))
    case .button, .led: Reporting(alert: .fault, after: .minutes(1), priority: 2)
    case .bluetooth: Reporting(alert: .fault, after: .minutes(5), priority: 2)
    case .clock: Reporting(alert: .fault, after: .minutes(10))
    }
  }
}
