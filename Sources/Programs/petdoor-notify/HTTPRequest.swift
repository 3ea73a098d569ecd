import CCurl
import DoorAlerts
import DoorConfig
import DoorProtocol
import PlainText
import Timekeeping

/// One request through libcurl, which verifies TLS and follows no redirect. It blocks.
struct HTTPRequest: Sendable {
  struct Response: Sendable {
    var failure: DeliveryFailure?
    /// Its start, if it is long.
    var body: [UInt8] = []
    var isWebPage: Bool = false
  }

  /// Where libcurl's callback puts what it is given.
  private final class Inbox {
    var bytes: [UInt8] = []
    var isComplete: Bool = false
    let isEnough: (@Sendable ([UInt8]) -> Bool)?

    init(isEnough: (@Sendable ([UInt8]) -> Bool)?) { self.isEnough = isEnough }

    /// Returns false to end the request.
    func take(_ more: UnsafeRawBufferPointer) -> Bool {
      bytes += more.prefix(max(HTTPRequest.longestBody - bytes.count, 0))
      isComplete = isEnough.map { $0(bytes) || bytes.count == HTTPRequest.longestBody } ?? false
      return !isComplete
    }
  }

  var address: WebAddress
  let caFile: String?
  /// Beside `caFile`.
  var trustsSystemToo: Bool = false
  var headers: [String] = []
  /// Nil for a GET.
  var body: String?
  /// For a stream, which has no end of its own: it is left as soon as this is true of what has come.
  var isEnough: (@Sendable ([UInt8]) -> Bool)?

  private static let patience: Span = .seconds(15)
  /// ntfy speaks every 45 s, so a stream that has been silent for this long is dead.
  private static let streamPatience: Span = .seconds(100)
  private static let longestBody: Int = 32 * 1024
  private static let longestQuote: Int = 200
  /// ntfy's limit gives a visitor one more request every 5 s, and it sends no Retry-After.
  private static let rateLimitWait: Span = .seconds(5)

  /// Before any thread is started.
  static func prepare() { curl_global_init(Int(CURL_GLOBAL_SSL)) }

  func perform() -> Response {
    guard let curl = curl_easy_init() else { return Response(failure: DeliveryFailure("libcurl cannot start")) }
    defer { curl_easy_cleanup(curl) }
    let list = (headers + ["Expect:"]).reduce(nil) { curl_slist_append($0, $1) }
    defer { curl_slist_free_all(list) }
    pd_curl_set_pointer(curl, CURLOPT_URL, address.whole)
    pd_curl_set_pointer(curl, CURLOPT_HTTPHEADER, list)
    pd_curl_set_pointer(curl, CURLOPT_USERAGENT, "petdoor-notify/\(version)")
    pd_curl_set_number(
      curl, isEnough == nil ? CURLOPT_TIMEOUT_MS : CURLOPT_CONNECTTIMEOUT_MS, Self.patience.milliseconds)
    pd_curl_set_number(curl, CURLOPT_LOW_SPEED_LIMIT, isEnough == nil ? 0 : 1)
    pd_curl_set_number(curl, CURLOPT_LOW_SPEED_TIME, Self.streamPatience.seconds)
    // Otherwise a name that cannot be looked up holds it past its time limit.
    pd_curl_set_number(curl, CURLOPT_QUICK_EXIT, 1)
    pd_curl_set_number(curl, CURLOPT_NOSIGNAL, 1)
    let inbox = Inbox(isEnough: isEnough)
    pd_curl_set_pointer(curl, CURLOPT_WRITEDATA, Unmanaged.passUnretained(inbox).toOpaque())
    pd_curl_set_writer(curl) { bytes, size, count, pointer in
      let inbox = pointer.map { Unmanaged<Inbox>.fromOpaque($0).takeUnretainedValue() }
      return inbox?.take(UnsafeRawBufferPointer(start: bytes, count: size * count)) == true ? size * count : 0
    }
    if let body { pd_curl_set_pointer(curl, CURLOPT_COPYPOSTFIELDS, body) }
    if let caFile {
      pd_curl_set_pointer(curl, CURLOPT_CAINFO, caFile)
      if !trustsSystemToo { pd_curl_set_pointer(curl, CURLOPT_CAPATH, nil) }
    }
    let result = curl_easy_perform(curl)
    var response = Response(body: inbox.bytes)
    response.isWebPage =
      pd_curl_content_type(curl).map { String(cString: $0).lowercased().hasPrefix("text/html") } == true
      && inbox.bytes.contains(UInt8(ascii: "<"))
    let status = pd_curl_status(curl)
    if result != CURLE_OK, !inbox.isComplete {
      response.failure = DeliveryFailure("\(address.host) \(Self.explain(result))")
    } else if !(200..<300).contains(status) {
      let kind = Self.kind(of: status, retryAfter: .seconds(min(pd_curl_retry_after(curl), Span.days(1).seconds)))
      response.failure = DeliveryFailure("\(address.host) answers \(status)\(Self.explain(status: status))", kind: kind)
      response.failure?.answer = response.isWebPage ? nil : quote(inbox.bytes)
    }
    return response
  }

  private static func kind(of status: Int, retryAfter: Span) -> DeliveryFailure.Kind {
    if retryAfter > .zero { return .busy(retryAfter) }
    switch status {
    case 429: return .busy(rateLimitWait)
    case 401, 403: return .login
    case 400, 413, 422: return .aboutMessage
    default: return .passing
    }
  }

  /// A server may repeat the address or the token, and either can be a secret.
  private func quote(_ body: [UInt8]) -> String? {
    let given = [address.whole.replacing(address.host, with: "/")] + headers.filter { $0.hasPrefix("Authorization") }
    let secrets = given.flatMap { $0.split { "/?&=:@ ".contains($0) }.dropFirst() }.filter { $0.count >= 4 }
    let text = secrets.reduce(String(decoding: body, as: UTF8.self)) { $0.replacing($1, with: "…") }
    return text.words.isEmpty ? nil : String(text.words.joined(separator: " ").prefix(Self.longestQuote)).printable
  }

  /// libcurl's longer messages can quote the address.
  private static func explain(_ result: CURLcode) -> String {
    switch result {
    case CURLE_COULDNT_RESOLVE_HOST: "cannot be looked up; check its name, and the Pi's network"
    case CURLE_COULDNT_CONNECT: "cannot be connected to; check the port, and that the server is running"
    case CURLE_OPERATION_TIMEDOUT: "does not answer within \(patience.spoken)"
    case CURLE_PEER_FAILED_VERIFICATION:
      "has a certificate that cannot be verified; check its name and the Pi's clock, or set notify.ca_file"
    case CURLE_SSL_CONNECT_ERROR: "does not take TLS; if it has no certificate, begin the address with http://"
    default: "failed: \(String(cString: curl_easy_strerror(result)))"
    }
  }

  private static func explain(status: Int) -> String {
    switch status {
    case 300..<400: ", a redirect; give the final address"
    case 401, 403: ", not allowed; check notify.token_file, and what that token may do"
    case 400, 404, 405: "; check the path of the address, and notify.format, which must be json for most webhooks"
    case 413: ", too large"
    case 429: ", too many requests"
    default: status >= 500 ? ", an error of its own" : ""
    }
  }
}
