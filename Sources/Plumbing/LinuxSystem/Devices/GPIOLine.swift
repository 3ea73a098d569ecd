import CLinux

/// One requested line of a GPIO chip, released when dropped.
public final class GPIOLine {
  public enum Pull: Int32, Sendable {
    case down = -1
    case none, up
  }

  private let line: OpaquePointer
  private let name: String
  private var watch: Watch?
  private var failure: (any Error)?

  public static func label(ofChip path: String) throws -> String {
    var label = [UInt8](repeating: 0, count: 64)
    _ = try label.withUnsafeMutableBytes { buffer in
      try attempt("open", path) {
        pd_gpio_label(path, buffer.baseAddress?.assumingMemoryBound(to: CChar.self), buffer.count)
      }
    }
    return String(decoding: label.prefix { $0 != 0 }, as: UTF8.self)
  }

  /// `onEdge` is also called when the chip goes away; `level` then throws.
  public init(input offset: Int, chip: String, pull: Pull, on loop: EventLoop, onEdge: @escaping () -> Void) throws {
    let name = "GPIO \(offset) of \(chip)"
    self.name = name
    line = try attempt("claim", name, pointer: { pd_gpio_input(chip, UInt32(offset), pull.rawValue) })
    watch = try Watch(pd_gpio_fd(line), keeping: nil, on: loop) { [weak self] _ in
      guard let self else { return }
      do {
        try attempt("read", name) { pd_gpio_take_edge(self.line) }
      } catch {
        failure = error
        watch = nil
      }
      onEdge()
    }
  }

  public init(output offset: Int, chip: String, level: Bool) throws {
    let name = "GPIO \(offset) of \(chip)"
    self.name = name
    line = try attempt("claim", name, pointer: { pd_gpio_output(chip, UInt32(offset), level) })
  }

  deinit {
    watch = nil
    pd_gpio_release(line)
  }

  public func level() throws -> Bool {
    if let failure { throw failure }
    return try attempt("read", name) { pd_gpio_get(line) } != 0
  }

  public func set(_ level: Bool) throws { try attempt("set", name) { pd_gpio_set(line, level) } }
}
