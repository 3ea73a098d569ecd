/// Where each service starts in the attribute table. Paired phones remember these, so they must never change, and a
/// service may only grow at its end. They are far above what BlueZ gives to its own services and other programs'.
enum ServiceHandle {
  static let uart: UInt16 = 0x1000
  static let deviceInformation: UInt16 = 0x1100
  static let environment: UInt16 = 0x1200
  static let battery: UInt16 = 0x1300
}
