import Glibc

/// A failed system call, with what was being done to what.
public struct SystemError: Error, Equatable, CustomStringConvertible {
  public let operation: String
  public let subject: String
  public let code: Int32

  public init(_ operation: String, _ subject: String, code: Int32) {
    self.operation = operation
    self.subject = subject
    self.code = code
  }

  public var description: String { "cannot \(operation) \(subject): \(String(cString: strerror(code)))" }
  public var isMissing: Bool { code == ENOENT }
  public var isDenied: Bool { code == EACCES || code == EPERM }
  public var wouldBlock: Bool { code == EAGAIN }
}

/// Runs a call that returns -1 and sets errno, again if a signal interrupts it.
@discardableResult
public func attempt<Value: BinaryInteger>(
  _ operation: String, _ subject: @autoclosure () -> String, _ call: () -> Value
) throws -> Value {
  while true {
    let result = call()
    let code = errno
    if result >= 0 { return result }
    if code != EINTR { throw SystemError(operation, subject(), code: code) }
  }
}

/// Runs a call that returns NULL and sets errno.
func attempt<Value>(_ operation: String, _ subject: @autoclosure () -> String, pointer call: () -> Value?) throws
  -> Value
{
  let result = call()
  let code = errno
  guard let result else { throw SystemError(operation, subject(), code: code) }
  return result
}
