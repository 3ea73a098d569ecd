import DoorCore
import DoorProtocol
import DoorStore
import DoorText
import LinuxSystem
import PlainText
import Timekeeping

/// Tells the owner of troubles, and takes the owner's answers.
extension DoorService {
  /// ntfy shows no more.
  private static let mostButtons: Int = 3

  func reviewAlerts(after notices: [Notice], deviceFaults: [Fault], narrator: Narrator) {
    let now = narrator.now
    let circumstances = Circumstances(
      notices: notices, faults: deviceFaults, keepsRestarting: store.state.runs.keepFailing(at: now.wall))
    let news = alerts.review(narrator.door, in: circumstances, at: now)
    var buttons = store.state.buttons.filter { button in alerts.open.contains { $0.trouble.subject == button.subject } }
    for each in news {
      var entry = narrator.entry(for: .alert(each))
      if settings.notify.hasButtons, each.kind != .ended {
        entry.handling?.buttons = offer(each.trouble, among: &buttons)
      }
      log.add([entry], at: now.wall)
    }
    // After the outbox, so that a crash between two writes repeats an alert rather than losing it.
    store.remember(buttons: buttons)
    store.remember(alerts: alerts.records(at: now.uptime, isExact: false))
  }

  /// What is open already is told again, since nobody was listening for it.
  func openOutbox() {
    guard store.state.outbox == nil else { return }
    store.remember(outbox: AlertBatch())
    alerts.repeatAll(at: scheduler.now)
  }

  /// A button does only what it offered, once, and only while its alert is open.
  func press(_ code: String) throws -> Reply {
    guard settings.notify.hasButtons, let button = store.state.buttons.first(where: { $0.code == code }),
      let trouble = alerts.open.first(where: { $0.trouble.subject == button.subject })?.trouble,
      trouble.offers(on: runner.door).contains(button.offer)
    else { throw InputError("nothing was done, because it has been used or its alert is over; \(presentState)") }
    store.remember(buttons: store.state.buttons.filter { $0 != button })
    switch button.offer {
    case .unlock:
      let command = Command.manual(.unlocked, .after(Manual.buttonUnlock))
      runner.tell(.manual(.unlocked, Term(length: Manual.buttonUnlock))) { logPress(of: command, in: trouble) }
      return Reply(ok: "the door has been told to unlock for \(Manual.buttonUnlock.spoken)")
    case .markHome(let pet):
      runner.tell(.correction(pet: pet, .home)) { logPress(of: .pet(pet, .home), in: trouble) }
      return narrator.correctionReply(pet: pet, .home)
    }
  }

  /// Whoever presses an old button must not take its refusal for good news.
  private var presentState: String {
    let worst = alerts.open.first { !$0.trouble.offers(on: runner.door).isEmpty || $0.trouble.alert == .shutOut }
    guard let worst else { return "the door is \(status.latch.rawValue)" }
    return "the newest message still holds: \(narrator.report(on: worst.trouble, since: worst.since).text)"
  }

  /// A button that has not been used keeps its code, so that it is the same button in each repeat of its alert.
  private func offer(_ trouble: Trouble, among buttons: inout [StoredState.Button]) -> [Handling.Button] {
    trouble.offers(on: runner.door).prefix(Self.mostButtons).map { offer in
      let known = buttons.first { $0.subject == trouble.subject && $0.offer == offer }
      let button = known ?? StoredState.Button(code: Token.random().text, subject: trouble.subject, offer: offer)
      if known == nil { buttons.append(button) }
      return Handling.Button(label: Narrator.label(of: offer), code: button.code)
    }
  }

  private func logPress(of command: Command, in trouble: Trouble) {
    let text = "Command from a button in the \(trouble.alert.rawValue) alert: \(command.change ?? "")"
    log.add(LogEntry(.command, text, priority: .notice, origin: "alert button", trace: command.change))
  }
}
