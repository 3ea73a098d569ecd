import DoorConfig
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

  /// The value that counts, of a file under /etc and its drop-ins. Those apply in the order of their names; of two with
  /// one name, the one in /etc.
  func setting(_ key: String, in section: String, of file: String, dropIns folder: String? = nil) -> String? {
    var dropIns: [String: String] = [:]
    for directory in ["/usr/lib", "/run", "/etc"].map({ "\($0)/\(folder ?? file + ".d")" }) {
      for name in names(in: directory) where name.hasSuffix(".conf") { dropIns[name] = "\(directory)/\(name)" }
    }
    let files = ["/etc/\(file)"] + dropIns.sorted { $0.key < $1.key }.map(\.value)
    return files.compactMap { bytes(of: $0).flatMap { try? ConfigEditor($0) }?.value(of: key, in: section) }.last
  }

  func write(_ text: String, to path: String) throws { try Files.write(text, to: root + path) }
}
