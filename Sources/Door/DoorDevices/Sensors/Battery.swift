import Timekeeping

/// Follows a UPS battery that the kernel reports.
public final class Battery {
  /// In per cent. One failed read keeps the last, because withdrawing the Battery service would drop every client.
  public private(set) var charge: UInt8?
  private let files: any DeviceFiles
  private let scheduler: any Scheduler
  private let onChange: () -> Void
  private var nextRead: Uptime = .zero
  private var isReading: Bool = false
  /// A fuel gauge sits on I²C, which can hang.
  private lazy var worker: any Worker = scheduler.makeWorker(name: "battery")

  private static let supplies: String = "/sys/class/power_supply"

  public init(files: any DeviceFiles, scheduler: any Scheduler, onChange: @escaping () -> Void) {
    self.files = files
    self.scheduler = scheduler
    self.onChange = onChange
  }

  /// Reads at most once a minute.
  public func tick() {
    guard scheduler.now >= nextRead, !isReading else { return }
    nextRead = scheduler.now + .minutes(1)
    guard charge != nil || !files.names(in: Self.supplies).isEmpty else { return }
    isReading = true
    worker.run(
      { [files] in Self.charge(in: files) },
      then: { [weak self] new in
        self?.isReading = false
        guard let self, let new, new != charge else { return }
        charge = new
        onChange()
      })
  }

  /// A mouse's battery, whose scope is "Device", does not count.
  private static func charge(in files: any DeviceFiles) -> UInt8? {
    files.names(in: supplies).lazy.compactMap { name -> UInt8? in
      func read(_ file: String) -> String? {
        (try? files.read("\(supplies)/\(name)/\(file)")).map { $0.filter { !$0.isWhitespace } }
      }
      guard ["Battery", "UPS"].contains(read("type")), read("scope") != "Device", read("present") != "0" else {
        return nil
      }
      return read("capacity").flatMap { UInt8($0) }.map { min($0, 100) }
    }.first
  }
}
