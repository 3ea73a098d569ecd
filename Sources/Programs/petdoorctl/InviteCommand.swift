import CQREncode
import DoorClient
import DoorProtocol
import LinuxSystem

/// Asks the daemon for an invitation, and shows it. The daemon has no network, so the Pi's address is filled in here.
func invite(_ line: String, through client: ControlClient) throws -> ExitStatus {
  try client.run(line) { lines in
    for case .output(let given) in lines {
      let url = withOwnAddress(given)
      try printLines(qrCode(for: url, inColour: Descriptor.standardOutput.isTerminal) + [url])
    }
    showNotes(in: lines)
  }
}

/// Two rows of the code to a line of text. On a terminal it is black on white whatever the theme, as cameras expect.
private func qrCode(for text: String, inColour: Bool) -> [String] {
  guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_L) else { return [] }
  defer { QRcode_free(code) }
  let size = Int(code.pointee.width)
  let margin = 4
  func isDark(_ x: Int, _ y: Int) -> Bool {
    (0..<size).contains(x) && (0..<size).contains(y) && code.pointee.data[y * size + x] & 1 == 1
  }
  return stride(from: -margin, to: size + margin, by: 2).map { y in
    let row = (-margin..<size + margin).map { x in
      isDark(x, y) ? (isDark(x, y + 1) ? "█" : "▀") : (isDark(x, y + 1) ? "▄" : " ")
    }
    return inColour ? "\u{1B}[38;5;16;48;5;231m\(row.joined())\u{1B}[0m" : row.joined()
  }
}
