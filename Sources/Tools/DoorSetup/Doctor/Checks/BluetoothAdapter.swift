import CBluetooth

/// An adapter as the kernel knows it, so bluetoothd may be down.
struct BluetoothAdapter {
  let name: String
  let address: String
  let isUp: Bool
  /// Known only once it has been up.
  let hasLE: Bool

  static var all: [BluetoothAdapter] {
    (0..<HCI_MAX_DEV).compactMap { number in
      var info = hci_dev_info()
      guard hci_devinfo(number, &info) == 0 else { return nil }
      var text = [CChar](repeating: 0, count: 18)
      ba2str(&info.bdaddr, &text)
      return BluetoothAdapter(
        name: "hci\(number)", address: String(decoding: text.prefix(17).map { UInt8(bitPattern: $0) }, as: UTF8.self),
        isUp: info.flags & 1 << UInt32(HCI_UP) != 0, hasLE: Int32(info.features.4) & LMP_LE != 0)
    }
  }
}
