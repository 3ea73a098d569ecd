import DoorConfig
import DoorCore

/// A serial reader for collar tags or microchips.
final class TagReader {
  private(set) var problem: Problem?
  private let device: String
  private let isInside: Bool
  private let board: any Board
  private let report: (Event) -> Void
  private var frames: TagFrames
  private var port: AnyObject?

  /// This much without one good frame is the wrong format or a bad wire, not a glitch.
  private static let mostNoise: Int = 300

  init(
    device: String, format: Wiring.Reader.Format, isInside: Bool = false, on board: any Board,
    report: @escaping (Event) -> Void
  ) {
    self.device = device
    self.isInside = isInside
    self.board = board
    self.report = report
    frames = TagFrames(format: format)
    open()
    if port != nil { setProblem(nil) }
  }

  /// After a failure the port has to stay open for a tick, or one that opens and then fails would work the latch.
  func tick() {
    if port == nil { open() } else if problem != nil { setProblem(nil) }
  }

  private func open() {
    do {
      try ChipSearch.checkSerialPort(device, in: board.files)
      port = try board.openSerial(device) { [weak self] in self?.receive($0) }
    } catch {
      setProblem(explain(error))
    }
  }

  private func receive(_ result: Result<[UInt8], any Error>) {
    switch result {
    case .failure(let error):
      port = nil
      setProblem(explain(error))
    case .success(let bytes):
      let tags = frames.read(bytes)
      if !tags.isEmpty, !isInside { report(.readerKind(reportsOnce: frames.isSentOnce)) }
      for tag in tags { report(isInside ? .tagInside(tag) : .tag(tag)) }
      if frames.noise > Self.mostNoise { report(isInside ? .insideReaderNoise : .readerNoise) }
    }
  }

  private func setProblem(_ new: Problem?) {
    problem = new
    // The rules count on the outside reader alone.
    if !isInside { report(.reader(isWorking: new == nil)) }
  }
}
