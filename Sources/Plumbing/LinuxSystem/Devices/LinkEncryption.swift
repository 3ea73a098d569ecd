import CSystemd
import Glibc
import PlainText

/// Asks the kernel which Bluetooth links are encrypted, which BlueZ does not tell.
///
/// That takes a Bluetooth socket, which a service without a network cannot open. So a step before the service opens
/// one and leaves it with systemd. The socket is never bound, and without capabilities it allows little but this.
public struct LinkEncryption {
  private let socket: Int32

  // Swift 6.0 loses the other socket types if SOCK_RAW is used beside CSystemd.
  private static let rawSocket: Int32 = 3
  // From the kernel's hci_sock.h and hci.h.
  private static let hciProtocol: Int32 = 1
  private static let listConnections: UInt = 0x8004_48D4
  private static let lowEnergy: UInt8 = 0x80
  private static let encrypted: UInt8 = 0x04
  private static let headerSize: Int = 4
  private static let entrySize: Int = 16
  private static let mostEntries: Int = 64

  public static func leaveSocketWithSystemd() throws {
    var socket = try attempt("open", "a Bluetooth socket") {
      Glibc.socket(AF_BLUETOOTH, rawSocket, hciProtocol)
    }
    sd_notify(0, "FDSTOREREMOVE=1\nFDNAME=bluetooth")
    sd_pid_notify_with_fds(0, 0, "FDSTORE=1\nFDNAME=bluetooth\nFDPOLL=0", &socket, 1)
    // systemd ignores a message from a process that has already ended.
    sd_notify_barrier(0, 5_000_000)
  }

  /// Nil outside systemd.
  public static var fromSystemd: LinkEncryption? {
    sd_listen_fds(0) == 1 ? LinkEncryption(socket: SD_LISTEN_FDS_START) : nil
  }

  /// The Low Energy devices that have a link to that adapter.
  public func links(onAdapter number: Int) -> [(address: String, isEncrypted: Bool)] {
    var list = [UInt8](repeating: 0, count: Self.headerSize + Self.entrySize * Self.mostEntries)
    list[0] = UInt8(truncatingIfNeeded: number)
    list[2] = UInt8(Self.mostEntries)
    guard ioctl(socket, Self.listConnections, &list) == 0 else { return [] }
    return (0..<Int(list[2])).map {
      Array(list.dropFirst(Self.headerSize + Self.entrySize * $0).prefix(Self.entrySize))
    }
    .filter { $0[8] == Self.lowEnergy }
    .map { entry in
      let address: [String] = entry[2..<8].reversed().map { Int($0).zeroPadded(to: 2, radix: 16) }
      return (address.joined(separator: ":"), entry[12] & Self.encrypted != 0)
    }
  }
}
