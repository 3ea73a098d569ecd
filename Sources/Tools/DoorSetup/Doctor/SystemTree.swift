import DoorDevices
import DoorText
import LinuxSystem

/// The files of the machine that is being examined. Tests put a tree that looks like a Pi under `root`.
struct SystemTree: DeviceFiles {
  var root: String = ""

  var model: String? { line("/proc/device-tree/model") }

  func bytes(of path: String) -> [UInt8]? { try? Files.read(root + path, limit: 1 << 20) }
  func line(_ path: String) -> String? { Files.line(root + path) }
  func exists(_ path: String) -> Bool { Files.exists(root + path) }
  func names(in directory: String) -> [String] { Files.names(in: root + directory) }
  func resolve(_ path: String) -> String? { Files.resolve(root + path).map { String($0.dropFirst(root.count)) } }
  func read(_ path: String) throws -> String {
    String(decoding: try Files.read(root + path, limit: 4096), as: UTF8.self)
  }
  func write(_ text: String, to path: String) throws { try Files.write(text, to: root + path) }
}
