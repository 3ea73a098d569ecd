import DoorCore
import Timekeeping

/// Follows the Pi's own under-voltage alarm. A machine without one has no such fault.
public final class PowerSupply {
  private let board: any Board
  private let scheduler: any Scheduler
  private var alarmPath: String?
  private var watch: AnyObject?
  private var nextSearch: Uptime = .zero
  private var isLow: Bool = false
  private var lastLow: Uptime?

  public static let monitors: String = "/sys/class/hwmon"
  /// The kernel shows a dip for only two seconds, and the door must have a step in which to notice it.
  private static let shownFor: Span = .seconds(5)

  init(on board: any Board, scheduler: any Scheduler) {
    self.board = board
    self.scheduler = scheduler
  }

  var problem: Problem? {
    guard isLow || lastLow.map({ scheduler.now < $0 + Self.shownFor }) == true else { return nil }
    return Problem("under-voltage: the Pi's supply is too weak, or the servo draws on it")
  }

  func tick() {
    if alarmPath == nil, scheduler.now >= nextSearch { search() }
    if watch == nil { read() }
  }

  /// Its driver is a module, which can be loaded after the daemon has started.
  private func search() {
    nextSearch = scheduler.now + .minutes(1)
    let folders = board.files.names(in: Self.monitors).map { "\(Self.monitors)/\($0)" }
    guard let folder = folders.first(where: { (try? board.files.read("\($0)/name")) == "rpi_volt\n" }) else { return }
    let path = "\(folder)/in0_lcrit_alarm"
    alarmPath = path
    watch = board.watchAttribute(path) { [weak self] in self?.read() }
    read()
  }

  private func read() {
    guard let alarmPath else { return }
    let text = try? board.files.read(alarmPath)
    if isLow { lastLow = scheduler.now }
    isLow = text == "1\n"
    guard text == nil else { return }
    self.alarmPath = nil
    watch = nil
  }
}
