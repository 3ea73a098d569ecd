import DoorCore
import LinuxSystem

/// The ports that the drivers work through: the kernel's, or the simulator's.
public protocol Board: AnyObject {
  var files: any DeviceFiles { get }
  func openSPI(_ path: String) throws -> any SPIPort
  func label(ofChip path: String) throws -> String
  func openInput(_ pin: Int, chip: String, pull: GPIOLine.Pull, onEdge: @escaping () -> Void) throws -> any InputLine
  func openOutput(_ pin: Int, chip: String, level: Bool) throws -> any OutputLine
  /// Listens until the result is dropped.
  func openSerial(_ path: String, receive: @escaping (Result<[UInt8], any Error>) -> Void) throws -> AnyObject
  /// Calls back when a file in /sys changes, until the result is dropped. Nil if it can only be read again and again.
  func watchAttribute(_ path: String, onChange: @escaping () -> Void) -> AnyObject?
}

extension Board {
  public func watchAttribute(_ path: String, onChange: @escaping () -> Void) -> AnyObject? { nil }
}

/// /sys and /dev. The probe uses it from its own thread.
public protocol DeviceFiles: Sendable {
  func read(_ path: String) throws -> String
  func write(_ text: String, to path: String) throws
  func names(in directory: String) -> [String]
  func resolve(_ path: String) -> String?
  /// For a file that must be written without the delay of opening it.
  func keepOpen(_ path: String) throws -> (String) throws -> Void
}

extension DeviceFiles {
  public func keepOpen(_ path: String) -> (String) throws -> Void { { try write($0, to: path) } }
}

public protocol SPIPort {
  func transfer(_ sent: [UInt8]) throws -> [UInt8]
}

public protocol InputLine: AnyObject {
  func level() throws -> Bool
}

public protocol OutputLine: AnyObject {
  func set(_ level: Bool) throws
}

/// The cause of a device's failure, with the cure for the usual ones. `cause` applies if the error shows none itself.
public func explain(_ error: any Error, cause: Problem.Cause? = nil) -> Problem {
  guard (error as? SystemError)?.isDenied != true else {
    return Problem("\(error); the udev rules in 60-petdoor.rules give it to user and group petdoor", cause: .permission)
  }
  return Problem("\(error)", cause: (error as? Problem)?.cause ?? cause)
}
