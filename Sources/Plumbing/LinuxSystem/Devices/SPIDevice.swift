import CLinux
import Glibc

/// A spidev device in mode 0.
public struct SPIDevice {
  private let device: Descriptor
  private let hertz: UInt32

  public init(path: String, hertz: UInt32) throws {
    device = try Descriptor(opening: path, flags: O_RDWR | O_NONBLOCK)
    self.hertz = hertz
    try attempt("set up SPI on", path) { pd_spi_set_mode_0(device.number) }
  }

  public func transfer(_ sent: [UInt8]) throws -> [UInt8] {
    var received = sent
    try attempt("read", device.name) { pd_spi_transfer(device.number, sent, &received, UInt32(sent.count), hertz) }
    return received
  }
}
