import DoorCore
import DoorProtocol
import PlainText

/// Sentences about the entry latch.
extension Narrator {
  /// For `status`. Nil without one.
  var entryLine: String? {
    Status.Entry(of: door).map { entry in
      let goal = entry.latch.position == entry.wanted ? "" : " (wanted: \(entry.wanted.rawValue))"
      return "\(entry.latch.rawValue)\(goal): \(entry.reason.rawValue) (\(whyEntry(entry.reason)))"
    }
  }

  func entry(forEntryLatch notice: Notice) -> LogEntry {
    switch notice {
    case .decided(let decision):
      let verb = decision.position == .locked ? "lock" : "unlock"
      let text = "The entry latch is to \(verb): \(decision.reason.rawValue) (\(whyEntry(decision.reason)))"
      return LogEntry(.latch, text, priority: .notice)
    case .confirmed(let position):
      let text =
        door.entry?.latch.sensed == nil
        ? "The entry latch was driven to \(position.rawValue); no switch confirms it"
        : "The entry latch is \(position.rawValue): its switch confirms it"
      return LogEntry(.latch, text, priority: .notice)
    case .movedByHand(let position):
      let text = "The entry latch's switch says \(position.rawValue), but it was not driven; putting it back"
      return LogEntry(.latch, text, priority: .warning)
    case .jammed(let goal): return Self.entry(forFault: .entryLatch, problem(for: .jammed(shortOf: goal)).description)
    default: return entry(for: notice)
    }
  }

  private func whyEntry(_ reason: Reason) -> String {
    switch reason {
    case .release: return "the release input is active"
    case .manual: return "by hand"
    case .away: return whyAway
    case .letIn: return whyLettingIn
    case .selective: return "only known tags unlock"
    case .petOutside where !rules.flap.isFitted:
      let names = door.petsWithNoTrustedWayIn.map { $0?.name ?? "a pet" }
      return "\(names.listed("or")) may be outside, and cannot count on a tag"
    case .petOutside: return stranded.isEmpty ? Self.knock : whyWaitingForPets
    default:
      guard rules.reader.isSelective else { return "any animal may come in" }
      return door.readerWorks ? "its switch cannot be read" : "the reader does not work, so any animal may come in"
    }
  }

  static let knock: String = "something pushed at the flap with no tag read, and it may be a pet"
}
