import Timekeeping

/// Notes what has happened. What follows from it is left to the next step.
extension Door {
  public mutating func observe(_ event: Event, at now: Moment) {
    switch event {
    case .light(let reading): weather.record(light: reading, at: now.uptime)
    case .temperature(let reading): weather.record(temperature: reading, at: now.uptime)
    case .boltSwitch(let position): latch.sense(position, at: now.uptime, effects: &pending)
    case .actuator(let state): latch.actuatorChanged(state)
    case .entrySwitch(let position): entry?.sense(position, at: now.uptime, effects: &pending)
    case .entryActuator(let state): entry?.latch.actuatorChanged(state)
    case .flap(let swing, let isActive): doorway.edge(swing, isActive: isActive, rules: rules, at: now)
    case .flapSwitches(let areWorking): doorway.sensors.flapHealth.linesAreReadable = areWorking
    case .reader(let isWorking): doorway.sensors.reader.portChanged(isOpen: isWorking)
    case .readerNoise: doorway.sensors.reader.isGarbled = true
    case .readerKind(let reportsOnce):
      doorway.sensors.reader.reportsOnce = reportsOnce
      rules.reader.reportsOnce = reportsOnce
    case .tag(let tag):
      if away != nil, let pet = rules.pet(wearing: tag) { endAway(for: pet, at: now) }
      newCaller = doorway.read(tag, rules: rules, at: now, effects: &pending) ?? newCaller
    case .insideReaderNoise: doorway.sensors.inside.isGarbled = true
    case .tagInside(let tag):
      if away != nil, let pet = rules.pet(wearing: tag) {
        pending.append(.notice(.signOfPet(.readInside(pet: pet.name))))
      }
      doorway.readInside(tag, rules: rules, at: now, effects: &pending)
    case .outside(let isActive):
      if isActive == true, rules.outside.isFitted { pending += signsOfVisit(at: now) }
      doorway.outsideChanged(to: isActive, rules: rules, at: now)
    case .staleMemory: if rules.flap.isFitted { doorway.loseTrack(because: .lostState, at: now, effects: &pending) }
    case .zoneChanged:
      curfew.rulesChanged()
      petCurfews.rulesChanged()
    case .correction(let pet, let place): doorway.tracker.change { $0.correct(pet, to: place, at: now) }
    case .hearsay(let pet): doorway.tracker.change { $0.hearFromGuest(thatIsOut: pet, at: now) }
    case .petsRestored(let names):
      doorway.tracker.change { $0.lose(because: .lostState, at: now) { names.contains($0.pet.name) } }
    case .recordReset(let pet): doorway.resetRecord(of: pet)
    case .release(let isActive):
      if isActive, !isReleased { changeLatches { $0.retryNow() } }
      if isActive, isPaused { changeLatches { $0.forgetPosition() } }
      isReleased = isActive
    case .button:
      pending.append(.notice(.buttonPressed(startsUnlock: manual.pressButton(at: now))))
      changeLatches { $0.retryNow() }
    case .manual(let position, let term):
      manual.command(position, for: term, at: now)
      changeLatches { $0.retryNow() }
    case .endManual(let position, let setter):
      manual.end(position, by: setter)
      changeLatches { $0.retryNow() }
    case .keepIn(let term):
      if let term { manual.command(nil, for: term, at: now) }
      keepIn = term.map { Period($0, from: now) }
      changeLatches { $0.retryNow() }
    case .away(let term):
      if let term { manual.command(nil, for: term, at: now) }
      away = term.map { Away(Period($0, from: now)) }
      changeLatches { $0.retryNow() }
    case .petCurfew(let pet, let windows): petCurfews.command(pet, windows, rules: rules, at: now.uptime)
    case .indoor(let pet, let term): indoor.command(pet, term: term, rules: rules, at: now)
    case .guestLeft(let id):
      let ended = withdrawOrders { $0 == .guest(id: id) }
      pending += ended
      guard keepIn?.setter == .guest(id: id) else { break }
      keepIn = nil
      pending.append(.notice(.keepInEnded))
    case .pause(let isOn):
      if isPaused != isOn { changeLatches { $0.forgetPosition() } }
      isPaused = isOn
    case .stop:
      isStopping = true
      if !rules.latch.isPulsed { latch.retryNow() }
      if rules.entryLatch?.isPulsed == false { entry?.latch.retryNow() }
    }
  }

  private mutating func changeLatches(_ change: (inout Latch) -> Void) {
    change(&latch)
    guard var other = entry else { return }
    change(&other.latch)
    entry = other
  }

  /// It counts as outside even if the antenna reads through the door, because that mistake is the safe one.
  private mutating func endAway(for pet: Pet, at now: Moment) {
    away = nil
    if rules.flap.isFitted { doorway.tracker.change { $0.seeOutside(pet.name, at: now) } }
    pending.append(.notice(.leftBehind(pet: pet.name)))
  }

  mutating func signsOfVisit(at now: Moment) -> [Effect] {
    away?.noteVisit(at: now.uptime) == true ? [.notice(.signOfPet(.repeatedVisits))] : []
  }
}
