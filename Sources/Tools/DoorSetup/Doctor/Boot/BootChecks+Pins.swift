import DoorDevices

/// Follows each pin in the settings to the header.
extension BootChecks {
  mutating func checkPins() {
    let problems = settings.pins.compactMap(problem) + Input.allCases.compactMap(fixedPullUp)
    let places = settings.pins.map { "\($0.key) is \(Self.place(ofGPIO: $0.pin))" }
    findings += problems.isEmpty && !places.isEmpty ? [.good("pins", places.joined(separator: ", "))] : problems
  }

  private func problem(key: String, pin: Int) -> Finding? {
    if model != nil, Header.position(ofGPIO: pin) == nil {
      let guess = Header.gpio(atPosition: pin).map { " Pin \(pin) of the header is GPIO \($0)." } ?? ""
      return .failure(
        "pins", "\(key) is GPIO \(pin), which is not on the header",
        cure: .advise("The settings take GPIO numbers, from 0 to 27.\(guess)"))
    }
    // The kernel may let a GPIO request take such a pin, which breaks the bus without a word.
    let selects =
      config.isOn(parameter: "spi") && !config.overlays.contains { $0.name.hasPrefix("spi0-") } ? [7, 8] : []
    guard let user = config.takenPins[pin] ?? (selects.contains(pin) ? "SPI" : nil) else { return nil }
    return .failure(
      "pins", "\(key) is GPIO \(pin), which \(path) gives to \(user)",
      cure: .advise("Move that wire to a free pin, and change \(key)."))
  }

  private func fixedPullUp(of input: Input) -> Finding? {
    guard model != nil, let place = input.place(in: settings.wiring), place.pin == 2 || place.pin == 3,
      place.pull == .down
    else { return nil }
    return .failure(
      "pins", "GPIO \(place.pin) is pulled up on the board, so a switch to 3.3 V always reads as closed",
      cure: .advise("Move that wire to another pin."))
  }
}
