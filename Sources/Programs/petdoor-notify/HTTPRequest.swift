import CCurl
import DoorAlerts
import DoorConfig
import DoorProtocol
import Timekeeping

/// One request through libcurl, which verifies TLS and follows no redirect. It blocks.
struct HTTPRequest: Sendable {
  let address: WebAddress
  let caFile: String?
  var headers: [String] = []
  /// Nil for a GET.
  var body: String?

  private static let patience: Span = .seconds(15)
  /// ntfy's limit gives a visitor one more request every 5 s, and it sends no Retry-After.
  private static let rateLimitWait: Span = .seconds(5)

  /// Before any thread is started.
  static func prepare() { curl_global_init(Int(CURL_GLOBAL_SSL)) }

  func perform() -> DeliveryFailure? {
    guard let curl = curl_easy_init() else { return DeliveryFailure("libcurl cannot start") }
    defer { curl_easy_cleanup(curl) }
    let list = (headers + ["Expect:"]).reduce(nil) { curl_slist_append($0, $1) }
    defer { curl_slist_free_all(list) }
    pd_curl_set_pointer(curl, CURLOPT_URL, address.whole)
    pd_curl_set_pointer(curl, CURLOPT_HTTPHEADER, list)
    pd_curl_set_pointer(curl, CURLOPT_USERAGENT, "petdoor-notify/\(version)")
    pd_curl_set_number(curl, CURLOPT_TIMEOUT_MS, Self.patience.milliseconds)
    pd_curl_set_number(curl, CURLOPT_NOSIGNAL, 1)
    pd_curl_set_writer(curl) { _, size, count, _ in size * count }
    if let body { pd_curl_set_pointer(curl, CURLOPT_COPYPOSTFIELDS, body) }
    if let caFile {
      pd_curl_set_pointer(curl, CURLOPT_CAINFO, caFile)
      pd_curl_set_pointer(curl, CURLOPT_CAPATH, nil)
    }
    let result = curl_easy_perform(curl)
    guard result == CURLE_OK else { return DeliveryFailure("\(address.host) \(Self.explain(result))") }
    let status = pd_curl_status(curl)
    guard !(200..<300).contains(status) else { return nil }
    var failure = DeliveryFailure("\(address.host) answers \(status)\(Self.explain(status: status))")
    let asked = min(pd_curl_retry_after(curl), Span.days(1).seconds)
    failure.wait = asked > 0 ? .seconds(asked) : status == 429 ? Self.rateLimitWait : nil
    failure.isAboutMessage = [400, 413, 422].contains(status)
    return failure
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
    case 400, 404, 405: "; check the path of the address, and notify.format"
    case 413: ", too large"
    case 429: ", too many requests"
    default: status >= 500 ? ", an error of its own" : ""
    }
  }
}
