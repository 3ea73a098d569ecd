import CGnuTLS
import Glibc
import PlainText
import Timekeeping

/// A server's certificate and its key, made and read by GnuTLS. It has what iOS demands of any: SHA-256, the names in
/// the extension for alternative names, the purpose of a server, and a life of at most 825 days.
public final class SelfSignedCertificate {
  /// The certificate, and then its key.
  public let pem: String
  private let certificate: gnutls_x509_crt_t?

  public static let life: Span = .days(820)

  public init(pem: String) throws {
    var certificate: gnutls_x509_crt_t?
    try Self.check(gnutls_x509_crt_init(&certificate))
    self.pem = pem
    self.certificate = certificate
    var bytes = Array(pem.utf8)
    try bytes.withUnsafeMutableBufferPointer { buffer in
      var text = gnutls_datum_t(data: buffer.baseAddress, size: UInt32(buffer.count))
      try Self.check(gnutls_x509_crt_import(certificate, &text, GNUTLS_X509_FMT_PEM))
    }
  }

  /// `hosts` are names or numeric addresses.
  public convenience init(subject: String, hosts: [String], from start: WallTime) throws {
    var key: gnutls_x509_privkey_t?
    var new: gnutls_x509_crt_t?
    defer {
      gnutls_x509_crt_deinit(new)
      gnutls_x509_privkey_deinit(key)
    }
    let serial: [UInt8] = [1] + (0..<15).map { _ in UInt8.random(in: 0 ... .max) }
    try Self.check(gnutls_x509_privkey_init(&key))
    try Self.check(gnutls_x509_privkey_generate(key, GNUTLS_PK_ECDSA, 256, 0))
    try Self.check(gnutls_x509_crt_init(&new))
    try Self.check(gnutls_x509_crt_set_version(new, 3))
    try Self.check(gnutls_x509_crt_set_serial(new, serial, serial.count))
    try Self.check(gnutls_x509_crt_set_key(new, key))
    try Self.check(
      gnutls_x509_crt_set_dn_by_oid(new, GNUTLS_OID_X520_COMMON_NAME, 0, subject, UInt32(subject.utf8.count)))
    try Self.check(gnutls_x509_crt_set_activation_time(new, start.sinceEpoch.seconds))
    try Self.check(gnutls_x509_crt_set_expiration_time(new, (start + Self.life).sinceEpoch.seconds))
    try Self.check(gnutls_x509_crt_set_basic_constraints(new, 0, -1))
    try Self.check(gnutls_x509_crt_set_key_usage(new, UInt32(GNUTLS_KEY_DIGITAL_SIGNATURE)))
    try Self.check(gnutls_x509_crt_set_key_purpose_oid(new, GNUTLS_KP_TLS_WWW_SERVER, 0))
    for host in hosts {
      let address = Self.address(host)
      let (kind, bytes) = address.map { (GNUTLS_SAN_IPADDRESS, $0) } ?? (GNUTLS_SAN_DNSNAME, Array(host.utf8))
      try Self.check(
        gnutls_x509_crt_set_subject_alt_name(new, kind, bytes, UInt32(bytes.count), UInt32(GNUTLS_FSAN_APPEND)))
    }
    try Self.check(gnutls_x509_crt_sign2(new, new, key, GNUTLS_DIG_SHA256, 0))
    let pem =
      try Self.output { gnutls_x509_crt_export(new, GNUTLS_X509_FMT_PEM, $0, $1) }
      + Self.output { gnutls_x509_privkey_export(key, GNUTLS_X509_FMT_PEM, $0, $1) }
    try self.init(pem: String(decoding: pem, as: UTF8.self))
  }

  deinit { gnutls_x509_crt_deinit(certificate) }

  public var start: WallTime { WallTime(sinceEpoch: .seconds(gnutls_x509_crt_get_activation_time(certificate))) }
  public var end: WallTime { WallTime(sinceEpoch: .seconds(gnutls_x509_crt_get_expiration_time(certificate))) }

  public func covers(_ host: String) -> Bool { gnutls_x509_crt_check_hostname(certificate, host) != 0 }

  /// Its SHA-256, as browsers show it.
  public var fingerprint: String {
    let sum = try? Self.output { gnutls_x509_crt_get_fingerprint(certificate, GNUTLS_DIG_SHA256, $0, $1) }
    return (sum ?? []).map { Int($0).zeroPadded(to: 2, radix: 16) }.joined(separator: ":")
  }

  private static func address(_ host: String) -> [UInt8]? {
    var bytes = [UInt8](repeating: 0, count: 16)
    if inet_pton(AF_INET, host, &bytes) == 1 { return Array(bytes.prefix(4)) }
    return inet_pton(AF_INET6, host, &bytes) == 1 ? bytes : nil
  }

  private static func output(_ write: (UnsafeMutableRawPointer, UnsafeMutablePointer<Int>) -> Int32) throws -> [UInt8] {
    var bytes = [UInt8](repeating: 0, count: 4096)
    var size = bytes.count
    try check(write(&bytes, &size))
    return Array(bytes.prefix(size))
  }

  private static func check(_ result: Int32) throws {
    if result < 0 { throw InputError("the certificate cannot be used: \(String(cString: gnutls_strerror(result)))") }
  }
}
