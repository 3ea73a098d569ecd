import DoorProtocol

/// All that a running door tells the rest of the process. Whoever takes these must not give it a command meanwhile.
public enum ServiceOutput: Equatable {
  /// The first readings are in, so clients may come.
  case ready
  case logged(LogEntry)
  /// For the journal alone: the mistakes in a config after its first, which is the fault.
  case furtherMistake(String)
  case snapshot(Snapshot)
  /// One line for `systemctl status`.
  case headline(String)
  /// Whether the door is locked by hand. For the original app this is the acknowledgement, so it follows the write.
  case lockedByHand(Bool)
  case phonesForgotten([String])
  /// The three steps of a shutdown: the latch finishes, everything is stored, and the process may end.
  case stopping, closing, stopped
}
