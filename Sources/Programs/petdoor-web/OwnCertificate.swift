import DoorConfig
import HTTPServer
import LinuxSystem
import Timekeeping

/// The certificate that the door makes for itself. Every phone warns again of a new one, so it is kept while it serves.
struct OwnCertificate {
  let certificate: SelfSignedCertificate
  /// Why the next start will have to make another.
  private(set) var storageProblem: String?
  private let path: String?

  private static let renewalLead: Span = .days(30)

  /// Without a state directory it lasts only as long as the process.
  init(for web: WebSettings, listen: ListenAddress, stateDirectory: String?) throws {
    path = stateDirectory.map { "\($0)/certificate.pem" }
    let address = ListenAddress.wildcards.contains(listen.hostInURL) ? Network.ownAddress : listen.address
    let stored = path.flatMap { try? Files.read($0, limit: 16384) }
    // The address can be unknown at boot, which is no reason for a new one.
    if let kept = stored.flatMap({ try? SelfSignedCertificate(pem: String(decoding: $0, as: UTF8.self)) }),
      .now < kept.end - Self.renewalLead, (web.host ?? address).map(kept.covers) ?? true
    {
      certificate = kept
      return
    }
    let localName = "\(Files.line("/etc/hostname")?.prefix { $0 != "." } ?? "petdoor").local"
    let hosts = Set([web.host, address, localName].compactMap { $0 }).sorted()
    certificate = try SelfSignedCertificate(subject: "Pet door", hosts: hosts, from: .now - .days(1))
    guard let path else { return }
    do {
      try Files.makeDirectory(Files.directory(of: path), mode: 0o700)
      try Files.replace(path, with: Array(certificate.pem.utf8), mode: 0o600)
    } catch {
      storageProblem = "\(error)"
    }
  }

  /// Returns whether the program has to start afresh for a new one. This is not asked at the start, when a Pi's clock may
  /// still be behind. Later, one that has yet to begin was made by a clock that ran ahead.
  func discardIfOutOfDate() -> Bool {
    guard .now < certificate.start || .now >= certificate.end - Self.renewalLead else { return false }
    path.map(Files.remove)
    return true
  }
}
