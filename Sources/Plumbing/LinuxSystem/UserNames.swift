import Timekeeping

/// Finds the names of users on a worker, because the file is on a card that can stall. It reads /etc/passwd alone:
/// other sources of users may need a network.
public final class UserNames {
  private let path: String
  private let scheduler: any Scheduler
  private lazy var worker: any Worker = scheduler.makeWorker(name: "users")
  private var waiting: [(uid: UInt32, finish: (Result<String, any Error>) -> Void)] = []

  /// More than can be connected at once, so the oldest have gone.
  private static let mostWaiting: Int = 64

  public init(path: String = "/etc/passwd", scheduler: any Scheduler) {
    self.path = path
    self.scheduler = scheduler
  }

  public func name(of uid: UInt32, then finish: @escaping (Result<String, any Error>) -> Void) {
    // Root must get in even while the card hangs.
    guard uid != 0 else { return finish(.success("root")) }
    let isReading = !waiting.isEmpty
    waiting = waiting.suffix(Self.mostWaiting) + [(uid, finish)]
    guard !isReading else { return }
    worker.run(
      { [path] in Result { Files.exists(path) ? try Files.read(path, limit: 1 << 22) : [] } },
      then: { [self] file in
        let askers = waiting
        waiting = []
        for (uid, finish) in askers { finish(file.map { Self.name(of: uid, in: $0) }) }
      })
  }

  private static func name(of uid: UInt32, in file: [UInt8]) -> String {
    let rows = file.split(separator: 0x0A).lazy.map {
      $0.split(separator: UInt8(ascii: ":"), maxSplits: 3, omittingEmptySubsequences: false)
    }
    let row = rows.first { $0.count > 2 && $0[2].elementsEqual(String(uid).utf8) }
    return row.map { String(decoding: $0[0], as: UTF8.self) } ?? "uid \(uid)"
  }
}
