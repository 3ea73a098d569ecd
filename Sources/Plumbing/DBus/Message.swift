import CDBus

public struct BusError: Error, Equatable, CustomStringConvertible {
  public let name: String
  public let text: String

  public init(_ name: String, _ text: String) {
    self.name = name
    self.text = text
  }

  public var description: String { text.isEmpty ? name : "\(name): \(text)" }
  public var isTimeout: Bool { name == Self.noReply.name }

  static let noReply: BusError = BusError("org.freedesktop.DBus.Error.NoReply", "no answer")
  static let invalid: BusError = BusError("org.freedesktop.DBus.Error.InvalidArgs", "the message cannot be sent")
  public static let unknownMethod: BusError = BusError("org.freedesktop.DBus.Error.UnknownMethod", "no such method")
  public static let unknownProperty: BusError = BusError(
    "org.freedesktop.DBus.Error.UnknownProperty", "no such property")
}

public final class Message {
  let handle: OpaquePointer

  init?(owning handle: OpaquePointer?, arguments: [Value] = []) {
    guard let handle else { return nil }
    self.handle = handle
    guard arguments.allSatisfy(\.isSendable) else { return nil }
    guard !arguments.isEmpty else { return }
    var iterator = DBusMessageIter()
    dbus_message_iter_init_append(handle, &iterator)
    for argument in arguments { argument.append(to: &iterator) }
  }

  deinit { dbus_message_unref(handle) }

  public var sender: String { Self.text(dbus_message_get_sender(handle)) }
  public var path: String { Self.text(dbus_message_get_path(handle)) }
  public var member: String { Self.text(dbus_message_get_member(handle)) }

  public var arguments: Arguments {
    var iterator = DBusMessageIter()
    return Arguments(values: dbus_message_iter_init(handle, &iterator) == 0 ? [] : Value.readAll(&iterator))
  }

  var type: Int32 { dbus_message_get_type(handle) }
  var error: BusError { BusError(Self.text(dbus_message_get_error_name(handle)), arguments[0].text ?? "") }

  private static func text(_ pointer: UnsafePointer<CChar>?) -> String { pointer.map { String(cString: $0) } ?? "" }
}

/// An argument that is missing reads as `.other`, so a malformed message cannot trap.
public struct Arguments {
  let values: [Value]

  public subscript(index: Int) -> Value { values.indices.contains(index) ? values[index] : .other }
}
