import Glibc
import LinuxSystem

/// The real devices.
public final class KernelBoard: Board {
  public let files: any DeviceFiles = KernelFiles()
  private let loop: EventLoop

  public init(loop: EventLoop) { self.loop = loop }

  /// An MCP3008 manages 1.35 MHz at 2.7 V; less leaves room for long wires.
  public func openSPI(_ path: String) throws -> any SPIPort { try SPIDevice(path: path, hertz: 1_000_000) }
  public func label(ofChip path: String) throws -> String { try GPIOLine.label(ofChip: path) }

  public func openInput(_ pin: Int, chip: String, pull: GPIOLine.Pull, onEdge: @escaping () -> Void) throws
    -> any InputLine
  {
    try GPIOLine(input: pin, chip: chip, pull: pull, on: loop, onEdge: onEdge)
  }

  public func openOutput(_ pin: Int, chip: String, level: Bool) throws -> any OutputLine {
    try GPIOLine(output: pin, chip: chip, level: level)
  }

  public func openSerial(_ path: String, receive: @escaping (Result<[UInt8], any Error>) -> Void) throws -> AnyObject {
    try SerialInput(path: path, on: loop, receive: receive)
  }

  public func watchAttribute(_ path: String, onChange: @escaping () -> Void) -> AnyObject? {
    try? AttributeWatch(path: path, on: loop, onChange: onChange)
  }
}

private struct KernelFiles: DeviceFiles {
  func read(_ path: String) throws -> String { String(decoding: try Files.read(path, limit: 4096), as: UTF8.self) }
  func write(_ text: String, to path: String) throws { try Files.write(text, to: path) }
  func names(in directory: String) -> [String] { Files.names(in: directory) }
  func resolve(_ path: String) -> String? { Files.resolve(path) }

  func keepOpen(_ path: String) throws -> (String) throws -> Void {
    try Descriptor(opening: path, flags: O_WRONLY).write(value:)
  }
}

extension SPIDevice: SPIPort {}
extension GPIOLine: InputLine, OutputLine {}
