import DoorConfig
import DoorCore
import LinuxSystem

/// A photoresistor behind an MCP3008, MCP3208 or MCP3002.
public final class LightSensor {
  private let wiring: Wiring.Light
  private let board: any Board
  private var port: (any SPIPort)?

  private static let burst: Int = 5

  public init(_ wiring: Wiring.Light, on board: any Board) {
    self.wiring = wiring
    self.board = board
  }

  /// The median of a short burst, from 0 to 1023.
  public func read() -> Reading {
    do {
      let open = try port ?? board.openSPI(wiring.device)
      port = open
      let request = wiring.chip.request(channel: wiring.channel)
      let levels = try (0..<Self.burst).compactMap { _ in wiring.chip.level(in: try open.transfer(request)) }.sorted()
      guard levels.count > Self.burst / 2 else {
        return .failed(Problem("the \(wiring.chip.rawValue) on \(wiring.device) does not answer; check its wiring"))
      }
      return .good(Double(levels[levels.count / 2]))
    } catch {
      port = nil
      let isMissing = (error as? SystemError)?.isMissing == true
      return .failed(isMissing ? Problem("\(error); config.txt needs dtparam=spi=on") : explain(error))
    }
  }

  /// The chip leaves DOUT floating while it is being asked, so the first bits of a reply show the resistor.
  public var hasPullUp: Bool {
    let request = wiring.chip.request(channel: wiring.channel)
    return (0..<Self.burst).allSatisfy { _ in (try? port?.transfer(request))?.first.map { $0 >> 4 } == 0x0F }
  }
}

extension Wiring.Light.Chip {
  public func request(channel: Int) -> [UInt8] {
    let channel = UInt8(channel & 7)
    return switch self {
    case .mcp3008: [0x01, 0x80 | channel << 4, 0]
    case .mcp3208: [0x06 | channel >> 2, (channel & 3) << 6, 0]
    case .mcp3002: [0x68 | (channel & 1) << 4, 0]
    }
  }

  public var bits: Int { self == .mcp3208 ? 12 : 10 }

  /// Nil unless the bit before the result is zero, as a chip that is there makes it. Earlier bits float.
  func level(in reply: [UInt8]) -> Int? {
    let word = reply.suffix(2).reduce(0) { $0 << 8 | Int($1) }
    return word >> bits & 1 == 0 ? (word & (1 << bits - 1)) >> (bits - 10) : nil
  }
}
