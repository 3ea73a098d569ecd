import DoorConfig
import LinuxSystem

/// The page's URL as a phone needs it. One that listens on every address gets this machine's own.
public func withOwnAddress(_ url: String) -> String {
  var parts = url.split(separator: "/", omittingEmptySubsequences: false).map(String.init)
  if parts.count > 2, let wildcard = ListenAddress.wildcards.first(where: { parts[2].hasPrefix("\($0):") }) {
    parts[2] = (Network.ownAddress ?? "localhost") + parts[2].dropFirst(wildcard.count)
  }
  return parts.joined(separator: "/")
}
