import Foundation

/// A directory that goes when the test ends.
final class Scratch {
  let path = NSTemporaryDirectory() + "/petdoor-" + UUID().uuidString

  init() throws { try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true) }
  deinit { try? FileManager.default.removeItem(atPath: path) }
}

let projectRoot = URL(fileURLWithPath: #filePath + "/../../../..").standardized.path
