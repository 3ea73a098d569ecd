import CMosquitto
import DoorClient
import DoorConfig
import DoorProtocol
import Glibc
import LinuxSystem
import PlainText
import Timekeeping

/// A connection to the MQTT broker that comes back by itself.
final class Broker {
  struct Message {
    let topic: String
    let payload: [UInt8]
    let isRetained: Bool
  }

  var onConnect: () -> Void = {}
  var onMessage: (Message) -> Void = { _ in }
  var onProblem: (String) -> Void = { _ in }
  private(set) var isConnected: Bool = false

  private let handle: OpaquePointer
  private let host: String
  private let port: Int
  private let loop: EventLoop
  private var watch: Watch?
  private var backoff: Span = .seconds(1)
  /// From the broker or from OpenSSL, which both say more than libmosquitto's result does.
  private var refusal: String?
  private lazy var alarm: any Alarm = loop.makeAlarm { [unowned self] in
    watch == nil ? connect() : serve(0)
  }

  static let stopSignals: [Int32] = [SIGTERM, SIGINT]
  private static let keepAlive: Int32 = 30
  private static let largestPacket: UInt32 = 16 * 1024

  init(
    _ settings: MQTTSettings, host: String, clientID: String, will: (topic: String, payload: String), loop: EventLoop
  ) throws {
    mosquitto_lib_init()
    guard let handle = mosquitto_new(clientID, true, nil) else { throw InputError("libmosquitto cannot start") }
    self.handle = handle
    self.host = host
    self.loop = loop
    port = settings.port ?? (settings.usesTLS ? 8883 : 1883)
    mosquitto_user_data_set(handle, Unmanaged.passUnretained(self).toOpaque())
    // Only version 5 can tell that a command was published as retained while we were subscribed.
    mosquitto_int_option(handle, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5)
    try Self.check(
      "mqtt.topic", mosquitto_will_set(handle, will.topic, Int32(will.payload.utf8.count), will.payload, 1, true))
    if let user = settings.user {
      try Self.check("mqtt.user", mosquitto_username_pw_set(handle, user, try settings.passwordFile.map(Self.password)))
    }
    if let file = settings.caFile {
      _ = try SecretFile(file, key: "mqtt.ca_file", group: "petdoor-mqtt")
      try Self.check("mqtt.ca_file \(file)", mosquitto_tls_set(handle, file, nil, nil, nil, nil))
    } else if settings.usesTLS {
      try Self.check("mqtt.tls", mosquitto_tls_set(handle, nil, "/etc/ssl/certs", nil, nil, nil))
    }
    mosquitto_connect_v5_callback_set(handle) { _, data, code, _, _ in Broker.from(data)?.answered(code) }
    mosquitto_log_callback_set(handle) { _, data, level, text in
      guard level == MOSQ_LOG_ERR, let text, let broker = Broker.from(data) else { return }
      broker.refusal = broker.refusal ?? String(cString: text)
    }
    mosquitto_message_callback_set(handle) { _, data, pointer in
      guard let message = pointer?.pointee, let topic = message.topic else { return }
      let payload = Array(UnsafeRawBufferPointer(start: message.payload, count: Int(message.payloadlen)))
      Broker.from(data)?.onMessage(Message(topic: String(cString: topic), payload: payload, isRetained: message.retain))
    }
  }

  var address: String { "\(host):\(port)" }

  func start() { alarm.set(loop.now) }

  /// Nothing is queued while the broker is away: the state is sent again, and an old event would mislead.
  func publish(_ topic: String, _ payload: String, retain: Bool) {
    guard isConnected else { return }
    mosquitto_publish(handle, nil, topic, Int32(payload.utf8.count), payload, 0, retain)
    alarm.set(loop.now)
  }

  func subscribe(_ filter: String, onlyNewMessages: Bool = false) {
    let option = onlyNewMessages ? MQTT_SUB_OPT_SEND_RETAIN_NEVER : MQTT_SUB_OPT_RETAIN_AS_PUBLISHED
    mosquitto_subscribe_v5(handle, nil, filter, 0, Int32(option.rawValue), nil)
  }

  /// Asks the broker to publish the will, which a plain goodbye would cancel.
  func leave() {
    mosquitto_disconnect_v5(handle, Int32(MQTT_RC_DISCONNECT_WITH_WILL_MSG.rawValue), nil)
    watch = nil
    isConnected = false
    alarm.set(nil)
  }

  private func connect() {
    var properties: OpaquePointer?
    mosquitto_property_add_int32(&properties, Int32(MQTT_PROP_MAXIMUM_PACKET_SIZE.rawValue), Self.largestPacket)
    defer { mosquitto_property_free_all(&properties) }
    // Looking up and reaching a host can take minutes, and a stop should not wait for that.
    EventLoop.unblock(Self.stopSignals)
    let result = mosquitto_connect_bind_v5(handle, host, Int32(port), Self.keepAlive, nil, properties)
    let cause = Self.describe(result)
    EventLoop.block(Self.stopSignals)
    guard result == 0 else { return lose(cause) }
    // A copy, because libmosquitto closes its own without warning.
    let socket = Descriptor(owning: dup(mosquitto_socket(handle)), name: address)
    watch = try? Watch(socket, on: loop) { [unowned self] _ in serve(mosquitto_loop_read(handle, 1)) }
    serve(0)
  }

  private func serve(_ read: Int32) {
    let result = read == 0 && mosquitto_want_write(handle) ? mosquitto_loop_write(handle, 1) : read
    // Keeps the connection alive, also while a stream of messages holds the alarm off.
    if result == 0 { mosquitto_loop_misc(handle) }
    guard result == 0, mosquitto_socket(handle) >= 0 else {
      return lose(result == 0 ? isConnected ? "it was lost" : "it does not answer" : Self.describe(result))
    }
    // libmosquitto wants to write all through a TLS handshake, though it is waiting for the broker. The little that is
    // sent before the broker's answer always fits into the socket.
    watch?.want(isConnected && mosquitto_want_write(handle) ? [.readable, .writable] : .readable)
    alarm.set(loop.now + .seconds(5))
  }

  private func answered(_ code: Int32) {
    guard code == 0 else {
      let isTooOld = code == Int32(MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION.rawValue)
      refusal =
        isTooOld
        ? "it does not speak MQTT 5; switch that on, or use a broker such as Mosquitto 1.6 or later"
        : String(cString: mosquitto_reason_string(code))
      return
    }
    isConnected = true
    backoff = .seconds(1)
    onConnect()
  }

  private func lose(_ cause: String) {
    onProblem("No connection to the broker at \(address) (\(refusal ?? cause)); trying again")
    watch = nil
    isConnected = false
    refusal = nil
    alarm.set(loop.now + backoff)
    backoff = min(backoff * 2, .seconds(15))
  }

  private static func from(_ data: UnsafeMutableRawPointer?) -> Broker? {
    data.map { Unmanaged<Broker>.fromOpaque($0).takeUnretainedValue() }
  }
  private static func describe(_ result: Int32) -> String { String(cString: mosquitto_strerror(result)) }

  private static func check(_ what: String, _ result: Int32) throws {
    if result != 0 { throw ConfigError(problems: ["\(what) cannot be used: \(describe(result))"]) }
  }

  /// Spaces may be part of it, so it is not trimmed.
  private static func password(from path: String) throws -> String {
    try SecretFile(path, key: "mqtt.password_file", group: "petdoor-mqtt").firstLine
  }
}
